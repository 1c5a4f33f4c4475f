"""The rules that get a sign by algebra."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any

from pacverify.coq.replay.forms import NONNEGATIVE, WORDS, Held, form, literal
from pacverify.coq.replay.normal_forms import adopt, normal, signed, substituting
from pacverify.coq.replay.script import Script
from pacverify.coq.replay.steps import (
    BLIND,
    by_cases,
    concluded,
    evidence,
    needed,
    offer_all,
    premise,
    replays,
    sign_of,
    split,
)
from pacverify.coq.syntax import NotExported, code
from pacverify.formulas.events import ONE
from pacverify.formulas.tree import Binary, Call
from pacverify.symbolic.algebra import terms
from pacverify.symbolic.algebra.signs import NONZERO, NULL, POSITIVE, Signs, of_sum, strict_sign
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.tactics.evident import MAX_BOTH_ENDS


def _total(parts: Iterable[Held]) -> Held:
    return reduce(Held.__add__, list(parts) or [Held.number(0)])


@replays("ASSUMPTION", "ARITHMETIC", "EXP_POSITIVE", "ENCLOSURE", "TOGETHER")
def _known(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    return script.fact(term, signs)


@replays("RESTATED")
def _restated(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    assumption: Any = step.arguments.get("assumption")
    script.state.restate(script, assumption)
    return signed(script, form(term), signs)


@replays("CONSEQUENCE", "BETWEEN", "NO_ROOTS", "CELLS", "IMPOSSIBLE")
def _by_arithmetic(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    if step.rule.name == "IMPOSSIBLE":
        return script.hold(form(term), signs, impossible(script, step))
    known = [premise(script, each) for each in step.premises]
    if step.rule.name == "BETWEEN":
        return script.hold(form(term), signs, f"{script.only(known)}; linear")
    if step.rule.name == "CONSEQUENCE":
        script.state.restate(script, None)
    return script.hold(form(term), signs, BLIND)


def impossible(script: Script, step: Proof) -> str:
    offer_all(script, step.premises)
    script.state.restate(script, None)
    for each in step.premises:
        script.named(premise(script, each))
        script.named(script.fact(sign_of(each.conclusion)[0]))
    return f"exfalso; {BLIND}"


@replays("FACTORS")
def _factors(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    return concluded(script, term, script.by_factors(term), signs)


@replays("EXP_SIGN")
def _exp_sign(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    member = (term + 1).as_atom
    if member is None:
        raise NotExported("a step about an exponential names none")
    held = script.fact(member.argument * member.rate)
    gap = Binary("-", form(member.term), ONE)
    return concluded(script, term, Held(gap, held.signs, f"(has_exp_gap {held.proof})"), signs)


@replays("LOG_SIGN")
def _log_sign(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    if (member := term.as_atom) is None:
        raise NotExported("a step about a logarithm names none")
    inside = form(member.argument)
    gap, positive = signed(script, Binary("-", inside, ONE)), signed(script, inside, POSITIVE)
    return concluded(
        script, term, Held(form(term), gap.signs, f"(has_ln {positive.proof} {gap.proof})"), signs
    )


@replays("COEFFICIENTS")
def _coefficients(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    x, low, high = needed(step, "atom"), evidence(step, "low"), evidence(step, "high")
    listed: Any = step.arguments["coefficients"]
    coefficients, n = [literal(each) for each in listed], len(listed) - 1
    rising = x - low if low else high - x if high else x
    present = [(k, script.fact(c)) for k, c in enumerate(coefficients) if not c.is_zero]
    if not (low and high and n <= MAX_BOTH_ENDS):
        return concluded(script, term, _total(c * script.fact(rising) ** k for k, c in present), signs)

    def weighted(inner: Script) -> Held:
        u, v = inner.fact(rising, NONNEGATIVE), inner.fact(high - x, NONNEGATIVE)
        u, v = u & inner.fact(rising), v & inner.fact(high - x)
        width = high - low
        if width.rational is None:
            inner.record(width, inner.restated(width, u + v))
        return _total(c * u**k * v ** (n - k) for k, c in present) / inner.fact(width) ** n

    def at_low(inner: Script) -> Held:
        """There only the first coefficient counts."""
        rest = inner.fact(rising, NULL) * inner.fact((term - coefficients[0]) / rising)
        return inner.restated(term, inner.fact(coefficients[0]) + rest, signs)

    if low == high:
        return at_low(script)
    whole, closed = weighted(script), 0 in script.known(rising) & script.known(high - x)
    if not closed or (whole.signs <= signs and strict_sign(script.known(high - low))):
        return concluded(script, term, whole, signs)
    last = by_cases(
        block := script.branch(),
        [(rising, NULL, lambda inner: f"exact {at_low(inner).proof}")],
        lambda inner: f"exact {inner.restated(term, weighted(inner), signs).proof}",
    )
    return script.hold(form(term), signs, [*block.lines, f"{last}."])


@replays("SUM", "TAYLOR", "ROOT_SUM", "SQUARING")
def _two_parts(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    if step.rule.name in ("SUM", "TAYLOR"):
        first = sign_of(step.premises[0].conclusion)[0]
        return concluded(script, term, script.fact(first) + script.fact(term - first), signs)
    root, free = needed(step, "atom"), evidence(step, "free") or terms.ZERO
    a, b = script.fact(free), script.fact(needed(step, "coefficient")) * script.fact(root)
    if step.rule.name == "ROOT_SUM":
        return concluded(script, term, a + b, signs)
    gap = script.fact((term - free) ** 2 - free**2)
    squares = Binary("-", Binary("*", b.formula, b.formula), Binary("*", a.formula, a.formula))
    gap = script.hold(
        squares, gap.signs, f"apply (has_equal {gap.proof}); {script.identity(squares, gap.formula)}"
    )
    if 0 in gap.signs and of_sum([a.signs, b.signs]) >= NULL:  # the parts may cancel
        signs |= NULL
    given = f"has {WORDS[a.signs]} a -> has {WORDS[b.signs]} b -> has {WORDS[gap.signs]} (b * b - a * a)"
    rule = script.lemma(f"forall a b, {given} -> has {WORDS[signs]} (a + b)", "clear; by_signs")
    proof = f"({rule} _ _ {a.proof} {b.proof} {gap.proof})"
    return script.restated(term, Held(Binary("+", a.formula, b.formula), signs, proof))


@replays("SQUARE")
def _square(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    listed: Any = step.arguments["coefficients"]
    c, b, a = map(literal, listed)
    square = script.fact(a * needed(step, "atom") * 2 + b) ** 2 + script.fact(a * c * 4 - b * b)
    return concluded(script, term, square / (Held.number(4) * script.fact(a)), signs)


@replays("MULTIPLE")
def _multiple(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    multiple, assumed = needed(step, "multiple"), sign_of(step.premises[0].conclusion)[0]
    for each in step.premises[:0:-1]:  # the assumed term may be stated as a multiple of itself
        rest = sign_of(each.conclusion)[0]
        if ((term - rest) / multiple / assumed).rational is not None:
            assumed = (term - rest) / multiple
            break
    whole = script.fact(multiple) * script.fact(assumed) + script.fact(term - multiple * assumed)
    return concluded(script, term, whole, signs)


def _by_logarithms(script: Script, term: Term, free: Term, signs: Signs) -> Held:
    """term = ±(u - v), where u and v are positive."""
    side = -script.sign(free)
    u, v = script.fact((term - free) * side, POSITIVE), script.fact(-free * side, POSITIVE)
    logs = Binary("-", Call("log", (u.formula,)), Call("log", (v.formula,)))
    gap = signed(script, logs)
    held = Held(
        Binary("-", u.formula, v.formula), gap.signs, f"(by_logarithms {u.proof} {v.proof} {gap.proof})"
    )
    return Held.number(side) * held


def _by_exponentials(script: Script, term: Term, exponent: Term, source: Term) -> Held:
    gap = Binary("-", Call("exp", (form(exponent),)), ONE)
    _divide(script, normal(script, gap).term, source)
    held = signed(script, gap)
    return Held(form(exponent), held.signs, f"(by_exponentials {held.proof})") * script.fact(term / exponent)


def _divide(script: Script, term: Term, source: Term) -> Held | None:
    """The sign of a term from that of another, if their quotient has a known sign."""
    if term.is_zero or source.is_zero or not strict_sign(script.known(ratio := term / source)):
        return None
    return script.record(term, script.restated(term, script.fact(source) * script.fact(ratio)))


@replays("LOGARITHMS")
def _logarithms(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    return concluded(script, term, _by_logarithms(script, term, needed(step, "free"), signs), signs)


@replays("EXPONENTIALS")
def _exponentials(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    source = sign_of(step.premises[-1].conclusion)[0]
    return concluded(script, term, _by_exponentials(script, term, needed(step, "exponent"), source), signs)


def _by_conjugate(script: Script, term: Term, source: Term) -> Held | None:
    """One of the two terms is a + b√t, and the other a multiple of a² - b²t."""
    for own, other in ((source, term), (term, source)):
        for root in [a for a in reversed(own.atoms) if a.index == 2 and a not in other.atoms]:
            a, b = own.coefficients(root)
            conjugate, parts = a - b * root.term, script.fact(a) + script.fact(-b) * script.fact(root.term)
            script.record(conjugate, script.restated(conjugate, parts))
            if not strict_sign(script.known(conjugate)) and not script.discover(conjugate, NONZERO):
                continue
            held = script.fact(conjugate)
            if own is source:
                script.record(own * conjugate, script.restated(own * conjugate, script.fact(own) * held))
                return _divide(script, term, own * conjugate)
            if product := _divide(script, own * conjugate, source):
                return script.restated(term, product / held)
    return None


@replays("CANCELLED", "SOLVED")
def _solved(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    """The step does not say how it was solved, so the few ways are tried."""
    source, known = sign_of(step.premises[0].conclusion)[0], [premise(script, p) for p in step.premises]
    if (held := _divide(script, term, source)) and held.signs <= signs:
        return held
    if (held := _by_conjugate(script, term, source)) and held.signs <= signs:
        return held
    for member in [a for a in source.atoms if a.height and a not in term.atoms]:
        if len(parts := source.coefficients(member)) < 2 or not strict_sign(script.known(parts[-1])):
            continue
        try:
            scaled = source.numerator / parts[-1]
            if (ratio := _divide(script, scaled, source)) is None:
                continue
            if member.kind == "log":
                gap = Binary("-", Call("exp", (form(scaled),)), ONE)
                found = adopt(script, Held(gap, ratio.signs, f"(has_exp_gap {ratio.proof})"))
            else:
                u, v = (
                    script.fact(t, POSITIVE) for t in (scaled - parts[0] / parts[-1], -parts[0] / parts[-1])
                )
                apart = signed(script, Binary("-", u.formula, v.formula))
                logs = Binary("-", Call("log", (u.formula,)), Call("log", (v.formula,)))
                found = adopt(
                    script, Held(logs, apart.signs, f"(has_ln_gap {u.proof} {v.proof} {apart.proof})")
                )
            if (held := _divide(script, term, literal(found.formula))) and held.signs <= signs:
                return held
        except NotExported:
            continue
    return script.hold(form(term), signs, f"{script.only(known)}; nonlinear")


def values_of(step: Proof) -> dict[str, Term]:
    listed: Any = step.arguments["values"]
    return {link.left.name: literal(link.right) for link in listed}


@replays("SUBSTITUTION")
def _substitution(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    """The conclusion and the last premise are one term, once the values are put in."""
    last = premise(script, step.premises[-1])
    inner = substituting(script, values_of(step), afresh=True)
    found = adopt(inner, last)
    return signed(inner, form(term), signs | (found.signs & NULL))


@replays("CASES", "CONTRADICTION", "SUBDIVISION")
def _cases(script: Script, step: Proof, term: Term, signs: Signs) -> Held:
    def finish(inner: Script, part: Proof) -> str:
        if part.rule.name == "IMPOSSIBLE":
            return impossible(inner, part)
        offer_all(inner, [part])
        if step.rule.name != "CONTRADICTION":
            return f"exact {inner.fact(term, signs).weakened(signs)}"
        inner.named(premise(inner, part))
        return f"exfalso; {BLIND}"

    def in_between(inner: Script) -> str:
        x, low, high = (code(form(needed(step, name))) for name in ("variable", "low", "high"))
        bounds = inner.lemma(f"{low} <= {x} <= {high}", "linear")
        goal = f"0 < {code(form(term))}" if 1 in signs else f"{code(form(term))} < 0"
        options = f"i_bisect {x}, i_autodiff {x}, i_depth 20, i_prec 60"
        strict = inner.lemma(goal, f"clear - {bounds}; interval with ({options})")
        return f"clear - {strict}; linear"

    block = script.branch()
    last = split(block, step, finish, in_between if step.rule.name == "SUBDIVISION" else None)
    if step.rule.name == "CONTRADICTION":
        last = last.removeprefix("exfalso; ")
    return script.hold(form(term), signs, [*block.lines, f"{last}."])
