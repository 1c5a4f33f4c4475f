"""Which column holds which quantity."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product, zip_longest

from pacverify.audit.tables.read.markup import latex_text
from pacverify.bounds import is_certificate
from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.tables.rows import without_unit
from pacverify.formulas.names import canonical

_KL = ("kl", "kldivergence", "kldiv", "dkl", "klqp", "dklqp", "klrhopi", "klterm")
_TRAINING = ("empirical", "emp", "train", "training")
_BOUND = ("bound", "certificate", "cert")
_KINDS = (
    "",
    "reported",
    "risk",
    "error",
    "pacbayes",
    "pb",
    "upper",
    "gen",
    "generalization",
    "generalisation",
)
_HATTED = ("hatr", "rhat", "hatl", "lhat")
_FACTOR = re.compile(
    r"[×x*·/] ?10|10\^|1e-?\d|‰|[(\[](?:k|in thousands|thousands|millions)[)\]]", re.IGNORECASE
)


def _joined(*choices: Sequence[str]) -> set[str]:
    return {"".join(words) for words in product(*choices)}


# A bare "error" or "accuracy" is left out, since it is as often measured on the test set.
_COMMON = {
    "reported": _joined(_KINDS, _BOUND),
    "risk": _joined(_TRAINING, ("", "gibbs", "01"), ("risk", "error", "err"))
    | _joined(_HATTED, ("", "s", "n"), ("", "q", "rho")),
    "accuracy": _joined(_TRAINING, ("accuracy", "acc")),
    "kl": _joined(_KL, ("", "nat", "nats", "innats")),
    "kl_per_n": _joined(_KL, ("/n", "/m", "pern", "persample", "overn")),
    "kl_bits": _joined(_KL, ("bit", "bits", "inbits")),
    "n": {"samplesize", "ntrain", "trainsize", "trainingsize", "nbound"},
    "delta": {"failureprobability"},
    "temperature": {"lambda"},
    "mc_samples": {"montecarlosamples", "nmc"},
    "mc_delta": {"delta'", "deltaprime", "deltamc"},
    **{name: set[str]() for name in ("id", "formula", "side", "exact", "complexity")},
}


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    r"""A heading without its case, spacing, markup and plain unit.

    >>> key(r"$\mathrm{KL}(Q\|P)/n$"), key("Emp. risk (%)"), key("δ")
    ('klqp/n', 'emprisk', 'delta')
    """
    text = latex_text(heading[:200]).replace("Δ", "change")  # which is no δ in capitals
    text = without_unit(text)[0].lower().replace("\u0302", "hat").replace("′", "'")
    return re.sub(r"[^\w/'+×√^%]|_", "", re.sub(r"\^(?!-?\d+\b)|(?<!10)\^", "", canonical(text)))


def in_percent(heading: str) -> bool:
    """Whether the heading gives percent as the unit. That of a "95% bound" is not one."""
    return without_unit(latex_text(heading[:200]))[1]


def stacked(rows: list[list[str]]) -> list[str]:
    """The headings that several rows make. A group over all but the labels is left out, unless it is a unit.

    >>> stacked([["", "MNIST", "MNIST", "MNIST"], ["Run", "KL", "Bound", "Bound"], ["Run", "", "xe", "0-1"]])
    ['Run', 'KL', 'Bound xe', 'Bound 0-1']
    """
    if len(rows) > 1 and len(top := rows[0]) > 3 and len(set(top[1:])) == 1 and all(rows[1][1:]):
        rows = rows if in_percent(top[1]) or shows_factor(top[1]) else [top[:1], *rows[1:]]
    return [" ".join(dict.fromkeys(filter(None, words))) for words in zip_longest(*rows)]


def shows_factor(heading: str) -> bool:
    """Whether the heading scales its cells, as "KL (×10^3)" does."""
    return bool(_FACTOR.search(latex_text(heading[:200]).replace("10³", "10^").replace("10⁻", "10^")))


@lru_cache(maxsize=4096)
def meaning(heading: str) -> str | None:
    """The quantity that a heading commonly stands for."""
    short = key(heading)
    return next((name for name, keys in _COMMON.items() if short in keys or short == key(name)), None)


def is_known(heading: str) -> bool:
    return meaning(heading) is not None or is_certificate(heading)


def may_hold_kl(heading: str) -> bool:
    """Whether a heading that is not known may still be that of a divergence."""
    return bool(re.search(r"kl|^d$|diverg|penalty|complexity|depend|entropy", key(heading)))


def candidates(name: str, headings: Sequence[str]) -> list[int]:
    """The columns that may hold a quantity. One headed by its very name comes before any other."""
    exact = [index for index, heading in enumerate(headings) if canonical(heading) == name]
    keys = _COMMON.get(name, set()) | {key(name)}
    return exact or [index for index, heading in enumerate(headings) if key(heading) in keys]


def find_column(wanted: str, headings: Sequence[str]) -> int:
    """The column that the user means by a heading, or by a position such as #3."""
    found = [index for index, heading in enumerate(headings) if heading == wanted]
    if not found and re.fullmatch(r"#[0-9]{1,6}", wanted):
        if not 1 <= int(wanted[1:]) <= len(headings):
            raise InputError(f"there is no column {wanted}; the columns are {listing(headings)}")
        return int(wanted[1:]) - 1
    found = found or [index for index, heading in enumerate(headings) if key(heading) == key(wanted) != ""]
    if len(found) > 1:
        raise InputError(f"the heading {shorten(wanted)!r} may mean {listing(headings, found)}; give its #")
    if not found:
        hint = suggestion(wanted, headings) or "."
        raise InputError(f"no column is headed {shorten(wanted)!r}{hint} The columns are {listing(headings)}")
    return found[0]


@lru_cache(maxsize=4096)
def folded(label: str) -> str:
    return " ".join(label.casefold().split())


def listing(headings: Sequence[str], only: Sequence[int] | None = None, between: str = " or ") -> str:
    indices = range(len(headings)) if only is None else only
    shown = [f"#{index + 1} {shorten(headings[index], 40)!r}" for index in indices[:30]]
    return (", " if only is None else between).join(shown) + ", …" * (len(indices) > 30)
