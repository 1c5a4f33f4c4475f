"""What every rule of proof carries."""

from enum import Enum


class Rule(Enum):
    """A member is `NAME = words, why` or, for a textbook theorem that is not proved here, `words, why, True`.

    `words` is shown before the conclusion. Each `{name}` in it stands for that argument of the proof.
    `why` says what the premises are, and why the conclusion follows from them.
    """

    def __init__(self, words: str, why: str, cited: bool = False) -> None:
        self.words, self.why, self.cited = words, why, cited

    @property
    def label(self) -> str:
        """The name in reports and in the docs."""
        return self.name.lower().replace("_", " ")
