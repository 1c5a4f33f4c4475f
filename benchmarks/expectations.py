"""Claims about expectations: the score and the time, and whether the rules prove a refuted mutant.

    python benchmarks/expectations.py                        the labelled claims
    python benchmarks/expectations.py papers                 the claims from papers, in every reading
    python benchmarks/expectations.py 2000 [SEED [PREFIX]]   so many mutants, of claims with such ids

Times are processor time, with the parsing. The baseline is the time to parse the same claim.
"""

import itertools
import json
import runpy
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from pacverify import prove
from pacverify.core.errors import InputError
from pacverify.formulas.tree import Chain
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.deciding import decide

TESTS = Path(__file__).parents[1] / "tests" / "symbolic"
SHARED = runpy.run_path(str(TESTS / "probability" / "mutants.py"))
SECONDS, PROOF_STEPS, MODEL_STEPS = 10, 500, 400


def outcome(case: dict, verdict: str) -> str:
    if verdict == ("proved" if case["truth"] else "refuted"):
        return "right"
    word = "WRONG" if verdict in ("proved", "refuted") else verdict
    print(word, case["id"], flush=True)
    return word


def from_papers() -> int:
    wrong = 0
    for path in sorted((TESTS / "data").glob("papers*.jsonl")):
        counts = Counter[str]()
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            try:
                verdict = prove(case["claim"], assume=case["assume"], define=case["define"]).verdict.value
            except InputError:
                verdict = "refused"
            counts[outcome(case, verdict)] += 1
        print(f"{path.name}: {dict(counts)}")
        wrong += counts["WRONG"]
    return wrong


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
        counts[outcome(case, verdict)] += 1
    median = statistics.median(times)
    print(f"{len(times)} claims: {dict(counts)}")
    ratio = median / statistics.median(parsing)
    print(f"median {median:.2f} s, {ratio:.0f} times the parsing; longest {max(times):.1f} s")
    return counts["WRONG"]


def mutated(count: int, seed: int = 0, prefix: str = "") -> int:
    counts = Counter[str]()
    for place, mutant in enumerate(itertools.islice(SHARED["mutants"](seed, prefix), count), 1):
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
    words = sys.argv[1:]
    if words == ["papers"]:
        sys.exit(bool(from_papers()))
    sys.exit(bool(mutated(*map(int, words[:2]), *words[2:]) if words else labelled()))
