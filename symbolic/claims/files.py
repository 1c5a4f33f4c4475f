"""Files of claims, in TOML or JSON Lines, and deciding them in parallel."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.files import load_text
from pacverify.core.toml import parse_toml
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.processes.pool import stop_workers
from pacverify.symbolic.prover import decide_claim

VERSION = 1
MAX_BYTES = 20_000_000
_KEYS = ("id", "assume", "define", "claim", "version", "truth", "kind", "witness", "note")
_TABLES = ("claims", "claim")
_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*claims?[ \t]*\]\]", re.MULTILINE | re.IGNORECASE)
# What is left of \frac, \beta, \rho, \theta, \nu and the like in a quoted string.
_SWALLOWED = re.compile(
    r"[\f\b]|\r(?!\n)|\t(heta|au|imes|o|anh|ext\w*|frac|ilde)(?![a-z])|\n(u|eq?)(?![a-z])"
)
Record = tuple[int | None, Any]  # with the line on which it starts


class Entry(NamedTuple):
    id: str
    claim: Claim
    statement: Statement
    path: str
    line: int | None


def read_claims(path: str) -> list[Entry]:
    """Every claim of a file. A fault in any of them is raised before one is decided."""
    text = load_text(path, MAX_BYTES).text
    is_json = text.lstrip().startswith("{") or Path(path).suffix.lower() in (".jsonl", ".ndjson", ".json")
    entries: dict[str, Entry] = {}
    for number, (line, record) in enumerate(
        _json_records(path, text) if is_json else _toml_records(path, text), 1
    ):
        with _at(f"{path}:{line}" if line else f"{path}: claim {number}"):
            id, claim = _claim(record, number)
            if id in entries:
                raise InputError(f"the id {shorten(id)!r} is used twice")
            entries[id] = Entry(id, claim, read_statement(claim), path, line)
    if not entries:
        raise InputError(f"{path}: holds no claim")
    return list(entries.values())


def decide_all(
    entries: Sequence[Entry], timeout: float, workers: int | None, progress: Callable[[int], None]
) -> list[ClaimFinding]:
    """The findings, in the file's order. Each thread only waits for a worker process."""

    def decide(entry: Entry) -> ClaimFinding:
        with _at(f"{entry.path}:{entry.line}" if entry.line else f"{entry.path}: {entry.id}"):
            finding = decide_claim(entry.statement, entry.id, timeout)
        return replace(finding, path=entry.path, line=entry.line)

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(workers or cores) as pool:
        futures = [pool.submit(decide, entry) for entry in entries]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_workers()
            raise
    return [future.result() for future in futures]


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _json_records(path: str, text: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with _at(f"{path}:{number}"):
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
                if isinstance(record, dict) and record.keys() == {"version"}:
                    _check_version(record)
                    continue
            yield number, record


def _toml_records(path: str, text: str) -> list[Record]:
    with _at(path):
        try:
            document = _keyed(list(parse_toml(text).items()))
        except InputError as error:
            hint = "; write LaTeX between single quotes" * ("\\" in text)
            raise InputError(f"{error}{hint}") from None
        _check_version(document)
        if isinstance(document.get("claim"), str):
            return [(None, document)]
        _check_keys(document, ("version", *_TABLES))
        tables = [document[key] for key in _TABLES if key in document]
        if len(tables) > 1 or not all(isinstance(table, list) for table in tables):
            raise InputError("start each claim with a line [[claims]]")
    records = tables[0] if tables else []
    lines, line, last = [], 1, 0
    for header in _HEADER.finditer(text):
        line, last = line + text.count("\n", last, header.start()), header.start()
        lines.append(line)
    return list(zip(lines if len(lines) == len(records) else [None] * len(records), records, strict=True))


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
    if version > VERSION:
        raise InputError(
            f"this file has format version {version}, and this release reads {VERSION}: upgrade pacverify"
        )


def _check_keys(record: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in record:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key {shorten(key)!r}{hint}")


def _claim(record: Any, number: int) -> tuple[str, Claim]:
    if not isinstance(record, dict):
        raise InputError("expected an object with the keys id, assume, define and claim")
    record = _keyed(list(record.items()))
    _check_version(record)
    _check_keys(record, _KEYS)
    if not isinstance(text := record.get("claim"), str):
        raise InputError("the key claim must be given, as text")
    if type(id := record.get("id", number)) not in (str, int):
        raise InputError("id must be text or a whole number")
    claim = Claim(text, _texts(record, "assume"), _texts(record, "define"))
    if any(map(_SWALLOWED.search, (claim.text, *claim.assume, *claim.define))):
        raise InputError(
            "a backslash was read as an escape: write LaTeX between single quotes in TOML, and double each "
            "backslash in JSON"
        )
    return str(id), claim


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    value = record.get(key)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
        raise InputError(f"{key} must be a list of texts")
    return tuple(text for text in texts if text.strip())
