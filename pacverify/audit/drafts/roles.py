"""Which columns of a table seem to hold a bound and its inputs. Only headings are asked, never the fit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from pacverify.audit.tables.read.headings import meaning

_BOUND = re.compile(
    r"\b(?:bounds?|bnd|cert|certif\w*|guarantees?|PAC.?Bayes.(?:cost|risk|kl)|PB.?kl|Seeger|Catoni)\b", re.I
)
_LOSS = r"(?:risks?|err|errors?|loss|losses)\b"
_ROLES = {
    "kl_per_n": re.compile(r"\b(?:KL|D_KL)\b ?(?:\([^)]*\))? ?/ ?[nmN]\b"),
    "complexity": re.compile(r"\b(?:penalty|complexity)\b", re.I),
    "reported": _BOUND,
    "kl": re.compile(r"(?<![\w-])(?:KL|D_KL)\b(?: ?div\w*\.?| ?\([^)]*\))?[\^*†]*$"),
    "risk": re.compile(
        rf"(?i:\b(?:emp|empirical|train|training)\b\W+(?:[\w-]+\W+)?{_LOSS})|[LRr]\u0302|\b[LR]_S\b"
    ),
    "n": re.compile(r"(?:^| )(?<!= )(?:[nmN]|\|S\|)(?: \(.*\))?$|(?i:\b(?:sample|train\w*(?: set)?) size\b)"),
}
_INPUTS = (
    "risk",
    "accuracy",
    "kl",
    "kl_per_n",
    "kl_bits",
    "complexity",
    "n",
    "delta",
    "mc_samples",
    "mc_delta",
)
_HELD_OUT = re.compile(r"\b(?:test|val|valid|validation)\b", re.I)
# A bound on any of these may rightly lie below the empirical risk.
_NOT_ON_RISK = re.compile(r"\b(?:lower|gaps?|excess|regret|acc|accuracy|accuracies)\b", re.I)


class RecognisedBound(NamedTuple):
    """The columns, from 0, of one printed bound."""

    name: str  # what tells it from the table's other bounds
    columns: dict[str, int]  # `reported`, and the inputs that have one column
    choices: dict[str, list[int]]  # the inputs that may be in any of several


def role(heading: str) -> str | None:
    """The quantity that a heading speaks of.

    >>> [role(text) for text in ("Risk cert. ℓ^01", "Train 0-1 err.", "Test error", "KL(Q∥P)/m")]
    ['reported', 'risk', None, 'kl_per_n']
    """
    if (known := meaning(heading)) in ("reported", *_INPUTS):
        return known
    text = unicodedata.normalize("NFD", heading[:300])
    found = next((name for name, pattern in _ROLES.items() if pattern.search(text)), None)
    return None if found == "risk" and _HELD_OUT.search(text) else found


def mentions_bounds(text: str) -> bool:
    return bool(_BOUND.search(text))


def is_on_risk(heading: str, caption: str) -> bool:
    """Whether nothing says that the bound is on another quantity than the risk."""
    return not _NOT_ON_RISK.search(heading) and not re.search(r"lower bound|\bgap\b|excess", caption, re.I)


def bound_columns(headings: Sequence[str], numeric: Sequence[bool]) -> list[RecognisedBound]:
    roles = [
        role(heading) if has_numbers else None for heading, has_numbers in zip(headings, numeric, strict=True)
    ]
    bounds = [column for column, name in enumerate(roles) if name == "reported"]
    words = [_words(heading) for heading in headings]
    found = []
    for bound in bounds:
        own = [word for word in words[bound] if not all(word in words[other] for other in bounds)]
        columns, choices = {"reported": bound}, {}
        for name in _INPUTS:
            options = [column for column, other in enumerate(roles) if other == name]
            # "Certificate 0-1" goes with "Empirical risk 0-1", and not with "Empirical risk x-e".
            shared = [len(set(words[bound]) & set(words[column])) for column in options]
            best = [column for column, count in zip(options, shared, strict=True) if count == max(shared)]
            if len(best) == 1:
                columns[name] = best[0]
            elif best:
                choices[name] = best
        found.append(RecognisedBound(" ".join(own), columns, choices))
    names = [bound.name for bound in found]
    return [
        bound
        if bound.name and names.count(bound.name) == 1
        else bound._replace(name=f"column {bound.columns['reported'] + 1}")
        for bound in found
    ]


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:[-.][^\W_]+)*", heading.casefold())
