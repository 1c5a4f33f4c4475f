"""The blocks of Markdown and reStructuredText: which are displays, which are prose, and which are code."""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt

from pacverify.audit.documents.read.fillers import DISPLAY, NOTHING, OPAQUE, filled

# The chunks of bookdown and the directives of MyST that hold prose.
_PROSE = re.compile(
    r"\{\s*(?:prf:\w+|theorem|lemma|corollary|proposition|conjecture|definition|example|exercise|hypothesis"
    r"|proof|remark|solution|block2?|asis|admonition|note|tip|hint|important|warning|caution|attention"
    r"|seealso|dropdown|margin|sidebar|topic|=latex|=tex)[\s,}]"
)
_UNTAGGED = frozenset({"", "text", "txt", "plain", "plaintext", "none"})
_CODE = re.compile(
    r"^[ \t]*(?:>>>|[$>%] |#[>!]|## \[|\[1\]|In ?\[|(?:def|import|return|assert|var|const|int|float|double) )"
    r"|\b(?:print\w*|echo|function|lambda \w+:|console\.log)[( ]|\w\.[a-z_]+\("
    r"|[^=]==[^=]|[-+*/]=|<-[^-]|[^:]//|&&|[;{][ \t]*$|^[ \t]*(?:for|while|if) .*\b(?:range|do)\b",
    re.MULTILINE,
)
_WALL = "[│║┃]"
_FRAMED = re.compile(r"^([ \t│║┃]*+)([^│║┃\n]*+)([ \t│║┃]*+)$", re.MULTILINE)
_DRAWING = re.compile(r"[\u2500-\u259f]+|[-=_+]{4,}")
_MOST_NESTED = 5

_EXPLICIT = re.compile(r"(?P<lead> *(?:(?:[-*+]|\w{1,3}[.)]) +)?)\.\.(?: +(?:(?P<name>[\w:-]+?) ?::)?|$)")
_CODE_DIRECTIVE = re.compile(
    r"code.*|sourcecode|i?python3?|plot|raw|doctest|test\w+|jupyter-.*|graphviz|tikz"
)
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s|$)")
_RULE = re.compile(r"\s*(?:([-=~^\"'`#*+_:.])\1{2,}\s*|[-=+ ]{4,})")
_PARAGRAPH = re.compile(r"[ \t]*\S.*(?:\n[ \t]*\S.*)*")


def mask_markdown_blocks(text: str, *, indented: bool, depth: int = 0) -> str:
    """Hide code blocks, open the fences that hold prose, and turn a `math` fence into a display."""
    if not re.search(r"```|~~~|    |\t", text):
        return text
    lines = text.split("\n")
    for block in _block_parser(indented).parse(text):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        first, last = block.map
        if block.type == "code_block":
            # Indented text is no code if it is a display, or the body of an admonition.
            above = "".join(lines[max(0, first - 2) : first])
            if not (block.content.lstrip().startswith(("$$", "\\[")) or above.startswith("!!!")):
                lines[first:last] = [OPAQUE * len(line) for line in lines[first:last]]
            continue
        end = last - (last > first + 1 and block.markup in lines[last - 1])
        tag, body = block.info.strip().lower(), "\n".join(lines[first + 1 : end])
        opening = closing = ""
        if tag.strip(" {}") == "math":
            opening, closing = "\\[", "\\]"
        elif _PROSE.match(tag) and depth < _MOST_NESTED:
            body = mask_markdown_blocks(body, indented=False, depth=depth + 1)
        else:
            body = _verbatim(body) if tag in _UNTAGGED else filled(body, OPAQUE)
        lines[first + 1 : end] = body.split("\n")[: end - first - 1]
        lines[first] = opening.ljust(len(lines[first]))
        lines[end:last] = [closing.ljust(len(line)) for line in lines[end:last]]
    return "\n".join(lines)


@cache
def _block_parser(indented: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable(["inline", "html_block", "reference", "lheading"])
    return parser if indented else parser.disable("code")


def _verbatim(body: str) -> str:
    """A block in no language: hidden if it has any sign of code, and else read without its frame."""
    if _CODE.search(body):
        return filled(body, OPAQUE)
    body = re.sub(_WALL, ";", _FRAMED.sub(_unframed, body))
    return _DRAWING.sub(lambda drawing: OPAQUE * len(drawing[0]), body)


def _unframed(line: re.Match[str]) -> str:
    """A line of a box has as many walls on each side. A table keeps its walls, which part its cells."""
    left, words, right = line.groups()
    is_boxed = len(re.findall(_WALL, left)) <= max(1, len(re.findall(_WALL, right)))
    return " " * len(left) + words + " " * len(right) if is_boxed else line[0]


def mask_rst_blocks(text: str) -> str:
    """Hide comments, code and rules, and turn each paragraph of a `math` directive into a display."""
    lines, blocks, end = text.split("\n"), [], 0
    while end < len(lines):
        line, first = lines[end], end
        end += 1
        explicit = _EXPLICIT.match(line)
        name = (explicit["name"] or "").lower() if explicit else ""
        is_comment = explicit and not name and not line.startswith(("[", "|"), explicit.end())
        if explicit and (name == "math" or _CODE_DIRECTIVE.fullmatch(name) or is_comment):
            end = _block_end(lines, first, len(explicit["lead"]))
            rows = [" " * explicit.end() + line[explicit.end() :], *lines[first + 1 : end]]
            body = "\n".join(" " * len(row) if _OPTION.match(row) else row for row in rows)
            blocks.append(_displays(body) if name == "math" else filled(body, OPAQUE if name else NOTHING))
        elif _RULE.fullmatch(line):
            blocks.append(" " * len(line))
        elif not explicit and line.rstrip().endswith("::"):
            end = _block_end(lines, first, len(line) - len(line.lstrip()))
            blocks.append(line + _verbatim("\n".join(["", *lines[first + 1 : end]])))
        else:
            blocks.append(line)
    return "\n".join(blocks)


def _block_end(lines: list[str], first: int, margin: int) -> int:
    """One past the last line that is indented under the first."""
    end = first + 1
    for index in range(end, len(lines)):
        if lines[index].strip():
            if lines[index][: margin + 1].expandtabs()[: margin + 1].strip():
                break
            end = index + 1
    return end


def _displays(body: str) -> str:
    return _PARAGRAPH.sub(lambda formula: DISPLAY + formula[0][1:].replace("\n", " "), body)
