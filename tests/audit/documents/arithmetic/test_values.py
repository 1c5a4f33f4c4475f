import pytest

from pacverify.audit.documents.arithmetic.reading.quantities import Quantity
from pacverify.audit.documents.arithmetic.tolerance import StepComparison
from pacverify.formulas.plain import parse_formula


@pytest.mark.parametrize(
    ("given", "result", "verdict"),
    [
        ("sum(k^2, k, 1, 100)", "338350", "consistent"),
        ("sum(k^2, k, 1, 100)", "338351", "wrong"),
        ("sum(0.333^k, k, 1, 120)", "0.5000", "consistent"),  # the ratio may be rounded, and the ends not
        ("sum(0.333^k, k, 1, 120)", "0.5100", "wrong"),
        ("prod(1 - k/365, k, 1, 22)", "0.4927", "consistent"),
        ("integral(exp(-x), x, 1, oo)", "0.3679", "consistent"),
        ("integral(exp(-x), x, 1, oo)", "0.3779", "wrong"),
        ("integral(x^2, x, 0, 0.577)", "0.0740", "wrong"),
    ],
)
def test_a_binder_is_evaluated(given, result, verdict):
    left, right = (Quantity.of(parse_formula(text)) for text in (given, result))
    assert not left.variables
    assert StepComparison(left, "=", right, "e", {}, (), {}).grade() == verdict
