"""Bounds on the risk of a majority vote. None is below its true value."""

from __future__ import annotations

import numpy as np

from pacverify.numeric.float64.arrays import Array, blockwise, by_certified, round_up, sum_up
from pacverify.numeric.float64.binomial import xi_up
from pacverify.numeric.float64.certificates import complexity_up
from pacverify.numeric.float64.inverse import lower, upper


@blockwise
def majority_vote_first_order(gibbs: Array, kl: Array, n: Array, delta: Array) -> Array:
    """Twice the PAC-Bayes-kl bound on the Gibbs risk.

    >>> round(majority_vote_first_order(0.1592, 0, 897, 0.05), 10)
    0.4173110459
    """
    return 2 * upper(gibbs, complexity_up(kl, n, delta, 2))


@blockwise
def majority_vote_tandem(tandem: Array, kl: Array, n2: Array, delta: Array) -> Array:
    """Four times the bound on the chance that two drawn voters both err.

    >>> round(majority_vote_tandem(0.0437, 0, 897, 0.05), 10)
    0.2971677255
    """
    return 4 * upper(tandem, complexity_up(2 * kl, n2, delta, 2))


@blockwise
def majority_vote_disagreement(
    gibbs: Array, disagreement: Array, kl: Array, n: Array, n2: Array, delta: Array
) -> Array:
    """The tandem bound for two classes, by way of the Gibbs risk and the disagreement.

    >>> round(majority_vote_disagreement(0.1592, 0.2309, 0, 897, 897, 0.05), 10)
    0.4873621173
    """
    voters, pairs = complexity_up(kl, n, delta, 4), complexity_up(2 * kl, n2, delta, 4)
    return sum_up(4 * upper(gibbs, voters), -2 * lower(disagreement, pairs))


@blockwise
def majority_vote_c1(
    gibbs: Array, disagreement: Array, kl: Array, n: Array, n2: Array, delta: Array
) -> Array:
    """The C-bound for two classes, with the Gibbs risk and the disagreement bounded apart.

    >>> round(majority_vote_c1(0.1592, 0.2309, 0, 897, 897, 0.05), 10)
    0.4725682565
    """
    voters = round_up((kl + np.log(2 * xi_up(n)) - np.log(delta)) / n)
    pairs = round_up((2 * kl + np.log(2 * xi_up(n2)) - np.log(delta)) / n2)
    return c_bound(upper(gibbs, voters), lower(disagreement, pairs))


def c_bound(gibbs: Array, disagreement: Array) -> Array:
    """From an upper bound on the Gibbs risk and a lower bound, below ½, on the disagreement."""
    margin = np.maximum(1 - 2 * gibbs, 0)
    return sum_up(np.ones(1), -margin * margin / (1 - 2 * disagreement))


@blockwise
def majority_vote_c2(tandem: Array, disagreement: Array, kl: Array, n2: Array, delta: Array) -> Array:
    """The greatest C-bound that the tandem risk and the disagreement allow together, for two classes.

    Each distinct input goes through the certified path, which is far slower than the other functions here.

    >>> round(majority_vote_c2(0.1, 0.4, 5, 1000, 0.05), 10)
    0.6785265602
    """
    # Two floats whose sum rounds to 1 may lie just outside the domain. The Gibbs risk is then ½ or more.
    values, inside = np.ones(tandem.size), tandem + disagreement < 1
    inputs = (each[inside] for each in (tandem, disagreement, kl, n2, delta))
    values[inside] = by_certified("majority_vote_c2", *inputs)
    return values


@blockwise
def majority_vote_cantelli(
    tandem: Array, gibbs: Array, kl: Array, n: Array, n2: Array, delta: Array, mu: Array
) -> Array:
    """The Chebyshev–Cantelli bound, which holds for all μ < ½ at once.

    >>> round(majority_vote_cantelli(0.1, 0.3, 1, 20000, 20000, 0.05, 0.2), 10)
    0.4026356353
    """
    voters, pairs = complexity_up(kl, n, delta, 4), complexity_up(2 * kl, n2, delta, 4)
    negative = mu < 0
    risk = upper(gibbs, voters) if negative.all() else lower(gibbs, voters)
    if negative.any() and not negative.all():
        risk[negative] = upper(gibbs[negative], voters[negative])
    gap = 0.5 - mu
    share = mu / gap
    return sum_up(upper(tandem, pairs) / gap / gap, -2 * share * (risk / gap), share * share)
