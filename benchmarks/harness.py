"""Timing, scoring and the list of benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BENCHMARKS = {}


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def benchmark(function):
    """Register a generator of rows."""
    BENCHMARKS[function.__name__.replace("_", "-")] = function
    return function


def real_data(*parts):
    if "PATHLOOM_TEST_DATA" not in os.environ:
        raise SystemExit("This benchmark reads real data. Set PATHLOOM_TEST_DATA to its folder.")
    return Path(os.environ["PATHLOOM_TEST_DATA"]).resolve().joinpath(*parts)


def timed(call, budget=1.0):
    """Return the least CPU time of as many calls as fit the budget (at least one), and the last value."""
    times = []
    while sum(times) < budget and len(times) < 20:
        start = time.process_time()
        value = call()
        times.append(time.process_time() - start)
    return min(times), value


def command(*arguments, cold=False):
    """Run `pathloom` in a scratch folder. Return wall seconds and peak memory in GB."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
        environment |= {"NUMBA_CACHE_DIR": folder} if cold else {}
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "pathloom", *map(str, arguments)],
            cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"pathloom {arguments} ended with status {process.returncode}")
        return time.perf_counter() - start, usage.ru_maxrss / 1024**2


def adjacencies(edges):
    rows = zip(edges.source, edges.target, strict=True) if hasattr(edges, "source") else edges
    return {frozenset(pair) for pair in rows}


def f1(found, truth):
    found, truth = adjacencies(found), adjacencies(truth)
    return 2 * len(found & truth) / (len(found) + len(truth))


def seconds(value):
    return f"{1000 * value:.3g} ms" if value < 1 else f"{value:.3g} s"
