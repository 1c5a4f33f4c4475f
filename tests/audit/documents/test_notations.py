from pathlib import Path

import pytest

LINES = Path(__file__).with_name("notations.txt").read_text(encoding="utf-8").splitlines()
CASES = [line for line in LINES if line and not line.startswith("#")]
# Far enough from the case that none of its words can speak of the slip.
LATER_SLIP = "\n\n" + "Some more words follow on this line.\n\n" * 45 + "Last, $17 + 25 = 43$.\n"


@pytest.mark.parametrize("case", CASES)
def test_notation(audit, case):
    expected, suffix, text = case.split(" ", 2)
    text = text.replace("⏎", "\n")
    findings = audit(text + "\n", f".{suffix}")
    verdicts = [finding.verdict for finding in findings]
    assert verdicts.count("wrong") == (expected == "wrong"), findings
    if expected == "holds":
        assert verdicts
        assert set(verdicts) <= {"consistent", "negligible"}, findings
    elif expected != "wrong":
        unchecked = verdicts.count("unchecked")
        assert f"quiet:{len(verdicts) - unchecked}+{unchecked}" == expected, findings
        assert audit(text + LATER_SLIP, f".{suffix}")[-1].message == "17 + 25 is 42, not 43"
