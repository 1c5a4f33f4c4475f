"""The textbook sums, integrals and bounds, as data. Every premise is proved at every use."""

from __future__ import annotations

from typing import NamedTuple

from pacverify.formulas.tree import Expr, Link
from pacverify.symbolic.analysis.building import Unproved, formula, need, relation
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule as Rules
from pacverify.symbolic.proof.tree import Proof


class Standard(NamedTuple):
    """`statement` holds where the premises do and the letters in `whole` are whole. It begins with a term."""

    rule: Rules
    statement: str
    premises: tuple[str, ...] = ()
    whole: str = ""

    @property
    def term(self) -> Expr:
        return relation(self.statement).left

    def applied(self, reasoner: Reasoner, values: dict[str, Expr]) -> Proof:
        if not all(reasoner.is_integer(formula(name, **values)) for name in self.whole):
            raise Unproved
        conclusion: Link = relation(self.statement, **values)
        return Proof(self.rule, conclusion, tuple(need(reasoner, text, **values) for text in self.premises))


def _falling(name: str, order: int) -> str:
    return "".join(f"({name} - {j})*" if j else f"{name}*" for j in range(order))


def _moments(order: int) -> tuple[Standard, ...]:
    """Three series with each term times k(k − 1)…, which is what differentiating in r gives."""
    weight, power = _falling("k", order), f"r^{order}*" * bool(order)
    return (
        Standard(
            Rules.BINOMIAL_THEOREM,
            f"sum({weight}binomial(n, k)*r^k*s^(n - k), k, 0, n) = "
            f"{_falling('n', order)}{power}(r + s)^(n - {order})",
            ("n >= 0", f"max(n - {order} + 1, abs(r + s)) > 0") if order else ("n >= 0",),
            "n",
        ),
        Standard(
            Rules.GEOMETRIC_SERIES,
            f"sum({weight}r^k, k, 0, oo) = {_falling(str(order), order)}{power}1/(1 - r)^{order + 1}",
            ("-1 < r", "r < 1"),
        ),
        Standard(Rules.EXPONENTIAL_SERIES, f"sum({weight}r^k/factorial(k), k, 0, oo) = {power}exp(r)"),
    )


# The members of a family differ by a polynomial factor, and a body may be any combination of them.
SUMS: tuple[tuple[Standard, ...], ...] = (
    *zip(*map(_moments, range(5)), strict=True),
    (Standard(Rules.ZETA_VALUE, "sum(1/k^2, k, 1, oo) = pi^2/6"),),
    (Standard(Rules.ZETA_VALUE, "sum(1/k^4, k, 1, oo) = pi^4/90"),),
    (Standard(Rules.LOGARITHMIC_SERIES, "sum(r^k/k, k, 1, oo) = -log(1 - r)", ("-1 <= r", "r < 1")),),
    (Standard(Rules.EXPONENTIAL_SERIES, "sum(r^(2*k)/factorial(2*k), k, 0, oo) = cosh(r)"),),
    (Standard(Rules.EXPONENTIAL_SERIES, "sum(r^(2*k + 1)/factorial(2*k + 1), k, 0, oo) = sinh(r)"),),
    (
        Standard(
            Rules.XI_DEFINITION,
            "sum(binomial(n, k)*(k/n)^k*(1 - k/n)^(n - k), k, 0, n) = xi(n)",
            ("n >= 1",),
            "n",
        ),
    ),
)

_POSITIVE, _BETA = ("r > 0", "s > 0"), "gamma(r)*gamma(s)/gamma(r + s)"
# The logarithmic derivative of each body is linear in r and s, which is how they are found.
INTEGRALS = (
    Standard(Rules.GAMMA_INTEGRAL, "integral(x^(s - 1)*exp(-r*x), x, 0, oo) = gamma(s)/r^s", _POSITIVE),
    Standard(
        Rules.GAMMA_INTEGRAL, "integral(x^(s - 1)*exp(-r*x^2), x, 0, oo) = gamma(s/2)/(2*r^(s/2))", _POSITIVE
    ),
    Standard(
        Rules.GAMMA_INTEGRAL,
        "integral(x^(s - 1)*exp(-r*sqrt(x)), x, 0, oo) = 2*gamma(2*s)/r^(2*s)",
        _POSITIVE,
    ),
    Standard(Rules.GAMMA_INTEGRAL, "integral(x^(-s - 1)*exp(-r/x), x, 0, oo) = gamma(s)/r^s", _POSITIVE),
    Standard(Rules.BETA_INTEGRAL, f"integral(x^(r - 1)*(1 - x)^(s - 1), x, 0, 1) = {_BETA}", _POSITIVE),
    Standard(Rules.BETA_INTEGRAL, f"integral(x^(r - 1)/(1 + x)^(r + s), x, 0, oo) = {_BETA}", _POSITIVE),
)

_STIRLING = "sqrt(2*pi/x)*(x/e)^x"
_ROBBINS = "sqrt(2*pi*n)*(n/e)^n"
_CHOOSING, _BELL = ("1 <= k", "k <= n"), "2*exp(-x^2)/sqrt(pi)"
# Bounds that are too heavy to assume all at once: a proof tries them one at a time.
BOUNDS = (
    Standard(Rules.STIRLING, f"factorial(n) > {_ROBBINS}", ("n > 0",)),
    Standard(Rules.STIRLING, f"factorial(n) < {_ROBBINS}*exp(1/(12*n))", ("n > 0",)),
    Standard(Rules.STIRLING, f"factorial(n) > {_ROBBINS}*exp(1/(12*n + 1))", ("n >= 1",)),
    Standard(Rules.STIRLING, "factorial(n) <= e*sqrt(n)*(n/e)^n", ("n >= 1",), "n"),
    Standard(Rules.STIRLING, "factorial(n) <= n^n", ("n >= 0",), "n"),
    Standard(Rules.STIRLING, f"gamma(x) > {_STIRLING}", ("x > 0",)),
    Standard(Rules.STIRLING, f"gamma(x) < {_STIRLING}*exp(1/(12*x))", ("x > 0",)),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) <= 2^n", ("n >= 0",), "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) >= 1", ("0 <= k", "k <= n"), "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) <= n^k/factorial(k)", ("n >= 0", "k >= 0"), "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) <= n^k", ("n >= 0", "k >= 0"), "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) < (e*n/k)^k", _CHOOSING, "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "binomial(n, k) >= (n/k)^k", _CHOOSING, "nk"),
    Standard(
        Rules.BINOMIAL_BOUNDS, "binomial(n, k) <= n^n/(k^k*(n - k)^(n - k))", ("0 <= k", "k <= n"), "nk"
    ),
    Standard(Rules.BINOMIAL_BOUNDS, "sum(binomial(n, i), i, 0, k) <= (e*n/k)^k", _CHOOSING, "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "sum(binomial(n, i), i, 0, k) <= (n + 1)^k", ("n >= 0", "k >= 0"), "nk"),
    Standard(Rules.BINOMIAL_BOUNDS, "sum(binomial(n, i), i, 0, k) <= 2^n", ("n >= 0",), "nk"),
    Standard(Rules.ERROR_FUNCTION, "erf(x) >= 1 - exp(-x^2)", ("x >= 0",)),
    Standard(Rules.ERROR_FUNCTION, f"erf(x) >= 1 - {_BELL}/(x + sqrt(x^2 + 4/pi))", ("x >= 0",)),
    Standard(Rules.ERROR_FUNCTION, f"erf(x) > 1 - {_BELL}/(2*x)", ("x > 0",)),
    Standard(Rules.ERROR_FUNCTION, f"erf(x) < 1 - {_BELL}/(x + sqrt(x^2 + 2))", ("x >= 0",)),
    Standard(Rules.ERROR_FUNCTION, "erf(x) <= 2*x/sqrt(pi)", ("x >= 0",)),
    Standard(Rules.MAURER_BOUNDS, "xi(n) <= n + 1", ("n >= 1",), "n"),
    Standard(Rules.MAURER_BOUNDS, "xi(n) <= 2 + exp(1/(12*n))*sqrt(pi*n/2)", ("n >= 1",), "n"),
)

# Laws that are cheap enough to use wherever their term stands. The first equation that applies is used.
LAWS = (
    Standard(Rules.ROUNDING, "floor(x) = x", whole="x"),
    Standard(Rules.ROUNDING, "floor(x) <= x"),
    Standard(Rules.ROUNDING, "floor(x) > x - 1"),
    Standard(Rules.ROUNDING, "floor(x) >= 1", ("x >= 1",)),
    Standard(Rules.ROUNDING, "floor(x) >= 0", ("x >= 0",)),
    Standard(Rules.ROUNDING, "ceil(x) = x", whole="x"),
    Standard(Rules.ROUNDING, "ceil(x) >= x"),
    Standard(Rules.ROUNDING, "ceil(x) < x + 1"),
    Standard(Rules.ROUNDING, "ceil(x) >= 1", ("x > 0",)),
    Standard(Rules.GAMMA_FUNCTION, "factorial(x) = gamma(x + 1)", ("x > -1",)),
    Standard(Rules.GAMMA_FUNCTION, "binomial(n, k) = 1", ("k = 0",)),
    Standard(Rules.GAMMA_FUNCTION, "binomial(n, k) = n", ("k = 1",)),
    Standard(Rules.GAMMA_FUNCTION, "binomial(n, k) = n*(n - 1)/2", ("k = 2",)),
    Standard(
        Rules.GAMMA_FUNCTION,
        "binomial(n, k) = gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))",
        ("k > -1", "n - k > -1", "n > -1"),
    ),
    Standard(Rules.GAMMA_FUNCTION, "binomial(n, k) = 0", ("n >= 0", "max(-k, k - n) > 0"), "nk"),
    Standard(Rules.GAMMA_FUNCTION, "binomial(n, k) >= 0", ("n >= 0",), "nk"),
    Standard(Rules.GAMMA_FUNCTION, "gamma(x) >= 1", ("x >= 1",), "x"),
    Standard(Rules.GAMMA_FUNCTION, "gamma(x) > 0", ("x > 0",)),
    Standard(Rules.ERROR_FUNCTION, "erf(x) = 0", ("x = 0",)),
    Standard(Rules.ERROR_FUNCTION, "erf(x) < 1"),
    Standard(Rules.ERROR_FUNCTION, "erf(x) > -1"),
    Standard(Rules.ERROR_FUNCTION, "erf(x) > 0", ("x > 0",)),
    Standard(Rules.ERROR_FUNCTION, "erf(x) >= 0", ("x >= 0",)),
    Standard(Rules.ERROR_FUNCTION, "erf(x) <= 0", ("x <= 0",)),
    Standard(Rules.MAURER_BOUNDS, "xi(n) <= 2*sqrt(n)", ("n >= 1",), "n"),
    Standard(Rules.MAURER_BOUNDS, "xi(n) >= sqrt(n)", ("n >= 1",), "n"),
    Standard(Rules.MAURER_BOUNDS, "xi(n) >= 2", ("n >= 1",), "n"),
)
