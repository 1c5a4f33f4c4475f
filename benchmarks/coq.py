"""How many verdicts Coq checks on the project's own claims; and the theorems and certificates.

    python benchmarks/coq.py [--at-least COUNT] [--every K]

The exit status is 1 if too few claims are checked, if a theorem or a certificate is not, or if Coq accepts
a certificate that is too small by one unit in its last place.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from pacverify import certificates
from pacverify.coq.certificates import certificate_file, check_certificates
from pacverify.coq.claims import check_claims
from pacverify.coq.running import CoqFolder
from pacverify.coq.theorems import check_theorems
from pacverify.core.errors import InputError
from pacverify.symbolic.claims.files import read_claims
from pacverify.symbolic.prover import decide_claim

CLAIMS = Path(__file__).parent.parent / "tests" / "symbolic" / "data" / "claims.jsonl"
SAMPLES = (
    {"risk": "0.18", "kl": "0.4", "n": 100, "delta": "0.05", "temperature": "1", "places": 4},
    {"risk": "0", "kl": "5144", "n": 55000, "delta": "1/40", "kl_unit": "bits", "places": 20},
    {"risk": "0.9", "kl": "30", "n": 1, "delta": "0.05"},
)


def claims(folder: CoqFolder, every: int) -> int:
    decided = []
    for claim in read_claims(str(CLAIMS))[0][::every]:
        try:
            finding = claim.statement and decide_claim(claim.statement, claim.id, 10)
        except InputError:
            continue
        if finding and finding.verdict != "undecided":
            decided.append((claim.statement, finding))
    results = check_claims(decided, folder)
    reasons = Counter(re.sub(r"( line|gives|settles).*", "", r.reason) for r in results if not r.checked)
    for reason, count in reasons.most_common():
        print(f"{count:5}  {reason}")
    checked = sum(result.checked for result in results)
    print(f"{checked} of {len(results)} verdicts checked by Coq")
    return checked


def theorems(folder: CoqFolder) -> bool:
    results = check_theorems(folder)
    for sample in SAMPLES:
        results += [each for each in check_certificates(certificates(**sample), folder) if each.result.file]
    for each in results:
        print(f"{each.result.reason or 'checked'}: {each.title}")
    first = certificates(**SAMPLES[0])
    small = replace(first["pac_bayes_kl"], value=first["pac_bayes_kl"].value - Decimal("0.0001"))
    (control,) = folder.check([certificate_file(small, first)])
    print(f"{control.reason or 'CHECKED'}: {small.value}, which is too small")
    return all(each.result.checked for each in results) and control.reason.startswith("Coq rejected")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-least", type=int, default=0, metavar="COUNT")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take every K-th claim; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as path:
        held = theorems(CoqFolder(path))
        checked = claims(CoqFolder(path), options.every) if options.every else 0
    times = os.times()
    print(f"{times.children_user + times.children_system:.0f} s of processor time in Coq")
    return 0 if held and checked >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())
