"""What a glyph means. Many PDFs give only its position in the font, or pass that off as a character."""

import re
import unicodedata
from functools import lru_cache

UNKNOWN = "\ufffd"

# TeX's encodings of its mathematical fonts (OML, OMS and OMX), and of its text fonts (OT1 and T1).
_ITALIC = dict(enumerate("ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ")) | {
    ord(code): sign for code, sign in zip(":;<=>?@`", ".,</>⋆∂ℓ", strict=True)
}
_SYMBOLS = dict(enumerate("−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽")) | {
    ord(code): sign for code, sign in zip(">?bcdefghijkprxyz", "⊤⊥⌊⌋⌈⌉{}⟨⟩|∥√∇§†‡", strict=True)
}
_EXTENSION = dict(enumerate("()[]⌊⌋⌈⌉{}⟨⟩|∥/\\()()[]")) | {
    ord(code): sign for code, sign in zip("PXbcdefgpqrs", "ΣΣˆˆˆ˜˜˜√√√√", strict=True)
}
_TEXT = dict(enumerate("ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄ")) | {21: "–", 22: "—"} | dict(enumerate("ﬀﬁﬂﬃﬄ", 27))
_FAMILIES = (
    (re.compile(r"CMMI|MathItalic|[tp]xmi|MTMI|NewTXMI", re.I), _ITALIC),
    (re.compile(r"CMB?SY|MathSymbols|[tp]xsy|MTSY", re.I), _SYMBOLS),
    (re.compile(r"CMEX|MathExtension|[tp]xex|MTEX", re.I), _EXTENSION),
    (re.compile(r"CM(?:R|BX|TI|SS|SL|CSC|TT)|SF[A-Z]{2}\d", re.I), _TEXT),
)
# macOS saves the first positions of a font as these characters, and the rest of them as 0.
_MACOS = dict(
    zip(
        "⇥⇤⇧⌃⌥⌦↵✏⇣⌘✓◆\uf8ff⌫⇠⇡⇢⌧",
        (2, 3, 5, 6, 7, 10, 11, 15, 16, 17, 18, 19, 20, 23, 24, 25, 26, 28),
        strict=True,
    )
)
_SAME = str.maketrans({"µ": "μ", "∆": "Δ", "‐": "-", "\xad": "-", "∗": "*", "⋆": "*"})
_BROKEN_HYPHEN = (2, 0xFFFE)  # what PDFium makes of a hyphen at the end of a line


@lru_cache(maxsize=4096)
def character(code: int, font: str, mapped: bool) -> str:
    """The text of a glyph. `mapped` says that the PDF gives `code` as Unicode, and not as a position.

    >>> character(ord("1"), "CMSY7", True), character(ord(":"), "CMMI10", False)
    ('∞', '.')
    >>> character(ord("7"), "Pictures", False) == UNKNOWN
    True
    """
    text = _character(code, font, mapped)
    if 0x1D400 <= ord(text) < 0x1D800 or "ﬀ" <= text <= "ﬄ":  # mathematical letters and ligatures
        text = unicodedata.normalize("NFKC", text)
    return text.translate(_SAME)


def _character(code: int, font: str, mapped: bool) -> str:
    if not 0 < code <= 0x10FFFF:
        return UNKNOWN
    text = chr(code)
    encoding = next((encoding for name, encoding in _FAMILIES if name.search(font)), None)
    if encoding in (_ITALIC, _SYMBOLS, _EXTENSION):
        # These fonts have no space, and only the italic one has digits or small letters.
        is_position = (
            not mapped
            or text in _MACOS
            or text in " !?:;`"
            or (encoding is not _ITALIC and text.isascii() and text.isalnum())
        )
        is_letter = text.isascii() and (
            text.isalnum() if encoding is _ITALIC else encoding is _SYMBOLS and text.isupper()
        )
        if is_position and not is_letter:
            return encoding.get(_MACOS.get(text, code), UNKNOWN)
    elif not mapped:
        if encoding and code in encoding:
            return encoding[code]
        return text if 32 <= code < 127 and (encoding or not font) else UNKNOWN  # a bitmap font has no name
    if code in _BROKEN_HYPHEN:
        return "-"
    return (
        UNKNOWN if unicodedata.category(text) in ("Cc", "Co", "Cn", "Cs") and text not in "\t\r\n" else text
    )
