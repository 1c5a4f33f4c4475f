"""How a proof script is written. Each step is a claim, and its verdict comes from the prover alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from pacverify.core.findings import Finding, Step, Verdict
from pacverify.proofs.argument import Section
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.proof.rules import Rule, TheoremRule
from pacverify.symbolic.prover import as_read, decide_citing
from pacverify.symbolic.special_cases import special_case

# Far more than any step needs, so that a slow or busy machine reaches the same verdicts.
_SECONDS = 120
_USABLE = (Verdict.PROVED, Verdict.ASSUMED)


@dataclass(frozen=True)
class TheoremStep(Finding):
    """A finding that a later step may cite. `rules` are the textbook theorems that its proof applies."""

    claim: Claim | None = field(default=None, repr=False)
    statement: Statement | None = field(default=None, repr=False)
    rules: tuple[Rule, ...] = ()


class OpenRange(NamedTuple):
    """A variable on an open interval."""

    variable: str
    low: str
    high: str

    @property
    def inside(self) -> str:
        return f"{self.low} < {self.variable}" + f" < {self.high}" * (self.high != "oo")

    def slope(self, function: str) -> str:
        return f"diff({function}, {self.variable})"

    def limit(self, function: str, end: str) -> str:
        if end not in (self.low, self.high):
            raise ValueError(f"{end} is no end of the interval")
        side = "" if end == "oo" else ', "+"' if end == self.low else ', "-"'
        return f"limit({function}, {self.variable}, {end}{side})"


Theorems = dict[str, Callable[[], Section]]  # by name
_Lemmas = tuple[tuple[str, Statement], ...]
_read = cache(read_statement)


@cache
def _decide(claim: Claim, lemmas: _Lemmas) -> ClaimFinding:
    """Kept, so that a theorem may cite another without proving it again."""
    return decide_citing(_read(claim), dict(lemmas), "", _SECONDS)


def _steps(result: Finding, level: int = 1) -> Iterator[Step]:
    """The prover's steps, with those of each link of a chain."""
    for number, link in enumerate(result.links, 1):
        yield Step(f"link {number}, {link.verdict}", level=level)
        yield from _steps(link, level + 1)
    yield from (replace(step, level=step.level + level) for step in result.steps)


def _cited(result: Finding) -> list[Rule]:
    proof = result.proof if isinstance(result, ClaimFinding) else None
    return [*(proof.cited if proof else ()), *(rule for link in result.links for rule in _cited(link))]


class Theorem:
    """One theorem, under standing assumptions and definitions."""

    def __init__(
        self, name: str, title: str, *, assume: Sequence[str] = (), define: Sequence[str] = ()
    ) -> None:
        self._name, self._title = name, title
        self._assume, self._define = tuple(assume), tuple(define)
        self._findings: list[TheoremStep] = []

    def show(
        self, name: str, words: str, text: str, *where: str, using: Sequence[TheoremStep] = ()
    ) -> TheoremStep:
        """A step that the prover must decide, under the further assumptions `where` and with these lemmas."""
        claim = self._claim(text, where)
        return self._step(name, words, claim, using, lambda lemmas: _decide(claim, lemmas))

    def special_case(
        self,
        name: str,
        words: str,
        general: TheoremStep,
        define: Sequence[str],
        *where: str,
        using: Sequence[TheoremStep] = (),
    ) -> TheoremStep:
        """An earlier step, with its arbitrary functions defined. Its other assumptions must now be proved."""
        before = general.claim
        assert before
        claim = Claim(before.text, (*self._assume, *where), (*before.define, *define))

        def decide(lemmas: _Lemmas) -> ClaimFinding:
            return special_case(before, claim, lambda part: _decide(part, lemmas[1:]))

        return self._step(name, words, claim, (general, *using), decide)

    def _step(
        self,
        name: str,
        words: str,
        claim: Claim,
        using: Sequence[TheoremStep],
        decide: Callable[[_Lemmas], ClaimFinding],
    ) -> TheoremStep:
        details = self._details(claim) | ({"uses": [step.id for step in using]} if using else {})
        if missing := [step.id for step in using if step.verdict not in _USABLE]:
            message = f"{words}: it rests on {', '.join(missing)}, not proved"
            return self._record(TheoremStep(name, Verdict.UNDECIDED, message, details=details, claim=claim))
        result = decide(tuple((step.id, step.statement) for step in using if step.statement))
        rules = tuple(dict.fromkeys(_cited(result)))
        if using:
            details["argument"] = ", ".join(rule.label for rule in rules) or "substitution"
        message = words if result.verdict == Verdict.PROVED else f"{words}: {result.message}"
        steps = (*result.reading, *_steps(result))
        step = TheoremStep(
            name, result.verdict, message, witness=result.witness, steps=steps, details=details
        )
        return self._record(replace(step, claim=claim, statement=_read(claim), rules=rules))

    def cite(self, name: str, words: str, text: str, *where: str) -> TheoremStep:
        """A textbook fact, stated in full and not proved."""
        claim = self._claim(text, where)
        statement = read_statement(claim)
        details = self._details(claim)
        return self._record(
            TheoremStep(
                name, Verdict.ASSUMED, words, steps=as_read(statement), details=details, statement=statement
            )
        )

    def one_root(self, name: str, function: str, level: str, span: OpenRange, *where: str) -> TheoremStep:
        """That `function = level` has exactly one root in the range."""
        premises = {
            "rises": ("The left side has a positive derivative", f"{span.slope(function)} > 0", span.inside),
            "starts": ("It starts below the right side", f"{span.limit(function, span.low)} < {level}"),
            "ends": ("It ends above the right side", f"{span.limit(function, span.high)} > {level}"),
        }
        words = f"{function} = {level} has exactly one root with {span.inside}"
        return self._apply(name, words, TheoremRule.INTERMEDIATE_VALUE, span, premises, level, where)

    def infimum(
        self, name: str, function: str, value: str, span: OpenRange, end: str, *where: str
    ) -> TheoremStep:
        """That the function's infimum in the range is `value`, approached at one end and not attained."""
        course, sign = ("falls", "<") if end == span.high else ("rises", ">")
        premises = {
            course: (f"{function} {course}", f"{span.slope(function)} {sign} 0", span.inside),
            "limit": (f"It tends to {value}", f"{span.limit(function, end)} = {value}"),
        }
        words = f"For {' and '.join(where)}, the infimum of {function} is {value} and is not attained"
        return self._apply(name, words, TheoremRule.MEAN_VALUE, span, premises, value, where)

    def _apply(
        self,
        name: str,
        words: str,
        rule: Rule,
        span: OpenRange,
        premises: Mapping[str, tuple[str, ...]],
        level: str,
        where: Sequence[str],
    ) -> TheoremStep:
        """The rule has written both its premises and its conclusion, so a script can choose neither."""
        premises = {**premises, "interval": ("The interval is not empty", f"{span.low} < {span.high}")}
        steps = [self.show(f"{name}-{part}", *premise, *where) for part, premise in premises.items()]
        missing = [step.id for step in steps if step.verdict != Verdict.PROVED]
        if span.variable in _names(level, span.low, span.high, *where, *self._assume):
            missing.append(f"that {span.variable} alone moves")
        message = (
            f"{words}: it rests on {', '.join(missing)}, not proved" if missing else f"{words}, {rule.words}"
        )
        verdict, used = Verdict.UNDECIDED if missing else Verdict.PROVED, [step.id for step in steps]
        details = {"argument": rule.words.removeprefix("by "), "uses": used}
        shown = (Step(f"From {', '.join(used)}"),)
        return self._record(TheoremStep(name, verdict, message, steps=shown, details=details, rules=(rule,)))

    def section(self) -> Section:
        return Section("theorem", self._title, tuple(self._findings))

    def _claim(self, text: str, where: Sequence[str]) -> Claim:
        """With the definitions that it uses. A definition may use those before it."""
        assume, define = (*self._assume, *where), list[str]()
        for definition in reversed(self._define):
            if re.split(r"\W", definition)[0] in _names(text, *assume, *define):
                define.insert(0, definition)
        return Claim(text, assume, tuple(define))

    def _details(self, claim: Claim) -> dict[str, object]:
        return {"claim": claim.text, "assume": list(claim.assume), "define": list(claim.define)}

    def _record(self, step: TheoremStep) -> TheoremStep:
        self._findings.append(replace(step, id=f"{self._name}/{step.id}"))
        return self._findings[-1]


def last_step(section: Section) -> TheoremStep:
    """What a theorem concludes, for another to cite."""
    step = section.findings[-1]
    assert isinstance(step, TheoremStep)
    return step


def _names(*texts: str) -> set[str]:
    return {name for text in texts for name in re.findall(r"\w+", text)}
