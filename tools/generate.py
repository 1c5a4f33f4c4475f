"""Write what follows from the catalogue: the type stubs of its functions and their sections in the docs.

Run `python tools/generate.py` after changing an entry. A test fails while a file is out of date.
"""

from pathlib import Path

from pacverify.bounds import CATALOGUE, FAMILIES
from pacverify.bounds.entry import Bound

ROOT = Path(__file__).parents[1]
MARK = "Generated from the catalogue by tools/generate.py"
LONGEST_FORMULA = 300  # past this, the entry's meaning says it better


def _arguments(names: tuple[str, ...], kind: str) -> str:
    return ", ".join(f"{name}: {kind}" for name in names)


def _overloads(name: str, names: tuple[str, ...], result: str = "{}") -> str:
    return "".join(
        f"@overload\ndef {name}({_arguments(names, given)}) -> {result.replace('{}', returned)}: ...\n"
        for given, returned in (("float", "float"), ("ArrayLike", "Array"))
    )


def _float64_stub() -> str:
    return (
        '# mypy: disable-error-code="overload-overlap"\n'
        "from typing import overload\n\nfrom numpy.typing import ArrayLike\n\n"
        "from pacverify.numeric.float64.arrays import Array\n"
        "from pacverify.numeric.float64.gibbs import GibbsPosterior as GibbsPosterior\n"
        "from pacverify.numeric.float64.gibbs import gibbs_posterior as gibbs_posterior\n\n"
        + _overloads("kl_inverse_gradient", CATALOGUE["kl_inverse"].names, "tuple[{}, {}]")
        + "".join(
            _overloads(name, entry.names, "float" if entry.summed else "{}")
            for name, entry in CATALOGUE.items()
        )
    )


def _certified_stub() -> str:
    return (
        "from pacverify.numeric.certified.enclosure import Enclosure, Real\n"
        "from pacverify.numeric.certified.rounding import Rounding\n\n"
    ) + "".join(
        f"def {name}({_arguments(entry.names, 'Real')}, *, digits: int = 50, "
        f'rounding: Rounding = "{entry.rounding}") -> Enclosure: ...\n'
        for name, entry in CATALOGUE.items()
    )


def _section(entry: Bound) -> str:
    domain = [f"`{parameter.name}` {parameter.domain}" for parameter in entry.parameters]
    rows = {
        "Formula": 0 < len(entry.formula or "") < LONGEST_FORMULA and f"`{entry.formula}`",
        "Domain": "; ".join([*domain, *(f"`{condition}`" for condition in entry.conditions)]),
        "Edges": entry.edges,
        "Hypotheses": "; ".join(entry.hypotheses),
        "Convention": entry.convention,
        "Source": entry.citation,
    }
    lines = "".join(f"- **{label}:** {text}\n" for label, text in rows.items() if text)
    return f"\n### {entry.name}\n\n`{entry.signature}`: {entry.meaning}.\n\n{lines}"


def _page(written: str) -> str:
    """The page keeps what stands above the mark. A family's docstring gives its heading and introduction."""
    page = written.partition(f"<!-- {MARK}")[0] + f"<!-- {MARK}, from here on. -->\n"
    for family in FAMILIES:
        heading, _, introduction = str(family.__doc__).partition(".\n")
        page += f"\n## {heading}\n{introduction}" + "".join(map(_section, family.ENTRIES))
    return page


def generated() -> dict[Path, str]:
    head, page = f"# {MARK}.\n# fmt: off\n# ruff: noqa: E501\n", ROOT / "docs/bounds.md"
    return {
        ROOT / "numeric/float64/__init__.pyi": head + _float64_stub(),
        ROOT / "numeric/certified/named.pyi": head + _certified_stub(),
        page: _page(page.read_text("utf-8")),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
