"""What the macros of a few common packages mean, since only an author's own style files are read."""

from pacverify.audit.documents.tex.definitions import NO_VALUE, Macro, Slot

_BRACKETS = {"round": ("(", ")"), "square": ("[", "]"), "curly": (r"\{", r"\}")}
_BARS = {"abs": ("|", "|"), "norm": (r"\|", r"\|")}
_MAYBE_BRACED = (Slot("braced", NO_VALUE),)


def _around(before: Slot, **names: str) -> dict[str, Macro]:
    """Each puts one kind of bracket around its argument. What comes `before` only sets their size."""
    pairs = {name: (_BRACKETS | _BARS)[kind] for name, kind in names.items()}
    return {
        f"\\{name}": Macro(rf"\left{left} #2\right{right} ", (before, Slot()))
        for name, (left, right) in pairs.items()
    }


PACKAGES = {
    "physics": {
        **_around(
            Slot("star"), abs="abs", vqty="abs", norm="norm", pqty="round", bqty="square", Bqty="curly"
        ),
        "\\qty": Macro(r"\IfValueT{#1}{\left\{ #1\right\}}", _MAYBE_BRACED),
        "\\dd": Macro(r"\mathrm{d} "),
    },
    "commath": {
        **_around(Slot("optional"), abs="abs", norm="norm", sbr="square", cbr="curly", **{"del": "round"}),
        "\\dif": Macro(r"\mathrm{d} "),
    },
}
