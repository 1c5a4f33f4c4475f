"""Expanded LaTeX, cut into tokens. Braces and all that changes only the looks are gone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from pacverify.audit.documents.notation import vocabulary as known
from pacverify.audit.documents.notation.brackets import MAX_BRACKETS, TooDeep, paired
from pacverify.audit.documents.notation.tokens import Symbol, SymbolKind, Symbols
from pacverify.audit.documents.read.excerpts import Excerpt
from pacverify.formulas.latex.parser import ALIGNMENTS

_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₜ"
_NEXT = re.compile(
    r"(?:[\s\u200b$]|\\(?:left|right)\s*\.|\\(?:m?kern|[hm]skip)\s*-?[0-9.]+\s*[a-z]{2})*+"
    r"(\\\\\*?(?:\[[-0-9. ]+[a-z]{2}\])?|\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|:=|=:|<=|>=|\.\.\."
    rf"|[0-9]+(?:(?:\{{,\}}|\\,)[0-9]{{3}})*(?:\.[0-9]+)?|[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|.)?",
    re.DOTALL,
)
_WORD = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(known.WORDS)})(?![A-Za-z])")
_LONG_WORD = re.compile(r"[A-Za-z][a-z]{3,}|[a-z]{3}(?=\s*(?:\\left)?\()")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\s*\[[^][]*\]")
_TEXT_LOOKS = re.compile(
    r"\\(?:text[a-z]{0,6}|mathrm|rm|sc|tt|bf|it|sf|normalfont)(?![A-Za-z])|\\[,;!]|[{}\u200b]"
)
_LINKING = re.compile(
    r"(?:and|or|if|iff|for|where|with|when|else|otherwise|since|so|as|then|thus|hence|by|st|while|whenever)",
    re.IGNORECASE,
)
_DEFINES = re.compile(r"\{\.\}|def|\\Delta|\\triangle|\\vartriangle", re.IGNORECASE)
_FANCY = {
    **dict.fromkeys(("\\mathbb{E}", "\\mathbf{E}", "\\mathrm{E}"), "E"),
    **dict.fromkeys(("\\mathbb{1}", "\\mathbb{I}"), "indicator"),
    "\\mathbb{P}": "Pr",
    "\\mathbb{V}": "Var",
}
_TABLES: tuple[tuple[SymbolKind, dict[str, str]], ...] = (
    ("relation", known.COMPARING),
    ("relation", known.RELATING),
    ("logic", known.LOGIC),
    ("sign", known.SIGNS),
    ("open", known.OPENERS),
    ("close", known.CLOSERS),
    ("operator", known.OPERATORS),
    ("name", known.NAMES),
)
_MEANINGS = {word: (kind, value) for kind, table in reversed(_TABLES) for word, value in table.items()}
_SIZED_BARS = {"|": "abs", "\\vert": "abs", "\\|": "norm", "\\Vert": "norm"}


def lex(excerpt: Excerpt) -> Symbols:
    r"""Raises TooDeep.

    >>> [token.value for token in lex(Excerpt.of(r"\widehat{R}_S \le \tfrac12 \left( a \right)", 0, 43))]
    ['\\hat{R}', '<=', '/', '(']
    """
    return paired(_Lexer(excerpt).row(""))


class _Lexer:
    def __init__(self, excerpt: Excerpt) -> None:
        self.text, self.offsets = excerpt.text, excerpt.offsets
        self.position = self.start = self.depth = 0

    def _next(self) -> str:
        match = _NEXT.match(self.text, self.position)
        assert match
        self.start, self.position = match.start(1) if match[1] else match.end(), match.end()
        return match[1] or ""

    def _peek(self) -> str:
        match = _NEXT.match(self.text, self.position)
        return (match and match[1]) or ""

    def _made(self, kind: SymbolKind, value: str, start: int, *parts: Symbols) -> Symbol:
        first = self.offsets[min(start, len(self.offsets) - 1)]
        return Symbol(kind, value, first, max(first, self.offsets[self.position - 1]) + 1, parts)

    def row(self, closer: str) -> list[Symbol]:
        tokens: list[Symbol] = []
        while (word := self._next()) and not (closer and word.startswith(closer)):
            start = self.start
            if word in ("_", "^", "'", "′") or word[0] in _SUPERSCRIPTS + _SUBSCRIPTS:
                self._script(word, tokens)
            elif word in ("\\over", "\\choose"):
                parts = paired(tokens), paired(self._deeper(closer))
                return [self._made("built", "/" if word == "\\over" else "binom", start, *parts)]
            elif word in known.SWITCHES and closer == "}":
                self.position = start
                return tokens + self._switched(word)
            else:
                tokens += self._item(word)
                if len(tokens) > 1 and tokens[-1].kind == "relation":
                    tokens[-2:] = _joined(*tokens[-2:])
        return tokens

    def _deeper(self, closer: str) -> list[Symbol]:
        self.depth += 1
        if self.depth > MAX_BRACKETS:
            raise TooDeep
        tokens = self.row(closer)
        self.depth -= 1
        return tokens

    def _argument(self) -> list[Symbol]:
        """A group, or one character or command."""
        while (word := self._next()) in known.LOOKS:
            pass
        if word[:1].isalnum():
            self.position = self.start + 1
            return [self._made("number" if word[0] in "0123456789" else "name", *self._letter(word[0]))]
        self.depth += 1
        if self.depth > MAX_BRACKETS:
            raise TooDeep
        tokens = self._item(word) if word else []
        self.depth -= 1
        return tokens

    def _letter(self, letter: str) -> tuple[str, int]:
        return known.NAMES.get(letter, letter), self.start

    def _written(self) -> str:
        """An argument as it is written."""
        if self._peek() == "*":
            self._next()
        word = self._next()
        return self._to_brace() if word == "{" else word

    def _to_brace(self) -> str:
        start, depth = self.position, 1
        for brace in _BRACE.finditer(self.text, start):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                self.position = brace.end()
                return self.text[start : brace.start()]
        self.position = len(self.text)
        return self.text[start:]

    def _script(self, mark: str, tokens: list[Symbol]) -> None:
        start = self.start
        if mark in ("_", "^"):
            script = paired(self._argument())
        else:
            plain = unicodedata.normalize("NFKC", mark)
            script = lex(Excerpt(plain, [self.offsets[start]] * len(plain))) if mark not in "'′" else ()
        base = tokens.pop() if tokens else self._made("other", "", start)
        is_below = mark == "_" or mark[0] in _SUBSCRIPTS
        primes = 1 if mark in "'′" else sum(token.is_sign("'") for token in script if not is_below)
        script = tuple(token for token in script if is_below or not token.is_sign("'"))
        if script and (base.below if is_below else base.above):
            if base.kind == "name":  # {x_i}_j
                earlier = base.below if is_below else ()
                script = (*earlier, self._made("sign", ",", start), *script) if earlier else script
            if base.kind != "name" or not is_below:
                kind: SymbolKind = "other" if base.kind == "close" else "group"
                base = Symbol(kind, "(", base.start, base.end, ((base,),))
        below, above = (script or base.below, base.above) if is_below else (base.below, script or base.above)
        end = max(base.end, self.offsets[self.position - 1] + 1)
        tokens.append(replace(base, below=below, above=above, primes=base.primes + primes, end=end))

    def _item(self, word: str) -> list[Symbol]:
        start = self.start
        if word == "{":
            return self._deeper("}")
        if word[0] in "0123456789":
            return [self._made("number", re.sub(r"[^0-9.]", "", word), start)]
        if word.isascii() and word.isalpha():
            return [self._letters(word, start)]
        if word in ("\\left", "\\right", "\\bigl", "\\bigr") and self._peek() in _SIZED_BARS:
            kind: SymbolKind = "open" if word in ("\\left", "\\bigl") else "close"
            return [self._made(kind, _SIZED_BARS[self._next()], start)]
        if word in known.LOOKS:
            return []
        if word in _MEANINGS:
            return [self._made(*_MEANINGS[word], start)]
        if word.startswith("\\\\"):
            return [self._made("sign", "\\\\", start)]
        if word.startswith("\\begin"):
            return self._environment(word[word.find("{") + 1 : -1].strip("* "), start)
        return self._command(word, start)

    def _letters(self, letter: str, start: int) -> Symbol:
        if word := _WORD.match(self.text, start):
            self.position = word.end()
            return self._made("operator", known.WORDS[word[0]], start)
        if (word := _LONG_WORD.match(self.text, start)) and re.search("[aeiou]", word[0][1:]):
            self.position = word.end()  # "loss" and "vol(" are no products of letters
            return self._made("name", f"\\mathrm{{{word[0]}}}", start)
        return self._made("name", letter, start)

    def _environment(self, name: str, start: int) -> list[Symbol]:
        if name.removesuffix("*") in ("array", "alignat", "alignedat", "subarray", "IEEEeqnarray"):
            self._skip_option()
            self._written()
        is_whole = name == "array" and not self.text[:start].strip()
        if name in ("aligned", "gathered"):
            self._skip_option()
        rows = self._deeper("\\end{")
        if name in ALIGNMENTS or name in ("subarray", "multlined") or is_whole:
            return rows
        return [self._made("built", "cases" if name.endswith("cases") else name, start, paired(rows))]

    def _skip_option(self) -> None:
        if (option := _OPTION.match(self.text, self.position)) and len(option[0].strip()) < 4:
            self.position = option.end()

    def _command(self, word: str, start: int) -> list[Symbol]:
        if word in known.DROPPED or word in known.WRAPPERS:
            for _ in range(known.DROPPED.get(word, 0)):
                self._written()
            if word == "\\smash":
                self._skip_option()
            return self._argument() if word in known.WRAPPERS else []
        if word in known.REMARKS or word in known.INTERTEXT:
            self._written()
            return [self._made("remark", word[1:].removeprefix("short"), start)]
        if word in known.FRACTIONS:
            parts = paired(self._argument()), paired(self._argument())
            return [self._made("built", known.FRACTIONS[word], start, *parts)]
        if word == "\\sqrt":
            degree = (paired(self._deeper("]")),) if self._peek() == "[" and self._next() else ()
            return [self._made("built", "sqrt", start, paired(self._argument()), *degree)]
        if word in known.STYLES:
            return self._styled(known.STYLES[word], self._argument(), start)
        if word in known.TEXT:
            return self._text(word, start)
        if word in known.STACKED:
            return self._stacked(word, start)
        if word in known.BRACES:
            return self._braced(start)
        return [self._made("other", word, start)]

    def _styled(self, style: str, tokens: Sequence[Symbol], start: int) -> list[Symbol]:
        whole, is_bold = self._made("built", style, start, paired(tokens)), style == "\\mathbf"
        if len(tokens) == 1 and tokens[0].kind == "operator" and style.startswith("\\math"):
            return list(tokens)
        if len(tokens) == 1 and (tokens[0].kind == "name" or tokens[0].value == "1"):
            value = f"{style}{{{tokens[0].value}}}"
            kind: SymbolKind = "operator" if value in _FANCY else "name"
            return [
                replace(
                    tokens[0], kind=kind, value=_FANCY.get(value, value), start=whole.start, end=whole.end
                )
            ]
        if (
            style.startswith("\\math")
            and tokens
            and all(token.kind == "name" and token.is_plain for token in tokens)
        ):
            return [self._made("name", f"{style}{{{' '.join(token.value for token in tokens)}}}", start)]
        return list(tokens) if is_bold else [whole]

    def _switched(self, switch: str) -> list[Symbol]:
        """{\\rm KL} is \\mathrm{KL}."""
        self._next()
        start, command = self.start, known.SWITCHES[switch]
        if command in known.STYLES:
            return self._styled(known.STYLES[command], self._deeper("}"), start)
        return self._upright(self.position, self._to_brace(), start, is_math=True)

    def _text(self, command: str, start: int) -> list[Symbol]:
        if self._peek() == "*":
            self._next()
        if self._peek() != "{":
            return self._argument()
        self._next()
        is_math = command.startswith(("\\math", "\\operator"))
        tokens = self._upright(self.position, self._to_brace(), start, is_math=is_math)
        return (
            self._styled("\\mathbf", tokens, start)
            if command == "\\textbf" and len(tokens) == 1 and tokens[0].kind == "name"
            else tokens
        )

    def _upright(self, first: int, written: str, start: int, *, is_math: bool) -> list[Symbol]:
        """A name, words with formulas among them, or only a formula."""
        words = _TEXT_LOOKS.sub("", written).replace("\\_", "_").replace("~", " ")
        name = words.replace(" ", "") if is_math else words.strip()
        if name in known.WORDS:
            return [self._made("operator", known.WORDS[name], start)]
        is_spaced = not is_math and words != name and len(name) > 1
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) and not (is_spaced or _LINKING.fullmatch(name)):
            value = name if name in ("d", "e") else f"\\mathrm{{{re.sub('[-_]', '', name)}}}"
            return [self._made("operator" if value in _FANCY else "name", _FANCY.get(value, value), start)]
        is_formula = is_math and not re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}", words)
        tokens: list[Symbol] = []
        for index, part in enumerate(re.split(r"\$", written)):
            if index % 2 or is_formula:
                inner = _Lexer(Excerpt(part, self.offsets[first : first + len(part)]))
                inner.depth = self.depth
                tokens += inner._deeper("")
            elif said := _TEXT_LOOKS.sub("", part).replace("\\ ", " ").strip(" ~\n"):
                kind: SymbolKind = "sign" if said in (",", ".", ";") else "words"
                tokens.append(
                    Symbol(kind, said, self.offsets[first], self.offsets[first + len(part) - 1] + 1)
                )
            first += len(part) + 1
        return tokens

    def _stacked(self, command: str, start: int) -> list[Symbol]:
        first = self.position
        script = paired(self._argument())
        note, base = self.text[first : self.position], self._argument()
        if len(base) != 1:
            return [self._made("built", command[1:], start, script, paired(base))]
        end = self.offsets[self.position - 1] + 1
        if base[0].kind in ("relation", "logic"):
            defines = base[0].value == "=" and _DEFINES.search(note) and "by" not in note
            return [replace(base[0], value=":=" if defines else base[0].value, note=note)]
        below, above = (script, base[0].above) if command == "\\underset" else (base[0].below, script)
        return [replace(base[0], below=below, above=above, start=self.offsets[start], end=end)]

    def _braced(self, start: int) -> list[Symbol]:
        """What \\underbrace holds, without its label. It groups only if it has to."""
        tokens = self._argument()
        if self._peek() in ("_", "^"):
            self._next()
            self._written()
        if tokens:
            tokens[0] = replace(tokens[0], start=self.offsets[start])
            tokens[-1] = replace(tokens[-1], end=self.offsets[self.position - 1] + 1)
        return tokens


def _joined(first: Symbol, relation: Symbol) -> list[Symbol]:
    """\\not= and : = are one sign each."""
    if first.value == "\\not":
        return [
            replace(
                relation, value="!=" if relation.value == "=" else f"not {relation.value}", start=first.start
            )
        ]
    if first.value in (":", "\\vcentcolon") and relation.value == "=":
        return [replace(relation, value=":=", start=first.start)]
    return [first, relation]
