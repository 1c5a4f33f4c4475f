"""A statement made ready for the prover and for the search for models."""

from __future__ import annotations

from dataclasses import replace

from pacverify.formulas.tree import Call, Expr, Link, free_names
from pacverify.symbolic.claims.statement import General, Statement
from pacverify.symbolic.probability.hypotheses.session import outside_binders
from pacverify.symbolic.probability.normal.reading import with_ranges
from pacverify.symbolic.probability.normal.writing import number
from pacverify.symbolic.probability.search.definedness import conditions_of_law


def ranged(general: General) -> General:
    guards = tuple(guard.map(with_ranges) for guard in general.guards)
    return general._replace(link=general.link.map(with_ranges), guards=guards)


def _of_laws(statement: Statement) -> list[General]:
    """To say that X has a law is to say that the law exists, and that X takes values where it has mass."""
    found = []
    for name, law in statement.distributed:
        variables = tuple(free_names(name))
        found += [General(variables, link) for link in conditions_of_law(law)]
        if (kind := getattr(law, "function", "")) in ("Bernoulli", "Binomial"):
            top = number(1) if kind == "Bernoulli" else law.arguments[0]  # type: ignore[union-attr]
            found += [
                General(variables, Link(name, ">=", number(0))),
                General(variables, Link(name, "<=", top)),
            ]
    return found


def _of_chain(statement: Statement, link: Link) -> list[Link]:
    """The divergences in the other links are finite too, which tells where a law has mass."""

    def divergences(*links: Link) -> list[Expr]:
        nodes = (node for each in links for side in each[::2] for node in outside_binders(side))
        return [node for node in nodes if isinstance(node, Call) and node.function == "KL"]

    if not any(getattr(node, "function", "") == "mass" for node in link.nodes) or divergences(link):
        return []
    return [Link(node, ">=", number(0)) for node in dict.fromkeys(divergences(*statement.links))]


def prepared(statement: Statement, link: Link) -> Statement:
    """With one link, a set for each unsaid range, and what its laws imply."""
    return replace(
        statement,
        links=(link.map(with_ranges),),
        hypotheses=tuple(
            each.map(with_ranges) for each in (*statement.hypotheses, *_of_chain(statement, link))
        ),
        general=(*map(ranged, statement.general), *_of_laws(statement)),
    )
