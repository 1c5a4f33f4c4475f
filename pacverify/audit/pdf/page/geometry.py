"""Rectangles on a page, in points, with y growing downward."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def across(self, other: Rect) -> float:
        """The width that two rectangles share, or minus the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def down(self, other: Rect) -> float:
        """The height that two rectangles share, or minus the gap between them."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def turned(self, quarters: int) -> Rect:
        """The rectangle after the page is turned clockwise about its origin.

        >>> Rect(1, 2, 3, 4).turned(1).turned(-1)
        Rect(left=1, top=2, right=3, bottom=4)
        """
        left, top, right, bottom = self
        for _ in range(quarters % 4):
            left, top, right, bottom = -bottom, left, -top, right
        return Rect(left, top, right, bottom)


def hull(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))
