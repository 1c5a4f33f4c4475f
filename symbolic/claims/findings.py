"""A claim's verdict, with the claim as it was read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pacverify.core.escaping import for_markdown
from pacverify.core.findings import Step
from pacverify.symbolic.proof.decision import Decision


@dataclass(frozen=True, repr=False)
class ClaimFinding(Decision):
    """`reading` holds the claim, then its assumptions and definitions, as they were understood."""

    reading: tuple[Step, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "read_as": [str(step) for step in self.reading]}

    def to_markdown(self) -> str:
        """The verdict and its steps, with the mathematics between dollar signs."""
        lines = [f"**{for_markdown(self.id)}: {self.verdict}.** {for_markdown(self.message)}", ""]
        lines += _bullets(self.reading, 0)
        for link in self.links:
            assert isinstance(link, ClaimFinding)
            lines.append(f"- **{link.verdict}:** ${link.reading[0].latex}$. {for_markdown(link.message)}")
            lines += _bullets(link.steps, 1)
        return "\n".join([*lines, *_bullets(self.steps, 0)])

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.reading[0].statement if self.reading else self.id}; {self.message}>"


def _bullets(steps: tuple[Step, ...], indent: int) -> Iterator[str]:
    for step in steps:
        yield f"{'  ' * (indent + step.level)}- {for_markdown(step.reason)}" + f": ${step.latex}$" * bool(
            step.latex
        )
