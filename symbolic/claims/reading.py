"""A claim with its assumptions and definitions, read from plain text or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pacverify.core.errors import FormulaError, InputError, LimitError, quoting
from pacverify.core.findings import Step
from pacverify.formulas.plain import parse_chain
from pacverify.formulas.tree import Call, Chain, Link, Name, free_names
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.definitions import Definition, Definitions
from pacverify.symbolic.claims.misreadings import Reading, refuse_misreadings
from pacverify.symbolic.claims.statement import Claim, Statement

MAX_LINKS = 100
_LATEX = re.compile(r"[\\{$]")
_HEAD = re.compile(r"[\s$]*([^=(]+?)\s*(?:\\left\s*|\\bigl?\s*)?\([^=]*=")
_MEMBER = re.compile(r"^[\s$]*(\S{1,80}?)\s*(?:\\in\b|∈|\sin\b)\s*([\[(])([^,]+),([^,]+)([\])])[\s$]*$")


def read_statement(claim: Claim) -> Statement:
    """Raises InputError for anything that is not a well-formed claim."""
    sources = [text.replace(":=", " =") for text in claim.define]
    conditions = [_MEMBER.sub(_as_inequalities, text) for text in claim.assume]
    with _part("a definition"):
        functions = [name for text in sources if (name := _function_name(text))]
    reader = _Reader(functions, [claim.text, *conditions, *sources])
    with _part("an assumption"):
        assume = list(map(reader.read, conditions))
    with _part("a definition"):
        define = list(map(reader.read, sources))
        given: dict[str, Definition] = {}
        for reading in define:
            name, definition = _definition(reading.chain, reading.source)
            if given.setdefault(name, definition) is not definition:
                raise InputError(f"{name} is defined twice")
        definitions = Definitions(given)
    with _part("an assumption"):
        hypotheses = tuple(link for each in assume for link in _links(each.chain, each.source, definitions))
    main = reader.read(claim.text)
    links = _links(main.chain, main.source, definitions)
    refuse_misreadings(main, assume, define, functions)
    parts = [("assume", each.chain) for each in assume] + [("define", each.chain) for each in define]
    shown = tuple(Step(role, unparse(chain), to_latex(chain)) for role, chain in parts)
    return Statement(main.chain, links, hypotheses, reading=shown)


def _as_inequalities(member: re.Match[str]) -> str:
    name, opening, low, high, closing = member.groups()
    signs = ["≤" if bracket in "[]" else "<" for bracket in (opening, closing)]
    return f"{low} {signs[0]} {name} {signs[1]} {high}"


@contextmanager
def _part(what: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        error.cause = f"in {what}: {error.cause}"
        raise


class _Reader:
    """In LaTeX `lam` is a product of three letters, unless a plain part of the claim uses it as a name."""

    def __init__(self, functions: list[str], texts: list[str]) -> None:
        self._functions, self._names = functions, {"oo", "pi"}
        self._any_latex = any(map(_LATEX.search, texts))
        for text in texts if self._any_latex else ():
            with suppress(FormulaError):
                self._names.update(name for side in parse_chain(text).sides for name in free_names(side))

    def read(self, text: str) -> Reading:
        if not _LATEX.search(text):
            try:
                return Reading(parse_chain(text, self._functions), text, False)
            except FormulaError:
                # Beside LaTeX, 2x is LaTeX too. A word could be a name or a product, so it is refused.
                if not self._any_latex or re.search("[A-Za-z]{2}", text):
                    raise
        from pacverify.formulas.latex import parse_latex_chain

        return Reading(
            parse_latex_chain(text, functions=self._functions, names=sorted(self._names)), text, True
        )


def _function_name(definition: str) -> str | None:
    if not (head := _HEAD.match(definition)):
        return None
    name = _Reader([], []).read(head[1]).chain.sides[0]
    return name.name if isinstance(name, Name) else None


def _definition(chain: Chain, source: str) -> tuple[str, Definition]:
    head = chain.sides[0]
    if chain.relations == ("=",) and isinstance(head, Name):
        return head.name, Definition((), chain.sides[1], source)
    if chain.relations == ("=",) and isinstance(head, Call) and not head.primes:
        parameters = tuple(dict.fromkeys(part.name for part in head.arguments if isinstance(part, Name)))
        if len(parameters) == len(head.arguments):
            return head.function, Definition(parameters, chain.sides[1], source)
    raise FormulaError(
        "write it as f(x, y) = formula, with distinct variables, or as name = formula", head.span, source
    )


def _links(chain: Chain, source: str, definitions: Definitions) -> tuple[Link, ...]:
    with quoting(source):
        if not chain.relations:
            raise FormulaError("expected two sides with =, !=, <, <=, > or >= between them", chain.span)
        if len(chain.relations) > MAX_LINKS:
            raise LimitError(f"a chain may have at most {MAX_LINKS} links")
        if "~" in chain.relations:
            raise FormulaError("≈ has no exact meaning: write abs(left - right) <= tolerance", chain.span)
        sides = [definitions.expand(side) for side in chain.sides]
    return tuple(map(Link, sides, chain.relations, sides[1:]))
