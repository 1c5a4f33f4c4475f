"""The claims of a file, decided in parallel. One that cites others waits for their verdicts."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import replace

from pacverify.core.findings import Verdict
from pacverify.symbolic.claims.files import FiledClaim, located
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.lemmas import with_lemmas
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.processes.pool import Batch
from pacverify.symbolic.prover import decide_claim


def decide_all(
    claims: Sequence[FiledClaim], timeout: float, workers: int | None, progress: Callable[[int], None]
) -> list[ClaimFinding]:
    """The findings, in the file's order. Each thread only waits for a worker process."""
    futures: dict[str, Future[ClaimFinding]] = {}
    statements = {claim.id: claim.statement for claim in claims}

    def decide(claim: FiledClaim) -> ClaimFinding:
        cited = {
            id: statements[id] if futures[id].result().verdict == Verdict.PROVED else None
            for id in claim.using
        }
        with located(claim.place):
            return replace(_decided(claim, cited, timeout), path=claim.path, line=claim.line)

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    batch = Batch()
    with ThreadPoolExecutor(workers or cores, initializer=batch.join) as pool:
        try:
            for claim in claims:
                futures[claim.id] = pool.submit(decide, claim)
            for done, future in enumerate(as_completed(futures.values()), 1):
                future.result()
                progress(done)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            batch.cancel()
            raise
    return [future.result() for future in futures.values()]


def _decided(claim: FiledClaim, cited: Mapping[str, Statement | None], timeout: float) -> ClaimFinding:
    if claim.statement is None:
        return ClaimFinding(claim.id, Verdict.UNDECIDED, f"it was not read: {claim.doubt}")
    proved = {id: lemma for id, lemma in cited.items() if lemma}
    finding = decide_claim(with_lemmas(claim.statement, proved), claim.id, timeout)
    if finding.verdict == Verdict.UNDECIDED and (missing := [id for id in cited if id not in proved]):
        return replace(
            finding, message=f"{finding.message}; it cites {', '.join(missing)}, which is not proved"
        )
    return finding
