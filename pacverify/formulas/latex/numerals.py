"""Numbers as they are typeset: with thousands separators, decimal commas and exponents."""

import re

from pacverify.formulas.latex.readings import Ambiguity, Reading

_THIN = r"(?:\\[,;: ] ?|\\thinspace ?|[~ \u00a0\u2009\u202f]|\{\\,\})"
_BRACED_COMMA = r"(?:\{,\}|,)\\! ?|\{,\}(?: (?=[0-9]{3}(?![0-9])))?"
_EXPONENT = re.compile(  # e-4, e{-4}, \mathrm{e}{-}4, \text{e-4}
    r"(?:[eE]|\\(?:mathrm|text)\{[eE]\})(?:[-+−]?[0-9]++(?!\.[0-9])|\{[-+][0-9]+\}|\{[-+]\}[0-9]+)"
    r"|\\(?:mathrm|text)\{[eE](?:[-+]?[0-9]+\}|[-+]\}[0-9]+)"
)
_EXPONENT_MARKUP = re.compile(r"\\[a-z]+|[{}]")
_SIMPLE = re.compile(r"(?:0\.[0-9]++|[0-9]++)(?=[-+*/^=)}$]| [-+*/=]|\Z)")  # most numbers, and quick to see
_SPACED = re.compile(_THIN)
_LEAD = "[1-9][0-9]{0,2}"
_COMMA_THOUSANDS = re.compile(rf"{_LEAD}(,[0-9]{{3}})+(\.[0-9]+)?|[1-9][0-9]?(,[0-9]{{2}})+,[0-9]{{3}}")
_POINT_THOUSANDS = re.compile(rf"{_LEAD}(\.[0-9]{{3}})+(,[0-9]+)?")
_DECIMAL = re.compile(r"[0-9]*[.,]?[0-9]+")


def _figures(comma: str) -> re.Pattern[str]:
    whole = rf"{_LEAD}(?:{_THIN}[0-9]{{3}}(?![0-9]))+|[0-9]+"
    decimals = r"[0-9]{3}(?:\\,[0-9]{3})*\\,[0-9]{1,3}(?![0-9.])|[0-9]+"
    return re.compile(rf"(?:{whole}|(?=\.))(?:(?:\.|{comma})(?:{decimals})){{0,12}}")


_IN_CLAIM, _IN_DOCUMENT = _figures(_BRACED_COMMA), _figures(f"{_BRACED_COMMA}|,")


def read_numeral(text: str, start: int, reading: Reading) -> tuple[str | None, int]:
    """The number at `start` as a plain decimal (None if it is no number, as 1.2.3), and where it ends."""
    if simple := _SIMPLE.match(text, start):
        return simple[0], simple.end()
    for pattern in (_IN_DOCUMENT, _IN_CLAIM) if reading.document else (_IN_CLAIM,):
        match = pattern.match(text, start)
        assert match
        decimal, end = _plain(match[0], reading), match.end()
        if decimal:
            break
    exponent = _EXPONENT.match(text, end)
    if decimal and exponent and (exponent[0][1].isdigit() or not reading.takes(Ambiguity.EULER)):
        return decimal + _EXPONENT_MARKUP.sub("", exponent[0]).replace("−", "-"), exponent.end()
    return decimal, end


def _plain(written: str, reading: Reading) -> str | None:
    if written.isdigit():
        return written
    figures, braced = re.subn(_BRACED_COMMA, ",", written)
    figures = _SPACED.sub("", figures)
    single = _DECIMAL.fullmatch(figures)
    if _COMMA_THOUSANDS.fullmatch(figures) and not (single and reading.takes(Ambiguity.DECIMAL_COMMA)):
        return figures.replace(",", "")
    if _POINT_THOUSANDS.fullmatch(figures) and (not single or reading.takes(Ambiguity.THOUSANDS_POINT)):
        return figures.replace(".", "").replace(",", ".")
    if single and "," in figures and not braced and not _COMMA_THOUSANDS.fullmatch(figures):
        reading.met.add(Ambiguity.LIST)
    return figures.replace(",", ".") if single else None
