"""What `certificates` returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

from pacverify.core.errors import suggestion
from pacverify.core.findings import SCHEMA
from pacverify.core.notebooks import html_table
from pacverify.numeric.certified.intervals import as_value
from pacverify.numeric.certified.rounding import Rounding, round_value

SHOWN = 6  # significant digits of a temperature, a cost or a share
MAX_PLACES = 1_000
CHECK = "Check the inputs"  # how a note that doubts them starts


@dataclass(frozen=True)
class Selection:
    """How a temperature was chosen from the data, and roughly what that cost."""

    rule: str
    nats: Decimal  # added to KL + log(1/δ)
    increase: Decimal  # over the bound at the same λ, had it been fixed in advance


@dataclass(frozen=True)
class Certificate:
    """An upper bound on the risk, rounded up. `value` is `formula` at the result's `inputs`.

    Certificates with the same `event` hold together, so the least of them is a certificate too.
    """

    name: str
    value: Decimal
    vacuous: bool  # the value is the greatest loss, which says nothing
    event: str
    formula: str
    temperature: Decimal | None = None
    selection: Selection | None = None
    mu: Decimal | None = None  # of the Chebyshev–Cantelli bound
    # The formula with a name for each value that was chosen for this run, and those values.
    template: str = field(default="", repr=False)
    choices: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def of_the_vote(self) -> bool:
        """Whether it bounds the risk of the majority vote, and not the posterior's mean risk."""
        return "majority_vote" in self.name


@dataclass(frozen=True)
class DeltaShare:
    """A part of the failure probability: `each` of its cases may fail so often, and all of them `total`."""

    name: str
    rule: str
    each: Decimal
    total: Decimal


@dataclass(frozen=True)
class Reference:
    """The infimum of Catoni's bound over every λ. The theorem does not justify it: it is no certificate."""

    value: Decimal
    temperature: Decimal
    where: str


@dataclass(frozen=True)
class GridPoint:
    """A temperature that was tried, its δⱼ and its bound, all to a few digits."""

    temperature: Decimal
    delta: Decimal
    value: Decimal


@dataclass(frozen=True, repr=False)
class Certificates:
    """Certificates side by side. Iterate over them, or look one up by name."""

    certificates: tuple[Certificate, ...]
    confidence: Decimal  # 1 − δ − δ′, rounded down; it holds for each event alone, unless `together`
    inputs: Mapping[str, str]  # exact
    risk: Decimal  # after any Monte Carlo correction, rounded up
    kl: Decimal  # in nats, rounded up
    complexity: Decimal  # c = (KL + log(1/δ))/n, rounded up
    reference: Reference | None  # None for a test set or a population, where Catoni's bound is not shown
    grid: tuple[GridPoint, ...] = ()
    weights: tuple[Decimal, ...] = ()  # of the Gibbs posterior, for a finite class
    notes: tuple[str, ...] = ()
    shares: tuple[DeltaShare, ...] = ()
    together: bool = False  # the confidence holds for all the events at once
    loss_range: tuple[Decimal, ...] = ()  # unless it is [0, 1]
    left_out: tuple[str, ...] = ()  # the bounds whose conditions fail here; the notes say which

    def __iter__(self) -> Iterator[Certificate]:
        return iter(self.certificates)

    def __getitem__(self, name: str) -> Certificate:
        by_name = {certificate.name: certificate for certificate in self}
        if name not in by_name:
            raise KeyError(f"no certificate is named {name}{suggestion(str(name), by_name)}")
        return by_name[name]

    @property
    def failure(self) -> Decimal:
        """The total probability of failure, rounded up to a few digits."""
        exact = sum((Fraction(self.inputs.get(name, 0)) for name in ("delta", "mc_delta")), Fraction(0))
        return short(exact, rounding="up")

    @property
    def at_least(self) -> str:
        """The confidence in few digits, rounded down."""
        return write_decimal(short(1 - Fraction(self.failure), 40, "down"))

    def __repr__(self) -> str:
        values = ", ".join(f"{row.name} {row.value:f}" for row in self)
        return f"<Certificates at confidence {self.at_least}: {values}>"

    def _repr_html_(self) -> str:
        rows = [(row.name, f"{row.value:f}", row.event, "vacuous" * row.vacuous) for row in self]
        scope = "together" if self.together else "one event at a time"
        caption = f"Rounded up. They hold, {scope}, with probability at least {self.at_least}."
        return html_table(caption, ("certificate", "risk ≤", "event", ""), rows)

    def to_dict(self) -> dict[str, Any]:
        """JSON values, with every number as a decimal string."""
        return {"schema": SCHEMA, **_plain(asdict(self))}


def write_upper(number: Decimal, digits: int) -> str:
    """A decimal rounded up to a few significant digits, without trailing zeros."""
    return write_decimal(Context(digits, ROUND_CEILING).normalize(number))


def write_decimal(number: Decimal) -> str:
    """A decimal with all its places, or with an exponent if it is far from 1.

    >>> [write_decimal(Decimal(text)) for text in ("0.2500", "1.00E-7", "2E+3", "3E-40", "Infinity")]
    ['0.2500', '0.000000100', '2000', '3e-40', 'Infinity']
    """
    return format(number, "f" if abs(number.adjusted()) < 12 else "e")


def places_up(number: Decimal, places: int) -> Decimal:
    context = Context(max(number.adjusted(), 0) + places + 2, ROUND_CEILING, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.plus(context.quantize(number, Decimal(f"1e-{places}")))


def tidy(number: Decimal, digits: int = MAX_PLACES) -> Decimal:
    """Without trailing zeros, whatever the caller's decimal context is."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).normalize(number)


def short(number: Fraction, digits: int = SHOWN, rounding: Rounding = "nearest") -> Decimal:
    return tidy(round_value(as_value(number), digits, rounding)[0])


def _is_shown(key: str, part: Any) -> bool:
    return part is not None and part != () and key not in ("template", "choices")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items() if _is_shown(key, part)}
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return write_decimal(value) if isinstance(value, Decimal) else value
