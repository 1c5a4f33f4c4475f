"""Small PDFs, written here with the standard fonts."""

import re

import pytest

from pacverify.audit.pdf.document import read_paper

FONTS = {"T": "Helvetica", "S": "Symbol", "Y": "CMSY10"}
SYMBOLS = {"δ": ("S", "d"), "′": ("S", "\xa2"), "∞": ("Y", "1"), "\ufffd": ("Y", "w")}
PROSE = "We describe the experiments in some detail here, and leave all of the rest for the appendix to tell"


class Paper:
    """Coordinates are points from the top left. In text, ^{…} is raised, _{…} lowered and ~ a thin space."""

    def __init__(self):
        self.pages, self.page_entries, self.trailer = [[]], "", ""

    def new_page(self):
        self.pages.append([])
        return self

    def draw(self, operators):
        self.pages[-1].append(operators)
        return self

    def text(self, x, y, text, size=10, state=""):
        shown = []
        for part in filter(None, re.split(rf"([\^_]\{{.*?\}}|[~{''.join(SYMBOLS)}])", text)):
            rise = {"^{": 0.4, "_{": -0.2}.get(part[:2], 0)
            font, code = SYMBOLS.get(part, ("T", part[2:-1] if rise else part))
            string = "[-167] TJ" if part == "~" else f"<{code.encode('cp1252').hex()}> Tj"
            shown.append(f"/{font} {size * (0.7 if rise else 1)} Tf {rise * size} Ts {string}")
        return self.draw(f"q {state} BT {x} {792 - y} Td {' '.join(shown)} ET Q")

    def prose(self, y, lines=4, x=72, length=None):
        for line in range(lines):
            self.text(x, y + 12 * line, PROSE[:length])
        return self

    def line(self, left, top, right, bottom):
        return self.draw(f"0.4 w {left} {792 - top} m {right} {792 - bottom} l S")

    def rule(self, y, left=100, right=400):
        return self.line(left, y, right, y)

    def row(self, y, cells, x=106, step=70):
        for column, cell in enumerate(cells):
            if cell:
                self.text(x + step * column, y, cell)
        return self

    def table(self, y, header, rows, x=106, step=70, ruled=True):
        """With rules above and below the header and at the foot, which is 22 + 12 len(rows) below `y`."""
        self.row(y + 12, header, x, step)
        for number, cells in enumerate(rows):
            self.row(y + 29 + 12 * number, cells, x, step)
        for drop in (0, 17, 22 + 12 * len(rows)) if ruled else ():
            self.rule(y + drop, x - 6, x + step * len(header) - 6)
        return self

    def captioned(self, header, rows, **layout):
        return self.text(106, 100, "Table 1: Results on the usual data.").table(110, header, rows, **layout)

    def data(self):
        encodings = {"T": "/Encoding /WinAnsiEncoding"}
        fonts = "".join(
            f"/{key} <</Type /Font /Subtype /Type1 /BaseFont /{name} {encodings.get(key, '')}>>"
            for key, name in FONTS.items()
        )
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(self.pages)))
        objects = [
            "<</Type /Catalog /Pages 2 0 R>>",
            f"<</Type /Pages /Kids [{kids}] /Count {len(self.pages)}>>",
        ]
        for number, page in enumerate(self.pages):
            stream = "\n".join(page)
            objects.append(
                f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {self.page_entries} "
                f"/Resources <</Font <<{fonts}>>>> /Contents {4 + 2 * number} 0 R>>"
            )
            objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        text, index = "%PDF-1.4\n", "0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            index += f"{len(text):010} 00000 n \n"
            text += f"{number} 0 obj\n{body}\nendobj\n"
        count = len(objects) + 1
        trailer = f"trailer <</Size {count} /Root 1 0 R {self.trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
        return f"{text}xref\n0 {count}\n{index}{trailer}".encode("ascii")

    def read(self):
        return read_paper(self.data(), with_sentences=True)

    def only_table(self):
        (table,) = self.read().tables
        return table

    def save(self, name="paper.pdf"):
        with open(name, "wb") as file:
            file.write(self.data())
        return name


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Paper()


@pytest.fixture
def results(paper):
    """With n = 30000 and δ = 0.01, the first bound follows and the second is too tight."""
    paper.text(72, 300, "All bounds use δ = 0.01. The training set has 30,000 examples in every run.")
    rows = [["first", "0.1277", "0.1000", "100.0"], ["second", "0.1211", "0.1000", "100.0"]]
    return paper.captioned(["Run", "Bound", "Train error", "KL"], rows)
