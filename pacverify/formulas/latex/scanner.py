"""LaTeX cut into tokens. The scanner never fails: what it does not know becomes an UNKNOWN token.

It does what a grammar cannot: TeX takes one character as an argument (`\\frac12`), and a bar may open
or close.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Any, NamedTuple

from pacverify.formulas.latex import symbols
from pacverify.formulas.latex.numerals import read_numeral
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.latex.symbols import FUNCTION_WORDS, GREEK_WORDS, SYMBOLS
from pacverify.formulas.names import canonical


class Lexeme(NamedTuple):
    type: str
    value: Any  # a text, or what `notation` has built from several tokens
    start: int
    end: int


def _any_of(words: str) -> str:
    return rf"\\(?:{'|'.join(words.split())})(?![A-Za-z])"


SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣ", "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₙₜ"
VULGAR_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
SKIPPED = (
    rf"[\s$\u200b\u2061\u2062]+|~(?!=)|\\[,;:! \n>()\[\]]|\\(?:left|right)\.|\{{\}}"
    rf"|{_any_of(symbols.DECORATION)}|{_any_of(symbols.WITH_IGNORED_ARGUMENT)}\*?\s*{_GROUP}"
)
_REMARK = (
    r"\\(?:overset|underset|stackrel)\{(?:[^{}?!]|\{[^{}?!]*+\})*+\}(?=\s*\{?\s*(?:[=<>]|\\approx|\\[lg]e))"
)
_LONG_SIGNS = sorted((s for s in SYMBOLS if len(s) > 1 and s[0] != "\\"), key=len, reverse=True)
_NEXT = re.compile(
    rf"(?:{SKIPPED})*+(?:"
    r"(?P<number>[0-9]|\.[0-9])|(?P<word>[A-Za-z])|(?P<brace>[{}])"
    rf"|(?P<wrapper>(?:{_any_of(symbols.WRAPPERS)}|\\(?:textcolor|colorbox){_GROUP}|{_REMARK})\s*\{{?)"
    r"|(?P<labelled>\\(?:under|over)brace\s*\{)"
    rf"|(?P<text>(?:{_any_of(symbols.TEXT_COMMANDS)}|\\operatorname\*?)\s*{_GROUP})"
    r"|(?P<environment>\\begin\s*\{(?:array|alignat\*?|alignedat)\}\{[^{}]*\}|\\(?:begin|end)\s*\{[^{}]*\})"
    r"|(?P<row>\\\\\*?(?:\[[-0-9. ]+[a-z]{2}\])?|\\cr\b|\\newline\b)"
    r"|(?P<mark>\^\s*(?:\{\s*(?:\*|\\ast|\\star|(?:\\prime\s*)+)\s*\}|\*|\\ast|\\star|\\prime))"
    r"|(?P<side>\^\s*(?:\{\s*[-+]\s*\}|[-+](?=\s*\}))|(?<=[0-9])[-+](?=\s*\}))"
    r"|(?P<negation>\\not\s*=|!=(?<=\s..))"
    rf"|(?P<subscript>_|[{SUBSCRIPTS}]+)|(?P<superscript>[{SUPERSCRIPTS}]+)|(?P<vulgar>[{VULGAR_FRACTIONS}])"
    rf"|(?P<symbol>\\[A-Za-z]+|\\.|{'|'.join(map(re.escape, _LONG_SIGNS))}|.))?",
    re.DOTALL,
)
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_IN_WORD = re.compile(r"[A-Za-z0-9_]")
_LETTERS = re.compile(r"[A-Za-z]+")
_NUMBERED = re.compile(r"[A-Za-z]+[0-9]+(?![0-9.])")
_BARE_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_LOG_BASE = re.compile(r"10(?![0-9.])|.")
_TIMES_X = re.compile(
    r"(?<=[0-9])(?<!\b0)x(?=[0-9])|(?<=[0-9)%] )x(?= (?:[0-9]|\(-?[0-9.]+[^A-Za-z\\]*?\)|l[no]))"
)
_INDEX = re.compile(rf"\s*({_GROUP}|\\[A-Za-z]+(?:{_GROUP})?|[0-9]+|\w)")
_LABEL = re.compile(rf"\s*[_^]{_INDEX.pattern}")
_WORD_INDEX = re.compile(r"([A-Za-z][A-Za-z0-9]*)")
_INDEX_MARKUP = re.compile(rf"{_any_of(symbols.TEXT_COMMANDS + ' rm ensuremath')}|[\\{{}}\s]")
_TEXT_SPACE = re.compile(r"\\[,;: ]|~")
ENDS_OPERAND = frozenset({"NUMBER", "NAME", "CLOSE", "RBRACE", "SUBSCRIPT", "PRIME", "BANG", "PERCENT"})
_NO_MORE_BARS = re.compile(r"(?:(?!vert)[^][()|]|[(\[][^][()|]*+[])])*+[])]")
OPENING, CLOSING = frozenset({"OPEN", "LBRACE", "DEGREE"}), frozenset({"CLOSE", "RBRACE"})
_ARGUMENTS = {"FRACTION": 2, "ACCENT": 1}


def scan(text: str, reading: Reading) -> list[Lexeme]:
    r"""The tokens of a formula, without its spacing and decoration.

    >>> [token.value for token in scan(r"\tfrac12\,\log_2 1{,}024", Reading())]
    ['/', '1', '2', 'log', '_', '2', '1024']
    """
    return Scanner(text, reading, 0).run()


def flat_subscript(written: str) -> str:
    """A subscript as part of a name."""
    name = canonical(_INDEX_MARKUP.sub("", written))
    for sign, word in (("+", "_plus_"), ("-", "_minus_"), ("*", "star"), ("'", "prime"), ("^", "_to_")):
        name = name.replace(sign, word)
    return re.sub(r"[^A-Za-z0-9]+", "_", name)


class Scanner:
    def __init__(self, text: str, reading: Reading, start: int) -> None:
        self.text, self.reading = text, reading
        self.tokens: list[Lexeme] = []
        self.position = start
        self.wanted = 0  # arguments that the last command still takes
        self.braces: list[int | None] = []  # `wanted` outside each open brace; None for a wrapper's
        self.labelled: list[int] = []  # the depths of open \underbrace groups
        self.brackets: list[str] = []

    def run(self) -> list[Lexeme]:
        while (match := self.next_match()) and (kind := match.lastgroup):
            self.position = match.end()
            getattr(self, f"_{kind}")(match[kind], match.start(kind))
        return self.tokens

    def next_match(self) -> re.Match[str] | None:
        """Its group names the method that reads it."""
        return _NEXT.match(self.text, self.position)

    def _emit(self, kind: str, value: str, start: int, end: int | None = None) -> None:
        if end is not None:
            self.position = end
        self.tokens.append(Lexeme(kind, value, start, self.position))
        self.wanted = _ARGUMENTS.get(kind) or (self.wanted and self.wanted - 1)

    def _after(self, *kinds: str) -> bool:
        """Whether the last tokens are of these types."""
        return tuple(token.type for token in self.tokens[-len(kinds) :]) == kinds

    def _last(self) -> str:
        return self.tokens[-1].type if self.tokens else ""

    def _number(self, first: str, start: int) -> None:
        last = self._last()
        if self.wanted and first.isdigit():
            self._emit("NUMBER", first, start)
        elif last in ("CARET", "UNDERSCORE"):
            match = (_BARE_NUMBER if last == "CARET" else _LOG_BASE).match(self.text, start)
            assert match
            digits = match[0]
            if last == "CARET" and digits[:2].isdigit() and digits[1:] and digits[1:].strip("0"):
                digits = first if self.reading.takes(Ambiguity.ONE_DIGIT_EXPONENT) else digits
            self._emit("NUMBER" if digits != "." else "UNKNOWN", digits, start, start + len(digits))
        else:
            decimal, end = read_numeral(self.text, start, self.reading)
            self._emit("NUMBER" if decimal else "UNKNOWN", decimal or self.text[start:end], start, end)

    def _word(self, letter: str, start: int) -> None:
        reading = self.reading
        if not _IN_WORD.match(self.text, start + 1) and letter != "x":
            return self._emit("NAME", letter, start)
        if reading.document and letter == "x" and _TIMES_X.match(self.text, start, start + 80):
            return self._emit("TIMES", "*", start)
        whole, letters = (_matched(pattern, self.text, start) for pattern in (_WORD, _LETTERS))
        if whole in ("log2", "log10") and not self.text[start + len(whole) :][:2].strip().startswith("("):
            whole = letters if not _BARE_NUMBER.match(self.text, start + len(whole) + 1) else whole
        for word in (whole, letters) if len(whole) > 1 else ():
            if kind := self._known(word):
                return self._emit(kind, "limit" if kind == "LIMIT" else word, start, start + len(word))
        word = letter
        if not self.wanted and (len(letters) == 1 or (reading.document and len(letters) > 2)):
            word = _matched(_NUMBERED, self.text, start) or letters
        return self._emit("NAME", word, start, start + len(word))

    def _known(self, word: str) -> str | None:
        if word in self.reading.names or word in self.reading.functions or word in GREEK_WORDS:
            return "NAME"
        return "FUNCTION" if word in FUNCTION_WORDS else "LIMIT" if word == "lim" else None

    def _brace(self, brace: str, start: int) -> None:
        if brace == "{":
            self._emit("LBRACE", brace, start)
            self.braces.append(self.wanted)
            self.wanted = 0
        elif (outside := self.braces.pop() if self.braces else 0) is not None:
            self._emit("RBRACE", brace, start)
            self.wanted = outside
            if self.labelled[-1:] == [len(self.braces)]:
                self.labelled.pop()
                label = _LABEL.match(self.text, self.position)
                self.position = label.end() if label else self.position

    def _labelled(self, _: str, start: int) -> None:
        self.labelled.append(len(self.braces))
        self._brace("{", start)

    def _wrapper(self, command: str, start: int) -> None:
        if command.endswith("{"):
            if self.wanted or self._last() in ("CARET", "ROOT", "FUNCTION"):
                self._brace("{", start)
            else:
                self.braces.append(None)

    def _text(self, command: str, start: int) -> None:
        words = _TEXT_SPACE.sub(" ", command[command.index("{") + 1 : -1]).replace("\\_", "_").strip()
        if kind := self._known(words) or ("NAME" if words in ("e", "d") else None):
            self._emit(kind, words, start)
        elif words and (words[0].isdigit() or words in SYMBOLS):
            inner = command.index("{") + 1
            self.position = start + inner
            self.braces.append(None)
        elif words:
            self._emit("TEXT", words, start)

    def _environment(self, command: str, start: int) -> None:
        name = command[command.index("{") + 1 : command.index("}")].strip("* ")
        self._emit("BEGIN" if command.startswith("\\begin") else "END", name, start)

    def _row(self, _: str, start: int) -> None:
        self._emit("ROW", "\\\\", start)

    def _mark(self, mark: str, start: int) -> None:
        for _ in range(mark.count("prime")):
            self._emit("PRIME", "'", start)
        if "prime" not in mark:
            self._emit("SUBSCRIPT", "star", start)

    def _side(self, mark: str, start: int) -> None:
        self._emit("SIDE", "+" if "+" in mark else "-", start)

    def _negation(self, _: str, start: int) -> None:
        self._emit("RELATION", "!=", start)

    def _subscript(self, mark: str, start: int) -> None:
        last = self.tokens[-1] if self.tokens else Lexeme("", "", 0, 0)
        is_formula = last.type in ("FUNCTION", "LIMIT") or self._after("FUNCTION", "CARET", "NUMBER")
        if mark != "_":
            plain = unicodedata.normalize("NFKC", mark)
            if is_formula:
                self._emit("UNDERSCORE", "_", start)
            return self._emit(
                "SUBSCRIPT" if not is_formula else "NUMBER" if plain.isdigit() else "NAME", plain, start
            )
        if is_formula:
            return self._emit("UNDERSCORE", "_", start)
        index = self.reading.document and _WORD_INDEX.match(self.text, self.position)
        if not (index := index or _INDEX.match(self.text, self.position)):
            return self._emit("UNKNOWN", mark, start)
        return self._emit("SUBSCRIPT", flat_subscript(index[1]), start, index.end())

    def _superscript(self, raised: str, start: int) -> None:
        inner = scan(unicodedata.normalize("NFKC", raised), self.reading)
        self._emit("CARET", "^", start)
        self._emit("LBRACE", "{", start)
        self.tokens += [token._replace(start=start + token.start, end=start + token.end) for token in inner]
        self._emit("RBRACE", "}", start)

    def _vulgar(self, fraction: str, start: int) -> None:
        self._emit("FRACTION", "/", start)
        for part in unicodedata.normalize("NFKC", fraction).split("⁄"):
            self._emit("NUMBER", part, start)

    def _symbol(self, symbol: str, start: int) -> None:
        if symbol == "||" and self.brackets[-1:] == ["abs"]:
            symbol, self.position = "|", start + 1
        kind, value = SYMBOLS.get(symbol, ("UNKNOWN", symbol))
        if kind == "UNKNOWN" and symbol[0] == "\\" and (known := self._known(symbol[1:])):
            kind, value = known, symbol[1:]  # an author's macro for a known name: \kl
        if kind == "BAR":
            closes = self.brackets[-1:] == ["abs"] and self._last() in ENDS_OPERAND
            kind = "CLOSE" if closes else "COMMA" if self._bar_separates() else "OPEN"
        if kind == "OPEN":
            self.brackets.append("kl" if self.tokens and self.tokens[-1].value == "kl" else value)
            kind = "DEGREE" if value == "[" and self._last() == "ROOT" else kind
        elif kind == "CLOSE" and self.brackets:
            self.brackets.pop()
        self._emit(kind, value, start)

    def _bar_separates(self) -> bool:
        """Whether the bar just read is that of kl(q | p), or of a document's P(A | B)."""
        if self.brackets[-1:] == ["kl"]:
            return self._last() in ENDS_OPERAND
        is_inside = self.reading.document and self.brackets[-1:] not in ([], ["abs"])
        return is_inside and bool(_NO_MORE_BARS.match(self.text, self.position, self.position + 200))


def _matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    match = pattern.match(text, start, start + 64)  # bounded, so that a long run of letters stays linear
    return match[0] if match else ""
