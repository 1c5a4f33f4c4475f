"""Short passages in which the words around a step decide its verdict: one on each line of `passages/`."""

from pathlib import Path

import pytest

from pacverify import audit_document

# The labels are model-labelled. An unproved step is false as it is meant, and a quiet one is true.
ALLOWED = {"unproved": ("unchecked", "query", "wrong"), "quiet": ("unchecked", "follows", "assumed")}
PASSAGES = [
    pytest.param(*line.split(": ", 1), id=f"{path.stem}-{number}")
    for path in sorted(Path(__file__).with_name("passages").glob("*.txt"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
]


@pytest.mark.parametrize(("expected", "text"), PASSAGES)
def test_the_last_step_of_a_passage(expected, text):
    step = audit_document(text="% LaTeX\n" + text).findings[-1]
    assert step.verdict in ALLOWED.get(expected, (expected,))
    assert "prover failed" not in step.message
