"""Every proof script, in one report."""

from collections.abc import Callable, Iterable, Iterator

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.findings import Finding, Verdict
from pacverify.proofs import (
    boundaries,
    coverage,
    cross_checks,
    generalisation,
    gibbs,
    link,
    minimiser,
    probability,
    relaxations,
    worked_examples,
)
from pacverify.proofs.argument import Section, Verification
from pacverify.proofs.theorem import TheoremStep
from pacverify.symbolic.processes.pool import waiting_threads

_PROVING = (minimiser, boundaries, gibbs, relaxations, link, generalisation)
SCRIPTS = (*_PROVING, probability, coverage, cross_checks, worked_examples)
# These only wait for the prover, the longest first. The others share mpmath's precision, and so one thread.
_ONLY_WAITING = (generalisation, gibbs, relaxations, link)
THEOREMS: dict[str, Callable[[], Section]] = {
    name: theorem for script in _PROVING for name, theorem in script.THEOREMS.items()
}

_NOTES = (
    "A textbook fact is applied only where its premises are proved. A cross-check is evidence, not proof.",
)


def verify(theorem: str | None = None) -> Verification:
    """Prove the two texts' mathematics, cross-check the solvers and recompute the worked examples.

    With the name of a `theorem`, only that is proved. The report's `exit_status` is 0 if every theorem is
    proved and every cross-check agrees. The texts' misprints are among its findings, and do not change that.
    """
    if theorem is None:
        sections = _all_sections()
    elif theorem in THEOREMS:
        sections = _with_what_it_cites(THEOREMS[theorem]())
    else:
        hint = suggestion(theorem, THEOREMS) or f"; the theorems are {', '.join(THEOREMS)}"
        raise InputError(f"no theorem is named {shorten(theorem)!r}{hint}")
    last = max((i + 1 for i, section in enumerate(sections) if section.kind == "theorem"), default=0)
    sections[last:last] = _textbook_facts(sections)
    return Verification.of(sections, _NOTES)


def _all_sections() -> list[Section]:
    with waiting_threads(2) as pool:
        apart = {script: pool.submit(script.check) for script in _ONLY_WAITING if script in SCRIPTS}
        here = {script: list(script.check()) for script in SCRIPTS if script not in apart}
        done = here | {script: future.result() for script, future in apart.items()}
    return [section for script in SCRIPTS for section in done[script]]


def _with_what_it_cites(section: Section) -> list[Section]:
    cited = {id.partition("/")[0] for finding in section.findings for id in finding.details.get("uses", ())}
    earlier = cited - {section.findings[0].id.partition("/")[0]}
    return [*(THEOREMS[name]() for name in THEOREMS if name in earlier), section]


def _textbook_facts(sections: Iterable[Section]) -> Iterator[Section]:
    """The cited rules that the proofs apply, read off the proofs themselves."""
    steps = [step for section in sections for step in section.findings if isinstance(step, TheoremStep)]
    findings = [
        Finding(
            f"assumed/{rule.label.replace(' ', '-')}",
            Verdict.ASSUMED,
            f"{rule.label}: {rule.why}",
            details={"rule": rule.label, "used_in": [step.id for step in steps if rule in step.rules]},
        )
        for rule in dict.fromkeys(rule for step in steps for rule in step.rules)
    ]
    if findings:
        names = ", ".join(finding.details["rule"] for finding in findings)
        yield Section("assumption", f"The textbook rules that these proofs apply: {names}", tuple(findings))
