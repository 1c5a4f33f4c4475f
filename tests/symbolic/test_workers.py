import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.processes import pool


def test_a_part_of_a_budget_spends_the_whole():
    whole = Budget(10)
    with pytest.raises(OutOfBudget):
        whole.part(at_most=3).spend(4)
    whole.spend(6)
    with pytest.raises(OutOfBudget):
        whole.spend()


def test_a_job_that_fails_is_reported():
    answer, _ = pool.run_apart("operator:add", (1,), 60)
    assert "TypeError" in answer.why


def test_a_batch_that_is_cancelled_while_a_worker_starts_does_no_work(monkeypatch):
    batch, starting, cancelled = pool._Batch(), threading.Event(), threading.Event()

    def slow_start():
        starting.set()
        cancelled.wait()
        return pool._Worker()

    monkeypatch.setattr(pool, "_take", slow_start)
    with ThreadPoolExecutor(1, initializer=batch.join) as threads:
        job = threads.submit(pool.run_apart, "builtins:repr", (), 60)
        starting.wait()
        batch.cancel()
        cancelled.set()
        assert isinstance(job.exception(), CancelledError)
    assert "Budget" in pool.run_apart("builtins:repr", (), 60)[0]
