"""The hypotheses in force, and what follows from them with no search."""
