"""From a business table to its report, against pandas and scikit-learn doing the same sums."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from tests.benchmarks.bench_files import run
from tests.benchmarks.harness import Row, dataset, probe, seconds

ROWS = 1_000_000
WITH_PEERS = """
import sys, numpy, pandas, sklearn.cluster, sklearn.preprocessing
frame = pandas.read_csv(sys.argv[1])
numbers, words = frame.select_dtypes("number"), frame.select_dtypes(exclude="number").drop(columns="customer")
logged = numbers.apply(lambda column: numpy.log1p(column) if column.min() >= 0 and column.skew() > 2 else column)
scaled = sklearn.preprocessing.StandardScaler().fit_transform(logged)
starts = int(sys.argv[2])
labels = {k: sklearn.cluster.KMeans(k, n_init=starts, random_state=0).fit_predict(scaled) for k in range(2, 11)}
print(numbers.groupby(labels[5]).mean(), [pandas.crosstab(labels[5], words[name], normalize="index") for name in words])
"""


def business_table(path):
    """Four measurements, four amounts, a name and three categories."""
    points, rng = dataset("overlapping", ROWS, 8, k=5), np.random.default_rng(0)
    columns = {"customer": "C" + pl.int_range(ROWS, eager=True).cast(pl.String)}
    columns |= {f"measure {at}": 50 + 5 * points[:, at] for at in range(4)}
    columns |= {f"spend {at}": np.exp(4 + points[:, at]) for at in range(4, 8)}
    for name, count in ("region", 5), ("plan", 3), ("town", 40):
        columns[name] = pl.Series([f"{name} {chr(65 + at % 26)}{at}" for at in range(count)]).gather(
            rng.integers(count, size=ROWS)
        )
    pl.DataFrame(columns).write_csv(path, float_precision=2)
    return path


def rows():
    with TemporaryDirectory() as name:
        folder = Path(name)
        path, work = business_table(folder / "customers.csv"), "File to report, 1,000,000 x 12"
        ours = seconds(run(Path(sys.executable).with_name("kmeans-cli"), path, "--report", folder / "r.html"), 2)
        for starts in 1, 10:
            began = time.perf_counter()
            run(sys.executable, "-c", WITH_PEERS, path, starts)()
            yield Row(work, ours, f"pandas and scikit-learn, n_init={starts}", time.perf_counter() - began, 3)
        found = probe(folder, "report_stalls", path)
        yield Row("Its peak memory in the window", found.pop("peak"), "budget", 1500, 1, unit="MB")
        for step, (taken, stall) in found.items():
            yield Row(f"Longest stall: {step}", stall, "budget", 0.1, 1, f"takes {taken:.2g} s")
