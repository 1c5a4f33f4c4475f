"""The texts' notation, as definitions for the prover. The formulas are the catalogue's."""

from pacverify.bounds import CATALOGUE
from pacverify.bounds.divergence import G_FORMULA
from pacverify.proofs.theorem import OpenRange


def in_letters(formula: object, risk: str = "r") -> str:
    """A formula of the catalogue's, or a result of SymPy's, in the texts' letters.

    >>> in_letters("temperature*risk + complexity**2")
    'λ*r + c^2'
    """
    text = str(formula)
    for name, letter in {
        "temperature": "λ",
        "lambda": "λ",
        "risk": risk,
        "complexity": "c",
        "**": "^",
    }.items():
        text = text.replace(name, letter)
    return text


B = f"B(λ, r, c) = {in_letters(CATALOGUE['catoni_bound'].formula)}"
TEMPERATURES = OpenRange("λ", "0", "oo")
G = f"g(λ, r) = {in_letters(G_FORMULA)}"
