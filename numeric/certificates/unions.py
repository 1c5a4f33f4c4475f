"""Union bounds: each choice that is made after seeing the data gets a share of δ."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import InputError, shorten
from pacverify.formulas.domains import Domain
from pacverify.numeric.certificates.inputs import DOMAINS, read_in
from pacverify.numeric.certificates.results import DeltaShare, short
from pacverify.numeric.certified.enclosure import Real

Unions = Mapping[str, Real] | Iterable[str] | str
CERTIFICATES = "certificates"  # the choice among the events that are shown, which counts itself
_MAX_CHOICES = 20


class UnionChoice(NamedTuple):
    """The option that was taken has 1/`factor` of δ. `divisor` is that factor as a formula in `symbol`."""

    name: str
    rule: str
    factor: Fraction
    divisor: str
    symbol: str
    value: Fraction


def pairs_of(unions: Unions | None) -> dict[str, Real]:
    """Each choice's name with its rule, from a mapping or from texts such as "priors=10"."""
    if isinstance(unions, Mapping):
        return {str(name): rule for name, rule in unions.items()}
    if unions is not None and not isinstance(unions, Iterable):
        raise InputError('union names each choice, as in {"priors": 10}')
    pairs: dict[str, Real] = {}
    for text in [unions] if isinstance(unions, str) else unions or ():
        name, _, rule = (part.strip() for part in str(text).partition("="))
        if name in pairs:
            raise InputError(f"union names {shorten(name)} twice")
        pairs[name] = rule or None
    return pairs


def read_choices(pairs: Mapping[str, Real], events: int) -> list[UnionChoice]:
    """The choice among the certificates comes last."""
    if len(pairs) > _MAX_CHOICES:
        raise InputError(f"union takes at most {_MAX_CHOICES} choices")
    if pairs.get(CERTIFICATES) not in (None, True):
        raise InputError(f"union: {CERTIFICATES} counts itself; give it no value")
    choices = [_choice(name, rule) for name, rule in pairs.items() if name != CERTIFICATES]
    if len({choice.symbol for choice in choices}) < len(choices):
        raise InputError("union: two choices have names that differ only in their signs")
    return choices + [_choice(CERTIFICATES, events)] * (CERTIFICATES in pairs)


def _choice(name: str, rule: Real) -> UnionChoice:
    if rule is None or not name:
        example = f"{shorten(name) or 'NAME'}="
        raise InputError(f"union: write {example}COUNT, {example}index:J or {example}weight:W")
    kind, _, number = (
        (part.strip() for part in rule.rpartition(":")) if isinstance(rule, str) else ("", "", rule)
    )
    symbol, place = (
        f"{kind or 'count'}_{re.sub('[^A-Za-z0-9]', '_', name.encode('ascii', 'backslashreplace').decode())}",
        f"union {shorten(name)}",
    )
    if kind == "weight":
        weight = read_in(Domain.of("(0, 1]"), number, f"the weight of {place}")
        return UnionChoice(name, f"weight {weight}", 1 / weight, f"(1/{symbol})", symbol, weight)
    if kind not in ("", "index"):
        raise InputError(f"{place}: the rule is a count, index:J or weight:W, not {shorten(rule)}")
    count = read_in(DOMAINS["n"], number, f"the {kind or 'count'} of {place}")
    if kind == "index":
        rule = f"number j = {count} of a sequence, with weight 1/(j(j+1))"
        return UnionChoice(name, rule, count * (count + 1), f"{symbol}*({symbol} + 1)", symbol, count)
    return UnionChoice(name, f"one of {int(count):,}", count, symbol, symbol, count)


def factor_of(choices: Sequence[UnionChoice]) -> Fraction:
    return math.prod((choice.factor for choice in choices), start=Fraction(1))


def divided(delta: str, choices: Sequence[UnionChoice]) -> str:
    """The formula of the share that is left."""
    product = "*".join(choice.divisor for choice in choices)
    return f"{delta}/({product})" if "*" in product else f"{delta}/{product}" if product else delta


def ledger(label: str, delta: Fraction, choices: Sequence[UnionChoice]) -> list[DeltaShare]:
    """The whole, and then what each choice leaves of it."""
    total = short(delta, rounding="up")
    shares = [DeltaShare(label, "", total, total)]
    for choice in choices:
        delta /= choice.factor
        shares.append(DeltaShare(choice.name, choice.rule, short(delta, rounding="down"), total))
    return shares
