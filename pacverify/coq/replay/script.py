"""A block of a Coq proof, with the signs that are known in it."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from pacverify.coq.replay.forms import (
    WORDS,
    Held,
    atom_form,
    form,
    literal,
    multiplicands,
    surface,
)
from pacverify.coq.statements import CoqClause
from pacverify.coq.syntax import NotExported, argument, code, numeral, own_name
from pacverify.formulas.tree import Binary, Call, Expr, Link, Name
from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra import elementary
from pacverify.symbolic.algebra.balls import Valuation
from pacverify.symbolic.algebra.signs import ANY, NEGATIVE, NONZERO, NULL, POSITIVE, RELATIONS, Signs, times
from pacverify.symbolic.algebra.terms import Atom, Term, atom
from pacverify.symbolic.algebra.writing import written
from pacverify.symbolic.budget import Budget

_MAX_RATIO = 256  # between exponentials that are written as powers of one
_PRECISIONS = (30, 60, 120, 240, 480, 960, 1920, 3840)


class UnknownSign(NotExported):
    def __init__(self, term: Term, wanted: Signs | None = None) -> None:
        relation = f" {RELATIONS[wanted]} 0" if wanted in RELATIONS and wanted else ""
        what = written(term) if term.size < 30 else "a large term"
        super().__init__(f"no step {'gives' if relation else 'settles the sign of'} {what}{relation}")
        self.term, self.open = term, wanted is None  # open: any one sign would do


class Equated(NamedTuple):
    """`proof` shows that some formula equals `formula`, whose value is `term` and whose atoms are forms."""

    formula: Expr
    term: Term
    proof: str = "eq_refl"


@dataclass(eq=False)
class OfferedSign:
    """A sign that is written out only if it is used."""

    term: Term
    signs: Signs
    make: Callable[[], Held]
    held: Held | None = None
    busy: bool = False


@dataclass
class ProofState:
    """What all blocks of one proof share. `ask` gets a missing sign from the prover."""

    budget: Budget
    ask: Callable[[Script, Term, Signs], Held | None]
    # Makes the claim's assumptions known in a block, as far as they can be read there.
    restate: Callable[[Script, Link | None], None]
    counter: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    asking: bool = True
    failure: NotExported | None = None  # the first step that could not be written


def _monic(term: Term) -> Term:
    return term / fmpq(term.top.leading_coefficient())


def precision(term: Term) -> int | None:
    """Bits that are enough to tell a constant from 0."""
    for bits in _PRECISIONS:
        with working_precision(bits):
            if Valuation({}).sign(term):
                return bits + bits // 2
    return None


class Script:
    """Lemmas in order. It sees those of its parent, but for any about a variable that it has `moved`."""

    def __init__(self, state: ProofState, parent: Script | None = None, moved: str = "") -> None:
        self.state, self.parent, self.moved = state, parent, moved
        self.lines: list[str] = []
        self.offers: dict[Term, list[OfferedSign]] = defaultdict(list)
        self.equated: dict[Expr, Equated] = {}
        self._lemmas: dict[str, str] = {}
        self.links: dict[Link, str] = {}  # proved just as they are written
        self.assumptions: dict[Link, Sequence[tuple[CoqClause, str]]] = {}  # each one's clauses, by name
        # The hypotheses in force, and the variables that stand for other terms.
        self.given: list[Link] = [k for k in parent.given if moved not in k.variables] if parent else []
        self.values: dict[str, Equated] = {
            name: value
            for name, value in (parent.values if parent else {}).items()
            if moved != name and moved not in value.term.variables
        }

    def branch(self, moved: str = "") -> Script:
        return Script(self.state, self, moved)

    def ancestors(self, names: Iterable[str] = ()) -> Iterator[Script]:
        """This block and those around it, as far as these variables mean the same."""
        script, names = self, set(names)
        yield script
        while script.parent and script.moved not in names:
            yield (script := script.parent)

    def fresh(self, stem: str = "fact") -> str:
        return f"{stem}{next(self.state.counter)}"

    def new_variable(self, stem: str) -> Name:
        return own_name(stem, 100 + next(self.state.counter))

    def lemma(self, statement: str, proof: str | list[str]) -> str:
        """Its name."""
        self.state.budget.spend()
        for script in self.ancestors():
            if statement in script._lemmas:
                return script._lemmas[statement]
            if script.moved:
                break
        name = self._lemmas[statement] = self.fresh()
        if isinstance(proof, str):
            self.lines.append(f"assert ({name} : {statement}) by ({proof}).")
        else:
            self.lines += [f"assert ({name} : {statement}).", *braced(proof)]
        return name

    def hold(self, formula: Expr, signs: Signs, proof: str | list[str]) -> Held:
        return Held(formula, signs, self.lemma(f"has {WORDS[signs]} {argument(formula)}", proof))

    def named(self, held: Held) -> str:
        return (
            self.hold(held.formula, held.signs, f"exact {held.proof}").proof
            if " " in held.proof
            else held.proof
        )

    def only(self, helds: Iterable[Held], *more: str) -> str:
        """The tactic that forgets all else, which keeps the next one quick."""
        names = list(dict.fromkeys([*map(self.named, helds), *more]))
        return f"clear - {' '.join(names)}" if names else "clear"

    # Identities.

    def identity(self, left: Expr, right: Expr) -> str:
        """The tactic that proves left = right, for quotients of polynomials in the forms of atoms."""
        if left == right:
            return "reflexivity"
        laws, parts = self._exponent_laws([left, right]), [*surface(left), *surface(right)]
        below = [part.right for part in parts if isinstance(part, Binary) and part.operator == "/"]
        factors = dict.fromkeys(literal(factor) for part in below for factor in multiplicands(part))
        nonzero = [self.fact(factor, NONZERO) for factor in factors if factor.rational is None]
        tactic = f"field [{' '.join(laws)}]" if laws else "field"
        return f"{self.only(nonzero, *laws)}; {tactic}; nonzero" if nonzero or laws else tactic

    def _exponent_laws(self, formulas: list[Expr]) -> list[str]:
        """Related exponentials as powers of one, and the power of a root that is its radicand."""
        families: dict[Term, dict[Atom, None]] = defaultdict(dict)
        for formula in formulas:  # it grows by the radicands
            for node in surface(formula):
                member = literal(node).as_atom if isinstance(node, Call) and node.function == "exp" else None
                if member and member.kind == "exp" and member not in families[member.argument]:
                    families[member.argument][member] = None
                    formulas += [form(member.radicand)] if member.radicand else []
        laws = []
        for exponent, family in families.items():
            radicand = next(iter(family)).radicand
            rates = [member.rate for member in family] + [fmpq(1)] * bool(radicand)
            if max(rates) > _MAX_RATIO * (rate := reduce(fmpq.gcd, rates)):
                continue
            unit = atom("exp", exponent, rate)
            for member in [member for member in family if member is not unit]:
                power, proof = self._as_power(form(exponent * member.rate), unit, member.rate / rate)
                laws.append(self.lemma(f"{code(atom_form(member))} = {code(power)}", proof))
            if radicand:
                power, proof = self._as_power(form(exponent), unit, 1 / rate)
                positive = self.fact(radicand, POSITIVE).weakened(POSITIVE)
                proof = f"refine (eq_trans (eq_sym _) (exp_of_ln {positive})); {proof}"
                laws.append(self.lemma(f"{code(power)} = {code(form(radicand))}", proof))
        return laws

    def _as_power(self, exponent: Expr, unit: Atom, ratio: fmpq) -> tuple[Expr, str]:
        n, inner = int(ratio.p), form(unit.argument * unit.rate)
        power, multiple = Binary("^", atom_form(unit), numeral(n)), Binary("*", numeral(n), inner)
        law = self.lemma(f"exp {argument(multiple)} = {code(power)}", f"exact (exp_of_multiple {n} eq_refl)")
        return power, f"apply (exp_is {law}); {self.identity(exponent, multiple)}"

    def restated(self, term: Term, held: Held, signs: Signs | None = None) -> Held:
        """The sign of the term's form, from that of an equal formula. Coq checks any `signs` given."""
        signs = held.signs if signs is None else signs
        if form(term) == held.formula and signs == held.signs:
            return held
        proof = f"apply (has_equal {held.weakened(signs)}); {self.identity(form(term), held.formula)}"
        return self.hold(form(term), signs, proof)

    # Signs.

    def offer(self, term: Term, signs: Signs, make: Callable[[], Held]) -> None:
        if term.rational is None:
            self.offers[_monic(term)].append(OfferedSign(term, signs, make))

    def record(self, term: Term, held: Held) -> Held:
        """`held` is about the term's form."""
        if term.rational is None:
            self.offers[_monic(term)].append(OfferedSign(term, held.signs, lambda: held, held))
        return held

    def suppose(self, term: Term, held: Held) -> None:
        """Records a hypothesis, which the prover is then told of too."""
        self.record(term, held)
        if held.signs in RELATIONS:
            self.given.append(Link(form(term), RELATIONS[held.signs], numeral(0)))

    def _offered(self, term: Term) -> list[tuple[OfferedSign, fmpq, Signs]]:
        """Each with the ratio of the term to its own, and the signs that it gives the term."""
        key, found = _monic(term), []
        for offer in (o for script in self.ancestors(term.variables) for o in script.offers.get(key, ())):
            if not offer.busy:
                ratio = term.top.leading_coefficient() / offer.term.top.leading_coefficient()
                found.append((offer, ratio, times(offer.signs, POSITIVE if ratio > 0 else NEGATIVE)))
        return found

    def known(self, term: Term) -> Signs:
        """The signs that `fact` can give without asking the prover."""
        if term.rational is not None:
            return Held.number(term.rational).signs
        if (member := term.as_atom) and member.kind == "exp":
            return POSITIVE
        if not term.variables and (bits := precision(term)):
            with working_precision(bits):
                return frozenset({Valuation({}).sign(term) or 0})
        signs = ANY.intersection(*(signs for _, _, signs in self._offered(term)))
        scale, factors = term.factors()
        if len(signs) > 1 and [k for _, k in factors] != [1]:
            parts = (frozenset(s ** abs(k) for s in self.known(f) if s or k > 0) for f, k in factors)
            signs &= reduce(times, parts, Held.number(scale).signs)
        return signs

    def fact(self, term: Term, wanted: Signs | None = None) -> Held:
        """The sign of the term's form: within `wanted`, or else the best that is known."""
        if term.rational is not None:
            best = Held.number(term.rational)
        else:
            aim = self.known(term) if wanted is None else wanted
            best = Held(form(term), ANY, f"(has_any {argument(form(term))})")
            for held in self._attempts(term, aim, wanted is not None) if aim != ANY else ():
                best = held if held.signs <= best.signs else best & held
                if best.signs <= aim:
                    return self.record(term, best)
        if wanted is not None and not best.signs <= wanted:
            raise UnknownSign(term, wanted)
        return best

    def _attempts(self, term: Term, aim: Signs, insisting: bool) -> Iterator[Held]:
        if (member := term.as_atom) and member.kind == "exp":
            yield Held(form(term), POSITIVE, f"(has_exp {argument(form(member.argument * member.rate))})")
        offered = sorted(self._offered(term), key=lambda o: (not o[2] <= aim, o[0].held is None))
        for offer, ratio, _ in offered:
            if held := self._taken(offer):
                yield held if ratio == 1 else self.restated(term, Held.number(ratio) * held)
        if [k for _, k in term.factors()[1]] != [1]:
            yield self.restated(term, self.by_factors(term, insisting and 0 not in aim))
        if not term.variables and precision(term):
            yield self.enclosed(term, self.known(term))
        if insisting and (held := self.discover(term, aim)):
            yield held

    def _taken(self, offer: OfferedSign) -> Held | None:
        if offer.held is None and not offer.busy:
            offer.busy = True
            try:
                offer.held = offer.make()
                offer.signs = offer.held.signs
            except NotExported as error:
                self.state.failure = self.state.failure or error
            finally:
                offer.busy = False
        return offer.held

    def by_factors(self, term: Term, strictly: bool = False) -> Held:
        scale, factors = term.factors()
        result = Held.number(scale)
        for factor, k in factors:
            held = self.fact(factor, NONZERO) if k < 0 else self.fact(factor)
            if strictly and 0 in held.signs and held.signs != NULL:
                held = self.discover(factor, NONZERO) or held
            held = held & self.fact(factor) if k < 0 and held.signs == NONZERO else held
            result = result * held**k if k > 0 else result / held**-k
        return result

    def enclosed(self, term: Term, signs: Signs) -> Held:
        goal = {POSITIVE: "0 < {}", NEGATIVE: "{} < 0"}[signs].format(code(form(term)))
        tactic = f"clear; change ({goal}); interval with (i_prec {precision(term) or _PRECISIONS[0]})"
        return self.hold(form(term), signs, tactic)

    def discover(self, term: Term, wanted: Signs) -> Held | None:
        """A sign that no step gives. For NONZERO it is one sign if it can be."""
        if self.parent and self.moved not in term.variables and self.given == self.parent.given:
            return self.parent.discover(term, wanted)
        for signs in (POSITIVE, NEGATIVE, NONZERO) if wanted == NONZERO else (wanted,):
            if held := self.state.ask(self, term, signs):
                return self.record(term, held)
        return None

    # What the laws of logarithms ask of a scope.

    def sign(self, term: Term) -> int:
        if len(signs := self.fact(term).signs) != 1 and (held := self.discover(term, NONZERO)):
            signs = held.signs
        if len(signs) != 1:
            raise UnknownSign(term)
        return sum(signs)

    def side(self, term: Term) -> int:
        signs = self.fact(term).signs
        return 1 if -1 not in signs else -1 if 1 not in signs else self.sign(term) or 1

    def evident(self, term: Term) -> int | None:
        signs = self.known(term)
        return sum(signs) if signs in (POSITIVE, NEGATIVE) and self.fact(term).signs == signs else None

    def logarithm(self, term: Term) -> Term:
        return elementary.log(term, self)


def braced(lines: list[str]) -> list[str]:
    return ["{", *(f"  {line}" for line in lines), "}"] if lines[1:] else [f"{{ {lines[0]} }}"]


def conjunction(proofs: list[str]) -> str:
    return reduce(lambda rest, first: f"(conj {first} {rest})", reversed(proofs)) if proofs else "Logic.I"
