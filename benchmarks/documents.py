"""How the time of a document audit grows with the document: python benchmarks/documents.py

The baseline is markdown-it rendering the same text. Hostile texts follow, each of which must stay linear too.
"""

import math
import random
import time
from collections.abc import Callable
from string import Template

from markdown_it import MarkdownIt

from pacverify.audit.documents.auditor import audit_document
from pacverify.render.output.terminal import aligned

MEGABYTE = 1_000_000

HOSTILE = {
    "dollars that never close": "costs $x and ",
    "brackets that never close": r"\( ( \[ { ",
    "environments that never close": r"\begin{align} a &= 1 ",
    "deep nesting": "$" + "(" * 1000 + "1" + ")" * 1000 + " = 1$\n\n",
    "recursive macros": r"\def\a{\a\a} $\a = 1$ and some more words that follow it." + "\n\n",
    "huge exponents": "$9^{9^{9^{9}}} = 1e999999 + 2$ and some more words that follow it.\n\n",
    "one long sum": "1 + ",
}


SECTION = Template(r"""
## Example $number

The bound depends on the data only through the empirical risk and the complexity. For a fixed
posterior $$\rho_{$number}$$ it reads $$B_\lambda = (1 - e^{-\lambda r - c})/(1 - e^{-\lambda})$$, and its
derivative has the sign of $$r(e^\lambda - 1) - (e^{c + \lambda r} - 1)$$. We work one case by hand, to
see the size of each term.

Fix $$r = $risk$$ and $$\lambda = 2$$. With $$n = $size$$ points the complexity is
$$\ln(20)/n \approx $cost$$, so

\[ B = \frac{1 - e^{-2($risk) - $cost}}{1 - e^{-2}} \approx \frac{$top}{0.86466} \approx $bound. \]

The gap to the empirical risk is $bound − $risk = $gap, which a larger sample would narrow.
""")


def notes(size: int) -> str:
    """Worked examples with four steps each and new numbers every time. One in twenty has a slip."""
    draw, sections, length = random.Random(0), [], 0
    while length < size:
        risk, n = draw.randrange(500, 4000) / 10_000, draw.randrange(100, 5000)
        cost = round(math.log(20) / n, 6)
        top = round(1 - math.exp(-2 * risk - cost), 5) + 0.01 * (len(sections) % 20 == 0)
        bound = round(top / 0.86466, 4)
        figures = {"cost": f"{cost:.6f}", "top": f"{top:.5f}", "bound": bound, "gap": f"{bound - risk:.4f}"}
        sections.append(SECTION.substitute(figures, number=len(sections), risk=risk, size=n))
        length += len(sections[-1])
    return "".join(sections)


def seconds(work: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    work(text)
    return time.process_time() - start


def audit(text: str) -> object:
    return audit_document(text=text, only="arithmetic")


def main() -> None:
    audit(notes(10_000))
    texts = {"notes": notes} | {
        name: lambda size, piece=piece: piece * (size // len(piece)) + " = 1"
        for name, piece in HOSTILE.items()
    }
    rows = [["text", "0.1 MB", "1 MB", "growth", "against markdown-it"]]
    for name, make in texts.items():
        small, large = (seconds(audit, make(size)) for size in (MEGABYTE // 10, MEGABYTE))
        baseline = seconds(MarkdownIt().render, make(MEGABYTE)) if name == "notes" else 0
        ratio = f"{large / baseline:.1f}×" if baseline else ""
        rows.append([name, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}×", ratio])
    print(*aligned(rows), sep="\n")


if __name__ == "__main__":
    main()
