import csv

import pytest

from pacverify import reference_table


@pytest.fixture
def rows():
    """Make a table in this process, and give its rows as dictionaries."""

    def make(formula, grid=None, **options):
        return list(csv.DictReader(reference_table(formula, grid, workers=1, **options).text.splitlines()))

    return make


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
