"""Where a claim has two fair readings, it is read in both, and a verdict must hold for each."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pacverify.core.errors import InputError
from pacverify.formulas.doubts import DoubtError
from pacverify.symbolic.claims.statement import Statement

MAX_READINGS = 12
_Question = tuple[str, tuple[str, ...]]


class Choices:
    """The questions that one reading meets. It takes the first answer to each, unless told otherwise."""

    def __init__(self, answers: Mapping[_Question, int] | None = None) -> None:
        self._answers = answers or {}
        self.met: dict[_Question, None] = {}

    def pick(self, advice: str, options: Sequence[str]) -> int:
        """`advice` says how to settle the question. Each option goes on from the word "if"."""
        self.met[advice, tuple(options)] = None
        return self._answers.get((advice, tuple(options)), 0)


def in_every_reading(read: Callable[[Choices], Statement]) -> Statement:
    """The usual reading, with those that answer one question otherwise as its `others`."""
    usual = read(first := Choices())
    others: list[Statement] = []
    for advice, options in first.met:
        for answer, option in enumerate(options[1:], 1):
            try:
                other = read(Choices({(advice, options): answer}))
            except InputError:
                continue  # the writer cannot have meant this
            if all(other.meaning != known.meaning for known in (usual, *others)):
                others.append(replace(other, doubt=(option, advice)))
            if len(others) > MAX_READINGS:
                raise DoubtError(f"this claim has too many readings: {advice}")
    return replace(usual, others=tuple(others))
