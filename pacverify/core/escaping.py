"""Users' text stays text, wherever it is written."""

import re
import unicodedata

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|$&~#!@]")
_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
}
_MATHEMATICS = (
    r"∞ \infty − - ≤ \le ≥ \ge ≠ \ne → \to ↓ \downarrow ↑ \uparrow ‖ \| √ \surd ∂ \partial ′ ' ∈ \in"
)
_MATHEMATICS += r" Φ \Phi Σ \Sigma Γ \Gamma ᵢ _i ⁿ ^n ˣ ^x"
_SIGNS = {sign: f"${command}$" for sign, command in re.findall(r"(\S) (\S+)", _MATHEMATICS)}
_SIGNS |= {"…": r"\dots{}", "–": "--", "’": "'"}


def for_terminal(text: str) -> str:
    """Spell out control and direction characters, which could rewrite the screen. Newlines stay.

    >>> print(for_terminal("a\\x1b[2Jb"))
    a\\x1b[2Jb
    """
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if char != "\n" and unicodedata.category(char) in ("Cc", "Cf", "Cs") else char
        for char in text
    )


def one_line(text: str) -> str:
    """The text on one line, safe for a terminal."""
    return for_terminal(" ".join(text.split()))


def for_markdown(text: str) -> str:
    """One line that Markdown shows as it is, also in a table's cell.

    >>> print(for_markdown("a|b *c*"))
    a\\|b \\*c\\*
    """
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def for_pdflatex(text: str) -> str:
    """As `for_latex`, with only such characters as pdflatex has a glyph for.

    >>> print(for_pdflatex("R̂ ≤ λ 你"))
    $\\hat R$ $\\le$ $\\lambda$ [U+4F60]
    """

    def written(sign: re.Match[str]) -> str:
        if sign[1]:
            return rf"$\hat {sign[1]}$"
        kind, _, letter = unicodedata.name(sign[0], "").partition(" LETTER ")
        letter = letter.lower().replace("lamda", "lambda")
        if kind == "GREEK SMALL" and letter.isalpha() and letter != "omicron":
            return f"$\\{letter}$"
        return _SIGNS.get(sign[0], f"[U+{ord(sign[0]):04X}]")

    return re.sub(r"([A-Za-z])\u0302|[^\x00-\xff]", written, for_latex(text))


def for_latex(text: str) -> str:
    """One line that LaTeX sets as it is, in text mode.

    >>> print(for_latex(r"50% \\input"))
    50\\% \\textbackslash{}input
    """
    return "".join(_LATEX.get(char, char) for char in one_line(text))
