"""Files of claims, in TOML or JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.files import load_text
from pacverify.core.toml import parse_toml
from pacverify.formulas.doubts import DoubtError
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement

VERSION = 2
MAX_BYTES = 20_000_000
_KEYS = ("id", "assume", "define", "claim", "using", "case_of", "version", "truth", "kind", "witness", "note")
_SHARED = ("version", "assume", "define")
_TABLES = ("claims", "claim")
_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*claims?[ \t]*\]\]", re.MULTILINE | re.IGNORECASE)
# What is left of \frac, \beta, \rho, \theta, \nu and the like in a quoted string.
_SWALLOWED = re.compile(
    r"[\f\b]|\r(?!\n)|\t(heta|au|imes|o|anh|ext\w*|frac|ilde)(?![a-z])|\n(u|eq?)(?![a-z])"
)
Record = tuple[int | None, Any]  # with the line on which it starts


class FiledClaim(NamedTuple):
    """`statement` is None where the claim has two readings, and `doubt` then says why."""

    id: str
    claim: Claim
    using: tuple[str, ...]
    case_of: str  # the id of the claim whose special case this is
    path: str = ""
    line: int | None = None
    statement: Statement | None = None
    doubt: str = ""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else f"{self.path}: {self.id}"


class ClaimFile(NamedTuple):
    claims: list[FiledClaim]
    notes: tuple[str, ...]


def read_claims(path: str) -> ClaimFile:
    """Every claim of a file. A fault in any of them is raised before one is decided."""
    file = load_text(path, MAX_BYTES)
    is_json = file.text.lstrip().startswith("{") or Path(path).suffix.lower() in (
        ".jsonl",
        ".ndjson",
        ".json",
    )
    heading, records = (_json_records if is_json else _toml_records)(path, file.text)
    with located(path):
        shared = Claim("", _texts(heading, "assume"), _texts(heading, "define"))
    claims: dict[str, FiledClaim] = {}
    for number, (line, record) in enumerate(records, 1):
        with located(f"{path}:{line}" if line else f"{path}: claim {number}"):
            filed = _claim(record, number, shared)._replace(path=path, line=line)
            if filed.id in claims:
                raise InputError(f"the id {shorten(filed.id)!r} is used twice")
            for cited in filter(None, (*filed.using, filed.case_of)):
                if cited not in claims:
                    raise InputError(
                        f"no earlier claim has the id {shorten(cited)!r}{suggestion(cited, claims)}"
                    )
            try:
                claims[filed.id] = filed._replace(statement=read_statement(filed.claim))
            except DoubtError as error:
                # An earlier release read it in some way, and a stored file must still open.
                claims[filed.id] = filed._replace(doubt=error.cause)
    if not claims:
        raise InputError(f"{path}: holds no claim")
    return ClaimFile(list(claims.values()), file.notes)


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _json_records(path: str, text: str) -> tuple[dict[str, Any], list[Record]]:
    """A line that has a version and no claim holds what all the claims share."""
    heading: dict[str, Any] = {}
    records: list[Record] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with located(f"{path}:{number}"):
                try:
                    record = json.loads(line, object_pairs_hook=_keyed)
                except (json.JSONDecodeError, RecursionError) as error:
                    cause = (
                        f"{error.msg} at column {error.colno}"
                        if isinstance(error, json.JSONDecodeError)
                        else "too deep"
                    )
                    raise InputError(f"expected one JSON object on each line: {cause}") from None
                except ValueError as error:
                    raise InputError(str(error)) from None
                if isinstance(record, dict) and "version" in record and record.keys() <= set(_SHARED):
                    _check_version(record)
                    if records and len(record) > 1:
                        raise InputError("what the claims share must stand before the first of them")
                    heading = _keyed(
                        [*(pair for pair in heading.items() if pair[0] != "version"), *record.items()]
                    )
                    continue
            records.append((number, record))
    return heading, records


def _toml_records(path: str, text: str) -> tuple[dict[str, Any], list[Record]]:
    with located(path):
        try:
            document = _keyed(list(parse_toml(text).items()))
        except InputError as error:
            hint = "; write LaTeX between single quotes" * ("\\" in text)
            raise InputError(f"{error}{hint}") from None
        _check_version(document)
        if isinstance(document.get("claim"), str):
            return {}, [(None, document)]
        _check_keys(document, (*_SHARED, *_TABLES))
        tables = [document[key] for key in _TABLES if key in document]
        if len(tables) > 1 or not all(isinstance(table, list) for table in tables):
            raise InputError("start each claim with a line [[claims]]")
    records = tables[0] if tables else []
    lines, line, last = [], 1, 0
    for header in _HEADER.finditer(text):
        line, last = line + text.count("\n", last, header.start()), header.start()
        lines.append(line)
    return document, list(
        zip(lines if len(lines) == len(records) else [None] * len(records), records, strict=True)
    )


def _keyed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keys in any letter case. A repeated one would silently drop an assumption or a claim."""
    record: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower() if key.strip().lower() in (*_KEYS, *_TABLES) else key
        if name in record:
            raise InputError(f"the key {shorten(key)!r} is given twice")
        record[name] = value
    return record


def _check_version(record: dict[str, Any]) -> None:
    version = record.get("version", VERSION)
    if type(version) is not int or version < 1:
        raise InputError(f"version must be a whole number, such as {VERSION}")
    if version == 1 and not isinstance(record.get("claim"), str) and record.keys() & {"assume", "define"}:
        raise InputError("assumptions and definitions that the claims share need version = 2")
    if version > VERSION:
        raise InputError(
            f"this file has format version {version}, and this release reads {VERSION}: upgrade pacverify"
        )


def _check_keys(record: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in record:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key {shorten(key)!r}{hint}")


def _claim(record: Any, number: int, shared: Claim) -> FiledClaim:
    if not isinstance(record, dict):
        raise InputError("expected an object with the keys id, assume, define and claim")
    record = _keyed(list(record.items()))
    _check_version(record)
    _check_keys(record, _KEYS)
    if not isinstance(text := record.get("claim"), str):
        raise InputError("the key claim must be given, as text")
    if type(id := record.get("id", number)) not in (str, int):
        raise InputError("id must be text or a whole number")
    claim = Claim(text, shared.assume + _texts(record, "assume"), shared.define + _texts(record, "define"))
    if any(map(_SWALLOWED.search, (claim.text, *claim.assume, *claim.define))):
        raise InputError(
            "a backslash was read as an escape: write LaTeX between single quotes in TOML, and double each "
            "backslash in JSON"
        )
    if not isinstance(case_of := record.get("case_of", ""), str):
        raise InputError("case_of must be the id of an earlier claim, as text")
    return FiledClaim(str(id), claim, _texts(record, "using"), case_of)


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    value = record.get(key)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
        raise InputError(f"{key} must be a list of texts")
    return tuple(text for text in texts if text.strip())
