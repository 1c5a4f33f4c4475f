"""The process that reads a PDF from standard input, and answers in JSON. `reader` starts it."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from typing import Any

from pacverify.audit.pdf.document import open_pdf, read_paper
from pacverify.audit.pdf.limits import MAX_MEMORY, MAX_SECONDS
from pacverify.audit.pdf.pictures import picture
from pacverify.core.errors import InputError


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_DATA: MAX_MEMORY, resource.RLIMIT_CPU: MAX_SECONDS, resource.RLIMIT_CORE: 0}
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # it is lower already
                resource.setrlimit(kind, (limit, limit))


def _answer(job: str, pages: list[int], data: bytes) -> Any:
    if job == "pictures":
        document = open_pdf(data)
        return [picture(document[page - 1]) for page in pages]
    paper = read_paper(data, with_sentences=job == "sentences")
    return [paper.pages, [table.to_dict() for table in paper.tables], paper.notes, paper.sentences]


def main() -> None:
    _limit_resources()
    try:
        reply = {"result": _answer(sys.argv[1], list(map(int, sys.argv[2:])), sys.stdin.buffer.read())}
    except InputError as error:
        reply = {"refusal": str(error)}
    json.dump(reply, sys.stdout)
