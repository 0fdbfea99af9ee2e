"""However a study is run, the file comes out the same, byte for byte."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner
from joblib.externals.loky import get_reusable_executor

from lstt_core.base.errors import InputError
from lstt_core.base.workers import WorkersFailed
from lstt_core.cli.main import main
from lstt_core.experiments import cluster
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.samplers import ScenarioSampler
from lstt_core.experiments.study import Study
from lstt_core.experiments.study_file import finish
from tests.experiments.studies import resumed

STUDY = Study(ScenarioSampler("shift", (8, 12, 16)), ("classic", "mmd"), 25, 19, seed=5)
COMMAND = ["power", "--scenario", "shift", "--sizes", "8,12,16", "--method", "classic,mmd"]
COMMAND += ["--trials", "25", "--permutations", "19", "--seed", "5"]
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def power(out, *flags):
    result = CliRunner().invoke(main, [*COMMAND, "--out", str(out), *flags])
    assert result.exit_code == 0, result.output
    return out.read_bytes()


def refusal(out, *flags):
    result = CliRunner().invoke(main, [*COMMAND, "--out", str(out), *flags])
    assert (result.exit_code, result.output.count("\n")) == (2, 1), result.output
    return result.output


@contextmanager
def started(module, *arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_file(path, process):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.stat().st_size):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.005)


def still_running(processes):
    deadline = time.monotonic() + 20
    while processes and time.monotonic() < deadline:
        time.sleep(0.05)
        with suppress(psutil.NoSuchProcess):
            processes = [p for p in processes if p.is_running() and p.status() != "zombie"]
    return processes


@pytest.fixture(scope="module")
def one_worker(tmp_path_factory):
    return power(tmp_path_factory.mktemp("one") / "study.csv")


def test_two_workers(one_worker, tmp_path):
    try:
        assert power(tmp_path / "study.csv", "--workers", "2") == one_worker
    finally:
        get_reusable_executor().shutdown()


def test_a_killed_run_resumes_without_repeating_a_saved_trial(one_worker, tmp_path, monkeypatch):
    out = tmp_path / "study.csv"
    with started("lstt_core.cli", *COMMAND, "--out", out) as process:
        wait_for_file(out, process)
    left = resumed(STUDY, out)
    assert 0 < left.done < left.total

    calls, trial = [], Study.trial
    monkeypatch.setattr(Study, "trial", lambda *given: calls.append(given) or trial(*given))
    assert power(out) == one_worker
    assert len(calls) == left.total - left.done


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_ends_the_workers_too(tmp_path):
    out = tmp_path / "study.csv"
    flags = ["--trials", "100000", "--workers", "2", "--out", out]
    with started("lstt_core.cli", *COMMAND, *flags) as process:
        wait_for_file(out, process)
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        code = process.wait(60)
        alive = still_running(children)
        for child in alive:
            child.kill()
    assert (code, alive) == (143, [])
    assert len(children) >= 2


def test_a_worker_that_dies_in_a_comparison_is_one_line(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("g,x\n" + "".join(f"{'ab'[i % 2]},{i * i % 17}\n" for i in range(60)))
    flags = ["--group", "g", "--method", "classic", "--permutations", "5000000", "--workers", "2"]
    command = [sys.executable, "-m", "lstt_core.cli", "compare", table, *flags]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not (found := [p for p in process.children() if "Loky" in str(p.cmdline())]):
                assert process.poll() is None
                time.sleep(0.05)
            found[0].kill()
            said = process.communicate(timeout=120)[1]
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
    assert (process.returncode, said.count("\n")) == (2, 1), said
    assert said.startswith("Error: A worker process was ended")


def test_a_dask_cluster_even_as_it_loses_a_worker(one_worker, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    note = tmp_path / "scheduler.json"
    flags = [*ON_LOOPBACK, "--port", "0", "--scheduler-file", note]
    with started("distributed.cli.dask_scheduler", *flags) as scheduler:
        wait_for_file(note, scheduler)
        address = json.loads(note.read_text())["address"]
        worker = ["distributed.cli.dask_worker", address, *ON_LOOPBACK, "--no-nanny"]
        with (
            started(*worker, "--nthreads", "1", "--name", "a") as a,
            started(*worker, "--nthreads", "1", "--name", "b") as b,
            distributed.Client(address, timeout=120) as client,
        ):
            client.wait_for_workers(2, timeout=120)
            assert power(tmp_path / "whole.csv", "--scheduler", address) == one_worker

            workers, killed = client.scheduler_info()["workers"], []

            def kill_a_busy_worker(done, total):
                busy = [worker for worker, tasks in client.processing().items() if tasks]
                if busy and not killed:
                    killed.append({"a": a, "b": b}[workers[busy[0]]["name"]])
                    killed[0].kill()

            with cluster.connect(address) as pool:
                finish(StudyRun(STUDY), tmp_path / "lost.csv", pool, kill_a_busy_worker)
            assert len(killed) == len(client.scheduler_info()["workers"]) == 1
            assert (tmp_path / "lost.csv").read_bytes() == one_worker

            with monkeypatch.context() as patch:
                patch.setattr(cluster, "sys", SimpleNamespace(version_info=(3, 99)))
                assert "runs Python 3." in refusal(tmp_path / "other.csv", "--scheduler", address)

            def kill_the_last_worker(done, total):
                monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
                a.kill()
                b.kill()

            long = StudyRun(replace(STUDY, trials=300))
            with (
                pytest.raises(WorkersFailed, match=r"lost its last worker.*is saved"),
                cluster.connect(address) as pool,
            ):
                finish(long, tmp_path / "last.csv", pool, kill_the_last_worker)
            assert resumed(long.study, tmp_path / "last.csv").done == long.done > 0


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"), cluster.connect(address):
            pass


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"lstt\[dask\]"), cluster.connect(""):
        pass
