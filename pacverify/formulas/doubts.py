"""The error for a claim that has two readings."""

from pacverify.core.errors import FormulaError


class DoubtError(FormulaError):
    """The text parses, but perhaps not as it was meant. In a stored claim file the claim is `undecided`."""
