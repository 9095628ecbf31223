"""The command line from a small file to the largest: time and memory should grow no faster than the rows."""

import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import Row, dataset, probe, write_csv


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, out, session = folder / "table.csv", folder / "out.csv", folder / "work.kmeans"
        write_csv(table, dataset("separate", 300, 8))
        everything = partial(probe, folder, "command_line", table, "--outliers", 5, "--out", out, "--save", session)
        everything()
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
