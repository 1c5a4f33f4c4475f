"""The claims of a file, decided in parallel. One that cites others waits for their verdicts."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import replace

from pacverify.core.findings import Verdict
from pacverify.symbolic.claims.files import FiledClaim, located
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.processes.pool import waiting_threads
from pacverify.symbolic.prover import decide_citing
from pacverify.symbolic.special_cases import special_case


def decide_all(
    claims: Sequence[FiledClaim], timeout: float, workers: int | None, progress: Callable[[int], None]
) -> list[ClaimFinding]:
    """The findings, in the file's order. Each thread only waits for a worker process."""
    futures: dict[str, Future[ClaimFinding]] = {}
    by_id = {claim.id: claim for claim in claims}

    def decide(claim: FiledClaim) -> ClaimFinding:
        cited = filter(None, (*claim.using, claim.case_of))
        proved = {id: by_id[id] for id in cited if futures[id].result().verdict == Verdict.PROVED}
        with located(claim.place):
            return replace(_decided(claim, proved, timeout), id=claim.id, path=claim.path, line=claim.line)

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with waiting_threads(workers or cores) as pool:
        for claim in claims:
            futures[claim.id] = pool.submit(decide, claim)
        for done, future in enumerate(as_completed(futures.values()), 1):
            future.result()
            progress(done)
    return [future.result() for future in futures.values()]


def _decided(claim: FiledClaim, proved: Mapping[str, FiledClaim], timeout: float) -> ClaimFinding:
    if claim.statement is None:
        return ClaimFinding("", Verdict.UNDECIDED, f"it was not read: {claim.doubt}")
    lemmas = {id: lemma for id in claim.using if id in proved and (lemma := proved[id].statement)}

    def decide(statement: Statement) -> ClaimFinding:
        return decide_citing(statement, lemmas, claim.id, timeout)

    if claim.case_of in proved:
        finding = special_case(
            proved[claim.case_of].claim, claim.claim, lambda part: decide(read_statement(part))
        )
    else:
        finding = decide(claim.statement)
    missing = [id for id in (*claim.using, claim.case_of) if id and id not in proved]
    if missing and finding.verdict == Verdict.UNDECIDED:
        return replace(
            finding, message=f"{finding.message}; it cites {', '.join(missing)}, which is not proved"
        )
    return finding
