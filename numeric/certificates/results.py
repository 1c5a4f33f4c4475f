"""What `certificates` returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any, Literal

from pacverify.core.errors import suggestion
from pacverify.core.findings import SCHEMA

Event = Literal["kl", "fixed", "grid", "geometric"]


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
    vacuous: bool  # the value is 1, which says nothing
    event: Event
    formula: str
    temperature: Decimal | None = None
    selection: Selection | None = None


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


@dataclass(frozen=True)
class Certificates:
    """Certificates side by side. Iterate over them, or look one up by name."""

    certificates: tuple[Certificate, ...]
    confidence: Decimal  # 1 − δ − δ′, rounded down; it holds for each event alone
    inputs: Mapping[str, str]  # exact
    risk: Decimal  # after any Monte Carlo correction, rounded up
    kl: Decimal  # in nats, rounded up
    complexity: Decimal  # c = (KL + log(1/δ))/n, rounded up
    reference: Reference
    grid: tuple[GridPoint, ...] = ()
    weights: tuple[Decimal, ...] = ()  # of the Gibbs posterior, for a finite class
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Certificate]:
        return iter(self.certificates)

    def __getitem__(self, name: str) -> Certificate:
        by_name = {certificate.name: certificate for certificate in self}
        if name not in by_name:
            raise KeyError(f"no certificate is named {name}{suggestion(str(name), by_name)}")
        return by_name[name]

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


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items() if part is not None and part != ()}
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return write_decimal(value) if isinstance(value, Decimal) else value
