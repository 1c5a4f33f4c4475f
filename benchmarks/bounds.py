"""The cost of the rest of the float64 path, as ratios of processor time in one run. Lower is better."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import betaincinv

import pacverify
from pacverify.bounds import CATALOGUE

SIZE, CALLS, ROUNDS = 300_000, 3000, 5
# How many kl inverses a function needs, where that is not one. One that needs none is measured against one.
INVERSES = {
    **dict.fromkeys(("majority_vote_disagreement", "majority_vote_c1", "majority_vote_cantelli"), 2),
    **{"pac_bayes_split_kl": 2, "pac_bayes_recursive_step": 3},
}
APART = ("kl_inverse", "binomial_upper", "binomial_lower", "majority_vote_c2", "transductive_constant")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cost(work: Callable[[], object], baseline: Callable[[], object]) -> float:
    ours, theirs = np.min([(seconds(work), seconds(baseline)) for _ in range(ROUNDS)], axis=0)
    return float(ours / theirs)


def arguments(name: str, size: int) -> list[object]:
    """What was measured is an array. What was chosen is one number, apart from n."""
    rng = np.random.default_rng(0)
    risk, other = rng.uniform(1e-3, 0.4, (2, size))
    disagreement, n = 2 * risk * (1 - risk) * rng.uniform(0.1, 0.9, size), rng.integers(1000, 60_000, size)
    known = {
        **dict.fromkeys(("risk", "gibbs", "mean", "q", "plus", "previous", "f1"), risk),
        **dict.fromkeys(("p", "minus", "second", "sigma", "f2"), other),
        **{
            "complexity": 10 ** rng.uniform(-5, 0, size),
            "kl": 10 ** rng.uniform(-1, 2, size),
            "n": n,
            "n2": n,
        },
        **{"disagreement": disagreement, "tandem": risk - disagreement / 2, "variance": risk * other},
        **{"delta": 0.05, "temperature": 0.5, "ratio": 1.1, "j": 400, "a": -1, "mu": 0.1, "b": 1, "parts": 2},
        **{"gamma": 0.5, "f0": 1 - other, "c1": 1.15, "c2": 1.15, "mu0": other, "sigma0": 0.2, "share": 0.5},
    }
    if name.startswith("transductive"):
        known |= {"n": 1000, "population": 2000}
    return [known[key] for key in CATALOGUE[name].names]


def one_by_one(name: str, pairs: list[tuple[float, float]]) -> Callable[[], object]:
    function = getattr(pacverify, name)
    return lambda: [function(*pair) for pair in pairs]


def main() -> None:
    rng = np.random.default_rng(0)
    n = rng.integers(100, 60_000, 2000)
    k = (n * rng.uniform(0.01, 0.3, n.size)).astype(int)
    print("Against scipy.special.betaincinv, n up to 60,000")
    for function, shapes in (
        (pacverify.binomial_upper, (k + 1, n - k, 0.95)),
        (pacverify.binomial_lower, (k, n - k + 1, 0.05)),
    ):
        ratio = cost(partial(function, k, n, 0.05), partial(betaincinv, *shapes))
        print(f"  {function.__name__:<32}{ratio:>6.1f}x")

    print("One float a call, against kl_inverse")
    pairs = list(
        zip(
            rng.uniform(1e-6, 0.5, CALLS).tolist(), (10 ** rng.uniform(-5, -0.1, CALLS)).tolist(), strict=True
        )
    )
    for name in ("kl", "kl_inverse_lower", "kl_inverse_gradient"):
        print(f"  {name:<32}{cost(one_by_one(name, pairs), one_by_one('kl_inverse', pairs)):>6.1f}x")

    print(f"{SIZE:,} elements, against the kl inverses that each needs")
    inverse = partial(pacverify.kl_inverse, *arguments("kl_inverse", SIZE))
    works = {name: arguments(name, SIZE) for name in CATALOGUE if name not in APART}
    for name, given in {**works, "kl_inverse_gradient": list(inverse.args)}.items():
        count = INVERSES.get(name, 1)
        ratio = cost(partial(getattr(pacverify, name), *given), inverse) / count
        print(f"  {name:<32}{ratio:>6.1f}x of {count}")

    vote = partial(pacverify.majority_vote_c2, *arguments("majority_vote_c2", 200))
    print(f"majority_vote_c2: {seconds(vote) / 200 * 1e3:.1f} ms each")


if __name__ == "__main__":
    main()
