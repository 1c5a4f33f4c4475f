"""Hypotheses that hold for all values of some variables, and the values that are worth trying."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from pacverify.formulas.random_terms import EVENTS, SPACE
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Link, Name, Number, Unknown, free_names
from pacverify.symbolic.claims.statement import General
from pacverify.symbolic.probability.normal.forms import INFINITY, Element, Exponent, Form, named, total
from pacverify.symbolic.probability.normal.laws import draws
from pacverify.symbolic.proof.tree import Proof

# Where an argument stands: the function or kind of binder, its number of arguments, and the place.
Socket = tuple[str, int, int]
_MAX_INSTANCES = 12
_RATE: Socket = ("", 0, 0)
_NO_SOCKETS = (*EVENTS, "exp", "log", "ln", "sqrt")
_NO_VALUES = (named(SPACE.name), INFINITY, -INFINITY)


def _head(name: str) -> str:
    return {"Var": "E", "ln": "log"}.get(name, name)


def _rates(mean: Element) -> list[Form]:
    """The λ of E exp(λX)."""
    if not (mean.is_a("binder", "E") and mean.body.single):
        return []
    exponent = total(element.body * power for element, power in mean.body.single[0] if element.kind == "exp")
    rates = list(exponent.varying(mean.variables).values())[:1]
    return [
        rate * side for rate in rates for side in (1, -1) if not any(n.startswith("#") for n in rate.names)
    ]


def sockets(form: Form) -> dict[Socket, list[Form]]:
    """What stands in each socket, apart from what depends on a bound variable."""
    found: dict[Socket, list[Form]] = defaultdict(list)
    for element in form.walk():
        parts = element.parts[bool(element.variables) :]
        found[_RATE] += _rates(element)
        for place, part in enumerate(parts):
            values = found[_head(element.name or element.kind), len(parts), place]
            if part not in (*values, *_NO_VALUES) and not any(name.startswith("#") for name in part.names):
                values.append(part)
    return found


def _shifted(node: Expr) -> tuple[str, Exponent] | None:
    """The t and the 1 of t + 1."""
    if isinstance(node, Binary) and isinstance(node.left, Name) and isinstance(node.right, Number):
        shift = {"+": node.right.value, "-": -node.right.value}.get(node.operator)
        return None if shift is None else (node.left.name, shift)
    return (node.name, 0) if isinstance(node, Name) else None


def _without_idle_guards(general: General, whole: frozenset[str]) -> General:
    """A guard s = t can be met if nothing else mentions s, and t is defined for all values."""

    def is_idle(guard: Link) -> bool:
        name = guard.left.name if isinstance(guard.left, Name) and guard.relation == "=" else ""
        others = [
            general.link,
            *(each for each in general.guards if each is not guard),
            Link(guard.right, "=", guard.right),
        ]
        if name not in general.variables or name in whole or any(name in link.variables for link in others):
            return False
        return not any(isinstance(n, Call) or getattr(n, "operator", "+") not in "+-*" for n in guard.nodes)

    return general._replace(guards=tuple(guard for guard in general.guards if not is_idle(guard)))


class Schema:
    def __init__(self, general: General, proof: Proof, whole: frozenset[str] = frozenset()) -> None:
        """`whole` are the variables that it is stated for only when they are integers."""
        general = _without_idle_guards(general, whole)
        mentioned = {name for link in (general.link, *general.guards) for name in link.variables}
        self.general, self.proof, self.whole = general, proof, whole
        self.variables = tuple(name for name in general.variables if name in mentioned)
        self.free = frozenset(mentioned.difference(self.variables))
        self._places: dict[str, list[tuple[bool, Socket, Exponent]]] = {name: [] for name in self.variables}
        for node in (node for link in (general.link, *general.guards) for node in link.nodes):
            if isinstance(node, Unknown | Call | Binder):
                name = (
                    node.name
                    if isinstance(node, Unknown)
                    else node.function
                    if isinstance(node, Call)
                    else node.kind
                )
                is_telling = isinstance(node, Unknown) or name in ("KL", "mass", "E", "Var")
                for place, argument in enumerate(node.arguments):
                    if (found := _shifted(argument)) and found[0] in self._places and name not in _NO_SOCKETS:
                        socket = (_head(name), len(node.arguments), place)
                        self._places[found[0]].append((is_telling, socket, found[1]))
        for name, places in self._places.items():
            self._places[name] = [place for place in places if place[0]] or places
        self._heads = {node.name for node in general.link.nodes if isinstance(node, Unknown)}
        self._names = {name for side in general.link[::2] for name in free_names(side)} & self.free

    def values(
        self, form: Form, seen: dict[Socket, list[Form]], in_force: Set[str], numbers: Sequence[str]
    ) -> Iterator[tuple[Form, ...]]:
        """Values at which it may say something of a form. Where no socket tells, a variable is
        tried as itself, and as each bound number.
        """
        heads = {socket[0] for socket in seen}
        is_related = not (self._heads.isdisjoint(heads) and self._names.isdisjoint(form.names))
        if self._heads and not is_related:
            return
        choices = []
        for name, places in self._places.items():
            found = [value - shift for _, socket, shift in places for value in seen.get(socket, ())]
            if not places and is_related:
                found = [named(each) for each in (*[name] * (name in in_force), *numbers)]
                found += seen.get(_RATE, ())
            elif not found and name in in_force and not self._names.isdisjoint(form.names):
                found = [named(name)]
            # A sample's law seldom stands for a prior, and a lemma is most often used as it was stated.
            found = [value for value in found if not draws(value)] or found
            found.sort(key=named(name).__ne__)
            choices.append(list(dict.fromkeys(found)))
        yield from itertools.islice(itertools.product(*choices), _MAX_INSTANCES)
