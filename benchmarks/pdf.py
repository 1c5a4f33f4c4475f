"""The time that `pacverify extract` takes on each paper, against PDFium's own time to give the text."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2

EXAMPLE = Path(__file__).parents[1] / "examples" / "results.pdf"
BASELINE = """
import sys, pypdfium2
for page in pypdfium2.PdfDocument(sys.argv[1]):
    page.get_textpage().get_text_range()
"""


def timed(*arguments: str | Path) -> tuple[float, str]:
    """The processor time of a new Python and the processes that it starts, and its output."""
    before = os.times()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), done.stdout


def measure(path: Path) -> float:
    seconds, output = timed("-m", "pacverify", "extract", path, "--format", "json")
    baseline, _ = timed("-c", BASELINE, path)
    pages, tables = len(pypdfium2.PdfDocument(path)), len(json.loads(output)["tables"])
    size = f"{pages:4} pages {tables:4} tables"
    print(f"{path.name:24} {size} {seconds:6.2f} s  {seconds / baseline:4.1f} times the plain text")
    return seconds


def repeated(pages: int, folder: str) -> Path:
    """The example's page, with its table, this many times."""
    document, path = pypdfium2.PdfDocument.new(), Path(folder, f"example-{pages}.pdf")
    document.import_pages(pypdfium2.PdfDocument(EXAMPLE), [0] * pages)
    document.save(path)
    return path


def main(papers: list[Path]) -> None:
    if papers:
        print(f"median: {statistics.median(map(measure, papers)):.2f} s of processor time")
        return
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(repeated(pages, folder)) for pages in (30, 300))
    print(f"ten times the pages take {large / small:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="*", type=Path, help="PDF files; by default, copies of the example")
    main(parser.parse_args().papers)
