"""The text that is still to be read, as a stack of pieces that each know where they were written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

MAX_ARGUMENT = 20_000  # characters, so that a brace which is never closed costs little

_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|.", re.DOTALL)
_VISIBLE = re.compile(r"[^\s\u200b]")


class Stretch(NamedTuple):
    """Text from `origin` on. All of a macro's body is not `literal`, and has the place of the call."""

    text: str
    origin: int
    literal: bool = True

    def cut(self, start: int, end: int | None = None) -> Stretch:
        return Stretch(self.text[start:end], self.origin + start * self.literal, self.literal)


class Unreadable(Exception):
    """What follows a command is not what it takes."""


@dataclass(slots=True)
class Frame:
    piece: Stretch
    position: int = 0
    file: str | None = None  # set if the piece is a whole file, past whose end no argument runs


def plain(pieces: Iterable[Stretch]) -> str:
    return "".join(piece.text for piece in pieces).replace("\u200b", "")


class Cursor:
    """Reads ahead in the frames, of which the last comes first. Nothing is used up before `commit`."""

    def __init__(self, frames: list[Frame]) -> None:
        self.frames = frames
        self.level = len(frames) - 1
        self.position = frames[-1].position

    def commit(self) -> None:
        del self.frames[self.level + 1 :]
        self.frames[-1].position = self.position

    def ahead(self) -> Iterator[tuple[int, Stretch, int]]:
        for level in range(self.level, -1, -1):
            frame = self.frames[level]
            yield level, frame.piece, self.position if level == self.level else frame.position
            if frame.file is not None:
                return

    def _next(self) -> tuple[int, Stretch, re.Match[str]] | None:
        for level, piece, start in self.ahead():
            visible = _VISIBLE.search(piece.text, start, start + MAX_ARGUMENT)
            if visible and (token := _TOKEN.match(piece.text, visible.start())):
                return level, piece, token
        return None

    def peek(self) -> str:
        found = self._next()
        return found[2][0] if found else ""

    def token(self) -> Stretch:
        if not (found := self._next()):
            raise Unreadable
        self.level, piece, token = found
        self.position = token.end()
        return piece.cut(*token.span())

    def takes(self, token: str) -> bool:
        return self.peek() == token and bool(self.token())

    def until(self, closer: str) -> list[Stretch]:
        """All up to `closer` outside braces. The closer is passed over."""
        marks = re.compile(rf"(?P<end>{re.escape(closer)})|\\.|[{{}}]", re.DOTALL)
        pieces: list[Stretch] = []
        depth = 0
        for level, piece, start in self.ahead():
            for mark in marks.finditer(piece.text, start, start + MAX_ARGUMENT):
                if mark["end"] and not depth:
                    self.level, self.position = level, mark.end()
                    return [*pieces, piece.cut(start, mark.start())]
                depth += (mark[0] == "{") - (mark[0] == "}")
                if depth < 0:
                    raise Unreadable
            if len(piece.text) - start > MAX_ARGUMENT:
                break
            pieces.append(piece.cut(start))
        raise Unreadable

    def argument(self) -> list[Stretch]:
        """A group without its braces, or one token."""
        first = self.token()
        if first.text == "}":
            raise Unreadable
        return self.until("}") if first.text == "{" else [first]

    def optional(self) -> list[Stretch] | None:
        return self.until("]") if self.takes("[") else None

    def words(self) -> str:
        return plain(self.argument()).strip()
