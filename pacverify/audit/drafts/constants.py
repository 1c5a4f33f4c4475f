"""The values that a paper's prose offers for n, δ, δ′ and the Monte Carlo sample."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from pacverify.audit.pdf.tables import Quotation

CONSTANTS = ("n", "delta", "mc_samples", "mc_delta", "prior_share")
_MAX_CANDIDATES = 6
_CONTEXT = 170  # characters quoted on each side of the value

_POWER = r"10\^[-−]?\d{1,2}"
_NUMBER = (
    rf"(?<![\w.^,])(?P<value>(?>{_POWER}|[1-9]\d{{0,2}}(?:(?:, ?|[. ])\d{{3}})+(?!\d)"
    rf"|\d*\.?\d+(?:e ?[-−]? ?\d{{1,2}}| ?[×·] ?{_POWER}|[kK]\b| ?%)?))(?![\w^/]| ?[/×·])"
)
_ITEMS = r"(?:samples|examples|images|points|datapoints|instances|environments|observations|draws|models)"
_MONTE_CARLO = re.compile(
    r"Monte[ -]Carlo|\bMC\b|sample convergence|independent (?:realis|realiz|draws)", re.I
)
_OF_DATA = re.compile(r"train|sample size|data ?set|" + _ITEMS, re.I)
_OF_NETWORK = re.compile(r" ?(?:hidden|nodes|neurons|units|layers|epochs|iterations|steps|test)")
_CONFIDENCE = re.compile(r"confidence|probability|bound|certificate", re.I)
_SHARE = re.compile(r"(?P<value>(?<![\d.])[1-9]\d? ?%|\bhalf\b)")
_LEARNT_PRIOR = re.compile(
    r"(?=.*\bpriors?\b)(?=.*(?:subset|of the (?:training )?(?:data|set|sample|examples)))"
)
_SYMBOL = re.compile(
    rf"(?<![\w−-])(?<![−-] )(?P<symbol>[A-Za-zδβα\ufffd]|\|S\|)(?P<mark>′|'|[_^]\w+)? ?= ?{_NUMBER}"
)
_PHRASES = (
    (
        "n",
        re.compile(
            rf"{_NUMBER} (?:labell?ed )?(?:training|for training)\b(?! (?:epochs|steps|iterations|runs))"
        ),
    ),
    (
        "n",
        re.compile(
            rf"(?i:training (?:data ?set|set|sample|data)|sample size) "
            rf"(?:(?:size|of|is|has|with|contains|containing|consists|consisting|consisted) ){{1,3}}{_NUMBER}"
        ),
    ),
    ("n", re.compile(rf"{_NUMBER} {_ITEMS} (?:\w+ ){{0,3}}(?:for|to) (?:\w+ ){{0,3}}(?:train|bound|certif)")),
    ("mc_samples", re.compile(rf"{_NUMBER} (?:Monte[ -]Carlo|MC|posterior (?:samples|draws))\b")),
    (
        "confidence",
        re.compile(
            rf"(?:(?:probability|confidence)(?: (?:level|of|at least|higher than|greater than))*"
            rf"|1 ?[−-] ?[δ\ufffd] ?=) {_NUMBER}(?! ?[−-])"
        ),
    ),
    ("confidence", re.compile(rf"{_NUMBER} confidence(?! interval)")),
)


class ConstantCandidate(NamedTuple):
    name: str
    value: str  # as a spec takes it
    page: int
    sentence: str


def constant_candidates(sentences: Iterable[Quotation]) -> list[ConstantCandidate]:
    """Every statement of a value, in the paper's order.

    >>> text = "We use δ = 0.025, δ′ = 0.01 and m = 150.000 Monte Carlo samples."
    >>> [(found.name, found.value) for found in constant_candidates([Quotation(17, text)])]
    [('delta', '0.025'), ('mc_delta', '0.01'), ('mc_samples', '150000'), ('mc_samples', '150000')]
    """
    found = []
    for page, text in sentences:
        for name, match in _statements(text):
            if value := _value(name, match["value"]):
                quoted = _excerpt(text, match)
                found.append(ConstantCandidate(name.replace("confidence", "delta"), value, page, quoted))
    return found


def for_table(found: list[ConstantCandidate], page: int, caption: str) -> dict[str, list[ConstantCandidate]]:
    """Each value once: first those stated with a name from the caption, such as MNIST, then the nearest."""
    names = set(re.findall(r"\b[A-Z][A-Z\d-]{3,}\b", caption))
    ranked = sorted(
        found, key=lambda one: (not any(name in one.sentence for name in names), abs(one.page - page))
    )
    chosen: dict[str, dict[str, ConstantCandidate]] = {name: {} for name in CONSTANTS}
    for candidate in ranked:
        is_quoted = candidate.name == "prior_share"
        chosen[candidate.name].setdefault(str(candidate.page) if is_quoted else candidate.value, candidate)
    return {name: list(values.values())[:_MAX_CANDIDATES] for name, values in chosen.items()}


def _excerpt(text: str, match: re.Match[str]) -> str:
    start = text.rfind(" ", 0, max(0, match.start() - _CONTEXT)) + 1
    end = text.find(" ", match.end() + _CONTEXT)
    return "… " * bool(start) + (text[start:] if end < 0 else f"{text[start:end]} …")


def _statements(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for match in _SYMBOL.finditer(text):
        symbol, mark = match["symbol"], match["mark"] or ""
        if symbol == "δ" or (symbol in "βα\ufffd" and "confidence" in text):
            yield ("mc_delta" if mark in ("′", "'", "_MC", "_mc") else "delta"), match
        elif _OF_NETWORK.match(text, match.end()) or "test" in mark or "val" in mark:
            continue
        elif re.match(r" (?:labell?ed )?training", text[match.end() :]):
            yield "n", match
        elif symbol in "nmNMLKST" and _MONTE_CARLO.search(text):
            yield "mc_samples", match
        elif symbol in ("n", "m", "N", "|S|") and _OF_DATA.search(text):
            yield "n", match
        elif symbol in "nmNM" and re.search("δ′", text):
            yield "mc_samples", match
    if _LEARNT_PRIOR.match(text):
        yield from (("prior_share", match) for match in _SHARE.finditer(text))
    for name, pattern in _PHRASES:
        if name != "confidence" or len(_CONFIDENCE.findall(text)) > 1 or "hold" in text:
            yield from ((name, match) for match in pattern.finditer(text))


def _value(name: str, text: str) -> str:
    """The plain decimal, or nothing if the constant cannot have that value."""
    if name == "prior_share":  # of the data, which the bound may not use again; it is only quoted
        return text.replace(" ", "").replace("half", "50%")
    is_count = name in ("n", "mc_samples")
    if is_count and re.fullmatch(r"[1-9]\d{0,2}(?:(?:, ?|[. ])\d{3})+", text):
        text = re.sub(r"\D", "", text)
    text = re.sub(r"^10\^", "1e", re.sub(r"[×·]10\^", "e", text.replace(" ", "").replace("−", "-")))
    text = re.sub("[kK]$", "e3", text).replace("%", "e-2")
    if not re.fullmatch(r"\d*\.?\d+(?:e-?\d{1,2})?", text):
        return ""
    number = 1 - Decimal(text) if name == "confidence" else Decimal(text)
    possible = (
        number >= 10 and number == number.to_integral_value() if is_count else 0 < number <= Decimal("0.25")
    )
    return format(number.normalize(), "f") if possible else ""
