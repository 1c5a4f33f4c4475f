"""The exact inputs of one run, checked against their domains and against each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction

from pacverify.core.errors import InputError, shorten
from pacverify.core.printed import write_exact
from pacverify.formulas.domains import NONNEGATIVE, OPEN_UNIT, POSITIVE, REAL, UNIT, Domain
from pacverify.numeric.certificates.results import short
from pacverify.numeric.certified.enclosure import Real, read_number
from pacverify.numeric.certified.rounding import Rounding
from pacverify.numeric.constants import enclose_constant, read_constant

_COUNT, _ABOVE_ONE = Domain(1, 10**30, "[]", whole=True), Domain.of("(1, ∞)")
_MAX_HEIGHT = 10**2000  # of an input's numerator and denominator

DOMAINS = {
    "risk": REAL,  # it is checked against the loss's range
    "errors": Domain(0, 10**30, "[]", whole=True),
    **dict.fromkeys(("kl", "variance", "second", "plus", "minus"), NONNEGATIVE),
    **dict.fromkeys(("tandem", "disagreement"), UNIT),
    "split": REAL,
    **dict.fromkeys(("n", "n2", "population", "mc_samples"), _COUNT),
    **dict.fromkeys(("delta", "mc_delta"), OPEN_UNIT),
    "temperature": POSITIVE,
    **dict.fromkeys(("ratio", "c1", "c2"), _ABOVE_ONE),
}
UNIT_RANGE = Fraction(0), Fraction(1)
MEASURED = ("risk", "kl", "variance", "second", "plus", "minus", "tandem", "disagreement")
# An irrational input is rounded to the side that keeps the theorem true. For a fixed choice, either does.
_SAFE_SIDES: dict[str, Rounding] = {
    **dict.fromkeys(
        ("risk", "kl", "variance", "second", "plus", "tandem", "temperature", "ratio", "eta_n"), "up"
    ),
    **dict.fromkeys(("delta", "mc_delta", "minus", "disagreement"), "down"),
}
_IRRATIONAL_DIGITS = 40
_TOGETHER = (("mc_samples", "mc_delta"), ("plus", "minus", "split"))


def read_in(domain: Domain, number: Real, name: str) -> Fraction:
    """An exact, finite number from the domain. Text may be a constant formula."""
    value = _from_text(number, name) if isinstance(number, str) else read_number(number, name)
    if value not in domain or not isinstance(value, Fraction):
        wanted = f"a whole number from {domain.low} to 1e30" if domain.whole else str(domain)
        raise InputError(
            f"{name} must be {wanted}{' and finite' * (value in domain)}, but is {shorten(str(number))}"
        )
    if max(map(abs, value.as_integer_ratio())) > _MAX_HEIGHT:
        raise InputError(f"{name} must lie within 1e±2000 and have at most 2,000 digits")
    return value


def _from_text(text: str, name: str) -> Fraction | float:
    if name not in _SAFE_SIDES:
        return read_constant(text, name)
    low, high = enclose_constant(text, name)
    side = _SAFE_SIDES[name]
    end = high if side == "up" else low
    return end if low == high or isinstance(end, float) else Fraction(short(end, _IRRATIONAL_DIGITS, side))


def read_range(ends: str | Iterable[Real] | None) -> tuple[Fraction, Fraction]:
    if ends is None:
        return UNIT_RANGE
    parts = ends.strip("[] ").split(",") if isinstance(ends, str) else ends
    if not isinstance(parts, Iterable) or len(pair := list(parts)) != 2:
        raise InputError(f"loss_range must be two numbers, such as 0,5, but is {shorten(str(ends))}")
    low, high = (read_in(REAL, end, "an end of loss_range") for end in pair)
    if low >= high:
        raise InputError(
            f"loss_range must rise from its first end to its second, but is {shorten(str(ends))}"
        )
    return low, high


def read_inputs(given: Mapping[str, Real], loss: tuple[Fraction, Fraction]) -> dict[str, Fraction]:
    """Those that are not None. An input that no sample can have is refused, since it hides a mistake."""
    inputs = {name: read_in(DOMAINS[name], value, name) for name, value in given.items() if value is not None}
    for group in (("n", "delta", "risk" if "errors" not in inputs else "errors"), *_TOGETHER):
        if (missing := [name for name in group if name not in inputs]) and (
            "n" in group or len(missing) < len(group)
        ):
            raise InputError(f"{missing[0]} is missing")
    low, high = loss
    split = inputs.get("split", (low + high) / 2)
    limits: dict[str, tuple[Fraction | int, Fraction]] = {
        "risk": loss,
        "split": loss,
        "errors": (0, inputs["n"]),
        "variance": (0, (high - low) ** 2 / 2),
        "second": (0, max(low**2, high**2)),
        "plus": (0, high - split),
        "minus": (0, split - low),
    }
    for name, (least, most) in limits.items():
        if name in inputs and not least <= inputs[name] <= most:
            ends = ", ".join(shorten(write_exact(Fraction(end))) for end in (least, most))
            raise InputError(f"{name} must be in [{ends}], but is {shorten(str(given[name]))}")
    if split in loss:
        raise InputError("split must lie strictly inside the range of the loss")
    if inputs.get("population", inputs["n"] + 1) <= inputs["n"]:
        raise InputError("population counts the labelled and the unlabelled points, so it must exceed n")
    if inputs["delta"] + inputs.get("mc_delta", 0) >= 1:
        raise InputError("delta + mc_delta must be below 1, or no confidence is left")
    return inputs
