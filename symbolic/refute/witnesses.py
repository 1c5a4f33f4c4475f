"""The search for a counterexample. Sampling only suggests points; `point_checks` certifies them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from flint import arb, fmpq

from pacverify.formulas.tree import Link
from pacverify.numeric.certified.precision import working_precision
from pacverify.symbolic.algebra.balls import Valuation
from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.signs import MEANINGS, NULL
from pacverify.symbolic.algebra.terms import ZERO, Term, as_term
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.budget import OutOfBudget
from pacverify.symbolic.domain.cases import Case
from pacverify.symbolic.domain.pivots import pivots
from pacverify.symbolic.domain.regions import Search
from pacverify.symbolic.domain.sampling import Chooser, Sampler, rational, scattered
from pacverify.symbolic.refute import choosers
from pacverify.symbolic.refute.point_checks import Place, PointCheck, by_enclosures, judge

Coordinates = dict[str, fmpq]
_FALSE = Link(as_tree(ZERO), "<", as_tree(ZERO))
_BITS = 256
_MAX_BITS = 24_000
_POINTS = (40, 100, 300, 1000, 3000)  # at each level of the hunt
_TURNING_STEPS = 400
_LAST_WEAK_TURN = 2  # the level
_LEAST_STRIDE = 0.02  # times the height; a walk that is stuck against a curved edge starts to stride again
_RAYS = 200
_DOUBTS = 6  # points of one sweep that are judged although the screen saw nothing certain


class Witness(NamedTuple):
    place: Place
    judgement: PointCheck


class Ground(NamedTuple):
    """A case to search, with left - right on it where that is known as a term."""

    case: Case
    gap: Term | None


class Hunt:
    """Looks for points that satisfy the hypotheses, and at which the link fails."""

    LEVELS = len(_POINTS)

    def __init__(
        self,
        hypotheses: Sequence[Link],
        link: Link | None,
        search: Search,
        whole: Set[str] = frozenset(),
        names: Sequence[str] = (),
    ) -> None:
        self._hypotheses, self._link, self._search = hypotheses, link or _FALSE, search
        self._names = names or list(
            dict.fromkeys(n for each in (*hypotheses, self._link) for n in each.variables)
        )
        self._whole = whole
        self._random = random.Random(0)
        formulas = [side for each in (self._link, *hypotheses) for side in (each.left, each.right)]
        self._constants = choosers.constants(formulas)
        self._height = max((c.height_bits() for c in self._constants), default=0)
        self._samplers: dict[Case, Sampler] = {}
        self._judged: set[tuple[Term, ...]] = set()
        self.points = 0
        self.found: Witness | None = None  # kept here in case time runs out while it is being simplified

    def inhabitant(self, cases: list[Case]) -> Place | None:
        """A point at which every assumption is certified."""
        for count in (2, 40, 400):
            for case in cases:
                for values in self._draws(case, count):
                    if (place := self._place(case, values)) is not None and self._admits(place):
                        return place
        return None

    def look(self, grounds: list[Ground], level: int) -> Witness | None:
        """One turn of the hunt. Each level looks harder than the last."""
        for ground in grounds:
            if witness := self.sweep(ground, max(12, _POINTS[level] // len(grounds))):
                return witness
        for ground in grounds[:4] if level == 2 else ():
            if witness := self._along_rays(ground):
                return witness
        # A weak inequality that fails does so on an open set, so it has less need of exact points.
        last = self.LEVELS if 0 not in MEANINGS[self._link.relation] else _LAST_WEAK_TURN
        if 0 < level <= last and (witness := self._at_turning_points(grounds, level)):
            return witness
        return next(filter(None, (self.descend(ground, 2 * level - 1) for ground in grounds if level)), None)

    def _along_rays(self, ground: Ground) -> Witness | None:
        generator = random.Random(0)
        for _ in range(_RAYS if ground.gap and len(ground.gap.variables) > 1 else 0):
            values = self._draw(ground.case, choosers.clustered(generator))
            if values and self._suspect(ground, values) and (witness := self._confirmed(ground, values)):
                return witness
        return None

    def _at_turning_points(self, grounds: list[Ground], level: int) -> Witness | None:
        """The cuts multiply, so they get a number of steps that leaves some for the proof."""
        whole = self._search.budget
        self._search.budget = whole.part(at_most=_TURNING_STEPS * 2**level)
        try:
            return next(
                filter(None, (self.turning_points(ground, min(level, 3)) for ground in grounds)), None
            )
        except OutOfBudget:
            return self.found
        finally:
            self._search.budget = whole

    def cross_check(self, case: Case, count: int) -> Witness | None:
        """The claim as written, by enclosures alone, so that nothing here rests on the prover's algebra."""
        for values in self._draws(case, count):
            place = self._place(case, values)
            quick = None if place is None else by_enclosures(self._link, place, 128)
            if quick and not quick.holds and (witness := self._confirmed(Ground(case, None), values)):
                return witness
        return None

    def sweep(self, ground: Ground, count: int) -> Witness | None:
        doubts = _DOUBTS if ground.gap else min(count // 4, 60) + _DOUBTS
        for values in self._draws(ground.case, count):
            suspect = self._suspect(ground, values)
            doubts -= suspect is None
            worth_judging = suspect or (suspect is None and doubts >= 0)
            if worth_judging and (witness := self._confirmed(ground, values)):
                return witness
        return None

    def turning_points(self, ground: Ground, levels: int) -> Witness | None:
        """Where the gap is zero or stationary. Such a point may be irrational, and the only witness."""
        case, gap = ground
        if gap is None or not levels:
            return None
        try:
            own = [factor for factor, power in gap.factors()[1] if power > 0 and factor.variables]
            for pivot in list(dict.fromkeys(own + [p for f in own for p in pivots(f, case.region)]))[:6]:
                for signs in (NULL, frozenset({1}), frozenset({-1})):
                    self._search.budget.spend(20 + gap.size)
                    if (part := case.where(pivot, signs)) and part.differs_from(case):
                        inner = Ground(part, substitute(gap, part.values, part.region))
                        if witness := self.sweep(inner, 6) or self.turning_points(inner, levels - 1):
                            return witness
        except Obstacle:
            return None
        return None

    def descend(self, ground: Ground, starts: int) -> Witness | None:
        """Walk downhill from a few points, for an inequality that fails only in a narrow dip."""
        allowed = MEANINGS[self._link.relation] - NULL
        if ground.gap is None or len(allowed) != 1 or not ground.gap.variables:
            return None
        gap = ground.gap * sum(allowed)

        def height(values: Coordinates) -> arb:
            with working_precision(_BITS):
                return Valuation(values).ball(gap).mid()

        for _ in range(starts):
            # Assumptions that bound no variable, as a disc's does, turn most points away.
            draws = (self._draw(ground.case, scattered(self._random)) for _ in range(30))
            best, stride = next(filter(None, draws), None), 0.5
            if best is None:
                continue
            lowest = height(best)
            for _ in range(150):
                values = self._draw(ground.case, choosers.nudged(self._random, best, stride))
                if values is not None and (level := height(values)) < lowest:
                    best, lowest, stride = values, level, min(1, stride * 2)
                else:
                    stride = stride * 0.75 if stride > _LEAST_STRIDE * lowest.min(arb(1)) else 0.5
                if lowest < 0:
                    break
            if self._suspect(ground, best) and (witness := self._confirmed(ground, best)):
                return witness
        return None

    def _draw(self, case: Case, choose: Chooser) -> Coordinates | None:
        self._search.budget.spend()
        if case not in self._samplers:
            self._samplers[case] = Sampler(case.region)
        with working_precision(_BITS):
            return self._samplers[case].draw(
                choosers.rounded(choose, self._whole), case.names - case.values.keys()
            )

    def _draws(self, case: Case, count: int) -> Iterator[Coordinates]:
        """Simple points first. A case without free variables has only one."""
        seen = set()
        for i in range(count if case.names - case.values.keys() else 1):
            if i < min(count // 2, 30):
                choose = choosers.simple(self._random, 1 + i // 2)
            else:
                choose = (
                    scattered(self._random) if i % 4 == 1 else choosers.extreme(self._random, self._constants)
                )
            if (values := self._draw(case, choose)) is not None and (key := str(values)) not in seen:
                seen.add(key)
                self.points += 1
                yield values

    def _suspect(self, ground: Ground, values: Coordinates) -> bool | None:
        """Whether the claim seems to fail here; None if the screen cannot tell."""
        if ground.gap is None:
            return None
        allowed = MEANINGS[self._link.relation]
        height = self._height + max((value.height_bits() for value in values.values()), default=0)
        for bits in (128, min(_MAX_BITS, _BITS + 6 * height)):
            with working_precision(bits):
                if sign := Valuation(values).sign(ground.gap):
                    return sign not in allowed
        return False if 0 in allowed and ground.gap.variables else None

    def _place(self, case: Case, values: Coordinates) -> Place | None:
        exact = {name: as_term(value) for name, value in values.items()}
        try:
            return {
                name: exact.get(name)
                or substitute(case.values.get(name, ZERO), exact, self._search.everywhere)
                for name in self._names
            }
        except Obstacle:
            return None

    def _admits(self, place: Place) -> bool:
        values = (place[name].rational for name in self._names if name in self._whole)
        if any(value is None or value.q != 1 for value in values):
            return False
        verdicts = (judge(link, place, self._search.everywhere) for link in self._hypotheses)
        return all(verdict and verdict.holds for verdict in verdicts)

    def _certified(self, place: Place | None) -> Witness | None:
        if place is None or (key := tuple(place.values())) in self._judged:
            return None
        self._judged.add(key)
        self._search.budget.spend()
        verdict = judge(self._link, place, self._search.everywhere)
        return Witness(place, verdict) if verdict and not verdict.holds and self._admits(place) else None

    def _confirmed(self, ground: Ground, values: Coordinates) -> Witness | None:
        """The witness here, if there is one, with each coordinate as simple as can be found."""
        if (witness := self._certified(self._place(ground.case, values))) is None:
            return None
        self.found = witness
        for name in [*values, *values]:
            for option in _simpler(values[name]):
                trial = {**values, name: option}
                if self._draw(ground.case, choosers.fixed(trial)) is None:
                    continue
                if self._suspect(ground, trial) is False:
                    continue
                if better := self._certified(self._place(ground.case, trial)):
                    self.found, values = better, trial
                    break
        for name in [name for name, value in self.found.place.items() if value.rational is None]:
            with working_precision(_BITS):
                near = rational(Valuation({}).ball(self.found.place[name]))
            options = sorted(choosers.roundings(near), key=choosers.complexity)[:12] if near else []
            places = ({**self.found.place, name: as_term(option)} for option in options)
            self.found = next(filter(None, map(self._certified, places)), self.found)
        return self.found


def _simpler(value: fmpq) -> list[fmpq]:
    options = dict.fromkeys(choosers.SIMPLE + (choosers.roundings(value) if value else []))
    return sorted(
        (o for o in options if choosers.complexity(o) < choosers.complexity(value)), key=choosers.complexity
    )
