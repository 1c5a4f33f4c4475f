"""Train a small stochastic network by minimising its PAC-Bayes-kl bound, and certify it.

It needs the torch extra, makes its own data and runs in a few seconds.
"""

import torch

import pacverify
from pacverify.torch import gaussian_kl, pac_bayes_kl

N, INPUTS, HIDDEN = 5000, 4, 16
DELTA, MC_DELTA, MC_SAMPLES = "0.025", "0.01", 1000
PRIOR_SIGMAS = (0.1, 0.3)  # both are tried, so the certificate pays for the choice

torch.manual_seed(0)
x = torch.randn(N, INPUTS)
y = torch.sign(x[:, 0] * x[:, 1] + x[:, 2])
prior_mean = 0.5 * torch.randn((INPUTS + 2) * HIDDEN)  # drawn without looking at the data


def margins(mean, sigma):
    """Of one network drawn from the posterior, on every point."""
    weights = (mean + sigma * torch.randn_like(mean)).view(INPUTS + 2, HIDDEN)
    return y * (torch.relu(x @ weights[:INPUTS] + weights[INPUTS]) @ weights[-1])


def train(prior_sigma):
    mean = prior_mean.clone().requires_grad_()
    log_sigma = torch.full_like(mean, prior_sigma).log().requires_grad_()
    optimiser = torch.optim.Adam([mean, log_sigma], lr=0.02)
    for _ in range(300):
        surrogate = torch.sigmoid(-2 * margins(mean, log_sigma.exp())).mean()
        kl = gaussian_kl(mean, log_sigma.exp(), prior_mean, prior_sigma)
        objective = pac_bayes_kl(surrogate, kl, N, float(DELTA))
        optimiser.zero_grad()
        objective.backward()
        optimiser.step()
    return objective.item(), prior_sigma, mean.detach(), log_sigma.detach().exp()


_, prior_sigma, mean, sigma = min(map(train, PRIOR_SIGMAS), key=lambda run: run[0])
errors = sum(int((margins(mean, sigma) <= 0).sum()) for _ in range(MC_SAMPLES))
result = pacverify.certificates(
    risk=f"{errors}/{N * MC_SAMPLES}",
    kl=gaussian_kl(mean, sigma, prior_mean, prior_sigma),
    n=N,
    delta=DELTA,
    mc_samples=MC_SAMPLES,
    mc_delta=MC_DELTA,
    union={"priors": len(PRIOR_SIGMAS)},
    only="pac_bayes_kl",
    places=4,
)
print(f"Training error {errors / (N * MC_SAMPLES):.4f}, KL {result.kl:.1f} nats, prior σ = {prior_sigma}")
print(f"With probability at least {result.confidence}, the risk is at most {result['pac_bayes_kl'].value}")
