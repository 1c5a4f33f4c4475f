"""A document's own simple macros: \\newcommand, \\def and \\DeclareMathOperator."""

from __future__ import annotations

import re
from typing import NamedTuple

from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.audit.documents.read.masking import NOTHING
from pacverify.core.errors import LimitError

MAX_EXPANSIONS = 200  # in one formula, beyond one for each ten of its characters
_MAX_GROWTH = 10_000  # characters that macros may add to one formula

_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator)\*?"
    r"\s*\{?\s*(?P<name>\\[A-Za-z]+)\s*\}?\s*(?:\[(?P<count>[0-9])\]\s*(?:\[(?P<default>[^][]*+)\])?)?\s*(?=\{)"
    r"|\\g?def\s*(?P<defined>\\[A-Za-z]+)\s*(?P<parameters>(?:#[1-9])*)\s*(?=\{)"
)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\S)")
_OPTIONAL = re.compile(r"\s*\[([^][]*+)\]")
_PARAMETER = re.compile(r"#([1-9])")


class Macro(NamedTuple):
    body: str
    arity: int = 0
    default: str | None = None


def _group_end(text: str, start: int) -> int | None:
    """One past the brace that closes the one at `start`."""
    level = 0
    for brace in _BRACE.finditer(text, start, start + 2000):
        level += (brace[0] == "{") - (brace[0] == "}")
        if level == 0:
            return brace.end()
    return None


class Macros:
    """The definitions in a text. Each holds from its place on, so formulas are expanded in their order."""

    def __init__(self, text: str) -> None:
        self._waiting: list[tuple[int, str, Macro]] = []
        self._known: dict[str, Macro] = {}
        self._endless: set[str] = set()
        kept, position = [], 0
        for match in _DEFINITION.finditer(text):
            if match.start() < position or (end := _group_end(text, match.end())) is None:
                continue
            body = text[match.end() + 1 : end - 1]
            if match["how"] == "DeclareMathOperator":
                body = f"\\operatorname{{{body}}}"
            count = int(match["count"] or len(match["parameters"] or "") // 2)
            self._waiting.append(
                (end, match["name"] or match["defined"], Macro(body, count, match["default"]))
            )
            kept += [text[position : match.start()], re.sub(r"[^\n]", NOTHING, text[match.start() : end])]
            position = end
        self._waiting.reverse()
        self.text = "".join(kept) + text[position:]  # without the definitions

    def expand(self, excerpt: Excerpt) -> Excerpt:
        """Raises LimitError for a macro that does not end."""
        while self._waiting and excerpt.text and self._waiting[-1][0] <= excerpt.offsets[-1]:
            _, name, macro = self._waiting.pop()
            self._known[name] = macro
            self._endless.discard(name)
        if not self._known:
            return excerpt
        self._budget = MAX_EXPANSIONS + len(excerpt.text) // 10
        self._room = _MAX_GROWTH + 20 * len(excerpt.text)
        return self._expanded(excerpt, ())

    def _expanded(self, excerpt: Excerpt, inside: tuple[str, ...]) -> Excerpt:
        parts, position = [], 0
        for command in _COMMAND.finditer(excerpt.text):
            name = command[0]
            if command.start() < position or name not in self._known:
                continue
            body, end = _filled_in(self._known[name], excerpt, command)
            self._budget -= 1
            self._room -= len(body.text)
            if name in self._endless or len(inside) > 30 or min(self._budget, self._room) < 0:
                self._endless.update(inside[:1] if len(inside) > 3 else ())
                raise LimitError(f"the macro {(*inside, name)[0]} does not end, or grows too long")
            parts += [excerpt.cut(position, command.start()), self._expanded(body, (*inside, name))]
            position = end
        return Excerpt.joined([*parts, excerpt.cut(position)])


def _filled_in(macro: Macro, excerpt: Excerpt, command: re.Match[str]) -> tuple[Excerpt, int]:
    """The macro's body with its arguments, and where the call ends."""
    text, end, arguments = excerpt.text, command.end(), []
    if macro.default is not None:
        if optional := _OPTIONAL.match(text, end):
            arguments, end = [excerpt.cut(*optional.span(1))], optional.end()
        else:
            arguments = [Excerpt.standing_for(macro.default, excerpt.place(*command.span()))]
    while len(arguments) < macro.arity:
        match = _ARGUMENT.match(text, end)
        closing = match and (_group_end(text, match.start(1)) if match[1] == "{" else match.end())
        if not match or not closing:
            raise LimitError(f"the macro {command[0]} lacks an argument")
        braced = match[1] == "{"
        arguments.append(excerpt.cut(match.start(1) + braced, closing - braced))
        end = closing
    place = excerpt.place(command.start(), end)
    parts = []
    for index, piece in enumerate(_PARAMETER.split(macro.body)):
        if index % 2 and int(piece) <= len(arguments):
            parts.append(arguments[int(piece) - 1])
        else:
            # A command at the end of a piece must not run into the letters that follow.
            parts.append(Excerpt.standing_for(piece + " " * piece[-1:].isalpha(), place))
    return Excerpt.joined(parts), end
