"""The mean, sum or integral of a form, with what independence and known laws say of it."""

from __future__ import annotations

from pacverify.formulas.random_terms import APPLY, SPACE
from pacverify.formulas.tree import Name, replace_part, substitute
from pacverify.symbolic.probability.normal.events import closed, opened
from pacverify.symbolic.probability.normal.forms import ONE, Element, Form, Monomial, named, term, total
from pacverify.symbolic.probability.normal.functions import exp
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over, over
from pacverify.symbolic.probability.normal.laws import draws, standard_mean
from pacverify.symbolic.probability.normal.linear import (
    exchanged,
    is_inhabited,
    is_total,
    linear_kind,
    measure,
    multiplied,
    split,
)
from pacverify.symbolic.probability.normal.writing import element_tree, tree
from pacverify.symbolic.proof.rules import AnalysisRule, ProbabilityRule

Rewritten = tuple[ProbabilityRule, Form] | None
_SPACE = named(SPACE.name)


def integral(known: Knowledge, reach: Over, body: Form) -> Form:
    pieces = split(known, reach, body)
    if len(pieces) > 1 and (found := _telescoped(known, reach, pieces)):
        return found[1] + known.integral(reach, body - found[0])
    return total(outer * _of_monomial(known, reach, m) for m, outer in pieces.items())


def _telescoped(known: Knowledge, reach: Over, pieces: dict[Monomial, Form]) -> tuple[Form, Form] | None:
    """A part F(i + 1) − F(i) of a summand, for an unknown F, and its sum."""
    if reach.family != "integers" or not reach.is_bounded:
        return None
    inner = known.within(reach)
    index = inner.variables[0]
    for monomial, outer in pieces.items():
        element = term(monomial).element
        if element and element.kind == "unknown" and is_total(element, 1) and -outer in pieces.values():
            values = (named(index) + 1, reach.ends[1] + 1, reach.ends[0])
            following, last, first = (substitute(element_tree(element), {index: tree(v)}) for v in values)
            step = inner.form(following) - element.form
            is_there = all(pieces.get(m) == outer * -c for m, c in step.terms.items())
            if step.terms and is_there and is_inhabited(known, reach):
                value = known.form(last) - known.form(first)
                whole = closed("sum", reach, inner.variables, step).form
                known.cite(AnalysisRule.TELESCOPING, whole, value, primitive=element_tree(element))
                return -outer * step, -outer * value
    return None


def _of_monomial(known: Knowledge, reach: Over, monomial: Monomial) -> Form:
    if not monomial:
        return measure(known, reach)
    plain = closed(linear_kind(reach), reach, known.within(reach).variables, term(monomial)).form
    if swap := exchanged(known, reach, monomial):
        second, body = swap
        if _rank(second) < _rank(reach):
            return known.integral(second, known.within(second).integral(reach, body))
    for rewrite in _OF_MEANS if reach.family == "law" else (_weighted,):
        if found := rewrite(known, reach, monomial):
            known.cite(found[0], plain, found[1])
            return found[1]
    return _symmetric(known, reach, plain, swap)


def _rank(reach: Over) -> tuple[int, list[str]]:
    """Sums go outside, and means over outcomes or samples go innermost, where independence applies."""
    is_sample = reach.family == "law" and (reach.ends[0] == _SPACE or bool(draws(reach.ends[0])))
    return (reach.family == "law") + is_sample, [reach.family, *(end.key for end in reach.ends)]


def _symmetric(known: Knowledge, reach: Over, plain: Form, swap: tuple[Over, Form] | None) -> Form:
    """Of the two orders of a double sum over one range, the one that is first in the alphabet."""
    if swap is None or swap[0] != reach:
        return plain
    inner = known.within(reach)
    body = inner.integral(reach, swap[1])
    return min(plain, closed(linear_kind(reach), reach, inner.variables, body).form, key=lambda f: f.key)


def _weighted(known: Knowledge, reach: Over, monomial: Monomial) -> Rewritten:
    """Σ ρ(h) f(h) over the whole space is the mean of f."""
    variables = known.within(reach).variables
    for element, count in monomial:
        is_mass = element.is_a("call", "mass") and count == 1 and element.parts[1] == named(variables[0])
        if (
            is_mass
            and len(variables) == 1
            and element.body.names.isdisjoint(variables)
            and known.carries(reach)
        ):
            law = Over("law", (element.body,), hints=reach.hints)
            body = term(factor for factor in monomial if factor[0] != element)
            body = body.renamed({variables[0]: known.within(law).variables[0]})
            return ProbabilityRule.MASS, known.integral(law, body)
    return None


def sources(known: Knowledge, reach: Over, form: Form) -> set[Element] | None:
    """The random names, or the draws of a sample, through which a form depends on a mean's variable."""
    variables, found = known.within(reach).variables, set[Element]()
    point, is_sample = named(variables[0]), bool(draws(reach.ends[0]))
    if len(variables) != 1 or not (is_sample or reach.ends[0] == _SPACE):
        return None

    def visit(element: Element) -> bool:
        if variables[0] not in element.names:
            return True
        parts = element.parts
        if element.kind == "unknown" and parts[0 if is_sample else -1] == point:
            others = parts[1:] if is_sample else parts[:-1]
            if (element.name == APPLY and len(parts) == 2) == is_sample:
                found.add(element)
                return all(variables[0] not in part.names for part in others)
        return bool(parts) and all(visit(inner) for part in parts for inner in part.elements)

    return found if all(map(visit, form.elements)) else None


def _is_draw(known: Knowledge, reach: Over, source: Element) -> bool:
    """Whether its index is that of one of the sample's draws."""
    sample, index = draws(reach.ends[0]), source.parts[1]
    if sample is None or any(name.startswith("#") for name in index.names) or not known.whole(index):
        return False
    return known.holds(index - 1, ">=") and known.holds(sample[1] - index, ">=")


def _by_its_law(known: Knowledge, reach: Over, monomial: Monomial) -> Rewritten:
    """A function of one random name has the mean that its law gives."""
    found = sources(known, reach, body := term(monomial))
    if not found or len(found) != 1 or any(name.startswith("#") for each in found for name in each.names):
        return None
    (source,), sample = found, draws(reach.ends[0])
    law = (sample[0] if _is_draw(known, reach, source) else None) if sample else known.law_of(source)
    if law:
        own = Over("law", (law,), hints=("z" if sample else "x",))
        inner = known.within(own)
        # The old variable is renamed first, because the two may have one name.
        hidden = {known.within(reach).variables[0]: "#outcome"}
        part = element_tree(source.renamed(hidden))
        value = replace_part(tree(body.renamed(hidden)), part, Name(inner.variables[0]))
        return ProbabilityRule.LAW, known.integral(own, inner.form(value))
    if not sample and source.parts[0] != ONE and source.mark == "1" and known.is_identical(source):
        first = source.with_parts((ONE, *source.parts[1:]))
        value = replace_part(tree(body), element_tree(source), element_tree(first))
        return ProbabilityRule.LAW, known.integral(reach, known.within(reach).form(value))
    return None


def _independent(known: Knowledge, reach: Over, first: set[Element], second: set[Element]) -> bool:
    if not draws(reach.ends[0]):
        return known.are_independent(first, second)
    if not all(_is_draw(known, reach, source) for source in first | second):
        return False
    return all(known.holds(a.parts[1] - b.parts[1], "!=") for a in first for b in second)


def _factorised(known: Knowledge, reach: Over, monomial: Monomial) -> Rewritten:
    """E[XY] = E[X] E[Y]."""
    if monomial[0][0].is_a("event", "and") and len(monomial) == 1:
        monomial = tuple((part.elements[0], 1) for part in monomial[0][0].parts)
    each = [sources(known, reach, term([factor])) or set() for factor in monomial]
    if len(monomial) < 2 or not all(each):
        return None
    for start in each:
        group = set(start)
        while more := [names for names in each if names & group and not names <= group]:
            group.update(*more)
        others = set[Element]().union(*each) - group
        if others and _independent(known, reach, group, others):
            own = term(factor for factor, names in zip(monomial, each, strict=True) if names <= group)
            rest = term(factor for factor, names in zip(monomial, each, strict=True) if not names <= group)
            return ProbabilityRule.INDEPENDENCE, known.integral(reach, own) * known.integral(reach, rest)
    return None


def members(known: Knowledge, reach: Over, indices: Over, body: Form) -> Form | None:
    """A form in the outcome and then an index, rewritten in the index and then the outcome.

    None unless its values at different indices are mutually independent.
    """
    inner, outer = known.within(reach), known.within(indices)
    if indices.family != "integers" or not indices.is_bounded or inner.variables[0] in indices.names:
        return None
    old = (*inner.variables, *inner.within(indices).variables)
    new = (*outer.within(reach).variables, *outer.variables)
    body, index = body.renamed(dict(zip(old, new, strict=True))), outer.variables[0]
    if not (found := sources(outer, reach, body)):
        return None
    if draws(reach.ends[0]):
        fits = all(each.parts[1] == named(index) and _is_draw(outer, reach, each) for each in found)
    else:
        fits = outer.is_independent_family(found, index)
    return body if fits else None


def summands(known: Knowledge, reach: Over, form: Form) -> tuple[Over, Form] | None:
    """The range and the summand, of a form that is one sum and depends on the outcome only inside it."""
    inner, found = known.within(reach), list[tuple[Over, Form]]()
    for monomial, outer in form.varying(inner.variables).items():
        binder = term(monomial).element
        if binder is None or not binder.is_a("binder", "sum"):
            return None
        found.append((over(binder), opened(inner, binder) * outer))
    if len({indices for indices, _ in found}) != 1:
        return None
    return found[0][0], total(body for _, body in found)


def _of_family(known: Knowledge, reach: Over, monomial: Monomial) -> Rewritten:
    """The mean of a product over a family, such as exp(Σ Xᵢ), is the product of the means."""
    inner, found = known.within(reach), list[tuple[Over, Form]]()
    for element, count in monomial:
        if element.kind == "exp" and (summed := summands(known, reach, element.body * count)):
            found.append((summed[0], exp(inner.within(summed[0]), summed[1])))
        elif element.is_a("binder", "prod") and count == 1:
            found.append((over(element), opened(inner, element)))
        else:
            return None
    indices, body = found[0][0], ONE
    for each, factor in found:
        if each != indices:
            return None
        body *= factor
    if (member := members(known, reach, indices, body)) is None:
        return None
    means = known.within(indices).integral(reach, member)
    return ProbabilityRule.INDEPENDENCE, multiplied(known, indices, means)


def _of_two_sums(known: Knowledge, reach: Over, monomial: Monomial) -> Rewritten:
    """In E[Σ Xᵢ Σ Yⱼ] over a family, only the terms with i = j differ from the product of the means."""
    factors = [element.form for element, count in monomial if count in (1, 2) for _ in range(int(count))]
    if len(factors) != 2 or any(count not in (1, 2) for _, count in monomial):
        return None
    first, second = (summands(known, reach, factor) for factor in factors)
    if not (first and second and (indices := first[0]) == second[0]):
        return None
    a, b, both = (members(known, reach, indices, x) for x in (first[1], second[1], first[1] * second[1]))
    if not (a and b and both):
        return None
    mean_a, mean_b, joint = (known.within(indices).integral(reach, x) for x in (a, b, both))
    sums = known.integral(indices, mean_a) * known.integral(indices, mean_b)
    return ProbabilityRule.INDEPENDENCE, sums + known.integral(indices, joint - mean_a * mean_b)


_OF_MEANS = (standard_mean, _by_its_law, _factorised, _of_family, _of_two_sums)
