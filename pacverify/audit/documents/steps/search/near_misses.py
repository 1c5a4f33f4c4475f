"""Whether a step that does not follow is one small change from one that does.

Failure alone says nothing, since most true steps fail when their quantities are free.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pacverify.audit.documents.steps.obligations import Ruling
from pacverify.audit.documents.steps.reading.problems import Posed, Premise
from pacverify.audit.documents.steps.reading.unfolding import Unfolded, definitions_of, written_out
from pacverify.audit.documents.steps.search.attempts import (
    Shown,
    Tried,
    as_scalar,
    at_length,
    by_engine,
    is_worth_a_search,
    unexplained,
    with_signs,
)
from pacverify.audit.documents.steps.search.conditions import against_the_text
from pacverify.audit.documents.steps.search.edits import Edit, edits, reversal
from pacverify.audit.documents.steps.search.guidance import Plan, Scout
from pacverify.core.errors import shorten
from pacverify.core.findings import Verdict
from pacverify.formulas.tree import (
    Binder,
    Call,
    Chain,
    Link,
    Name,
    Number,
    Unknown,
    free_names,
    walk,
)
from pacverify.formulas.unparse import unparse

_NAMED_SLACK = 0.1  # how loose a mended inequality may be in the trials, where the text names a rule
_MIN_NODES, _MAX_REARRANGED = 6, 5
_MAX_EDITS, _MAX_PLANS, _MAX_PROOFS, _MAX_SEARCHES = 200, 8, 3, 2


def written(link: Link) -> str:
    if link.left == Call("floor", (link.right,)):
        return f"{unparse(link.right)} is whole"
    return unparse(Chain((link.left, link.right), (link.relation,)))


def near_miss(scout: Scout, hints: frozenset[str], tried: Tried, unfolded: Unfolded | None) -> Ruling | None:
    posed, goal = scout.posed, scout.posed.goal
    # Trials may miss the cases in which a named rule is strict.
    if tried.seems_true and not (tried.point or hints):
        return None
    if (
        len(goal.nodes) > 3
        and len(unexplained(goal, posed.premises)) <= 1
        and (
            mended := _mended(scout, hints, tried.seems_true and not tried.point)
            or _rearranged(posed, tried, unfolded)
        )
    ):
        edit, shown = mended
        residual = _residual(posed, shown.used)
        message = f"holds only if {residual}; " * bool(residual) + f"it would follow with {edit.words}"
        used = tuple(dict.fromkeys(one.source for one in shown.used if one.source >= 0))
        return Ruling(Verdict.QUERY, message, used, shown.rules, residual=residual, fix=edit.words)
    if unfolded and tried.point and _is_self_contained(posed, unfolded, tried):
        witness = tuple(
            (unparse(unfolded.restored(Name(name))), unparse(value)) for name, value in tried.point.items()
        )
        place = shorten(", ".join(f"{name} = {value}" for name, value in witness), 200)
        residual = _residual(posed, unfolded.definitions)
        message = (
            f"holds only if {residual}; " * bool(residual)
            + f"it fails at {place}, which no line in scope rules out"
        )
        used = tuple(
            dict.fromkeys(
                one.source for one in (*unfolded.definitions, *unfolded.hypotheses) if one.source >= 0
            )
        )
        return Ruling(Verdict.QUERY, message, used, residual=residual, witness=witness)
    return None


def _residual(posed: Posed, used: Sequence[Premise]) -> str:
    """What is left when the two sides have cancelled, if that is shorter than the step."""
    definitions = [one for one in definitions_of(posed) if one in used]
    goal = posed.goal.map(lambda side: written_out(side, definitions, {}))
    leftover = by_engine(goal, (), posed, frozenset(), 0).leftover
    return shorten(written(leftover), 200) if leftover and len(leftover.nodes) < len(goal.nodes) else ""


def _is_self_contained(posed: Posed, unfolded: Unfolded, tried: Tried) -> bool:
    """The value of a derivative or a limit; or two formulas in the same variables, far from holding."""
    if any(isinstance(node, Binder) for node in unfolded.goal.nodes):
        return posed.goal.relation == "=" and not unfolded.quantities
    if not tried.is_robust:
        return False
    left, right = (set(free_names(side)) for side in posed.goal[::2])
    return (
        left == right
        and not unfolded.quantities
        and not any(isinstance(side, Name | Number) for side in posed.goal[::2])
    )


def _mended(scout: Scout, hints: frozenset[str], seems_true: bool) -> tuple[Edit, Shown] | None:
    posed, goal = scout.posed, scout.posed.goal
    if any(isinstance(node, Binder) and node.kind in ("diff", "limit") for node in goal.nodes):
        return None  # a term may vanish there for reasons that the prover does not see
    known = [side for one in posed.premises for side in one.fact.link[::2]]
    # Where a rule is named, a premise that leaves much slack is hardly the step's reason.
    is_likely = seems_true and (
        not hints or any(not plan.uses or scout.is_tight(goal, plan) for plan in scout.promising(goal))
    )
    options = [*filter(None, [reversal(goal)]), *islice(edits(goal, known), 0 if is_likely else _MAX_EDITS)]
    sketched = [(plan, scout.premises(plan, goal)) for plan in islice(scout.plans(), _MAX_PLANS)]
    plans = [
        plan for plan, premises in sketched if len(unexplained(goal, premises)) <= 1 and len(plan.uses) < 2
    ]
    if _gives_a_value(goal):
        plans = [plan for plan in plans if not (plan.uses or plan.definitions)]
    plans = plans if len(goal.nodes) > _MIN_NODES else plans[:1]
    likely = ((edit, plan) for edit in options for plan in plans if _may_mend(scout, edit, plan, hints))
    candidates = islice(likely, _MAX_PROOFS if goal.relation == "=" else 4 * _MAX_PROOFS)

    def looseness(pair: tuple[Edit, Plan]) -> tuple[bool, float]:
        """Where a rule is named, what needs no premise comes first, and a reversal before all."""
        edit, plan = pair
        is_named = bool(hints) and not (plan.uses or plan.definitions)
        return not is_named, -1 if is_named and edit.is_reversal else scout.slack(edit.link, plan)

    tightest = sorted(candidates, key=looseness)
    for number, (edit, plan) in enumerate(tightest[:_MAX_PROOFS]):
        premises = scout.with_ranges(scout.premises(plan, edit.link), edit.link)
        searching = number < _MAX_SEARCHES and is_worth_a_search(edit.link, premises, hints)
        tried = by_engine(edit.link, premises, posed, hints, int(searching))
        if edit.is_reversal and not (tried.shown or plan.uses or plan.definitions):
            tried = with_signs(scout, edit.link, plan, tried.leftover)
        is_sharp = edit.is_reversal or goal.relation == "=" or scout.is_tight(edit.link, plan)
        if not (tried.shown or number or edit.is_bold) and is_sharp:
            tried = at_length(scout, edit.link, plan, hints)
        shown = tried.shown
        if shown and ((seems_true and not shown.rules) or against_the_text(shown, scout)):
            return None
        slack = _NAMED_SLACK if hints and not (plan.uses or unexplained(goal, premises)) else 0
        if shown and (shown.rules or edit.is_reversal or scout.slack(edit.link, plan) <= slack):
            return edit, shown
    return None


def _gives_a_value(goal: Link) -> bool:
    """A name that is given another plain value is more often another example than a slip."""
    value = list(walk(goal.right))
    is_plain = len(value) <= 3 and not any(isinstance(node, Unknown | Binder) for node in value)
    return goal.relation == "=" and isinstance(goal.left, Name | Unknown) and is_plain


def _rearranged(posed: Posed, tried: Tried, unfolded: Unfolded | None) -> tuple[Edit, Shown] | None:
    """A line that is solved for one of its quantities, with a slip in a sign or a number."""
    if not (unfolded and tried.point and unfolded.is_rearrangement):
        return None
    for edit in islice(edits(unfolded.goal, (), unfolded.restored), _MAX_REARRANGED):
        if not edit.is_bold and (
            shown := as_scalar(unfolded._replace(goal=edit.link), posed, refuting=False).shown
        ):
            return edit, shown
    return None


def _may_mend(scout: Scout, edit: Edit, plan: Plan, hints: frozenset[str]) -> bool:
    """Weakening makes any inequality hold. So the mended one must be tight, or a rule that is named."""
    # Pw = w is no slip for Pw = Pw, and a letter that gets another factor is being defined anew.
    if edit.is_bold and (edit.link.left == edit.link.right or isinstance(edit.link.left, Name)):
        return False
    if edit.link.relation == "=" or edit.is_reversal:
        return bool(scout.holds(edit.link, plan))
    if edit.is_bold:
        return False
    is_named = bool(hints) and not (plan.uses or plan.definitions)
    return (is_named or scout.is_tight(edit.link, plan)) and bool(scout.holds(edit.link, plan))
