from pathlib import Path

import pytest

LINES = Path(__file__).with_name("notations.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [line for line in LINES if line and not line.startswith("#")])
def test_notation(audit, case):
    expected, suffix, text = case.split(" ", 2)
    findings = audit(text.replace("⏎", "\n") + "\n", f".{suffix}")
    verdicts = [finding.verdict for finding in findings]
    assert verdicts.count("wrong") == (expected == "wrong"), findings
    if expected == "holds":
        assert verdicts
        assert set(verdicts) <= {"consistent", "negligible"}, findings
