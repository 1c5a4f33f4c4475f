"""The HTML report shows the evidence, loads nothing, and keeps users' text as text."""

import base64
import re
import struct
import zlib
from html.parser import HTMLParser

import pytest

from pacverify.audit.tables.auditor import audit_table
from pacverify.core.findings import Finding, Report, Step, Verdict
from pacverify.render.html.mathml import typeset
from pacverify.render.html.report import as_html

HOSTILE = '<script>alert(1)</script><img src="x">'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute, tag=None):
        return [
            found[attribute] for name, found in self.elements if attribute in found and tag in (None, name)
        ]

    def assert_self_contained(self):
        assert not {"script", "img", "link", "iframe"} & {name for name, _ in self.elements}
        links = [link for link in self.values("href") if not link.startswith("data:image/png")]
        assert set(links) <= {f"#{anchor}" for anchor in self.values("id")}


def test_a_pdf_shows_its_page_and_marks(results, cli):
    status, out, _ = cli(
        "audit", results.save(), "--set", "n=30000", "--set", "delta=0.01", "--format", "html"
    )
    page = Parsed(out)
    assert status == 1
    assert out.isascii()
    page.assert_self_contained()
    assert {"cell unsafe", "cell consistent", "input", "dot unsafe", "dot consistent"} <= set(
        page.values("class")
    )
    png = base64.b64decode(page.values("href", "image")[0].partition(",")[2])
    width, height = struct.unpack(">II", png[16:24])
    pixels = zlib.decompress(png[41:-16])
    x, y, across, down = (round(float(value) * height / 792) for value in mark(page, "cell unsafe"))
    inside = [
        pixels[row * (width + 1) + 1 + column]
        for row in range(y, y + down)
        for column in range(x, x + across)
    ]
    assert 0.1 < sum(shade < 128 for shade in inside) / len(inside) < 0.5  # the mark lies on ink


def mark(page, kind):
    start = next(at for at, (_, found) in enumerate(page.elements) if found.get("class") == kind)
    return [page.elements[start + 2][1][name] for name in ("x", "y", "width", "height")]


@pytest.mark.parametrize("reported", ["0.5", "0", "1e-400", "1e400", "-3"])
def test_the_plot_takes_any_number(reported):
    report = audit_table(
        [{"id": HOSTILE, "reported": reported, "x": "0.5"}], formula="x", exact="x", explain=False
    )
    page = Parsed(as_html([(HOSTILE, report, True)]))
    page.assert_self_contained()
    assert HOSTILE in page.text
    assert all(0 <= float(y) <= 316 for y in page.values("y1"))


def test_a_document_shows_queries_first_and_then_every_step():
    premise = {"kind": "line", "text": "y = 2", "line": 3}
    findings = (
        Finding("a", Verdict.ASSUMED, "first", "p.tex", 3, details={"latex": "y = 2"}),
        Finding(
            "b",
            Verdict.FOLLOWS,
            "second",
            "p.tex",
            5,
            steps=(Step(HOSTILE, "y > 1", "y > 1"),),
            details={"latex": r"\frac{y}{2} = 1", "premises": [premise]},
        ),
        Finding(
            "c",
            Verdict.QUERY,
            "third",
            "p.tex",
            7,
            details={"latex": rf"\text{{{HOSTILE}}}", "source": HOSTILE},
        ),
    )
    page = Parsed(as_html([("p.tex", Report(findings, (HOSTILE,)), False)]))
    page.assert_self_contained()
    assert re.findall(r"first|second|third", page.text) == ["third", "first", "second", "third"]
    assert page.values("href", "a") == ["#a1-3", "#a1-1"]
    assert "mfrac" in dict(page.elements)


@pytest.mark.parametrize(
    "latex", [r"\href{https://example.org}{x}", r"\style{color:red}{x}", r"\class{badge}{x}"]
)
def test_a_formula_cannot_link_or_style(latex):
    assert not {key for _, found in Parsed(typeset(latex)).elements for key in found} & {
        "href",
        "style",
        "class",
    }


@pytest.mark.parametrize("latex", ["x^", r"\left( x", r"\def\a{\a\a}\a", "{" * 1500 + "}" * 1500])
def test_a_formula_that_cannot_be_typeset_is_shown_as_written(latex):
    assert typeset(latex) == f"<code>{latex}</code>"
