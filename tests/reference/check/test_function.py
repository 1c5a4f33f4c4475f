import json
import math
from decimal import Decimal

import numpy as np
import pytest

import pacverify
from pacverify import InputError, check_function


def bisection(q, c):
    """As it is often written: a fixed tolerance, and the lower end of the last bracket."""
    low, high = q, 1 - 1e-10
    while high - low > 1e-5:
        p = (low + high) / 2
        kl = q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p))
        low, high = (p, high) if kl < c else (low, p)
    return low


def test_the_faults_of_a_usual_bisection_are_found():
    report = check_function(bisection, "kl_inverse")
    [accuracy] = report.accuracy
    assert report.exit_status == 1
    assert Decimal("5e-6") < accuracy.absolute.size <= Decimal("1e-5")
    assert accuracy.relative.size == 1
    raised = [finding.message for finding in report.findings if finding.verdict == "wrong"]
    assert raised
    assert all(text.startswith("at risk = 0.0,") and "failed: ValueError" in text for text in raised)
    assert "worst unsafe error, absolute" in repr(report)
    assert json.loads(report.to_json())["accuracy"][0]["absolute"]["point"].keys() == {"risk", "complexity"}


@pytest.mark.parametrize("name", ["kl_inverse", "kl_inverse_lower", "pac_bayes_kl"])
def test_our_own_float64_path_is_never_on_the_unsafe_side(name):
    report = check_function(getattr(pacverify, name), name, count=120)
    assert (report.exit_status, report.accuracy[0].checked, report.accuracy[0].absolute) == (0, 120, None)


def test_the_points_hold_the_edges_and_stay_in_the_domain():
    seen = []
    check_function(lambda k, n, delta: seen.append((k, n, delta)), "binomial_upper", {"n": "10"})
    ks, ns, deltas = map(set, zip(*seen, strict=True))
    assert (ks, ns, {type(value) for value in ks | ns}) == ({0, 1, 2, 3, 10}, {10}, {int})
    assert (min(deltas), max(deltas)) == (1e-300, 1 - 2**-53)


def test_joint_conditions_do_not_thin_out_the_points():
    assert check_function(pacverify.transductive_sqrt, "transductive_sqrt", count=30).rows == 30


def test_arguments_go_by_name_where_they_can():
    point = [{"x": 3, "y": 1}]
    assert check_function(lambda y, x: x - y, "x - y", points=point).summary == {"consistent": 1}
    assert check_function(lambda a, b: a - b, "x - y", points=point).notes[0].startswith("<lambda>(a=x, b=y)")
    assert check_function(np.subtract, "x - y", points=point).summary == {"consistent": 1}


@pytest.mark.parametrize("value", [math.nan, None, "0.5", 0.5 + 1j, np.array([0.5, 0.5])])
def test_what_is_not_a_number_is_wrong(value):
    assert check_function(lambda x: value, "x", {"x": 0.5}).summary == {"wrong": 1}


def test_a_tolerance_and_a_side():
    def low(x):
        return math.nextafter(math.nextafter(x, 0), 0)

    assert check_function(low, "x", {"x": 0.3}, side="upper").summary == {"unsafe": 1}
    assert check_function(low, "x", {"x": 0.3}, side="lower").summary == {"loose": 1}
    assert check_function(low, "x", {"x": 0.3}, ulps=2).summary == {"consistent": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((abs, "kl_inverse"), "cannot be called with risk, complexity"),
        (("kl_inverse", abs), "a function and a formula"),
        ((abs, "x", {"y": 1}), "no variable y"),
        ((abs, "x", {"x": "0:1:1e-7"}), "limit"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        check_function(*arguments)
