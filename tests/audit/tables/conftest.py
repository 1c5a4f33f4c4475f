import pytest

from pacverify.audit.tables.auditor import audit_table


@pytest.fixture
def audit_file(tmp_path):
    """Audit a file with this text, and with a spec if its text is given. No fits are sought."""

    def audit(name, text, spec=None, **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        if spec is not None:
            options["spec"] = tmp_path / "spec.toml"
            options["spec"].write_text(spec, encoding="utf-8")
        return audit_table(tmp_path / name, **{"explain": False, **options})

    return audit


@pytest.fixture
def audit_row():
    """The finding for one row, which may hold the columns formula, side and exact."""
    return lambda reported, **cells: audit_table([{"reported": reported, **cells}], explain=False).findings[0]
