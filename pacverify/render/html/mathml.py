"""LaTeX formulas as MathML, which browsers typeset by themselves."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from pacverify.render.html.elements import Html, tag

_MAX_LENGTH = 4_000
_DEFINES = re.compile(r"\\(?:[egx]?def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)(?![A-Za-z])")
# Links, styles and pictures are left out: \href, \style and \class would let a document write the page.
_ELEMENTS = frozenset(
    [
        "math",
        "mrow",
        "mi",
        "mn",
        "mo",
        "mtext",
        "mspace",
        "msub",
        "msup",
        "msubsup",
        "munder",
        "mover",
        "munderover",
        "mfrac",
        "msqrt",
        "mroot",
        "mstyle",
        "mpadded",
        "mphantom",
        "mtable",
        "mtr",
        "mtd",
    ]
)
_ATTRIBUTES = frozenset(
    [
        "mathvariant",
        "stretchy",
        "fence",
        "form",
        "accent",
        "accentunder",
        "largeop",
        "movablelimits",
        "displaystyle",
        "linethickness",
        "minsize",
        "maxsize",
        "lspace",
        "rspace",
        "width",
        "columnalign",
    ]
)
_SIZE = re.compile(r"[a-z -]*|-?\d?\.?\d*(?:em|ex|pt|px)?")
_SPELLINGS = {
    r"\\(?:mathds|mathbbm)\b": r"\\mathbb",
    r"\\(?:nonumber|notag|allowbreak|nobreak|protect|ensuremath|xspace|displaybreak|qedhere)\b": "",
    r"\\(?:textnormal|textup|textsc|emph)\b": r"\\text",
    r"\\coloneqq\b|(?<!\\): ?=": "≔",
    r"\\eqqcolon\b": "≕",
    r"\\sim(?![A-Za-z])": "∼",
    r"(?:\\left)?\\lvert(?![A-Za-z])": r"\\left|",
    r"(?:\\right)?\\rvert(?![A-Za-z])": r"\\right|",
}


@lru_cache(maxsize=1024)
def typeset(latex: str) -> Html:
    """The formula, or its source if it cannot be typeset."""
    if len(latex) <= _MAX_LENGTH and not _DEFINES.search(latex):
        plain = latex
        for pattern, spelling in _SPELLINGS.items():
            plain = re.sub(pattern, spelling, plain)
        try:
            return tag("math", map(_written, convert_to_element(plain, display="block")), displaystyle="true")
        except Exception:  # the library's errors have no common base, and bad input reaches built-in ones too
            pass
    return tag("code", latex)


def _written(element: Element) -> Html:
    name = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = {
        key: value for key, value in element.items() if key in _ATTRIBUTES and _SIZE.fullmatch(value)
    }
    text = re.sub(r"&#x[0-9A-Fa-f]{1,6};", lambda reference: html.unescape(reference[0]), element.text or "")
    if name in ("mi", "mo") and len(text) > 1 and text.isalpha():  # log x, and not logx
        name, attributes = "mo", {**attributes, "lspace": "0.12em", "rspace": "0.12em"}
    elif name == "mi" and text in ("≔", "≕", "∼"):
        name = "mo"
    return tag(name, text, map(_written, element), **attributes)
