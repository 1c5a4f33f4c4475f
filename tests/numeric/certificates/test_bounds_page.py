"""docs/bounds.md says what the catalogue says."""

from pathlib import Path

import pytest

from pacverify.formulas.catalogue import CATALOGUE

PAGE = Path(__file__).parents[3] / "docs" / "bounds.md"


def section(entry):
    rows = {
        "Formula": entry.formula and f"`{entry.formula}`",
        "Domain": "; ".join(f"`{parameter.name}` {parameter.domain}" for parameter in entry.parameters),
        "Edges": entry.edges,
        "Hypotheses": "; ".join(entry.hypotheses),
        "Convention": entry.convention,
        "Source": entry.citation,
    }
    lines = [f"- **{label}:** {text}" for label, text in rows.items() if text]
    return "\n".join([f"### {entry.name}", "", f"`{entry.signature}`: {entry.meaning}.", "", *lines, "", ""])


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_each_entry_has_its_section(entry):
    assert section(entry) in PAGE.read_text("utf-8"), f"docs/bounds.md should say:\n\n{section(entry)}"


def test_the_page_has_no_other_entries():
    headings = [line[4:] for line in PAGE.read_text("utf-8").splitlines() if line.startswith("### ")]
    assert sorted(headings) == sorted(CATALOGUE)
