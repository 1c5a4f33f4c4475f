import itertools
import multiprocessing
import os
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pacverify import check_table, reference_table
from pacverify.core.errors import InputError
from pacverify.reference import workers
from pacverify.reference.files import saving
from pacverify.reference.workers import Workers

FORMULA = "kl_inverse(r, c)"
GRID = {"r": "0:1:0.05", "c": "0,0.1,2,oo"}
OLD = "an older table\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# The command, with a checkpoint after every batch, and held still once some rows are on disk.
STALLING = """
import sys, time
from pacverify.cli import main
from pacverify.reference.files import saving
saving._CHECKPOINT_SECONDS = 0
append = saving.Draft.append
def stalling(self, *batch):
    append(self, *batch)
    if self.written.rows > 5:
        print("stalled", flush=True)
        time.sleep(60)
saving.Draft.append = stalling
main()
"""
ARGUMENTS = ["table", FORMULA, "--grid", f"r={GRID['r']}", "--grid", f"c={GRID['c']}", "-o", "t.csv"]


@pytest.fixture(scope="module")
def expected():
    return reference_table(FORMULA, GRID, workers=1).text


@pytest.fixture
def target(folder):
    (folder / "t.csv").write_text(OLD)
    return folder / "t.csv"


@pytest.fixture
def stalled(target):
    command = [sys.executable, "-c", STALLING, *ARGUMENTS, "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN

    with subprocess.Popen(command, start_new_session=True, preexec_fn=allow_interrupts, **pipes) as process:
        try:
            assert process.stdout.readline() == "stalled\n"
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def interrupt(formula=FORMULA, grid=GRID, after=5, output="t.csv", **options):
    def progress(stage, done, _):
        if stage == "rows" and done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reference_table(formula, grid, output=output, workers=1, progress=progress, **options)


def test_the_bytes_are_the_same_with_any_workers(expected):
    assert reference_table(FORMULA, GRID, workers=3).text == expected
    with ThreadPoolExecutor(4) as executor:
        assert reference_table(FORMULA, GRID, executor=executor).text == expected
        assert executor.submit(int).result() == 0  # the caller's executor stays open


def test_results_keep_their_order_and_rows_are_read_lazily():
    def work(batch):
        time.sleep(0.02 * (batch[0] == 0))
        return batch

    rows = itertools.count()
    with ThreadPoolExecutor(2) as executor:
        batches = [batch for _, batch in itertools.islice(Workers(2, executor).map(work, rows), 20)]
    done = list(itertools.chain(*batches))
    assert done == list(range(len(done)))
    assert next(rows) <= len(done) + 6 * 1024


@posix
def test_a_killed_run_resumes_with_nothing_lost_or_doubled(cli, stalled, target, expected):
    assert "another run is making this table" in cli(*ARGUMENTS).err
    stalled.kill()
    stalled.communicate(timeout=30)  # the pipes close only when the workers have gone too
    assert target.read_text() == OLD
    [partial] = target.parent.glob("*.partial")
    assert check_table(partial).exit_status == 1
    with partial.open("a") as file:
        file.write("0.9,0.1,0.97")  # a row torn by the kill

    status, _, err = cli(*ARGUMENTS, "--workers", 1)
    assert (status, target.read_text()) == (0, expected)
    assert "from an interrupted run" in err
    assert list(target.parent.iterdir()) == [target]


@posix
def test_ctrl_c_says_what_is_kept(stalled, target, expected):
    os.killpg(stalled.pid, signal.SIGINT)
    _, err = stalled.communicate(timeout=30)
    assert stalled.returncode == 130
    assert "the same command resumes" in err
    assert "Traceback" not in err
    assert reference_table(FORMULA, GRID, output=target).resumed > 5
    assert target.read_text() == expected


@posix
def test_a_failed_write_keeps_the_old_file_and_the_rows_done(target, expected):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    command = [sys.executable, "-B", "-m", "pacverify", *ARGUMENTS, "--workers", "1"]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "t.csv: cannot be written: File too large" in done.stderr
    assert target.read_text() == OLD
    assert reference_table(FORMULA, GRID, output=target).resumed > 0
    assert target.read_text() == expected


@pytest.mark.parametrize("output", ["t.jsonl", "t.md", "t.tex"])
@pytest.mark.parametrize("after", [1, 60])
def test_every_format_resumes_from_the_first_row_and_from_the_last(folder, output, after):
    request = "min(x, exp(log(2)))", {"x": "60:1:-1"}
    whole = reference_table(*request, digits=3, rounding="up", output=f"whole.{output}")
    interrupt(*request, after, output, digits=3, rounding="up")
    resumed = reference_table(*request, digits=3, rounding="up", output=output)
    assert resumed.resumed >= after
    assert resumed.unsettled == whole.unsettled > 0
    assert resumed.path.read_bytes() == whole.path.read_bytes()


@pytest.mark.parametrize("suffix", ["partial", "journal"])
def test_damaged_work_is_done_again(target, expected, suffix):
    interrupt()
    [path] = target.parent.glob(f"*.{suffix}")
    path.write_text(path.read_text().replace("1", "2").replace("[", "{"))
    assert reference_table(FORMULA, GRID, output=target).resumed == 0
    assert target.read_text() == expected


def test_another_request_neither_uses_nor_loses_the_rows_kept(target):
    interrupt()
    assert reference_table(FORMULA, GRID, rounding="up", output=target).resumed == 0
    assert reference_table(FORMULA, {**GRID, "c": "0,0.2,2,oo"}, output=target).resumed == 0
    assert reference_table(FORMULA, GRID, output=target).resumed > 0


def test_changed_points_are_another_request(folder):
    points = folder / "p.csv"
    points.write_text("x\n" + "1\n" * 50)
    interrupt("x", None, points=points)
    points.write_text("x\n" + "2\n" * 50)
    assert reference_table("x", points=points, output="t.csv").resumed == 0


def test_a_failed_rename_loses_no_row(target, expected, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(saving.shutil, "copymode", refuse)
        with pytest.raises(PermissionError, match="cannot be written"):
            reference_table(FORMULA, GRID, output=target)
    assert target.read_text() == OLD
    assert reference_table(FORMULA, GRID, output=target).resumed == 84
    assert target.read_text() == expected


def test_a_value_that_cannot_be_written_names_its_point(target):
    with pytest.raises(InputError, match="at x = 10000000000000000: "):
        reference_table("exp(x)", {"x": "1,1e16"}, output=target)
    assert (list(target.parent.iterdir()), target.read_text()) == ([target], OLD)


@posix
def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)  # run by the worker that receives it

    with Workers(2) as pool, pytest.raises(ChildProcessError):
        list(pool.map(len, [1, 2, Fatal(), 4]))


@posix
def test_links_permissions_and_pipes_are_kept(target, folder):
    target.chmod(0o640)
    (folder / "link.csv").symlink_to(target)
    text = reference_table("1/3").text
    reference_table("1/3", output="link.csv")
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (text, 0o640)
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit((folder / "pipe").read_text)
        reference_table("1/3", output="pipe", workers=1)
        assert received.result() == text


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd as links")
def test_a_file_behind_an_open_descriptor_is_not_replaced(target):
    with target.open("a") as log:
        reference_table("1/3", output=f"/dev/fd/{log.fileno()}")
    assert target.read_text() == OLD + reference_table("1/3").text


@pytest.mark.parametrize(
    ("output", "message"),
    [("absent/t.csv", "absent/t.csv: cannot be written"), (".", "folder"), ("p.csv", "holds")],
)
def test_an_unusable_output_is_refused(cli, folder, output, message):
    (folder / "p.csv").write_text("x\n1\n")
    status, _, err = cli("table", "x", "--points", "p.csv", "-o", output)
    assert (status, (folder / "p.csv").read_text()) == (2, "x\n1\n")
    assert message in err


def test_a_dask_cluster_gives_the_same_bytes(cli, target, expected):
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        scheduler = ["--scheduler", cluster.scheduler_address]
        assert cli(*ARGUMENTS, *scheduler).status == 0
        assert target.read_text() == expected
        assert cli("table", "--check", target, *scheduler).status == 0
        assert cluster.scheduler.n_tasks > 2
        assert "at x = 1000" in cli("table", "exp(x)", "--grid", "x=1,1e16", *scheduler).err


def test_a_cluster_that_loses_its_workers_is_an_error_and_not_a_hang(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0.4)
    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp"}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}

    def run(cluster):
        with workers.dask_executor(cluster.scheduler_address) as (executor, _):
            cluster.scale(0)
            while cluster.scheduler.workers:
                time.sleep(0.05)
            reference_table(FORMULA, GRID, executor=executor)

    with (
        distributed.LocalCluster(n_workers=1, **local) as cluster,
        pytest.raises(OSError, match="no workers"),
    ):
        run(cluster)


@pytest.mark.parametrize(
    "method", sorted({"spawn", "forkserver"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_script_needs_no_main_guard(folder, method):
    script = f"import multiprocessing, pacverify\nmultiprocessing.set_start_method({method!r})\n"
    (folder / "s.py").write_text(
        script + "print(pacverify.reference_table('x', {'x': '1:9:1'}, workers=2).rows)"
    )
    done = subprocess.run([sys.executable, "s.py"], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("9\n", "")


def test_without_dask_the_message_names_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli("table", "1", "--scheduler", "unused")
    assert status == 2
    assert 'pip install ".[dask]"' in err


def test_an_unreachable_scheduler_is_named(cli, monkeypatch):
    def refuse(*_, **__):
        raise OSError("timed out")

    monkeypatch.setattr(pytest.importorskip("distributed"), "Client", refuse)
    status, _, err = cli("table", "1", "--scheduler", "unused")
    assert status == 2
    assert "the Dask scheduler at unused cannot be reached: timed out" in err
