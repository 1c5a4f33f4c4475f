"""The inside of a worker process: read a request, decide it, write the answer."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
from functools import lru_cache

from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Verdict
from pacverify.core.limits import MAX_DEPTH
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.search.scalar_claims import decide

_GRACE = 0.5  # seconds in which to notice the deadline and say what was left, before the process is ended
_statement = lru_cache(maxsize=1)(read_statement)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setrecursionlimit(5 * MAX_DEPTH)
    with os.fdopen(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)  # FLINT prints when it runs out of memory
        _statement(Claim("0 = 0"))  # builds the parser before any budget starts
        answer: Finding | InputError | None = None
        while True:
            try:
                pickle.dump(answer, answers)
                answers.flush()
                claim, index, seconds = pickle.load(sys.stdin.buffer)
            except (EOFError, BrokenPipeError):
                os._exit(0)
            # This watchdog is a C thread: it acts during a long call into FLINT, and without the parent.
            faulthandler.dump_traceback_later(seconds + _GRACE, exit=True, file=nowhere)
            answer = _answer(claim, index, seconds)
            faulthandler.cancel_dump_traceback_later()


def _answer(claim: Claim, index: int, seconds: float) -> Finding | InputError:
    try:
        statement = _statement(claim)
        return decide(statement, statement.links[index], seconds)
    except InputError as error:
        return error
    except Exception as error:  # one claim's fault must not lose the verdicts on a whole file
        return Finding("", Verdict.UNDECIDED, f"the prover failed on this claim: {error!r}")
