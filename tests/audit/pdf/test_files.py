"""A file that cannot be read costs a message."""

import zlib
from pathlib import Path

import pytest

from pacverify.audit.pdf import document, reader
from pacverify.audit.pdf.limits import MAX_BYTES, MAX_PAGES
from pacverify.core.errors import InputError


def refusal(cli, name="paper.pdf"):
    status, out, err = cli("extract", name)
    assert (status, out) == (2, "")
    assert err.startswith(f"error: {name}: ")
    return err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"<!doctype html><html>", "web page"),
        (b"a,b\n1,2\n", "no PDF header"),
        (b"%PDF-1.4\n1 0 obj", "damaged"),
    ],
)
def test_not_a_pdf(paper, cli, data, cause):
    Path("paper.pdf").write_bytes(data)
    assert cause in refusal(cli)


def test_encrypted(results, cli):
    key = "ab" * 32
    results.trailer = f"/Encrypt <</Filter /Standard /V 1 /R 2 /O <{key}> /U <{key}> /P -4>> /ID [<00> <00>]"
    assert "encrypted" in refusal(cli, results.save())


def test_a_part_that_fails_its_checksum(results):
    good = zlib.compress(b"(0.0535) Tj", 0)
    entry = b"99 0 obj <</Filter /FlateDecode>>\nstream\n%s\nendstream endobj\n"
    assert document.read_paper(results.data() + entry % good, False).tables
    with pytest.raises(InputError, match="fails its checksum"):
        document.read_paper(results.data() + entry % good.replace(b"535", b"435"), False)


def test_a_scan(paper, cli):
    assert "scan" in refusal(cli, paper.draw("100 100 300 300 re f").save())


def test_pages_that_are_not_read_are_named(results, monkeypatch):
    monkeypatch.setattr(document, "MAX_GLYPHS", 500)
    found = results.new_page().new_page().prose(100, 10).read()
    assert len(found.tables) == 1
    assert [note.rpartition("are ")[2] for note in found.notes] == [
        "without text: 2.",
        "past the limit of 500 characters: 3.",
    ]


def test_too_many_pages(paper, cli):
    paper.pages *= MAX_PAGES + 1
    assert "past the limit of 1,000" in refusal(cli, paper.save())


def test_too_large(paper, cli):
    with open("paper.pdf", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "limit of 100 MB" in refusal(cli)


def test_a_crash_of_the_reader_is_survived(results, monkeypatch):
    monkeypatch.setattr(reader, "_WORKER", ("-c", "import os; os._exit(139)"))
    with pytest.raises(InputError, match=r"reader stopped \(status 139\)"):
        reader.extract_tables(results.save())


def test_a_script_beside_the_paper_is_not_imported(results):
    Path("pypdfium2.py").write_text("raise SystemExit(1)")
    assert reader.extract_tables(results.save())[0].rows[0][0] == "first"


def test_no_tables(paper, cli):
    status, out, _ = cli("extract", paper.prose(100).save())
    assert status == 3
    assert "no table was found" in out
    assert not Path("paper-tables").exists()
