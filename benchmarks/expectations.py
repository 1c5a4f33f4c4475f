"""Claims about expectations: the score and the time, and whether the rules prove a refuted mutant.

    python benchmarks/expectations.py                 the labelled claims
    python benchmarks/expectations.py 2000 [SEED]     so many mutants

Times are processor time, with the parsing. The baseline is the time to parse the same claim.
"""

import itertools
import runpy
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from pacverify.formulas.tree import Chain
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.deciding import decide

SHARED = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "symbolic" / "probability" / "mutants.py"))
SECONDS, PROOF_STEPS, MODEL_STEPS = 10, 500, 400


def labelled() -> int:
    counts, times, parsing = Counter[str](), [], []
    for case in SHARED["CLAIMS"]:
        start = time.process_time()
        statement = SHARED["read"](case)
        parsing.append(time.process_time() - start)
        steps = Budget.for_seconds(SECONDS).steps / len(statement.links)
        verdicts = {decide(statement, link, Budget(steps)).verdict.value for link in statement.links}
        times.append(time.process_time() - start)
        verdict = next(each for each in ("refuted", "undecided", "proved") if each in verdicts)
        outcome = (
            verdict
            if verdict == "undecided"
            else "right"
            if (verdict == "proved") == case["truth"]
            else "WRONG"
        )
        counts[outcome] += 1
        if outcome != "right":
            print(outcome, case["id"], flush=True)
    median = statistics.median(times)
    print(f"{len(times)} claims: {dict(counts)}")
    ratio = median / statistics.median(parsing)
    print(f"median {median:.2f} s, {ratio:.0f} times the parsing; longest {max(times):.1f} s")
    return counts["WRONG"]


def mutated(count: int, seed: int = 0) -> int:
    counts = Counter[str]()
    for place, mutant in enumerate(itertools.islice(SHARED["mutants"](seed), count), 1):
        if SHARED["is_refuted"](mutant, MODEL_STEPS):
            counts["refuted"] += 1
            if SHARED["is_proved"](mutant, PROOF_STEPS):
                counts["also proved"] += 1
                links = (*mutant.links, *mutant.hypotheses, *(each.link for each in mutant.general))
                print("WRONG", *(unparse(Chain(link[::2], (link.relation,))) for link in links), sep="\n  ")
        if place % 250 == 0 or place == count:
            print(
                f"{place} mutants: {counts['refuted']} refuted, {counts['also proved']} of them proved",
                flush=True,
            )
    return counts["also proved"]


if __name__ == "__main__":
    sys.exit(bool(mutated(*map(int, sys.argv[1:])) if sys.argv[1:] else labelled()))
