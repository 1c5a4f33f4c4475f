"""A document without its comments, program code and markup. The length is kept, and so is every offset."""

from __future__ import annotations

import html
import re

from markdown_it.common.html_blocks import block_names

from pacverify.audit.documents.read.blocks import mask_markdown_blocks, mask_rst_blocks
from pacverify.audit.documents.read.fillers import NOTHING, OPAQUE, filled
from pacverify.audit.documents.read.sources import Syntax

__all__ = ["NOTHING", "OPAQUE", "mask"]

_CODE_ENVIRONMENTS = "[vV]erbatim|lstlisting|minted|alltt|comment|tikzpicture|algorithmic|filecontents|pycode"
_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
# A block that is never closed runs to the end of the file, as it does for LaTeX and Markdown.
_LATEX = re.compile(
    r"(?P<kept>\\[\\%])|(?P<comment>%[^\n]*)"
    rf"|\\begin\{{(?P<name>(?:{_CODE_ENVIRONMENTS})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)"
    r"|\\(?:looseness|pdf[a-z]+|[a-z]*(?:penalty|skip|indent|badness|tolerance|fuzz|sep|stretch))\s*=\s*-?[0-9.]*"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\end\{document\}.*"
    rf"|\\(?:url|href|texttt|lstinline|mintinline\{{\w+\}}|sout|st|includegraphics(?:\[[^][]*+\])?){_BRACED}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s])[^\n]{0,400}?(?P=mark)",
    re.DOTALL,
)
_INLINE = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z))|(?:(?P<dollar>\$)|:math:|\{math\})`(?P<math>[^`]++)`(?(dollar)\$)"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^`\n]|\n(?!\s*\n)|(?!(?P=ticks))`){1,1000}+(?P=ticks)"
    r"|<(?P<tag>code|pre|script|style|del|strike|s|kbd|tt)\b[^<>$]*+>.{0,5000}?</(?P=tag)>"
    r"|~~[^~\n]++~~|\b(?:https?|ftp)://[^\s)]++|(?<=\])\([^()\s]*[./#][A-Za-z][^()\s]*+\)"
    r"|^[ \t]*(?:>>>|In \[[0-9]+\]:)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_LINE_MARKS = re.compile(r"^(?:[ \t]*>(?![=>]))+", re.MULTILINE)
_TAGS = "|".join([*block_names, "br", "img", "span", "font", "a", "video", "button", "label", "input"])
_MARKUP = re.compile(
    r"(?P<script></?su[bp]>)|(?P<entity>&(?:[a-zA-Z]+|#[0-9]{1,6});)|(?P<tag></?(?:b|i|em|strong|span|u|mark|small|big|ins|var|cite)>)"
    rf"|(?P<block></?(?:{_TAGS})(?:\s+[a-z-]+=[^<>]{{0,500}}+|\s+open|\s*/)?>)"
    r"|(?<![\w)*])\*\*(?P<bold>[^\s*](?:[^*\n]|\*(?!\*))*+)(?<!\s)\*\*(?![\w(])"
)
_SCRIPTS = {"<sup>": "^{", "<sub>": "_{"}
_MATH_BY_DEFAULT = re.compile(r"^\.\. +default-role:: *math\b", re.MULTILINE)
_NO_ROLE = re.compile(r"(?<![`:\w])`([^`]++)`(?![`_])")


def mask(text: str, syntax: Syntax) -> str:
    if syntax == "latex":
        return _LATEX.sub(_mask_latex, text)
    if syntax in ("markdown", "text"):
        text = mask_markdown_blocks(text, indented=syntax == "markdown")
    else:
        text = mask_rst_blocks(text)
        text = _NO_ROLE.sub(r"$\1$", text) if _MATH_BY_DEFAULT.search(text) else text
    text = _INLINE.sub(_mask_inline, text)
    text = _LINE_MARKS.sub(lambda match: " " * len(match[0]), text)
    return _MARKUP.sub(_mask_markup, text)


def _mask_latex(match: re.Match[str]) -> str:
    return match["kept"] or filled(match[0], NOTHING if match["comment"] else OPAQUE)


def _mask_inline(match: re.Match[str]) -> str:
    if match["math"]:
        closing = NOTHING * bool(match["dollar"]) + "$"
        return "$" + (match["math"] + closing).rjust(len(match[0]) - 1, NOTHING)
    return filled(match[0], NOTHING if match["comment"] else OPAQUE)


def _mask_markup(match: re.Match[str]) -> str:
    written = match[0]
    if match["bold"]:
        return NOTHING * 2 + _MARKUP.sub(_mask_markup, match["bold"]) + NOTHING * 2
    if match["script"]:
        shown = _SCRIPTS.get(written, "}")
    else:
        shown = html.unescape(written) if match["entity"] else " ; " if match["block"] else ""
    return shown.replace("\n", " ").ljust(len(written), NOTHING)
