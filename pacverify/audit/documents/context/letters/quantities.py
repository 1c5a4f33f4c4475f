"""Which quantities a formula speaks of, told by their letters alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pacverify.audit.documents.notation.tokens import Symbol, every, split

_NAMED_OPERATORS = frozenset({"KL", "kl", "Var"})
_ORDERS = frozenset(
    {"O", "o", "\\mathcal{O}", "\\tilde{O}", "\\tilde{\\mathcal{O}}", "\\mathrm{O}", "\\mathrm{o}"}
)
_MEANS = frozenset({"E", "Pr", "Var"})
_BINDING = _MEANS | {"sum", "prod", "sup", "inf", "max", "min", "argmin", "argmax", "lim"}
_CONSTANTS = frozenset({"e", "d", "\\infty"})


def letters(tokens: Sequence[Symbol]) -> set[str]:
    """Every name, wherever it stands."""
    return {token.value for token in every(tokens) if _is_quantity(token)}


def heads(tokens: Sequence[Symbol]) -> set[str]:
    """The names that are neither subscripts nor the plain arguments of another."""
    return set(_heads(tokens))


def free_letters(tokens: Sequence[Symbol]) -> set[str]:
    """Those on which the value depends: not the i of a sum over i, nor what a bare mean averages."""
    found: set[str] = set()
    bound: set[str] = set()
    is_averaged = False
    for token in tokens:
        if token.is_sign("+", "-"):
            bound, is_averaged = set(), False
        own = set[str]().union(*map(free_letters, (*token.parts, token.above)))
        if token.kind == "operator" and token.value in _BINDING:
            names, *rest = split(token.below, lambda one: one.kind == "relation")[0]
            bound |= heads(names)
            own.update(*map(free_letters, rest))
            is_averaged |= token.value in _MEANS and not token.below
        elif token.kind == "group" and any(one.kind == "relation" for one in token.below):
            own -= heads(token.below[:1])  # {x_i} for i = 1 to n
        else:
            own |= free_letters(token.below) | ({token.value} if token.kind == "name" else set())
        found |= set() if is_averaged else own - bound - _CONSTANTS
        is_averaged &= not token.is_group("(", "[")
    return found


def is_asymptotic(*sides: Sequence[Symbol]) -> bool:
    """With O(…), = is no equality. Ω and Θ are also plain functions, but not of a formula."""
    for name, group in (pair for side in sides for pair in pairwise(side) if pair[1].is_group("(", "[")):
        is_formula = len(group.inside) > 1 or any(
            token.kind != "name" or token.above for token in group.inside
        )
        if name.value in _ORDERS or (name.value in ("\\Omega", "\\Theta") and name.is_plain and is_formula):
            return True
    return False


def _is_quantity(token: Symbol) -> bool:
    return (token.kind == "name" and token.value not in _CONSTANTS) or token.value in _NAMED_OPERATORS


def _heads(tokens: Sequence[Symbol]) -> Iterator[str]:
    for index, token in enumerate(tokens):
        if _is_quantity(token):
            yield token.value
        follows_name = index > 0 and _is_quantity(tokens[index - 1])
        if (
            follows_name
            and token.is_group("(", "[")
            and not any(one.is_sign("+", "-", "/", "*") for one in token.inside)
        ):
            continue
        for part in token.parts:
            yield from _heads(part)
        if not _is_quantity(token):
            yield from _heads(token.above)


def symbols(tokens: Sequence[Symbol]) -> set[str]:
    """Each name with the marks that tell it from others of its letter, and as `symbol` spells them."""
    found = set()
    for index, token in enumerate(tokens):
        if _is_quantity(token):
            is_applied = any(after.is_group("(", "[") for after in tokens[index + 1 : index + 2])
            spellings = (symbol([one]) for one in (token, replace(token, primes=0)))
            found |= {spelling + call for spelling in spellings for call in ("", "(")[: 1 + is_applied]}
        for part in (*token.parts, token.below, token.above):
            found |= symbols(part) if part else set()
    return found


def symbol(label: Sequence[Symbol]) -> str:
    """Of the left side of a definition."""
    words = "".join(
        token.value
        for token in (*label[0].below, *label[0].above)
        if "mathrm" in token.value or token.is_sign("*")
    )
    return f"{label[0].letter}{'_' * bool(label[0].below)}{words}{'(' * bool(label[1:])}"
