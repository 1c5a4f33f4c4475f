"""LaTeX and Unicode mathematics, read into the same tree as the plain language."""

from pacverify.formulas.latex.parser import parse_latex_chain

__all__ = ["parse_latex_chain"]
