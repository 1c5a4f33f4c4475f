"""The commands that define macros, each read into a `Macro`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from pacverify.audit.documents.tex.stream import Cursor, Unreadable, plain

NO_VALUE = "-NoValue-"


class Slot(NamedTuple):
    """One argument. `text` is a delimiter, or the default where one in brackets or braces is left out."""

    kind: Literal["required", "optional", "braced", "star", "delimited"] = "required"
    text: str = ""


class Macro(NamedTuple):
    """A `final` body is a command of TeX's own, and is not expanded again."""

    body: str
    slots: tuple[Slot, ...] = ()
    final: bool = False


Defined = dict[str, Macro | None]  # None makes a name opaque again

_OPENS_MATH = re.compile(r"\\begin\s*\{(?:equation|align|eqnarray|gather|multline|displaymath)|\\\[|\$\$")
_SPECIFIER = re.compile(r"\s*[+!]?(?:(?P<kind>[mosg])|O\{(?P<default>(?:[^{}]|\{[^{}]*\})*)\})\s*")
_PLAIN_SLOTS = {
    "m": Slot(),
    "o": Slot("optional", NO_VALUE),
    "g": Slot("braced", NO_VALUE),
    "s": Slot("star"),
}
_PAIRED = (Slot("star"), Slot("optional"))


def _name(cursor: Cursor) -> str:
    cursor.takes("*")
    name = cursor.words()
    if not name.startswith("\\"):
        raise Unreadable
    return name


def _slots(cursor: Cursor) -> tuple[Slot, ...]:
    count = plain(cursor.optional() or ()).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise Unreadable
    default = cursor.optional()
    slots = [Slot()] * int(count)
    return tuple(slots if default is None else [Slot("optional", plain(default)), *slots[1:]])


def _command(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name, slots = _name(cursor), _slots(cursor)
    return {name: Macro(plain(cursor.argument()), slots)}


def _provided(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    return {name: macro for name, macro in _command(cursor, known).items() if name not in known}


def _def(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name = cursor.token().text
    prefix, *delimiters = re.split(r"#[1-9]", plain(cursor.until("{")))
    body = plain(cursor.until("}"))
    if not name.startswith("\\") or prefix.strip():
        return {name: None}
    slots = (Slot("delimited", text.strip()) if text.strip() else Slot() for text in delimiters)
    return {name: Macro(body, tuple(slots))}


def _let(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name = cursor.token().text
    cursor.takes("=")
    other = cursor.token().text
    if other in ("\\relax", "\\undefined", "\\@undefined") or not name.startswith("\\"):
        return {name: None}
    return {name: known.get(other, Macro(other, final=True))}


def _operator(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name = _name(cursor)
    return {name: Macro(f"\\operatorname{{{cursor.words()}}}")}


def _paired(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name, left, right = _name(cursor), cursor.words(), cursor.words()
    return {name: Macro(f"\\left{left} #3\\right{right} ", (*_PAIRED, Slot()))}


def _paired_with_body(cursor: Cursor, known: Mapping[str, Macro], *, affixed: bool = False) -> Defined:
    name, slots = _name(cursor), _slots(cursor)
    before = cursor.words() if affixed else ""
    left, right = cursor.words(), cursor.words()
    after = cursor.words() if affixed else ""
    whole = f"{before}\\left{left} {cursor.words()}\\right{right} {after}"
    return {name: Macro(re.sub(r"#([1-7])", lambda found: f"#{int(found[1]) + 2}", whole), _PAIRED + slots)}


def _document_command(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name, specifiers, body = _name(cursor), cursor.words(), plain(cursor.argument())
    if _SPECIFIER.sub("", specifiers):
        return {name: None}
    found = _SPECIFIER.finditer(specifiers)
    slots = (_PLAIN_SLOTS[one["kind"]] if one["kind"] else Slot("optional", one["default"]) for one in found)
    return {name: Macro(body, tuple(slots))}


def _environment(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    """Only one that opens a display is expanded. The name of any other says more than its code."""
    cursor.takes("*")
    name, slots, opening, closing = cursor.words(), _slots(cursor), cursor.words(), cursor.words()
    if not _OPENS_MATH.search(opening) or _OPENS_MATH.match(f"\\begin{{{name}"):
        return {}
    return {f"\\begin{{{name}}}": Macro(opening, slots), f"\\end{{{name}}}": Macro(closing)}


def _theorem(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    cursor.takes("*")
    name = cursor.words()
    cursor.optional()
    return {f"theorem {name}": Macro(cursor.words())}


def _switch(cursor: Cursor, known: Mapping[str, Macro]) -> Defined:
    name = cursor.token().text
    setters = {f"\\{name[3:]}{value}": Macro(f"\\let{name}\\if{value} ") for value in ("true", "false")}
    return {name: Macro("\\iffalse", final=True), **setters}


_Definer = Callable[[Cursor, Mapping[str, Macro]], Defined]
_SPELLINGS: dict[str, _Definer] = {
    "newcommand renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd": _command,
    "providecommand": _provided,
    "def gdef edef xdef": _def,
    "let": _let,
    "DeclareMathOperator": _operator,
    "DeclarePairedDelimiter": _paired,
    "DeclarePairedDelimiterX": _paired_with_body,
    "DeclarePairedDelimiterXPP": lambda cursor, known: _paired_with_body(cursor, known, affixed=True),
    "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": _document_command,
    "newenvironment renewenvironment": _environment,
    "newtheorem spnewtheorem": _theorem,
    "newif": _switch,
}
DEFINERS = {f"\\{word}": read for words, read in _SPELLINGS.items() for word in words.split()}
