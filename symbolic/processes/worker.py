"""The inside of a worker process: read a job, run it, write the answer."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import pkgutil
import sys
import time
from typing import Any

from pacverify.core.errors import InputError
from pacverify.core.limits import MAX_DEPTH
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.processes.messages import send
from pacverify.symbolic.processes.pool import JobFailed

_GRACE = 0.5  # seconds in which to notice the deadline and say what was left, before the process is ended


def serve() -> None:
    gc.set_threshold(50_000)  # the search keeps most of what it makes, so frequent collections find little
    sys.setrecursionlimit(5 * MAX_DEPTH)
    with os.fdopen(os.dup(1), "wb") as answers, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)  # FLINT prints when it runs out of memory
        try:
            while True:
                name, arguments, seconds = pickle.load(sys.stdin.buffer)
                job = pkgutil.resolve_name(name)
                send(None, answers)  # the imports are done, and the clock starts
                start = time.monotonic()
                # This watchdog is a C thread: it acts during a long call into FLINT, and without the parent.
                faulthandler.dump_traceback_later(seconds + _GRACE, exit=True, file=nowhere)
                answer = _answer(job, arguments, seconds)
                faulthandler.cancel_dump_traceback_later()
                send((answer, time.monotonic() - start), answers)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            os._exit(0)


def _answer(job: Any, arguments: tuple[object, ...], seconds: float) -> object:
    try:
        return job(*arguments, Budget.for_seconds(seconds))
    except InputError as error:
        return error
    except Exception as error:  # one claim's fault must not lose the verdicts on a whole file
        return JobFailed(f"the prover failed on this claim: {error!r}")
