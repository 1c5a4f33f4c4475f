"""No rule proves a false mutant of a claim that it proves, with the search for counterexamples off."""

import itertools
import random
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from pacverify.formulas.plain import parse_chain
from pacverify.formulas.tree import Link
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.search.strategies import convexity, simplifying
from pacverify.symbolic.search.tactics import interpolation, monotone

soundness = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "soundness.py")))
FALSE_EACH = 3
# True claims with short proofs, which between them use every rule.
SEEDS = {
    "inversion": "kl_inverse(r, kl(r, p)) = p; 0 < r < p < 1",
    "implicit": "optimal_temperature(r, c) >= c/(1 - r); 0 < r < 1; c > 0",
    "implicit slope": "diff(kl_inverse(r, c), c, 2) < 0; 0 < r < 1; c > 0",
    "reversion": "limit(log(1 - kl_inverse(r, c))/c, c, oo) = -1/(1 - r); 0 < r < 1",
    "certificate": "pac_bayes_sqrt(r, 1, 100, 0.05) <= r + 0.19; 0 <= r <= 1",
    "convexity": "log((a + b + c)/3) >= (log(a) + log(b) + log(c))/3; a > 0; b > 0; c > 0",
    "joint convexity": "a*log(a/c) + b*log(b/d) >= (a + b)*log((a + b)/(c + d)); a > 0; b > 0; c > 0; d > 0",
    "two zeros": "exp(t*x) <= 1 - x + x*exp(t); 0 <= x <= 1",
    "logarithms": "exp(t*x + (log(1 - t) + t)*x^2) <= 1 + t*x; x >= -1; 0 <= t < 1",
    "contact": "exp(x) + exp(y) >= 2 + x + y + (x^2 + y^2)/2 + (x^3 + y^3)/6 + x^2*y^2/12; x > 0; y > 0",
    "cells": "x*y + x <= 4/3; x^2 + y^2 <= 1",
    "lemma": "log(1 - p + p*exp(x)) - p*x <= (1 - 2*p)*x^2/(4*log((1 - p)/p)); 0 < p < 1/2",
    "nested limit": "limit(exp(x + exp(-exp(x)))/exp(x), x, oo) = 1",
    "infinite limit": "limit(exp(exp(x))/x^x, x, oo) = oo",
    "root": "x > 0.56; x*exp(x) = 1",
    "moving root": "x >= log(y) - log(log(y)); y > 3; x > 0; x*exp(x) = y",
    "tangent": "exp(x) >= 1 + x; x > 0",
    "turns": "-p*log(p) - (1 - p)*log(1 - p) >= log(p)*log(1 - p); 0 < p < 1",
    "subdivision": "exp(x) - log(x) > 2.3; x > 0",
    "closed ends": "sqrt(a + b) <= sqrt(a) + sqrt(b); a >= 0; b >= 0",
    "squares": "sqrt(a^2 + b^2) >= (a + b)/sqrt(2)",
    "quadratic": "a^2 + b^2 + c^2 >= a*b + b*c + c*a",
    "no real root": "-log(1 - x + x^2/2) <= log(1 + x + x^2/2)",
    "kink": "abs(x) - log(2) <= log(cosh(x))",
    "values": "xi(10) <= 2*sqrt(10)",
}
# These only add or intersect sets of signs, and other tactics get there first in every short proof.
UNREACHED = {"SUM", "ROOT_SUM", "TOGETHER"}


def prepared(seed):
    """Its proof's rules, the steps that are enough for that, and its mutants."""
    text, *assume = SEEDS[seed].split("; ")
    claim = Claim(text, tuple(assume))
    return *soundness.studied(claim, 5000), soundness.mutants(claim, random.Random(1))


@pytest.fixture(scope="module")
def trials():
    found = {}
    for seed in SEEDS:
        rules, steps, mutants = prepared(seed)
        false = (each for each in mutants if soundness.is_false(each[1], 3))
        found[seed] = rules, steps, list(itertools.islice(false, FALSE_EACH))
    return found


def test_every_rule_has_false_mutants(trials):
    counts = Counter(rule for rules, _, false in trials.values() for rule in rules for _ in false)
    assert {rule.name for rule in ScalarRule if counts[rule.name] < FALSE_EACH} <= UNREACHED


@pytest.mark.parametrize("seed", SEEDS)
def test_no_false_mutant_is_proved(seed, trials):
    rules, steps, false = trials[seed]
    assert rules
    assert len(false) == FALSE_EACH
    assert [claim for claim, statement in false if soundness.rules_of_proof(statement, Budget(steps))] == []


FAULTS = {
    "tangent": (monotone, "end_value", lambda *_: (monotone.ONE - 1, None)),
    "convexity": (convexity, "_curvature", lambda *_: (parse_chain("0 = 0").links()[0], [])),
    "two zeros": (interpolation, "power", lambda signs, _: signs - {1} if len(signs) == 3 else signs),
    "logarithms": (simplifying, "Link", lambda left, relation, right: Link(left, relation[0] + "=", right)),
}


@pytest.mark.parametrize("seed", FAULTS)
def test_the_mutants_catch_a_faulty_rule(seed, monkeypatch):
    _, steps, mutants = prepared(seed)
    monkeypatch.setattr(*FAULTS[seed])
    false = (each for _, each in itertools.islice(mutants, 60) if soundness.is_false(each, 3))
    assert any(soundness.rules_of_proof(each, Budget(steps)) for each in false)
