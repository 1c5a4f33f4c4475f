"""The one registry of functions, which the parsers, the evaluator, the prover and the audits all read.

An entry is data, and its formulas are text in the plain language; `calls` applies them to a call. The
mathematical functions are entered here, and `pacverify.bounds` adds the bounds.
"""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeVar

from pacverify.formulas.domains import EXTENDED, NONNEGATIVE, REAL, Domain


@dataclass(frozen=True)
class Parameter:
    """`trend` is 1 where the value never falls as this input grows, -1 where it never rises, else 0."""

    name: str
    domain: Domain = EXTENDED
    trend: Literal[-1, 0, 1] = 0


@dataclass(frozen=True)
class Function:
    """A function is defined where each argument lies in its domain and all `conditions` hold.

    `values` holds all its values. `formula` is its closed form, if it has one, and `edges` says where the
    value is only a limit of that formula. `partials` has a derivative for each parameter, with `f` for the
    function's own value; each is defined only where the function is smooth. `latex` has #1, #2 for the
    arguments. A `variadic` function takes more arguments, two at a time.
    """

    name: str
    parameters: tuple[Parameter, ...]
    values: Domain
    meaning: str
    formula: str | None = None
    _: KW_ONLY
    edges: str = ""
    conditions: tuple[str, ...] = ()
    finite_if: tuple[str, ...] = ()  # enough for a finite value, where finite arguments are not
    partials: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    latex: str = ""
    variadic: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.names)}{', …' * self.variadic})"


F = TypeVar("F", bound=Function)

# By name and by alias: FUNCTIONS["ln"].name is "log". A user's definition hides any of them.
FUNCTIONS: dict[str, Function] = {}


def register(*functions: F) -> tuple[F, ...]:
    for function in functions:
        for spelling in (function.name, *function.aliases):
            if FUNCTIONS.setdefault(spelling, function) != function:
                raise ValueError(f"two functions are named {spelling}")
    return functions


_ANY, _RISING = (Parameter("x"),), (Parameter("x", trend=1),)
_POSITIVE = (Parameter("x", Domain.of("(0, ∞]"), 1),)
_PAIR = (Parameter("x", trend=1), Parameter("y", trend=1))
_LESSER = ("(1 + (y - x)/abs(y - x))/2", "(1 + (x - y)/abs(y - x))/2")
_STEP = ("0/(x - floor(x))",)
_SIGNED_UNIT = Domain.of("[-1, 1]")

# fmt: off
ELEMENTARY = register(
    Function("exp", _RISING, NONNEGATIVE, "eˣ", partials=("f",), latex=r"\exp(#1)"),
    Function("log", _POSITIVE, EXTENDED, "the natural logarithm", partials=("1/x",), aliases=("ln",),
             latex=r"\log(#1)"),
    Function("log2", _POSITIVE, EXTENDED, "the logarithm to base 2", "log(x)/log(2)",
             partials=("1/(x*log(2))",), latex=r"\log_{2}(#1)"),
    Function("log10", _POSITIVE, EXTENDED, "the logarithm to base 10", "log(x)/log(10)",
             partials=("1/(x*log(10))",), latex=r"\log_{10}(#1)"),
    Function("sqrt", (Parameter("x", NONNEGATIVE, 1),), NONNEGATIVE, "the square root", partials=("1/(2*f)",),
             latex=r"\sqrt{#1}"),
    Function("abs", _ANY, NONNEGATIVE, "the absolute value", partials=("x/f",), latex=r"\left|#1\right|"),
    Function("min", _PAIR, EXTENDED, "the least", partials=_LESSER, latex=r"\min(#1)", variadic=True),
    Function("max", _PAIR, EXTENDED, "the greatest", partials=_LESSER[::-1], latex=r"\max(#1)",
             variadic=True),
    Function("sinh", _RISING, EXTENDED, "the hyperbolic sine", "(exp(x) - exp(-x))/2", partials=("cosh(x)",),
             latex=r"\sinh(#1)"),
    Function("cosh", _ANY, Domain.of("[1, ∞]"), "the hyperbolic cosine", "(exp(x) + exp(-x))/2",
             partials=("sinh(x)",), latex=r"\cosh(#1)"),
    Function("tanh", _RISING, _SIGNED_UNIT, "the hyperbolic tangent", "1 - 2/(exp(2*x) + 1)",
             partials=("1/cosh(x)^2",), latex=r"\tanh(#1)"),
    Function("asinh", _RISING, EXTENDED, "the inverse of sinh", "log(x + sqrt(x^2 + 1))",
             edges="at −∞, its limit", partials=("1/sqrt(x^2 + 1)",), aliases=("arsinh", "arcsinh")),
    Function("atanh", (Parameter("x", Domain.of("(-1, 1)"), 1),), REAL, "the inverse of tanh",
             "log((1 + x)/(1 - x))/2", partials=("1/(1 - x^2)",), aliases=("artanh", "arctanh")),
    Function("erf", _RISING, _SIGNED_UNIT, "the error function", partials=("2*exp(-x^2)/sqrt(pi)",)),
    Function("floor", _RISING, EXTENDED, "the greatest whole number at most x", partials=_STEP,
             latex=r"\left\lfloor #1 \right\rfloor"),
    Function("ceil", _RISING, EXTENDED, "the least whole number at least x", partials=_STEP,
             latex=r"\left\lceil #1 \right\rceil"),
    # The conditions leave out the poles of Γ, which are the whole numbers up to 0.
    Function("gamma", (Parameter("x", Domain.of("(-∞, ∞]")),), EXTENDED, "Euler's Γ",
             conditions=("x > floor(min(x, 0))",), aliases=("Gamma",), latex=r"\Gamma(#1)"),
    Function("factorial", (Parameter("x", Domain.of("(-∞, ∞]")),), EXTENDED, "x!, which is Γ(x + 1)",
             "gamma(x + 1)", conditions=("x > floor(min(x, -1))",), latex="#1!"),
    Function("binomial", (Parameter("n", REAL), Parameter("k", REAL)), REAL,
             "n(n − 1)…(n − k + 1)/k! for a whole k ≥ 0, and 0 for one below; otherwise n!/(k! (n − k)!)",
             conditions=("max(n + 1, n - floor(n), 1 + floor(k) - ceil(k)) > 0",), aliases=("binom",),
             latex=r"\binom{#1}{#2}"),
)
# fmt: on
