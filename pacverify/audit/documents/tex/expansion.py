"""Put each macro's body in the place of its call, and keep where every character was written."""

from __future__ import annotations

import re
from collections.abc import Callable, MutableMapping

from pacverify.audit.documents.tex.definitions import DEFINERS, NO_VALUE, Macro, Slot
from pacverify.audit.documents.tex.stream import Cursor, Frame, Stretch, Unreadable

RUNAWAY = "\\runaway "  # stands for a call that does not end

_MAX_CALLS = 5_000  # that one written call may lead to
_MAX_GROWTH = 200_000  # characters that it may add
_COMMAND = re.compile(r"\\(?:begin|end)\{[^{}\n]{1,40}\}|\\[A-Za-z@]+|\\.", re.DOTALL)
_PARAMETER = re.compile(r"##|#([1-9])")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+\Z")
# These keep their meaning, whatever a style file does to their looks.
_KEPT = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|part|item|label|(?:eq|[cC]|auto)?ref|cite[a-z]*|caption|begin"
    r"|end|left|right|[dt]?frac|sqrt|sum|prod|int|input|include|footnote|emph|text(?:bf|it|sc)?|math[a-z]{2,3}"
    r"|bm|boldsymbol|(?:wide)?(?:hat|tilde|bar)|overline|(?:under|over)brace|proof|endproof|par|[]\\,;!{}|])"
)
# A body that works on TeX's own machinery says less than the macro's name.
_MACHINERY = re.compile(
    r"\\(?!@ifstar)[A-Za-z]*@|\\(?:csname|expandafter|futurelet|ifx|ifnum|ifdim|ifcase|ifthenelse|setbox|ooalign"
    r"|mathpalette|tikz|catcode|[A-Za-z]+_[a-z]+:)(?![A-Za-z])"
)
_INDICATOR = re.compile(r"\\(?:ind(?:i|ic|icator)?|one|1)", re.IGNORECASE)
_INDICATOR_SIGN = re.compile(r"(?<![A-Za-z\\#])[I1](?![A-Za-z])")
_SWITCH = re.compile(r"\\(?:if(?!f$|thenelse|(?:cs|str|bool|toggle|def[a-z]|undef|blank))[A-Za-z@]*|else|fi)")
# Commands that choose one of their last two arguments by the first.
_CHOICES: dict[str, Callable[[str], bool]] = {
    "\\IfBooleanTF": bool,
    "\\IfNoValueTF": NO_VALUE.__eq__,
    "\\IfValueTF": NO_VALUE.__ne__,
    "\\ifstrempty": "".__eq__,
    "\\ifblank": "".__eq__,
}
_BUILT_IN = {
    "\\ensuremath": Macro("{#1}", (Slot(),)),
    "\\xspace": Macro(""),
    "\\mathchoice": Macro("{#2}", (Slot(),) * 4),
    "\\texorpdfstring": Macro("#1", (Slot(),) * 2),
    "\\IfValueT": Macro("\\IfValueTF{#1}{#2}{}", (Slot(),) * 2),
    "\\IfNoValueF": Macro("\\IfValueTF{#1}{#2}{}", (Slot(),) * 2),
    "\\ifmmode": Macro("\\iftrue", final=True),
}


class Expander:
    """`macros` gains each definition that is met. `commands` are read by the caller, who may give a file.

    Without `calls`, only definitions and `commands` are acted on, which is much quicker.
    """

    def __init__(
        self,
        macros: MutableMapping[str, Macro],
        commands: dict[str, Callable[[Cursor], list[Frame]]] | None = None,
        *,
        calls: bool = True,
    ) -> None:
        self.macros, self.commands, self.calls = macros, commands or {}, calls
        self.endless: dict[str, int] = {}  # each macro that ran away, with the place of its first call
        self.faults: list[tuple[int, str]] = []  # each call that could not be expanded, and why
        self.history: list[tuple[int, str, Macro | None]] = []  # each definition, with its place
        self.frames: list[Frame] = []
        self._output: list[Stretch] = []
        self.call = Stretch("", 0)  # the written call that is being expanded
        self._kept = self._count = self._growth = 0
        self._credit = 10 * _MAX_GROWTH  # all calls together may add this, and more as the text goes on

    def run(self, piece: Stretch, file: str = "") -> list[Stretch]:
        self.frames, self._output = [Frame(piece, file=file)], []
        while self.frames:
            frame = self.frames[-1]
            text, start = frame.piece.text, frame.position
            command = next((m for m in _COMMAND.finditer(text, start) if self._acts_on(m[0])), None)
            self._emit(frame.piece.cut(start, command.start() if command else None))
            if frame.file is not None:
                self._credit += 100 * ((command.end() if command else len(text)) - start)
            if not command:
                self.frames.pop()
                continue
            frame.position = command.end()
            call = frame.piece.cut(*command.span())
            if frame.file is not None:
                self.call, self._kept, self._count, self._growth = call, len(self._output), 0, 0
            try:
                self._act(call)
            except Unreadable:
                if call.text in self.macros:
                    self.faults.append((call.origin, f"the macro {call.text} lacks an argument"))
                self._emit(call)
        return self._output

    def _acts_on(self, name: str) -> bool:
        if name in DEFINERS or name in self.commands:
            return True
        if name in self.macros:
            return self.calls or name.startswith("\\if") or name.endswith(("true", "false"))
        return self.calls and (name in _BUILT_IN or name in _CHOICES or name == "\\@ifstar")

    def _emit(self, piece: Stretch) -> None:
        if not piece.text:
            return
        # A command at the end of one piece must not run into the letters of the next.
        if piece.text[0].isalpha() and self._output and _ENDS_IN_COMMAND.search(self._output[-1].text[-40:]):
            self._output.append(Stretch(" ", piece.origin, False))
        self._output.append(piece)

    def _act(self, call: Stretch) -> None:
        name, cursor = call.text, Cursor(self.frames)
        frames: list[Frame] = []
        if name in self.commands:
            frames = self.commands[name](cursor)
        elif name in DEFINERS and name not in self.macros:
            for defined, macro in DEFINERS[name](cursor, self.macros).items():
                self.define(defined, macro)
                self.history.append((self.call.origin, defined, macro))
        elif name in self.endless:
            return self._abandon()
        else:
            frames = [Frame(piece) for piece in self._replacement(call, cursor) if piece.text]
            added = sum(len(frame.piece.text) + 10 for frame in frames)
            self._count, self._growth, self._credit = (
                self._count + 1,
                self._growth + added,
                self._credit - added,
            )
            if self._count > _MAX_CALLS or self._growth > _MAX_GROWTH or self._credit < 0:
                return self._abandon()
        cursor.commit()
        self.frames += reversed(frames)
        return None

    def define(self, name: str, macro: Macro | None) -> None:
        if macro is None or _KEPT.fullmatch(name) or _MACHINERY.search(macro.body) or name in DEFINERS:
            self.macros.pop(name, None)
        elif _INDICATOR.fullmatch(name) and "cal" not in macro.body and "bf" not in macro.body:
            # Only the macro's name tells an indicator I from any other.
            self.macros[name] = macro._replace(body=_INDICATOR_SIGN.sub(r"\\mathds{1}", macro.body, count=1))
        else:
            self.macros[name] = macro

    def _abandon(self) -> None:
        while self.frames[-1].file is None:
            self.frames.pop()
        self.endless.setdefault(self.call.text, self.call.origin)
        self.faults.append((self.call.origin, f"the macro {self.call.text} does not end, or grows too long"))
        self._output[self._kept :] = [Stretch(RUNAWAY, self.call.origin, False)]

    def _replacement(self, call: Stretch, cursor: Cursor) -> list[Stretch]:
        name = call.text
        if not (macro := self.macros.get(name) or _BUILT_IN.get(name)):
            first = _CHOICES[name](cursor.words()) if name in _CHOICES else None
            options = cursor.argument(), cursor.argument()
            return options[not (cursor.takes("*") if first is None else first)]
        if macro.final and macro.body in ("\\iftrue", "\\iffalse"):
            return _branches(cursor)[macro.body == "\\iffalse"]
        if macro.final:
            self._emit(Stretch(macro.body, call.origin, False))
            return []
        arguments = [_argument(slot, cursor, call.origin) for slot in macro.slots]
        pieces = []
        for index, part in enumerate(_PARAMETER.split(macro.body)):
            if index % 2 and part and int(part) <= len(arguments):
                pieces += arguments[int(part) - 1]
            else:
                pieces.append(Stretch("#" if part is None else part, call.origin, False))
        return pieces


def _argument(slot: Slot, cursor: Cursor, origin: int) -> list[Stretch]:
    if slot.kind == "required":
        return cursor.argument()
    if slot.kind == "delimited":
        return cursor.until(slot.text)
    if slot.kind == "star":
        return [Stretch("*" * cursor.takes("*"), origin, False)]
    if slot.kind == "braced":
        given = cursor.argument() if cursor.peek() == "{" else None
    else:
        given = cursor.optional()
    return [Stretch(slot.text, origin, False)] if given is None else given


def _branches(cursor: Cursor) -> tuple[list[Stretch], list[Stretch]]:
    """What stands before and after the \\else of a switch, up to its \\fi."""
    branches: tuple[list[Stretch], list[Stretch]] = ([], [])
    depth, side = 0, 0
    for level, piece, start in cursor.ahead():
        for command in _COMMAND.finditer(piece.text, start):
            if not _SWITCH.fullmatch(command[0]):
                continue
            if depth == 0 and command[0] in ("\\else", "\\fi"):
                branches[side].append(piece.cut(start, command.start()))
                side, start = 1, command.end()
                if command[0] == "\\fi":
                    cursor.level, cursor.position = level, start
                    return branches
            else:
                depth += command[0].startswith("\\if") - (command[0] == "\\fi")
        branches[side].append(piece.cut(start))
    raise Unreadable
