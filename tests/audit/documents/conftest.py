import pytest

from pacverify.audit.documents.auditor import audit_document


@pytest.fixture
def audit(tmp_path):
    """The findings for a text saved under a suffix."""

    def run(text, suffix=".md"):
        path = tmp_path / f"notes{suffix}"
        path.write_text(text, encoding="utf-8")
        return audit_document(path, only="arithmetic").findings

    return run
