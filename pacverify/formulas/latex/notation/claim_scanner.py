"""The tokens of a claim: those of arithmetic, and the signs of operators, sets and logic."""

from __future__ import annotations

import re

from pacverify.formulas.latex.notation.tokens import paired_bars, tidied
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.latex.scanner import SKIPPED, Lexeme, Scanner, flat_subscript
from pacverify.formulas.latex.symbols import CLAIM_SYMBOLS, SYMBOLS

_WORDS = "KL|Pr|Prob|Var|var|Cov|cov|Ber|Bern|Bernoulli|Bin|Binom|Binomial|Normal"
_PHRASES = {
    **dict.fromkeys(("for all", "for every", "for any", "for each"), ("QUANTIFIER", "forall")),
    "and": ("LOGIC", "and"),
    "or": ("LOGIC", "or"),
    "s.t.": ("STOP", ":"),
    "such that": ("STOP", ":"),
}
_KL = r"(?:\\(?:mathrm|text|textrm|operatorname|mathsf)\*?\{(?:kl|KL)\}|\{\\rm\ (?:kl|KL)\}|\\?kl(?![a-z]))"
_LETTER = r"(?:[A-Za-z]|\\[A-Za-z]+(?![A-Za-z{]))"
_SPECIAL = re.compile(
    rf"""(?-x:{SKIPPED})*+(?:
    (?P<inverse>\\(?:overline|underline|bar)\{{{_KL}\}}(?:\^\{{-1\}})?
        |{_KL}(?:_\{{?[-+]\}}?\^\{{-1\}}|\^\{{-1(?:,\s*[-+]\}}|\}}(?:_(?:[-+]|\{{[-+]\}}))?)))
    |(?P<named>(?:\\(?!Pr\b))?(?:{_WORDS})(?=\s*(?:\\!|\\left|\\[bB]igg?l?)*\s*[(\[_]))
    |(?P<one>\\(?:mathbf|mathbb|mathds|mathbbm|boldsymbol|bm|textbf)\s*(?:1|\{{1\}}))
    |(?P<bold>\\(?:mathbf|boldsymbol|bm|pmb)(?![A-Za-z])(?=\s*(?:\{{\s*{_LETTER}\s*\}}|{_LETTER}))
        |\\bf(?=\s*{_LETTER}\s*\}}))
    |(?P<iid>\\(?:overset|stackrel|underset)\{{[^~]{{0,12}}?i\.?i\.?d\.?\}}*\s*\{{?\\sim\}}?
        |\\sim[_^]\{{[^~]{{0,12}}?i\.?i\.?d\.?\}}+)
    |(?P<under>\\underset\s*(?=\{{))
    |(?P<roman>\{{\\(?:rm|sf)\s+[A-Za-z]{{2,}}\}})
    |(?P<transparent>\\(?:operatorname\*?|mathrm|mathit|mathsf|textnormal|text|mbox)\s*\{{
        (?=\s*(?:\$|\\(?![,;:!\ _]|rm|it|bf|sf|norm|up)[A-Za-z])))
    |(?P<label>\^\s*(?:\{{\s*)?\\(?:text|mathrm|textrm|mathsf|texttt|textsc)\s*\{{[A-Za-z][-A-Za-z\ .]+\}})
    |(?P<side>\^[-+](?=\s*(?:[-+=<>,)\]]|\\(?:[lg]eq?|cdot|right)\b|$)))
    |(?P<tensor>\\otimes(?<=\^\{{\\otimes))
    |(?P<perp>\\perp(?:\\!)*\s*\\perp)
    |(?P<outside>\\not\s*\\in(?![A-Za-z]))
    )""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|[0-9]+|[^\s{}])?\s*")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TAKES_ARGUMENT = re.compile(r"\\(math[a-z]+|text[a-z]*|ensuremath|(wide)?(hat|tilde)|bar|boldsymbol|bm)")
_SWITCHES = re.compile(r"\\(rm|it|bf|sf|normalfont|upshape)(?![A-Za-z])\s*")


def scan_claim(text: str, reading: Reading, start: int = 0, end: int | None = None) -> list[Lexeme]:
    return paired_bars(tidied(_ClaimScanner(text[:end], reading, start).run()))


def _argument_end(text: str, start: int) -> int:
    """Where the one argument that TeX would take here ends."""
    first = _ARGUMENT.match(text, start)
    assert first
    if first[1]:
        return _argument_end(text, first.end()) if _TAKES_ARGUMENT.fullmatch(first[1]) else first.end(1)
    level = 0
    for sign in _BRACE.finditer(text, first.end()):
        level += (sign[0] == "{") - (sign[0] == "}")
        if level <= 0:
            return sign.end() if level == 0 else start
    return start


class _ClaimScanner(Scanner):
    def next_match(self) -> re.Match[str] | None:
        return _SPECIAL.match(self.text, self.position) or super().next_match()

    def _named(self, word: str, start: int) -> None:
        """Without the bracket, Pr would be P times r."""
        self._emit("NAME", word.lstrip("\\"), start)

    def _inverse(self, spelling: str, start: int) -> None:
        is_lower = "underline" in spelling or "-" in spelling.replace("-1", "")
        self._emit("FUNCTION", "kl_inverse_lower" if is_lower else "kl_inverse", start)

    def _one(self, _: str, start: int) -> None:
        self._emit("NAME", "one_bb", start)

    def _bold(self, _: str, start: int) -> None:
        self._emit("ACCENT", "bf", start)

    def _iid(self, spelling: str, start: int) -> None:
        self.position -= spelling.count("}") - spelling.count("{")
        self._emit("DRAWN", "iid", start)

    def _under(self, _: str, start: int) -> None:
        """\\underset{a}{b} is b with the subscript a, unless b is a relation and a only a remark."""
        below, middle = self.position, _argument_end(self.text, self.position)
        end = _argument_end(self.text, middle)
        if end == middle:
            return self._emit("UNKNOWN", "\\underset", start)
        above = tidied(_ClaimScanner(self.text[:end], self.reading, middle).run())
        self.tokens += [token._replace(start=start) if not i else token for i, token in enumerate(above)]
        if above and above[-1].type != "RELATION":
            self.tokens.append(
                Lexeme("SUBSCRIPT", flat_subscript(self.text[below:middle]), below - 1, middle)
            )
        self.position = end
        return None

    def _roman(self, group: str, start: int) -> None:
        self._text(group, start)

    def _transparent(self, _: str, start: int) -> None:
        self._wrapper("{", start)

    def _label(self, label: str, start: int) -> None:
        """A word in a superscript is part of the name, unless a formula goes on after it."""
        end, word = _argument_end(self.text, start + 1), flat_subscript(label[1:])
        if self.text[self.position : end].strip() in ("", "}") and not self._known(word):
            self._emit("SUBSCRIPT", word, start, end)
        else:
            self._emit("CARET", "^", start, start + 1)

    def _tensor(self, _: str, __: int) -> None:
        """D^{⊗n} is D^n."""

    def _perp(self, _: str, start: int) -> None:
        self._emit("PERP", "independent", start)

    def _outside(self, _: str, start: int) -> None:
        self._emit("MEMBER", "notin", start)

    def _text(self, command: str, start: int) -> None:
        words = " ".join(_SWITCHES.sub("", command[command.index("{") + 1 : -1]).replace("\\ ", " ").split())
        if words.lower() in _PHRASES:
            return self._emit(*_PHRASES[words.lower()], start)
        if self.reading.paper and re.fullmatch("[ABCF-HJ-OQ-Z]", words):
            return self._emit("NAME", f"{words}_rm", start)
        if _SWITCHES.search(command):
            return self._emit(self._known(words) or "TEXT", words, start)
        return super()._text(command, start)

    def _subscript(self, mark: str, start: int) -> None:
        last = self.tokens[-3 if self._after("FUNCTION", "CARET", "NUMBER") else -1] if self.tokens else None
        if mark != "_" or (last and last.value in ("log", "limit") and last.type != "NAME"):
            return super()._subscript(mark, start)
        if (end := _argument_end(self.text, self.position)) == self.position:
            return self._emit("UNKNOWN", mark, start)
        return self._emit("SUBSCRIPT", flat_subscript(self.text[self.position : end]), start, end)

    def _symbol(self, symbol: str, start: int) -> None:
        if self.reading.paper and symbol.startswith("\\var") and symbol in SYMBOLS:
            return self._emit("NAME", f"{SYMBOLS[symbol][1]}_var", start)  # a paper may use φ and ϕ apart
        meaning = CLAIM_SYMBOLS.get(symbol) or SYMBOLS.get(symbol, ("", ""))
        if symbol in CLAIM_SYMBOLS or meaning[0] == "BAR":
            return self._emit(*meaning, start)
        return super()._symbol(symbol, start)
