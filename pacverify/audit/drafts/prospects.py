"""What each table of a PDF offers to an audit, and what it still needs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from pacverify.audit.drafts.constants import ConstantCandidate, constant_candidates, for_table
from pacverify.audit.drafts.roles import RecognisedBound, bound_columns, mentions_bounds
from pacverify.audit.pdf.grid.pieces import is_number
from pacverify.audit.pdf.reader import read_pdf
from pacverify.audit.pdf.tables import Paper, PdfTable
from pacverify.audit.tables.formats.pdf import as_table
from pacverify.audit.tables.read.reshaping import transposed
from pacverify.audit.tables.read.table import Table
from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line
from pacverify.core.tables.cells import is_missing

_DIVERGENCES = {"kl", "kl_per_n", "kl_bits"}


@dataclass(frozen=True)
class Prospect:
    source: PdfTable
    table: Table  # as printed, not transposed
    headings: list[str]  # those that `bounds` counts, which a transposed table has in its first column
    transposed: bool
    bounds: list[RecognisedBound]
    candidates: dict[str, list[ConstantCandidate]]

    @property
    def may_hold_bounds(self) -> bool:
        texts = (self.source.caption, *self.source.header, *(row[0].text for row in self.source.cells))
        return bool(self.bounds) or (any(numeric_columns(self.table)) and any(map(mentions_bounds, texts)))

    @property
    def stem(self) -> str:
        """The name of its files."""
        return self.source.name.lower().replace(" ", "-")

    def has(self, *names: str) -> bool:
        """Whether each bound has a column for one of these inputs."""
        return bool(self.bounds) and all(bound.columns.keys() & names for bound in self.bounds)

    @property
    def has_divergence(self) -> bool:
        return self.has(*_DIVERGENCES)

    @property
    def has_only_complexity(self) -> bool:
        return self.has("complexity") and not self.has_divergence

    def holdings(self) -> str:
        """Where a table's bounds are, in words."""
        if not self.bounds:
            return (
                "may hold bounds, though no column is headed as one"
                if self.may_hold_bounds
                else "no bound recognised"
            )
        headings = [repr(one_line(shorten(self.headings[b.columns["reported"]], 40))) for b in self.bounds]
        more = f" and {len(headings) - 3} more" * (len(headings) > 3)
        return f"bounds in {'the row ' * self.transposed}{', '.join(headings[:3])}{more}"

    def needs(self) -> list[str]:
        """What the reviewer has to give or confirm, in words."""
        present = {
            "the bound": bool(self.bounds),
            "the empirical risk": self.has("risk", "accuracy"),
            "KL (optional)": self.has_divergence or self.has_only_complexity,
        }
        absent = [name for name, has in present.items() if not has]
        needs = [f"a column for {', for '.join(absent)}"] * bool(absent)
        for name in () if self.has_only_complexity else ("n", "delta"):
            stated = ", ".join(f"{one.value} on p. {one.page}" for one in self.candidates[name][:3])
            needs += [f"{name} ({stated or 'not found in the text'})"] * (not self.has(name))
        return [*needs, "the formula"]

    def to_dict(self) -> dict[str, Any]:
        bounds = [{name: column + 1 for name, column in bound.columns.items()} for bound in self.bounds]
        candidates = {
            name: [{"value": one.value, "page": one.page, "sentence": one.sentence} for one in found]
            for name, found in self.candidates.items()
        }
        draft = {"transposed": self.transposed, "bounds": bounds, "candidates": candidates}
        return {**self.source.to_dict(), "draft": draft}


def read_prospects(path: str | os.PathLike[str]) -> tuple[Paper, list[Prospect]]:
    paper = read_pdf(path, sentences=True)
    stated = constant_candidates(paper.sentences)
    prospects = []
    for source in paper.tables:
        table = as_table(source)
        headings, transposed, bounds = recognise(table)
        prospects.append(
            Prospect(
                source, table, headings, transposed, bounds, for_table(stated, source.page, source.caption)
            )
        )
    return paper, prospects


def most_complete(prospects: list[Prospect]) -> Prospect:
    return max(prospects, key=lambda one: (one.has("risk", "accuracy"), one.has_divergence, bool(one.bounds)))


def recognise(table: Table) -> tuple[list[str], bool, list[RecognisedBound]]:
    """The headings, whether they run down the first column, and the bounds among them."""
    bounds = bound_columns(table.headings, numeric_columns(table))
    if not bounds and len(table.headings) > 1:
        turned = transposed(table)
        down = bound_columns(turned.headings, numeric_columns(turned))
        # Rows that are named for one bound after another are methods, and not quantities.
        if any(len(bound.columns) + len(bound.choices) > 1 for bound in down):
            return turned.headings, True, down
    return table.headings, False, bounds


def numeric_columns(table: Table) -> list[bool]:
    """Dashes do not count, and a number in brackets is a remark on its neighbour."""
    rows = [row.cells for row in table.records[:200]]
    filled = (
        [row[column] for row in rows if not is_missing(row[column])] for column in range(len(table.headings))
    )
    return [2 * sum(is_number(cell) and cell[0] != "(" for cell in cells) > len(cells) for cells in filled]
