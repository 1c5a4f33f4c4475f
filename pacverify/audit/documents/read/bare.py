"""Mathematics with no delimiters: Unicode lines, and paragraphs of bare LaTeX.

The text is cut into chunks at its spaces. A run of chunks that are not words is a region if it has a
relation. A word next to a sign stays in the run, so that "tax + 2 = 5" is not read as "2 = 5".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from pacverify.audit.documents.read.excerpts import Excerpt, MathRegion
from pacverify.audit.documents.read.fillers import NOTHING, OPAQUE
from pacverify.core.errors import Span
from pacverify.formulas.latex.symbols import FUNCTION_WORDS, GREEK_WORDS

RELATION = re.compile(r"[=≈≃≅≤≥<>≠]|\\(?:approx|simeq|[lg]eq?|neq?)(?![A-Za-z])")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t]*\n))*+")
_CHUNK = re.compile(r"(?:\\[A-Za-z]+\{[^{}\n]*+\}|\S)++")
_WORD = re.compile(
    rf"[(\"“‘'*_{NOTHING}]*+(?P<letters>[^\W\d_](?:[^\W\d_]|['’./-])++)[)\"”*_{NOTHING},;:!?]*+"
)
_TICKS = "←\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"  # and other signs that remark on a result
_BARRIER = re.compile(rf"[{OPAQUE}|#•—{_TICKS}{NOTHING}]++|&|\\\\|\\item|.*[\u3000-\u9fff].*")
_LIST_MARK = re.compile(r"[-*+•–]|\(?(?:[0-9]{1,2}|[a-z]|[ivx]+)\)|[0-9]{1,2}\.")
_SIGNS = tuple("=≈≃≅≤≥<>≠+-−–*×·⋅/÷^")
_SIGN_COMMANDS = ("\\cdot", "\\times", "\\approx", "\\le", "\\leq", "\\ge", "\\geq")
_ENDS_CLAUSE = tuple(".,;:?")
_NUMBER = re.compile(r"-?[0-9.]*[0-9]%?")


def bare_regions(text: str, start: int, end: int) -> Iterator[MathRegion]:
    if not RELATION.search(text, start, end):
        return
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        if RELATION.search(paragraph[0]):
            for run in _runs(text, list(_CHUNK.finditer(text, *paragraph.span()))):
                if region := _region(text, run):
                    yield region


def _is_word(chunk: str) -> bool:
    word = _WORD.fullmatch(chunk)
    if not word:
        return False
    letters = word["letters"].rstrip(".")
    is_math = letters in FUNCTION_WORDS or letters in GREEK_WORDS or not letters.replace(".", "").isascii()
    return not is_math or (not letters.isascii() and len(letters) > 3 and "/" not in letters)


def _runs(text: str, chunks: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    in_latex = any(chunk[0].startswith("\\begin{") for chunk in chunks[:1])
    for index, chunk in enumerate(chunks):
        written = chunk[0]
        previous = chunks[index - 1] if index else None
        line_start = (
            "\n" in text[previous.end() : chunk.start()] if previous else _starts_line(text, chunk.start())
        )
        after_sign = bool(run) and run[-1][0].endswith(_SIGNS + _SIGN_COMMANDS)
        following = chunks[index + 1] if index + 1 < len(chunks) else None
        if line_start and not after_sign and _LIST_MARK.fullmatch(written):
            # An indented sign under an unfinished formula carries it on.
            indented = previous is not None and text[chunk.start() - 1] != "\n"
            kept = bool(run) and written in "+-–" and (indented or written == "+")
        elif _BARRIER.fullmatch(written):
            kept = in_latex
        elif written == "a" and run and run[-1][0][-1].isdigit() and following and _is_word(following[0]):
            kept = False  # as in "490 a day"
        elif _is_word(written):
            before_sign = following and following[0].startswith(_SIGNS) and not written.endswith(_ENDS_CLAUSE)
            kept = after_sign or bool(before_sign)
            is_unit = run and not line_start and _NUMBER.fullmatch(run[-1][0])
            if kept and run and not (after_sign or is_unit):
                yield run
                run = []
        else:
            kept = True
        if kept:
            run.append(chunk)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _starts_line(text: str, offset: int) -> bool:
    return offset == 0 or text[max(0, offset - 12) : offset].rstrip(" \t")[-1:] in ("\n", "")


def _region(text: str, run: list[re.Match[str]]) -> MathRegion | None:
    start, end = run[0].start(), run[-1].end()
    written = text[start:end]
    if not RELATION.search(written) or "==" in written or "$" in written.replace("\\$", ""):
        return None
    if "\n" not in written and "  " not in written and "\t" not in written:
        return _trimmed(Excerpt.of(text, start, end), Span(start, end))
    is_latex, has_rows = "\\" in written, "\\\\" in written
    parts = [Excerpt.of(text, *run[0].span())]
    for previous, chunk in pairwise(run):
        space = text[previous.end() : chunk.start()]
        if "\n" in space and not chunk[0].startswith("{") and not has_rows:
            space = " \\\\ "
        elif len(space.expandtabs()) > 1 and not is_latex and not _is_signed(previous[0], chunk[0]):
            space = " \\quad "
        parts += [
            Excerpt.standing_for(space, Span(previous.end(), chunk.start())),
            Excerpt.of(text, *chunk.span()),
        ]
    return _trimmed(Excerpt.joined(parts), Span(start, end))


def _is_signed(left: str, right: str) -> bool:
    return left.endswith(_SIGNS) or (right.startswith(_SIGNS) and (len(right) == 1 or right[0] not in "-−"))


def _trimmed(excerpt: Excerpt, place: Span) -> MathRegion | None:
    """Without the punctuation, quotation marks and brackets that belong to the sentence."""
    text = excerpt.text
    start = len(text) - len(text.lstrip("\"“‘'_*.,;:" if not re.match(r"\.[0-9]|\* ", text) else ""))
    end = len(text) if text.endswith("...") else len(text.rstrip('"”’_*.,;:?'))
    opened = text.count("(") - text.count(")")
    if text[start : start + 1] == "(" and (opened > 0 or _encloses(text[start:end])):
        start, opened = start + 1, opened - 1
    if text[end - 1 : end] == ")" and opened < 0:
        end -= 1
    return MathRegion(place, excerpt.cut(start, end), bare=True) if start < end else None


def _encloses(text: str) -> bool:
    level = 0
    for bracket in re.finditer(r"[()]", text):
        level += 1 if bracket[0] == "(" else -1
        if level == 0:
            return bracket.end() == len(text)
    return False
