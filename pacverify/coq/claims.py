"""Has Coq check the verdicts on claims."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from pacverify.coq.claim_files import CoqTheorem
from pacverify.coq.running import CoqFile, CoqFolder, CoqResult
from pacverify.coq.syntax import comment
from pacverify.core.findings import Verdict
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.processes.pool import JobFailed, run_apart, stop_workers

_WRITING_SECONDS = 60.0  # for one claim's script
_MAX_STEM = 60


def check_claims(
    claims: Sequence[tuple[Statement | None, ClaimFinding]],
    folder: CoqFolder,
    workers: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> list[CoqResult]:
    """One result for each claim, in order."""
    names = file_names([finding.id for _, finding in claims])
    with ThreadPoolExecutor(workers or os.cpu_count()) as pool:
        try:
            files = list(pool.map(lambda name, claim: _exported(name, *claim), names, claims))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_workers()
            raise
    checked = iter(folder.check([file for file in files if isinstance(file, CoqFile)], workers, progress))
    return [CoqResult(f"not exported: {file}") if isinstance(file, str) else next(checked) for file in files]


def file_names(ids: Sequence[str]) -> list[str]:
    """Identifiers that differ even where the file system ignores case.

    >>> file_names(["claim", "a/b", "A-b", "../é"])
    ['claim', 'claim_a_b', 'claim_A_b_2', 'claim_2']
    """
    taken, names = set[str](), []
    for id in ids:
        stem = "_".join(["claim", *re.findall(r"[A-Za-z0-9]+", id[:_MAX_STEM] * (id != "claim"))])
        name, count = stem, 1
        while name.lower() in taken:
            name = f"{stem}_{(count := count + 1)}"
        taken.add(name.lower())
        names.append(name)
    return names


def _exported(name: str, statement: Statement | None, finding: ClaimFinding) -> CoqFile | str:
    if statement is None or finding.verdict not in (Verdict.PROVED, Verdict.REFUTED):
        return "there is no verdict to check"
    job = "pacverify.coq.claim_files:theorems_for"
    theorems, _ = run_apart(job, (statement, finding), _WRITING_SECONDS)
    if isinstance(theorems, JobFailed):
        return theorems.why
    return theorems if isinstance(theorems, str) else claim_file(name, finding, theorems)


def claim_file(name: str, finding: ClaimFinding, theorems: Sequence[CoqTheorem]) -> CoqFile:
    scripts = "\n".join(line for theorem in theorems for line in theorem.script)
    lines = [comment(f"{finding.id}: {finding.verdict}")]
    lines += [comment(f"{step.reason}: {step.statement}") for step in finding.reading]
    lines += ["", *["From Interval Require Import Tactic."] * ("interval with" in scripts)]
    lines += [f"From Pacverify.library Require Import {'Limits' if 'falling' in scripts else 'Calculus'}."]
    lines += ["Open Scope R_scope."]
    for theorem in theorems:
        lines += ["", theorem.text, "Proof.", *(f"  {line}" for line in theorem.script), "Qed."]
    shown = "\n".join(theorem.text for theorem in theorems)
    return CoqFile(name, "\n".join([*lines, ""]), tuple(theorem.name for theorem in theorems), shown)
