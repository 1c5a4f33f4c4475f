"""Rule on one obligation: it follows, it nearly does, it is wrong, or it stays unchecked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pacverify.audit.documents.steps.claim_files import as_claim_entry
from pacverify.audit.documents.steps.obligations import Branch, Obligation, Ruling
from pacverify.audit.documents.steps.reading.parsing import BARE_LOG, spelt
from pacverify.audit.documents.steps.reading.problems import UNSTATED, Posed, Premise, pose
from pacverify.audit.documents.steps.reading.unfolding import Unfolded, unfold
from pacverify.audit.documents.steps.search.attempts import (
    Shown,
    Tried,
    as_scalar,
    by_engine,
    guided,
    unexplained,
)
from pacverify.audit.documents.steps.search.chances import has_its_chance
from pacverify.audit.documents.steps.search.conditions import against_the_text, unstated
from pacverify.audit.documents.steps.search.guidance import Scout
from pacverify.audit.documents.steps.search.near_misses import near_miss, written
from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Verdict
from pacverify.formulas.events import ZERO
from pacverify.formulas.latex.readings import Ambiguity
from pacverify.formulas.random_terms import OPAQUE
from pacverify.formulas.tree import Binary, Binder, Call, Link, free_names, nameless
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.proof.showing import show_proof

_SCOPES = (
    Ambiguity.WIDE_BODY,
    Ambiguity.SHORT_BODY,
    Ambiguity.OUTER_POWER,
    Ambiguity.MEAN_OF_POWER,
    Ambiguity.WIDE_ARGUMENT,
    Ambiguity.SHORT_ARGUMENT,
    Ambiguity.INNER_POWER,
    Ambiguity.SHORT_DIVISOR,
)
_WORST_FIRST = (Verdict.WRONG, Verdict.QUERY, Verdict.UNCHECKED, Verdict.FOLLOWS)
_MAX_PROOF_LINES = 60
_NO_PROOF = "no proof was found from the lines in scope"


def rule_on(obligation: Obligation) -> Ruling:
    """Each row of a `cases` must follow."""
    try:
        rulings = [_in_both_readings(obligation, branch) for branch in obligation.branches]
    except InputError as error:
        return Ruling(Verdict.UNCHECKED, f"not read: {getattr(error, 'cause', error)}")
    except RecursionError:
        return Ruling(Verdict.UNCHECKED, "not read: it is nested too deeply")
    except Exception as error:  # one step's fault must not lose the verdicts on a whole paper
        return Ruling(Verdict.UNCHECKED, f"the prover failed on this step: {error!r}")
    worst = min(rulings, key=lambda ruling: _WORST_FIRST.index(ruling.verdict))
    if worst.verdict is not Verdict.FOLLOWS:
        return worst
    return replace(
        worst,
        used=tuple(dict.fromkeys(number for ruling in rulings for number in ruling.used)),
        rules=tuple(dict.fromkeys(rule for ruling in rulings for rule in ruling.rules)),
        conditions=tuple(dict.fromkeys(condition for ruling in rulings for condition in ruling.conditions)),
        steps=tuple(step for ruling in rulings for step in ruling.steps),
    )


def _in_both_readings(obligation: Obligation, branch: Branch) -> Ruling:
    """What is said of the letters is read so as to prove less. That alone must not make a step look false."""
    ruling = _rule_on(obligation, branch)
    if ruling.verdict in _WORST_FIRST[:2] and obligation.declared:
        plain = _rule_on(replace(obligation, declared=()), branch)
        if plain.verdict not in _WORST_FIRST[:2]:
            return Ruling(Verdict.UNCHECKED, _NO_PROOF, claim=as_claim_entry(obligation, branch))
    return ruling


def _rule_on(obligation: Obligation, branch: Branch) -> Ruling:
    posed = pose(obligation, branch)
    tried, unfolded, scout = _try(posed, obligation)
    if tried.shown:
        return _follows(tried.shown, scout, obligation, branch)
    for ambiguity, other in _other_readings(obligation, branch, posed):
        attempt, _, guide = _try(other, obligation)
        if attempt.shown:
            return replace(_follows(attempt.shown, guide, obligation, branch), reading=ambiguity.value)
    if unfolded and (wrong := _wrong(obligation, scout, unfolded, tried)):
        return wrong
    query = near_miss(scout, obligation.hints, tried, unfolded) if obligation.may_query else None
    if query and not _is_excused(obligation, branch):
        return query
    missing = unexplained(posed.goal, posed.premises)
    reason = _NO_PROOF
    if posed.is_repeated:
        reason = "it repeats an earlier line, which is no proof of it"
    elif any(name.startswith(OPAQUE) for name in missing):
        reason = "one side has notation that is not understood, such as a set or a gradient"
    elif missing:
        reason = f"no line in scope ties {shorten(', '.join(missing), 80)} to the other side"
    return Ruling(Verdict.UNCHECKED, reason, claim=as_claim_entry(obligation, branch))


def _try(posed: Posed, obligation: Obligation) -> tuple[Tried, Unfolded | None, Scout]:
    has_calculus = any(
        isinstance(node, Binder) and node.kind in ("diff", "limit") for node in posed.goal.nodes
    )
    scout = Scout(posed, obligation.hints)
    tried = guided(scout, obligation.hints)
    for with_definitions in () if tried.shown else (True,) if has_calculus else (False, True):
        unfolded = unfold(posed, with_definitions=with_definitions)
        if unfolded and (has_calculus or _is_closed(unfolded, obligation)):
            return as_scalar(unfolded, posed)._replace(seems_true=tried.seems_true), unfolded, scout
    return tried, None, scout


def _is_closed(unfolded: Unfolded, obligation: Obligation) -> bool:
    """Whether the step stands on its own: no variable is on one side only, with nothing known of it."""
    left, right = (
        set(unfolded.goal._replace(left=side, right=side).variables) for side in unfolded.goal[::2]
    )
    known = {name for one in unfolded.hypotheses for name in one.fact.link.variables}
    is_bare = len(unfolded.goal.nodes) <= 3 or not (left or right)
    if unfolded.is_rearrangement:
        return True
    return not (is_bare or unfolded.quantities) and (left ^ right) <= known | set(
        map(spelt, obligation.universal)
    )


def _other_readings(
    obligation: Obligation, branch: Branch, usual: Posed
) -> Iterator[tuple[Ambiguity, Posed]]:
    """A reading under which the two sides are the same is not what anybody meant."""
    for ambiguity in (one for one in _SCOPES if one in usual.met):
        try:
            other = pose(obligation, branch, frozenset([ambiguity]))
        except InputError:
            continue
        if other.goal != usual.goal and nameless(other.goal.left) != nameless(other.goal.right):
            yield ambiguity, other


def _follows(shown: Shown, scout: Scout, obligation: Obligation, branch: Branch) -> Ruling:
    if doubtful := against_the_text(shown, scout):
        # A divisor is granted to be positive, where nonzero may do.
        nonzero = (Premise(General((), link._replace(relation="!=")), UNSTATED) for link in doubtful)
        premises = [*shown.used, *nonzero]
        other = by_engine(
            scout.posed.goal,
            [one for one in premises if one.fact.link not in doubtful],
            scout.posed,
            obligation.hints,
            1,
        ).shown
        if not other or against_the_text(other, scout):
            reason = f"it follows if {', '.join(_conditions(doubtful))}, which the text may not mean"
            return Ruling(Verdict.UNCHECKED, reason, claim=as_claim_entry(obligation, branch))
        shown = other
    used = tuple(dict.fromkeys(one.source for one in shown.used if one.source >= 0))
    if not has_its_chance(obligation, used):
        reason = "it follows from lines that may fail, but its own probability was not confirmed"
        return Ruling(Verdict.UNCHECKED, reason, claim=as_claim_entry(obligation, branch))
    steps = show_proof(shown.proof)[:_MAX_PROOF_LINES]
    return Ruling(Verdict.FOLLOWS, "", used, shown.rules, _conditions(unstated(shown)), steps)


def _conditions(links: list[Link]) -> tuple[str, ...]:
    """Each as the sign of one quantity. x > 0 says that x ≥ 0 and x ≠ 0 too."""
    signs = [
        Link(Binary("-", link.left, link.right), link.relation, ZERO)
        if link.relation != "=" and all(map(free_names, link[::2]))
        else link
        for link in links
    ]
    kept = (
        one for one in signs if one.relation not in (">=", "!=") or one._replace(relation=">") not in signs
    )
    return tuple(map(written, kept))


def _wrong(obligation: Obligation, scout: Scout, unfolded: Unfolded, tried: Tried) -> Ruling | None:
    """Only of a step that is said for all values of its letters, and of which everything was read."""
    posed, universal = scout.posed, set(map(spelt, obligation.universal))
    is_accounted = (
        posed.is_understood
        and not (posed.met or unfolded.quantities)
        and len(unfolded.hypotheses) + len(unfolded.definitions)
        >= len([one for one in posed.premises if not one.defines])
    )
    if not (tried.point and is_accounted and set(unfolded.goal.variables) <= universal):
        return None
    # A letter with no range may have one that goes without saying, and a bare log a base.
    ranged = {name for one in unfolded.hypotheses for name in one.fact.link.variables}
    has_log = any(isinstance(node, Call) and node.function == "log" for node in unfolded.goal.nodes)
    if has_log or not ranged.issuperset(unfolded.goal.variables):
        return None
    witness = tuple((name, unparse(value)) for name, value in tried.point.items())
    place = ", ".join(f"{name} = {value}" for name, value in witness)
    query = near_miss(scout, obligation.hints, tried, unfolded)
    fix = query.fix if query else ""
    message = f"it fails at {place}" + f"; it would hold with {fix}" * bool(fix)
    used = tuple(one.source for one in (*unfolded.definitions, *unfolded.hypotheses) if one.source >= 0)
    return Ruling(Verdict.WRONG, message, tuple(dict.fromkeys(used)), fix=fix, witness=witness)


def _is_excused(obligation: Obligation, branch: Branch) -> bool:
    """Whether it follows from what stands nearby, from its chain's first side, or with log to base 2."""
    wider = replace(obligation, givens=(*obligation.givens, *obligation.excuses))
    options = [branch] * bool(obligation.excuses) + [branch._replace(left=obligation.first)] * bool(
        obligation.first and obligation.relation != "="
    )
    tries = [(wider, option) for option in options]
    if obligation.log_base != "2" and any(map(BARE_LOG.search, branch[:2])):
        tries.append((replace(wider, log_base="2"), branch))
    for other, option in tries:
        try:
            if _try(pose(other, option), other)[0].shown:
                return True
        except InputError:
            continue
    return False
