"""How events, laws and random names stand in the tree.

An event is a `Call` of a relation ("<=" and the like) on two numbers, of "and", "or" or "not" on events, of
"in" on a point and a set, or of "holds" on a name such as the A of Pr(A), which then holds where A is not 0.
A "forall" or "exists" binder is an event too. `indicator(event)` is 1 or 0, and Pr(event) is its mean.

A law is a `Call` named in `LAWS`, a power of a law (independent draws), or else a name or an `Unknown`, which
is an arbitrary law. `KL(law, law)` and `mass(law, point)`, its mass or density there, are numbers.

A bare expectation binds `OUTCOME` under the law `SPACE`, and each random name is an `Unknown` with that
outcome as its last argument: E[X] is the mean of X(ω). So there is one kind of expectation.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeGuard

from pacverify.core.errors import Span
from pacverify.formulas.tree import Binder, Call, Expr, Link, Name, Number, Unknown, fold, with_children

# Users' Greek letters are spelt out, so no user's name starts with one of these.
OUTCOME, SPACE = "ω", Name("Ω")
# The function that applies its first argument to the others, as in h(x) where h is itself drawn.
APPLY = "@"
OPAQUE = "⟨"  # starts the name of a phrase that was not understood

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
EVENTS = frozenset({*COMPARISONS, "and", "or", "not", "in", "holds"})
LAWS = {"Bernoulli": ("p",), "Binomial": ("n", "p"), "Normal": ("mean", "variance")}
ABOUT_LAWS = frozenset({*EVENTS, *LAWS, "indicator", "KL", "mass"})


def is_outcome(node: Expr) -> bool:
    """A bound outcome may have been renamed."""
    return isinstance(node, Name) and node.name.startswith(OUTCOME)


def is_random_name(node: Expr) -> bool:
    return isinstance(node, Unknown) and is_outcome(node.arguments[-1])


def is_event(node: Expr) -> bool:
    if isinstance(node, Binder):
        return node.kind in ("forall", "exists")
    return isinstance(node, Call) and node.function in EVENTS


def as_event(link: Link) -> Call:
    return Call(link.relation, (link.left, link.right))


def indicator(event: Expr) -> Call:
    return Call("indicator", (event,), span=event.span)


def bare(body: Expr) -> Binder:
    """E[body]."""
    return Binder("E", (OUTCOME,), body, (SPACE,))


def event_of(node: Expr) -> Expr | None:
    """The event whose probability this is, if it is one."""
    is_mean = isinstance(node, Binder) and node.kind == "E"
    body = node.body if isinstance(node, Binder) and is_mean else None
    return body.arguments[0] if isinstance(body, Call) and body.function == "indicator" else None


def subscripts(node: Unknown) -> tuple[Expr, ...]:
    """In an application they follow what is applied."""
    return node.arguments[node.name == APPLY :][: node.indices]


def without_means(root: Expr) -> Expr:
    """With 1 for each bare expectation, which is a constant whatever it holds."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        return Number(Fraction(1)) if is_bare(node) else with_children(node, parts)

    return fold(root, combine)


def is_bare(node: Expr) -> TypeGuard[Binder]:
    """Whether this is a mean or a variance over the outcome, under whatever law."""
    return isinstance(node, Binder) and node.variables[0].startswith(OUTCOME)


def shown_parts(node: Unknown, texts: Sequence[str]) -> tuple[str | None, list[str], list[str]]:
    """From its arguments as written: what is applied, if not the name; the subscripts; the rest."""
    kept = [text for part, text in zip(node.arguments, texts, strict=True) if not is_outcome(part)]
    head = kept.pop(0) if node.name == APPLY else None
    return (
        (None, [], []) if node.name.startswith(OPAQUE) else (head, kept[: node.indices], kept[node.indices :])
    )


def opaque(spelling: str, names: Sequence[str], span: Span | None = None) -> Name | Unknown:
    """A phrase that is not understood, as an arbitrary function of the names in it."""
    label = f"{OPAQUE}{spelling}⟩"
    return Unknown(label, tuple(map(Name, names)), span=span) if names else Name(label, span=span)
