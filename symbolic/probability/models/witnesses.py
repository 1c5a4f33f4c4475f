"""A model in words, for a reader to check by hand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable

from pacverify.core.errors import FormulaError, shorten
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.random_terms import APPLY, SPACE
from pacverify.formulas.tree import Name
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import Value, sign
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.rounding import decimal_bounds, describe
from pacverify.symbolic.probability.models.searching import Assessment, Walker
from pacverify.symbolic.probability.models.world import Token, World

_DIGITS = 20  # of an enclosure in a finding


def _key(key: Hashable) -> str:
    if isinstance(key, Token):
        return _applied(key.name or "the set", key.arguments)
    return f"({', '.join(map(_key, key))})" if isinstance(key, tuple) else str(key)


def _applied(name: str, arguments: tuple[Hashable, ...], indices: int = 0) -> str:
    if name == APPLY:
        name, arguments = f"[{_key(arguments[0])}]", arguments[1:]
    below, beside = (", ".join(map(_key, part)) for part in (arguments[:indices], arguments[indices:]))
    return name + (f"[{below}]" if below else "") + (f"({beside})" if beside else "")


def _listed(values: Iterable[object], word: str = "and") -> str:
    *first, last = map(str, values)
    return f"{', '.join(first)} {word} {last}" if first else last


def _chances(weights: list[object]) -> str:
    if len(set(weights)) == 1:
        return f"each with probability {weights[0]}"
    return f"with probabilities {_listed(weights)}"


def _random_names(walker: Walker, world: World) -> Iterable[tuple[dict[str, str], str]]:
    """The names that look at one coordinate of the outcome are given together."""
    groups: dict[Token, dict[str, dict[Hashable, object]]] = defaultdict(dict)
    for dial, value in world.values.items():
        if dial.arguments[-1:] == (SPACE.name,):
            *keys, place, _ = dial.arguments
            shapes = [shape for shape in walker.cast.random if shape[:2] == (dial.name, dial.indices)]
            indices = 0 if shapes[0] in walker.cast.identical else dial.indices
            own = (
                Token(dial.name, tuple(keys[:indices]))
                if shapes[0] in walker.cast.independent
                else Token(SPACE.name)
            )
            name = _applied(dial.name + "[i]" * (indices != dial.indices), tuple(keys), indices)
            groups[own].setdefault(name, {})[place] = value
    for law, columns in groups.items():
        rows = [tuple(column.get(place, "any") for column in columns.values()) for place in range(world.size)]
        names = _key(tuple(columns)) if len(columns) > 1 else next(iter(columns))
        shown = [_key(row) if len(row) > 1 else str(row[0]) for row in rows]
        is_weighed = any(dial.sort == "share" and dial.name == law.name for dial in world.values)
        entries = {name: _key(tuple(row[k] for row in rows)) for k, name in enumerate(columns)}
        if len(set(rows)) == 1:
            yield (
                {name: str(value) for name, value in zip(columns, rows[0], strict=True)},
                f"{names} is always {shown[0]}",
            )
        elif is_weighed:
            label = "probabilities" if law.name == SPACE.name else f"probabilities of {_key(law)}"
            text = f"{names} is {_listed(shown, 'or')}, {_chances(list(world.weights(law)))}"
            yield (
                entries | {label: _key(tuple(world.weights(law)))},
                text + ", independently" * (law.name != SPACE.name),
            )
        else:
            yield entries, f"{names} is {_listed(shown)} at the points in turn"


def described(walker: Walker, world: World) -> tuple[dict[str, str], str]:
    witness, sentences, equations = dict[str, str](), list[str](), dict[str, str]()
    dials = sorted(world.values, key=lambda dial: (dial.name, _key(dial.arguments)))
    own = {SPACE.name, *(shape[0] for shape in walker.cast.independent)}
    laws = dict.fromkeys(
        Token(d.name, d.arguments[:-1]) for d in dials if d.sort == "share" and d.name not in own
    )
    if laws or walker.cast.over_points:
        columns = [world.points(k) for k in sorted({d.arguments[1] for d in dials if d.sort == "point"})]  # type: ignore[type-var, arg-type]
        points = [_key(row if row[1:] else row[0]) for row in zip(*columns or [world.points()], strict=True)]
        witness["points"] = f"({', '.join(points)})"
        sentences.append(
            f"the points are {_listed(points)}" if points[1:] else f"the only point is {points[0]}"
        )
    for entries, text in _random_names(walker, world):
        witness |= entries
        sentences.append(text)
    equations |= {_key(law): _key(tuple(world.weights(law))) for law in laws}
    for dial in dials:
        if dial.sort == "place":
            equations[dial.name] = str(world.points()[int(world.values[dial]) % world.size])
        elif dial.sort in ("real", "integer") and dial.arguments[-1:] != (SPACE.name,):
            equations[_applied(dial.name, dial.arguments, dial.indices)] = str(world.values[dial])
    for name, formula in walker.brief.defined:
        try:
            value = walker.evaluator(world).number(formula, {}) if isinstance(name, Name) else None
        except FormulaError:
            value = None
        equations[unparse(name)] = unparse(formula) if value is None else _value(value)
    sentences += [", ".join(f"{name} = {shorten(value)}" for name, value in equations.items())] * bool(
        equations
    )
    return witness | equations, "; ".join(sentences)


def _value(value: Value) -> str:
    return describe(value) if sign(value) is not None else "about 0"


def refutation(walker: Walker, trial: Assessment, remark: str = "") -> Finding:
    with working_precision(128):
        witness, text = described(walker, trial.world)
    where = f" where {text}" if text else ""
    if trial.undefined:
        return Finding("", Verdict.REFUTED, f"undefined{where}: {trial.undefined}{remark}", witness=witness)
    left, right = trial.sides
    details = {
        name: dict(zip(("low", "high"), map(str, decimal_bounds(value, _DIGITS)), strict=True))
        for name, value in (("left", left), ("right", right))
    }
    message = f"false{where}: the left side is {_value(left)}, the right side is {_value(right)}{remark}"
    return Finding("", Verdict.REFUTED, message, witness=witness, details=details)
