"""How the time to audit a paper's derivations grows with their number: python benchmarks/derivations.py

The paper is made up. Of each ten steps, two are assumed, one has a slip and two cannot be checked. The
baseline is the same paper with `only="arithmetic"`. Times are processor times in one process.
"""

import sys
import time
from string import Template

from pacverify.audit.documents.auditor import audit_document
from pacverify.render.output.terminal import aligned, tally

PREAMBLE = r"""\documentclass{article}
\newcommand{\mean}[1]{\mathbb{E}_{h \sim \rho}\left[#1\right]}
\begin{document}
"""
PROOF = Template(r"""
\begin{proof}
Let $$g(h) = $k u(h) + c$$, and suppose that $$u(a) \le v(a) + $k$$. Then
\begin{align*}
\mean{g(h)} - w &= \mean{$k u(h) + c} - w \\
  &= $k \mean{u(h)} + c - w \\
  &= c + w + $k \mean{u(h)} \\
  &\le \Phi(\rho) + \frac{$k}{n}.
\end{align*}
By Jensen's inequality, \[ \mean{u(h) + $k}^2 \le \mean{(u(h) + $k)^2}. \]
Hence \[ \frac{u(a) + b}{$k} \le \frac{v(a) + b}{$k} + 1 = \frac{v(a) + b + $k}{$k} \le B(n). \]
\end{proof}
""")


def paper(steps: int, first: int = 2) -> str:
    """No two proofs are alike, so that nothing is remembered from one to the next."""
    return PREAMBLE + "".join(PROOF.substitute(k=first + number) for number in range(steps // 10))


def main(steps: int = 300) -> None:
    audit_document(text=paper(10))
    rows, before = [["steps", "seconds", "growth", "against the arithmetic", "verdicts"]], 0.0
    for count in (steps, 10 * steps):
        text, start = paper(count, count), time.process_time()
        report = audit_document(text=text)
        middle = time.process_time()
        audit_document(text=text, only="arithmetic")
        seconds, baseline = middle - start, time.process_time() - middle
        growth = f"{seconds / before:.1f}×" if before else ""
        rows.append(
            [str(count), f"{seconds:.1f}", growth, f"{seconds / baseline:.0f}×", tally(report.summary)]
        )
        before = seconds
    print(*aligned(rows), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
