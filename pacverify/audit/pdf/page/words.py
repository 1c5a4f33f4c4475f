"""Glyphs gathered into words, with their scripts and accents written out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pacverify.audit.pdf.page.geometry import Rect, hull
from pacverify.audit.pdf.page.glyphs import WHITE, Glyph

_ACCENTS = dict(zip("ˆ^˜¯´¨˙ˇ", "\u0302\u0302\u0303\u0304\u0301\u0308\u0307\u030c", strict=True))
_TALL = frozenset("√Σ∑()[]{}|∥⟨⟩⌊⌋⌈⌉\ufffd")  # large ones hang from their baseline
_NO_SCRIPT_SIGN = re.compile(r"[′']+|[±(\[].*\d.*")


class Word(NamedTuple):
    """Text that is set without a wide gap: one word, or several that were joined."""

    text: str
    box: Rect
    baseline: float
    size: float
    first: int  # the order in the file of its first glyph, and of its last
    last: int
    turn: int = 0
    doubt: str = ""


def words(glyphs: Iterable[Glyph]) -> list[Word]:
    """In the order of the file."""
    runs: list[list[Glyph]] = []
    right = size = 0.0
    for glyph in glyphs:
        if runs and glyph.box.x < right and any(_overprints(glyph, other) for other in runs[-1][-12:]):
            continue
        if runs and _continues(runs[-1], right, size, glyph):
            runs[-1].append(glyph)
            right, size = max(right, glyph.box.right), max(size, glyph.size)
        else:
            runs.append([glyph])
            right, size = glyph.box.right, glyph.size
    return [_word(run) for run in runs]


def _overprints(glyph: Glyph, other: Glyph) -> bool:
    """Poor man's bold prints a glyph several times, each a little shifted."""
    return (
        glyph.text == other.text
        and (glyph.box != other.box or not glyph.text.isalpha())  # the letters of a ligature share a box
        and abs(glyph.box.left - other.box.left) < 0.3 * glyph.box.width
        and abs(glyph.baseline - other.baseline) < 0.1 * glyph.size
    )


def _continues(run: list[Glyph], right: float, size: float, glyph: Glyph) -> bool:
    last, size = run[-1], max(size, glyph.size)
    if glyph.turn != last.turn or glyph.box.left < run[0].box.left - 0.5 * size:
        return False
    if glyph.turn < 0:
        return glyph.box.left - right < size
    if glyph.box.left - right > 0.13 * size:
        return False
    if glyph.text in _TALL or last.text in _TALL or glyph.text in _ACCENTS or last.text in _ACCENTS:
        return glyph.box.down(last.box) > -0.3 * size
    return abs(glyph.baseline - last.baseline) < (0.85 if max(glyph.size, last.size) < size else 0.55) * size


def _word(run: list[Glyph]) -> Word:
    if len(run) > 1:
        run = _with_accents(run)
    plain = [glyph for glyph in run if glyph.text not in _TALL] or run
    size = max(glyph.size for glyph in plain)
    baseline = next(glyph.baseline for glyph in plain if glyph.size > 0.93 * size)
    if len(plain) < len(run):
        size = max(size, min(glyph.size for glyph in run if glyph.text in _TALL))
    doubts = {glyph.doubt for glyph in run if glyph.text.isdigit()}
    doubt = "" if doubts == {WHITE} else max(doubts, default="")  # all white is for a dark ground
    box = Rect(
        min(glyph.box.left for glyph in run),
        baseline - 0.72 * size,
        max(glyph.box.right for glyph in run),
        baseline + 0.18 * size,
    )
    text = _written(run, baseline, size)
    return Word(text, box, baseline, size, run[0].order, run[-1].order, run[0].turn, doubt)


def _with_accents(run: list[Glyph]) -> list[Glyph]:
    bases = [glyph for glyph in run if glyph.text not in _ACCENTS]
    for accent in (glyph for glyph in run if glyph.text in _ACCENTS):
        under = max(range(len(bases)), key=lambda index: bases[index].box.across(accent.box), default=None)
        if under is None or bases[under].box.across(accent.box) < 0.3 * accent.box.width:
            return run
        bases[under] = bases[under]._replace(text=bases[under].text + _ACCENTS[accent.text])
    return bases


def _written(run: Sequence[Glyph], baseline: float, size: float) -> str:
    """A raised run follows ^. A lowered one follows _, and so do digits that are merely smaller."""

    def script(glyph: Glyph) -> str:
        if glyph.turn < 0 or (glyph.text in _TALL and glyph.size > 0.93 * size):
            return ""
        rise = (baseline - glyph.baseline) / size
        return "^" if rise > 0.15 else "_" if rise < -0.08 else "small" if glyph.size < 0.9 * size else ""

    text, after_script = "", False
    for sign, group in groupby(run, script):
        part = "".join(glyph.text for glyph in group)
        digits_meet = text[-1:].isdigit() and (part[0].isdigit() or part[0] == ".")
        if sign == "small":
            sign = "_" * digits_meet
        if sign and _NO_SCRIPT_SIGN.fullmatch(part) and (sign == "_" or part[0] not in "(["):
            sign = " " * (part[0] not in "′'")
        text += (sign or " " * (after_script and digits_meet)) + part
        after_script = bool(sign)
    return text.strip()


def joined(parts: Sequence[Word], separator: str = " ") -> Word:
    """Several words as one, in the order given."""
    if len(parts) == 1:
        return parts[0]
    main = max(parts, key=lambda word: (round(word.size), len(word.text)))
    return Word(
        separator.join(word.text for word in parts),
        hull(word.box for word in parts),
        main.baseline,
        main.size,
        min(word.first for word in parts),
        max(word.last for word in parts),
        main.turn,
        max(word.doubt for word in parts),
    )


def on_baselines(items: Iterable[Word], tolerance: float = 0.3) -> list[list[Word]]:
    """The words line by line from the top, and each line from the left."""
    lines: list[list[Word]] = []
    for word in sorted(items, key=lambda word: word.baseline):
        if not lines or word.baseline - lines[-1][0].baseline > tolerance * max(word.size, lines[-1][0].size):
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.box.left) for line in lines]


def phrases(items: Iterable[Word], gap: float) -> list[Word]:
    """Words that follow each other in the file and on a line, joined where the gap is under `gap` ems."""
    runs: list[list[Word]] = []
    for word in items:
        last = runs[-1][-1] if runs else None
        size = max(word.size, last.size) if last else 0
        near = last and last.turn == word.turn and abs(word.baseline - last.baseline) < 0.8 * size
        if (
            last
            and near
            and word.box.left > last.box.left - size
            and word.box.left - last.box.right < gap * size
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [joined(run) for run in runs]


def running_text(lines: Iterable[Word]) -> str:
    """The lines as one, with the words mended that were broken at their ends."""
    return re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", "\n".join(line.text for line in lines)).replace("\n", " ")
