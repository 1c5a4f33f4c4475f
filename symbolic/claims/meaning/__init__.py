"""What the names and assumptions of a claim mean, whichever language it was written in."""

from pacverify.symbolic.claims.meaning.interpretation import interpret

__all__ = ["interpret"]
