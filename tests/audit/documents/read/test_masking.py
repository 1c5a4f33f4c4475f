import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacverify.audit.documents.read.masking import mask

PIECES = [
    *(
        "```",
        "````",
        "~~~",
        "{example}",
        "math",
        "text",
        "> ",
        "- ",
        "    ",
        "\t",
        "\n",
        "\n\n",
        "`",
        "$",
        "│",
    ),
    *(".. ", ".. math::", ".. code::", ".. default-role:: math", ":math:", ":label: a", "::", "====", "<p>"),
    *("<sup>", "&lt;", "**", "%", "1 + 1 = 2"),
]


@pytest.mark.parametrize("syntax", ["markdown", "latex", "text", "rst"])
@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_masking_keeps_every_offset(syntax, text):
    masked = mask(text, syntax)
    assert len(masked) == len(text)
    assert all(text[offset] == "2" for offset, character in enumerate(masked) if character == "2")
