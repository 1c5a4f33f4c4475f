"""What has to be shown of one relation, and what came of it. Both pass between processes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from pacverify.audit.documents.context.assertions import LikelyEvent
from pacverify.audit.documents.context.letters.traits import Declared
from pacverify.core.findings import Step, Verdict


class Given(NamedTuple):
    """A line that may be used, in LaTeX."""

    text: str
    defines: bool = False  # it holds for all values of the parameters on its left
    is_granted: bool = True  # a definition, a hypothesis or a cited theorem, so the step may just repeat it
    chances: frozenset[LikelyEvent] = frozenset()  # the events outside of which it may fail
    general: tuple[str, ...] = ()  # the letters after "for all"
    fixed: tuple[str, ...] = ()  # the letters that tell it from another definition of the same symbol
    guards: tuple[str, ...] = ()  # its own conditions, where they are not in force at the step
    limits: tuple[str, ...] = ()  # and where they are
    particular: tuple[str, ...] = ()  # the letters in which it is not general


class Branch(NamedTuple):
    """The two sides in LaTeX, with the conditions of one row of a `cases`."""

    left: str
    right: str
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Obligation:
    branches: tuple[Branch, ...]
    relation: str
    givens: tuple[Given, ...] = ()
    hints: frozenset[str] = frozenset()
    factors: tuple[str, ...] = ()  # the letters that the document uses as numbers, and never as functions
    may_query: bool = False  # it is asserted, as a step of a derivation
    excuses: tuple[Given, ...] = ()  # nearby lines that are no premises, but would explain a failure
    first: str = ""  # the first side of its chain, which the writer may mean as its left side
    universal: tuple[str, ...] = ()  # the letters for all values of which it is said, with nothing unread
    laws: tuple[str, ...] = ()  # the letters that the document uses as distributions
    matrices: tuple[str, ...] = ()  # and as matrices
    declared: tuple[Declared, ...] = ()
    chance: LikelyEvent | None = None  # with which the step is said to hold
    ranged: tuple[str, ...] = ()  # the letters that its sentence gives a whole range: "for all x > −1"
    log_base: str = ""  # of a bare log, in LaTeX, if it is not e


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    message: str
    used: tuple[int, ...] = ()  # of the givens
    rules: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # that the document was not seen to state
    steps: tuple[Step, ...] = ()
    residual: str = ""
    fix: str = ""
    witness: tuple[tuple[str, str], ...] = ()
    reading: str = ""  # if it is not the usual one
    claim: str = ""  # the step as an entry of a claim file
