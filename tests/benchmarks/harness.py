"""What the benchmarks share: the clock, the result row and the data."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Row:
    """Our figure beside a peer's or a budget, and how many times better it should be."""

    work: str
    ours: float
    peer: str
    theirs: float
    target: float
    note: str = ""
    unit: str = "s"


def once(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def seconds(work, repeats=3):
    """The best of `repeats` calls after one that warms the caches. Slow work is called fewer times, but twice."""
    times = [once(work), once(work)]
    while len(times) <= repeats and sum(times) < 2:
        times.append(once(work))
    return min(times)


def peer_seconds(work):
    """As `seconds`, but a slow peer is called once. A quick one is also tried on one thread, which can be faster."""
    from threadpoolctl import threadpool_limits

    if (first := once(work)) > 2:
        return first
    repeats = min(int(0.2 / first), 10)
    with threadpool_limits(1):
        alone = min(once(work) for _ in range(repeats + 1))
    return min(first, alone, *(once(work) for _ in range(repeats + (first < 0.5))))


def dataset(kind, n, d, k=8, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "uniform":
        return rng.uniform(size=(n, d))
    # Centres draw closer as columns are added, so that overlapping clusters overlap in any dimension.
    spread = {"separate": 8.0, "overlapping": 3.0 / np.sqrt(d), "duplicates": 3.0}[kind]
    points = rng.normal(size=(k, d))[rng.integers(k, size=n)] * spread + rng.normal(size=(n, d))
    return points[rng.integers(max(n // 50, 1), size=n)] if kind == "duplicates" else points


def write_csv(path, points):
    import polars as pl

    pl.DataFrame(points, [f"measure {j + 1}" for j in range(points.shape[1])]).write_csv(path, float_precision=6)
    return path


def probe(folder, *arguments, **variables):
    homes = {"XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": tempfile.mkdtemp(dir=folder)}
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **homes, **variables}
    command = [sys.executable, "-m", "tests.benchmarks.probes", *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def peak_megabytes():
    """Of this process alone; getrusage would count the parent's peak too. Linux only."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000
