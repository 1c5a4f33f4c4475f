"""The text that a cell of LaTeX shows."""

from __future__ import annotations

import re

from pacverify.core.tables.rows import joined
from pacverify.formulas.names import GREEK

MAX_SOURCE = 5_000  # characters of one cell
BEGIN_TABLE = re.compile(r"\\begin\{(tabular[*xy]?|longtable|NiceTabular|tblr)\}")
GROUP = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
OPTION = r"(?:\s*\[[^\[\]]*\])"
UNSEEN = re.compile(
    r"\\(?:(?:top|mid|bottom)rule|addlinespace|hline|hdashline|end(?:first)?head|end(?:last)?foot|footnotemark"
    rf"|morecmidrules|fi)(?![a-zA-Z]){OPTION}?|\\cmidrule{OPTION}?(?:\s*\([^()]*\))?{GROUP}"
    rf"|\\(?:specialrule{GROUP}{GROUP}|rule{OPTION}?{GROUP}|begin\{{tabular\}}{OPTION}?){GROUP}"
    r"|\\(?:c(?:dash)?line|hhline|Xhline|noalign|(?:row|cell|text|arrayrule)?color|colorbox|[hv]?phantom"
    r"|[hv]space|cite[pt]?|footnote|tnote|label|caption|parbox|(?:rotate|raise|scale)box|fontseries|end)"
    rf"\*?{OPTION}*{GROUP}"
)
_STYLE = re.compile(
    r"\\(?:(?:text|math)(?:bf|it|rm|sf|tt|sc|cal|normal)?|bm|pmb|boldsymbol|boldmath|emph|underline|uline|ul"
    r"|mbox|bf|it|em|rm|sc|tt|bfseries|itshape|selectfont|operatorname|ensuremath|centering|left|right|[lr]lap"
    r"|hfill|xspace|(?:makecell|thead|shortstack)(?:\[\w*\])?|(?:num|tablenum|SI|qty)(?:\[[^\[\]]*\])?)"
    r"(?![a-zA-Z])"
)
_BY_MODE = re.compile(r"\\ifmmode\b(.{0,200}?)\\else\b.{0,200}?\\fi\b", re.DOTALL)
_NEW_PART = re.compile(
    r"\\(?:\\|(?:newline|tiny|scriptsize|footnotesize|small|normalsize|large|(?:script)+style)(?![a-zA-Z]))"
)
_SIGNS = {
    **{name: letter for letter, name in GREEK.items()},
    **{"pm": "±", "textpm": "±", "times": "×", "cdot": "×", "ell": "ℓ", "infty": "∞", "approx": "≈"},
    **{"sim": "≈", "dagger": "†", "dag": "†", "ddagger": "‡", "ast": "*", "star": "*", "percent": "%"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "textless": "<", "ldots": "..", "dots": ".."},
    **{"uparrow": "↑", "downarrow": "↓", "quad": " ", "textendash": "-", "textemdash": "-"},
    **{"textsuperscript": "^", "textasciicircum": "^", "textsubscript": "_"},
    **dict.fromkeys(("hat", "widehat"), "hat "),
    **dict.fromkeys(("|", "Vert", "parallel"), "‖"),
    **{sign: sign for sign in "%&#_"},
    **dict.fromkeys(",;: \n", " "),
    **dict.fromkeys("!()", ""),
}
# A macro that the file does not define, around a whole cell such as \best{0.12}, is taken for a style.
_WRAPPER = re.compile(
    r"\\(?!sqrt|log|ln|exp|bar|overline|sout|st\b|[bx]?cancel)[a-zA-Z]+\{([^{}\d]*\d[^{}]*)\}((?:\s*[±(%].*)?)"
)


def latex_text(source: str) -> str:
    r"""A macro that is not known stays, so that its cell is not read as a number.

    >>> latex_text(r"$\mathbf{26.02}\%$"), latex_text(r"$\frac{\mathrm{KL}}{n}$"), latex_text(r"\res{1}{2}")
    ('26.02%', 'KL/n', '\\res12')
    """
    text = UNSEEN.sub("", _BY_MODE.sub(r"\1", source[:MAX_SOURCE]))
    text = _STYLE.sub("", _NEW_PART.sub("\0", text)).replace("$", "").strip()
    text = re.sub(r"\\[dt]?frac\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*(?=\{)", r"\1/", text)
    text = re.sub(r"\\([a-zA-Z]+|.)", lambda match: _SIGNS.get(match[1], match[0]), text, flags=re.DOTALL)
    if wrapped := _WRAPPER.fullmatch(text):
        text = wrapped[1] + wrapped[2]
    text = re.sub(r"\^\{([^{}]*[^-+\w*†‡{}][^{}]*)\}", r"^(\1)", text)
    text = re.sub(r"[{}]", "", text).replace("~", " ")
    return joined(re.sub(r"(\.\d+)_([\d.]+)", r"\1 (\2)", text).split("\0"))
