"""Printed against recomputed bounds, as SVG."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pacverify.core.findings import Finding, Verdict
from pacverify.render.html.elements import Html, tag

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 430, 12, 272
_MAX_DOTS = 2_000
_LARGEST = 1e100  # a float can still take differences and ratios of such numbers


class _Dot(NamedTuple):
    anchor: str
    finding: Finding
    printed: float
    low: float
    high: float


class _Axis(NamedTuple):
    low: float
    high: float
    logarithmic: bool = False

    @staticmethod
    def over(values: list[float]) -> _Axis:
        low, high = min(values), max(values)
        if low > 0 and high > 30 * low:
            return _Axis(low / 1.3, high * 1.3, True)
        margin = 0.06 * ((high - low) or abs(high) or 1)
        return _Axis(low - margin, high + margin)

    def place(self, value: float, start: int, end: int) -> float:
        low, high, value = map(math.log, (*self[:2], value)) if self.logarithmic else (*self[:2], value)
        return start + (end - start) * (value - low) / ((high - low) or 1)

    def ticks(self) -> list[float]:
        if self.logarithmic:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            marks = [
                unit * 10.0**power
                for power in powers[:: len(powers) // 7 + 1]
                for unit in (1, 3)[: 1 + (len(powers) < 6)]
            ]
            return [mark for mark in marks if self.low <= mark <= self.high]
        if not (rough := (self.high - self.low) / 6):
            return [self.low]
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * power for unit in (1, 2, 5, 10, 20) if unit * power >= rough)
        return [count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def plots(findings: Mapping[str, Finding]) -> Html | None:
    """The findings come by anchor. A gap of 1% is lost on a diagonal, so a second plot shows the gaps."""
    dots = [dot for anchor, finding in findings.items() if (dot := _dot(anchor, finding))]
    if not dots:
        return None
    first = sorted(dots, key=lambda dot: dot.finding.verdict is Verdict.CONSISTENT)[:_MAX_DOTS]
    shown = first[::-1]  # so that mismatches are drawn on top
    axis = _Axis.over([value for dot in shown for value in dot[2:]])
    gaps = [
        dot._replace(low=100 * (dot.low / dot.printed - 1), high=100 * (dot.high / dot.printed - 1))
        for dot in shown
        if dot.printed > 0
    ]
    figures = [_figure(shown, axis, axis, "recomputed bound", (axis.low, axis.high))]
    if gaps:
        spread = _Axis.over([0.0, *(value for dot in gaps for value in dot[3:])])
        figures.append(_figure(gaps, axis, spread, "recomputed minus printed, in % of printed", (0.0, 0.0)))
    caption = "Each bar is the range that the printed inputs give, and the dashed line the printed bound."
    caption += " That is rounded too, so a consistent bar may just miss it."
    caption += f" {len(shown):,} of {len(dots):,} bounds are shown, mismatches first." * (
        len(shown) < len(dots)
    )
    return tag("figure", tag("div", figures, class_="plots"), tag("figcaption", caption))


def _dot(anchor: str, finding: Finding) -> _Dot | None:
    texts = finding.details.get("value"), finding.low, finding.high
    if None in texts or finding.verdict is Verdict.UNCHECKED:
        return None
    values = [float(str(text)) for text in texts]
    return (
        _Dot(anchor, finding, *values)
        if all(not v or 1 / _LARGEST < abs(v) < _LARGEST for v in values)
        else None
    )


def _figure(dots: list[_Dot], across: _Axis, up: _Axis, title: str, equal: tuple[float, float]) -> Html:
    start, end = (up.place(value, _BOTTOM, _TOP) for value in equal)
    return tag(
        "svg",
        _frame(across, up, title),
        tag("line", x1=_LEFT, x2=_RIGHT, y1=start, y2=end, class_="equal"),
        (_bar(dot, across, up) for dot in dots),
        viewBox="0 0 440 316",
        role="img",
        aria_label=f"{title}, against the printed bound",
    )


def _frame(across: _Axis, up: _Axis, title: str) -> Iterator[Html]:
    for tick in across.ticks():
        x = across.place(tick, _LEFT, _RIGHT)
        yield tag("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, class_="grid")
        yield tag("text", f"{tick:g}", x=x, y=_BOTTOM + 16, text_anchor="middle")
    for tick in up.ticks():
        y = up.place(tick, _BOTTOM, _TOP)
        yield tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, class_="grid")
        yield tag("text", f"{tick:g}", x=_LEFT - 6, y=y + 4, text_anchor="end")
    yield tag("text", "printed bound", x=(_LEFT + _RIGHT) // 2, y=_BOTTOM + 36, text_anchor="middle")
    turned = f"translate(13 {(_TOP + _BOTTOM) // 2}) rotate(-90)"
    yield tag("text", title, transform=turned, text_anchor="middle")


def _bar(dot: _Dot, across: _Axis, up: _Axis) -> Html:
    x = across.place(dot.printed, _LEFT, _RIGHT)
    low, high = (up.place(value, _BOTTOM, _TOP) for value in (dot.low, dot.high))
    y, verdict = (low + high) / 2, dot.finding.verdict
    is_round = verdict is Verdict.CONSISTENT
    mark = tag("circle", cx=x, cy=y, r=3) if is_round else tag("rect", x=x - 3, y=y - 3, width=6, height=6)
    title = tag("title", f"{dot.finding.id}: {verdict}")
    return tag(
        "a",
        title,
        tag("line", x1=x, x2=x, y1=low, y2=high),
        mark,
        href=f"#{dot.anchor}",
        class_=f"dot {verdict}",
    )
