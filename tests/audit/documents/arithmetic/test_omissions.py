import pytest


@pytest.mark.parametrize(
    ("suffix", "text", "shown", "why"),
    [
        (".md", "Type `12 * 4 = 50`.", "12 * 4 = 50", "it is set as code"),
        (".md", "Text\n\n    sqrt: √16 = 5", "√16 = 5", "it is set as code"),
        (".tex", "\\begin{verbatim}\n7/2 = 9\n\\end{verbatim}", "7/2 = 9", "it is set as code"),
        (
            ".md",
            r"$\text{Poisson}(\mu = 0.8 \cdot 4 = 3.2)$",
            r"0.8 \cdot 4 = 3.2",
            "no step could be made out",
        ),
        (".md", r"Type `\frac{1}{4} = .3`", "1}{4} = .3", "it is set as code"),
        (".md", "It costs $5 + $3 = $9.", "5 + $3 = $9", "no step could be made out"),
    ],
)
def test_arithmetic_that_is_not_read_is_counted(audit, suffix, text, shown, why):
    (finding,) = audit(text, suffix)
    source, carets = finding.details["source"], finding.details["underline"]
    assert (finding.verdict, source[carets.index("^") : len(carets)]) == ("unchecked", shown)
    assert why in finding.message


def test_each_step_is_counted_once_and_in_order_and_no_comment_is(audit):
    findings = audit("`1 + 1 = 2`\n\n$2 + 2 = 4$ <!-- 3 + 3 = 7 -->\n\n$$4 + 4\n= 8 \\cdot 1\n= 8$$")
    assert [(f.line, f.verdict) for f in findings] == [
        (1, "unchecked"),
        (3, "consistent"),
        (6, "consistent"),
        (7, "consistent"),
    ]
