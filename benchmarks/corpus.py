"""Decide every labelled claim, the slow ones too, within the steps that the default timeout buys.

    python benchmarks/corpus.py [FILE ...]

There is no clock, so the result is the same on every machine. It fails if a verdict is wrong, or if a claim
is undecided that is not noted as `open`.
"""

from __future__ import annotations

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from pacverify.symbolic.budget import STEPS_A_SECOND, Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.search.scalar_claims import decide

DATA = Path(__file__).parents[1] / "tests" / "symbolic" / "data"


def verdict(record: dict[str, Any]) -> str:
    statement = read_statement(Claim(record["claim"], tuple(record["assume"]), tuple(record["define"])))
    return decide(statement, statement.links[0], Budget(10 * STEPS_A_SECOND)).verdict.value


def main() -> int:
    faults = 0
    for path in list(map(Path, sys.argv[1:])) or [DATA / "claims.jsonl", *sorted(DATA.glob("*lemmas.jsonl"))]:
        records, right = [json.loads(line) for line in path.read_text().splitlines()], 0
        with ProcessPoolExecutor() as pool:
            for record, found in zip(records, pool.map(verdict, records), strict=True):
                if found == ("proved" if record["truth"] else "refuted"):
                    right += 1
                elif found != "undecided" or record.get("note") != "open":
                    faults += 1
                    print(f"{record['id']} is {found}", flush=True)
        print(f"{path.name}: {right} of {len(records)} decided rightly")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
