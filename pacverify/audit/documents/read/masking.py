"""A document without its comments, program code and markup. The length is kept, and so is every offset."""

from __future__ import annotations

import html
import re
from functools import cache

from markdown_it import MarkdownIt

from pacverify.audit.documents.read.sources import Syntax

NOTHING = "\u200b"  # stands for a character that is not there for the reader
OPAQUE = "\ufffc"  # stands for a character of something that the reader sees and we do not read

_CODE_ENVIRONMENTS = "[vV]erbatim|lstlisting|minted|alltt|comment|tikzpicture|algorithmic|filecontents|pycode"
_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
# A block that is never closed runs to the end of the file, as it does for LaTeX and Markdown.
_LATEX = re.compile(
    r"(?P<kept>\\[\\%])|(?P<comment>%[^\n]*)"
    rf"|\\begin\{{(?P<name>(?:{_CODE_ENVIRONMENTS})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\end\{document\}.*"
    rf"|\\(?:url|href|texttt|lstinline|mintinline\{{\w+\}}|sout|st|includegraphics(?:\[[^][]*+\])?){_BRACED}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s])[^\n]{0,400}?(?P=mark)",
    re.DOTALL,
)
_INLINE = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z))|\$(?P<math>`[^`]++`)\$"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^`\n]|\n(?!\s*\n)|(?!(?P=ticks))`){1,1000}+(?P=ticks)"
    r"|<(?P<tag>code|pre|script|style|del|strike|s|kbd|tt)\b[^<>$]*+>.{0,5000}?</(?P=tag)>"
    r"|~~[^~\n]++~~|\b(?:https?|ftp)://[^\s)]++|(?<=\])\([^()\s]*[./#][A-Za-z][^()\s]*+\)"
    r"|^[ \t]*(?:>>>|In \[[0-9]+\]:)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_LINE_MARKS = re.compile(r"^(?:[ \t]*>(?![=>]))+", re.MULTILINE)
_MARKUP = re.compile(
    r"(?P<script></?su[bp]>)|(?P<entity>&(?:[a-zA-Z]+|#[0-9]{1,6});)|(?P<tag></?(?:b|i|em|strong|span|u)>)"
    r"|(?P<block></?(?:br|p|div|li|td|th|tr|center|h[1-6]|img|span|font|a)(?:\s+[a-z]+=[^<>\n]*+|\s*/)?>)"
    r"|(?<![\w)*])\*\*(?P<bold>[^\s*](?:[^*\n]|\*(?!\*))*+)(?<!\s)\*\*(?![\w(])"
)
_SCRIPTS = {"<sup>": "^{", "<sub>": "_{"}
_LINE = re.compile(r"[^\n]+")


def mask(text: str, syntax: Syntax) -> str:
    if syntax == "latex":
        return _LATEX.sub(_mask_latex, text)
    text = _INLINE.sub(_mask_inline, _mask_blocks(text, indented=syntax == "markdown"))
    text = _LINE_MARKS.sub(lambda match: " " * len(match[0]), text)
    return _MARKUP.sub(_mask_markup, text)


def _filled(text: str, filler: str) -> str:
    return _LINE.sub(lambda line: filler * len(line[0]), text)


def _mask_latex(match: re.Match[str]) -> str:
    return match["kept"] or _filled(match[0], NOTHING if match["comment"] else OPAQUE)


def _mask_inline(match: re.Match[str]) -> str:
    if match["math"]:
        return f"${NOTHING}{match['math'][1:-1]}{NOTHING}$"
    return _filled(match[0], NOTHING if match["comment"] else OPAQUE)


def _mask_markup(match: re.Match[str]) -> str:
    written = match[0]
    if match["bold"]:
        return NOTHING * 2 + _MARKUP.sub(_mask_markup, match["bold"]) + NOTHING * 2
    if match["script"]:
        shown = _SCRIPTS.get(written, "}")
    else:
        shown = html.unescape(written) if match["entity"] else " ; " if match["block"] else ""
    return shown.replace("\n", " ").ljust(len(written), NOTHING)


@cache
def _block_parser(indented: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable(["inline", "html_block", "reference", "lheading"])
    return parser if indented else parser.disable("code")


def _mask_blocks(text: str, *, indented: bool) -> str:
    """Hide code blocks, and turn a `math` fence into a display."""
    if not re.search(r"```|~~~|    |\t", text):
        return text
    lines = text.split("\n")
    for block in _block_parser(indented).parse(text):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        first, last = block.map
        # Indented text is no code if it is a display, or the body of an admonition.
        above = "".join(lines[max(0, first - 2) : first])
        if block.type == "code_block" and (
            block.content.lstrip().startswith(("$$", "\\[")) or above.startswith("!!!")
        ):
            continue
        is_math = block.info.strip(" {}").lower() == "math"
        for index in range(first, min(last, len(lines))):
            line = lines[index]
            if not is_math:
                lines[index] = OPAQUE * len(line)
            elif block.markup in line:
                lines[index] = ("\\[" if index == first else "\\]").ljust(len(line))
    return "\n".join(lines)
