"""The command line from a small file to the largest: time and memory should grow no faster than the rows."""

import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tests.benchmarks.bench_files import LABEL_WITH_PEERS, run
from tests.benchmarks.harness import Row, dataset, probe, seconds, write_csv


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, out, session = folder / "table.csv", folder / "out.csv", folder / "work.kmeans"
        write_csv(table, dataset("separate", 300, 8))
        everything = partial(probe, folder, "command_line", table, "--outliers", 5, "--out", out, "--save", session)
        everything()
        if find_spec("sklearn") and find_spec("pandas"):
            ours = seconds(run(Path(sys.executable).with_name("kmeans-cli"), table, "-k", 8, "--out", out))
            theirs = seconds(run(sys.executable, "-c", LABEL_WITH_PEERS, table, out))
            yield Row("File to labelled file, 300 x 8", ours, "pandas and scikit-learn", theirs, 2, "whole processes")
        before = None
        for n in 10_000, 100_000, 1_000_000, 10_000_000:
            write_csv(table, dataset("separate", n, 8))
            began = time.perf_counter()
            peak = everything()["peak"]
            taken = time.perf_counter() - began
            if before:
                work, against = f"Verdict, outliers, export and save, {n:,} x 8", "ten times a tenth of the rows"
                yield Row(work, taken, against, 10 * before[0], 1)
                yield Row("Its peak memory", peak, against, 10 * before[1], 1, unit="MB")
            before = taken, peak
