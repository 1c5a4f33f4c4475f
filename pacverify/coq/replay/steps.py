"""The steps of a proof tree that conclude a sign: how each is found, and what the rules share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pacverify.coq.replay.forms import WORDS, Held, form, literal
from pacverify.coq.replay.script import Script, braced
from pacverify.coq.syntax import NotExported, argument
from pacverify.formulas.events import ZERO
from pacverify.formulas.tree import Link
from pacverify.symbolic.algebra.signs import ANY, MEANINGS, Signs
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.proof.tree import Proof

# By the rule's name. Each gets the block, in which its premises are on offer, the step, and its conclusion.
Replayer = Callable[[Script, Proof, Term, Signs], Held]
REPLAYERS: dict[str, Replayer] = {}

_REWRITES = {"QUOTIENT", "EXP_LAW", "LOG_LAW", "POWER_LAW", "BRANCH", "DEFINITION", "DERIVATIVE", "LIMIT"}
_NO_SIGN = _REWRITES | {"SLOPE", "END_VALUE", "END_LIMIT", "COURSE", "EXPANSION", "REVERSION"}
MOVING = {"MONOTONE", "TURNS", "INTERPOLATION"}
BLIND = "unfold kl_finite in *; nonlinear"  # for a step that comes with no evidence


def replays(*names: str) -> Callable[[Replayer], Replayer]:
    def register(replayer: Replayer) -> Replayer:
        REPLAYERS.update(dict.fromkeys(names, replayer))
        return replayer

    return register


def unknown(step: Proof) -> NotExported:
    return NotExported(f"the rule '{step.rule.label}' is not exported")


def sign_of(link: Link) -> tuple[Term, Signs]:
    if link.left == link.right != ZERO:  # it says only that the term is defined
        return literal(link.left), ANY
    return literal(link.left) - literal(link.right), MEANINGS[link.relation]


def evidence(step: Proof, name: str) -> Term | None:
    value: Any = step.arguments.get(name)
    return None if value is None else literal(value)


def needed(step: Proof, name: str) -> Term:
    if (value := evidence(step, name)) is None:
        raise NotExported(f"a step by '{step.rule.label}' comes without its {name}")
    return value


def offer_all(script: Script, steps: Iterable[Proof], seen: set[Proof] | None = None) -> None:
    """Puts the signs that these steps and their premises prove on offer, but for those that assume more."""
    if seen is None:
        seen = set()
    for step in steps:
        rule = step.rule.name
        if step in seen or step.hypotheses or rule in MOVING:
            continue
        seen.add(step)
        if rule not in _NO_SIGN | {"ASSUMPTION"}:
            try:
                script.offer(*sign_of(step.conclusion), partial(replay, script, step))
            except NotExported:
                continue
        offer_all(script, step.premises, seen)


def replay(script: Script, step: Proof) -> Held:
    """The step's conclusion. Its premises must be on offer. A strict sign may come back as a weak one."""
    term, signs = sign_of(step.conclusion)
    if step.rule.name not in REPLAYERS:
        raise unknown(step)
    return script.record(term, REPLAYERS[step.rule.name](script, step, term, signs))


def premise(script: Script, step: Proof) -> Held:
    """The conclusion of a step that is on offer."""
    term, signs = sign_of(step.conclusion)
    try:
        return script.fact(term, signs)
    except NotExported:
        if not (held := script.fact(term)).signs <= signs | {0}:
            raise
        return held


def concluded(script: Script, term: Term, held: Held, signs: Signs) -> Held:
    """The step's conclusion, as its evidence gives it. Coq, and not this, checks that the two agree."""
    if script.state.failure and not held.signs <= signs | {0}:
        raise script.state.failure
    return script.restated(term, held, signs | (held.signs & {0}))


def assuming(script: Script, term: Term, signs: Signs, name: str) -> Script:
    inner = script.branch()
    inner.suppose(term, Held(form(term), signs, name))
    return inner


def by_cases(
    script: Script,
    cases: Iterable[tuple[Term, Signs, Callable[[Script], str]]],
    rest: Callable[[Script], str],
) -> str:
    """Each case, in turn, ends with the tactic that its function gives. Returns the tactic for what is left.

    The lines go into the block, which must end with that tactic.
    """
    for term, signs, finish in cases:
        name = script.fresh("case")
        inner = assuming(script, term, signs, name)
        tactic = finish(inner)
        script.lines.append(
            f"destruct (has_or_not {WORDS[signs]} {argument(form(term))}) as [{name} | {name}]."
        )
        script.lines += braced([*inner.lines, f"{tactic}."])
        script.lines.append(f"change (has {WORDS[ANY - signs]} {argument(form(term))}) in {name}.")
        lines, script = script.lines, assuming(script, term, ANY - signs, name)
        script.lines = lines
    return rest(script)


def split(
    script: Script,
    step: Proof,
    finish: Callable[[Script, Proof], str],
    last: Callable[[Script], str] | None = None,
) -> str:
    """A step by cases. `finish` gives each one's last tactic, and `last` that for what is left."""
    cases = [each for each in step.premises if each.rule.name == "CASE" and len(each.hypotheses) == 1]
    others = [each for each in step.premises if each not in cases]
    offer_all(script, others)
    known = [premise(script, each) for each in others]
    conditions = [sign_of(each.hypotheses[0]) for each in cases]

    def rest(inner: Script) -> str:
        return f"exfalso; {inner.only([*known, *(inner.fact(term) for term, _ in conditions)])}; linear"

    def one(case: Proof, inner: Script) -> str:
        return finish(inner, case.premises[0]) if case.premises else f"exfalso; {BLIND}"

    parts = [(*condition, partial(one, case)) for condition, case in zip(conditions, cases, strict=True)]
    return by_cases(script, parts, last or rest)
