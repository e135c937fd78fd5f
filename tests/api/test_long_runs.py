"""Interrupts, kills and clusters all end in the result of an undisturbed local run."""

import functools
import operator
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress

import distributed
import pandas as pd
import pytest

import pathloom
from pathloom.core.parallel import Workers

OPTIONS = {"resamples": 150, "seed": 3}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "simulated"
    pathloom.simulate(variables=400, samples=80, missing=0.02, output=folder)
    return folder / "data.tsv", pathloom.learn(folder / "data.tsv", **OPTIONS)


def assert_same(found, expected):
    for name in ("edges", "pairs", "markov", "order"):
        pd.testing.assert_frame_equal(found.tables[name], expected.tables[name])


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def journalled(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM done").fetchone()[0]
    return 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_result(study, tmp_path, stop):
    table, expected = study
    command = [
        sys.executable,
        "-m",
        "pathloom",
        "learn",
        table,
        "-o",
        tmp_path / "out",
        "--resamples",
        "150",
        "--seed",
        "3",
    ]
    # A shell that runs the tests in the background would have the child ignore Ctrl-C.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_for(lambda: journalled(tmp_path / ".out.resume") >= 10)
        process.send_signal(stop)
        said = process.communicate()[1]
    assert not (tmp_path / "out").exists()
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "same command again" in said
        assert "Traceback" not in said
    assert "Resuming" in subprocess.run([*command, "--jobs", "1"], capture_output=True, text=True, check=True).stderr
    assert_same(pathloom.load(tmp_path / "out"), expected)
    assert [entry.name for entry in tmp_path.iterdir()] == ["out"]


def test_another_analysis_does_not_reuse_the_journal(study, tmp_path, monkeypatch):
    table, expected = study
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("pathloom.api.results.Result.save", lambda *arguments: 1 / 0)
        pathloom.learn(table, output=tmp_path / "out", resamples=5, seed=4)
    assert journalled(tmp_path / ".out.resume") == 5
    assert_same(pathloom.learn(table, output=tmp_path / "out", **OPTIONS), expected)


@contextmanager
def cluster(workers):
    with (
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
        ) as running,
        distributed.Client(running) as client,
    ):
        yield client


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(study):
    table, expected = study
    with cluster(2) as client:
        assert_same(pathloom.learn(table, scheduler=client.scheduler.address, **OPTIONS), expected)
        victim, killed = next(iter(client.cluster.workers.values())), []
        before = client.cluster.scheduler.n_tasks

        def kill():
            wait_for(
                lambda: (
                    sum(task.state == "memory" for task in list(client.cluster.scheduler.tasks.values())) > 20
                    and client.cluster.scheduler.n_tasks > before
                )
            )
            os.kill(victim.pid, signal.SIGKILL)
            killed.append(sum(task.state == "processing" for task in list(client.cluster.scheduler.tasks.values())))

        assassin = threading.Thread(target=kill)
        assassin.start()
        assert_same(pathloom.learn(table, scheduler=client, **OPTIONS), expected)
        assassin.join()
        assert killed[0] > 0


class CountsItsTrips:
    trips = 0

    def __reduce__(self):
        CountsItsTrips.trips += 1
        return int, (5,)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_the_data_are_not_sent_with_each_task():
    with cluster(1) as client:
        assert Workers(scheduler=client).map(functools.partial(operator.add, CountsItsTrips()), range(40)) == list(
            range(5, 45)
        )
    assert CountsItsTrips.trips <= 2  # Dask pickles once more to name a task


def test_an_address_that_is_none_is_an_input_error():
    with pytest.raises(pathloom.InputError, match="scheduler"):
        pathloom.learn(pathloom.simulate().data, scheduler="nonsense://127.0.0.1")
