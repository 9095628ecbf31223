"""Reading and writing tables, against pandas."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from kmeans_gui.model.files.reading import read_table
from kmeans_gui.model.files.writing import write_table
from tests.benchmarks.harness import Row, dataset, seconds

LABEL_WITH_PEERS = """
import sys, pandas, sklearn.cluster, sklearn.preprocessing
frame = pandas.read_csv(sys.argv[1])
scaled = sklearn.preprocessing.StandardScaler().fit_transform(frame)
frame["cluster"] = sklearn.cluster.KMeans(8, n_init=10, random_state=0).fit_predict(scaled) + 1
(frame.to_excel if sys.argv[2].endswith(".xlsx") else frame.to_csv)(sys.argv[2], index=False)
"""


def run(*command):
    return partial(subprocess.run, list(map(str, command)), check=True, capture_output=True)


def saved(path, frame, **style):
    frame.write_csv(path, float_precision=6, **style)
    return path


def reading(folder, plain):
    import pandas

    numbers = pl.read_csv(plain)
    towns = pl.Series(["Zürich", "New York, NY", "Rome"]).gather(np.random.default_rng(0).integers(0, 3, len(numbers)))
    mixed = numbers.with_columns(column_0="C" + pl.int_range(pl.len()).cast(pl.String), column_1=towns)
    german = saved(folder / "german.csv", numbers, separator=";", decimal_comma=True)
    cases = [
        ("1,000,000 x 8", plain, {}),
        ("1,000,000 x 8, two of them text", saved(folder / "mixed.csv", mixed), {}),
        ("1,000,000 x 8 with decimal commas", german, {"sep": ";", "decimal": ","}),
        ("500 x 5,000", saved(folder / "wide.csv", pl.DataFrame(dataset("separate", 500, 5000))), {}),
    ]
    for work, path, told in cases:
        ours, theirs = seconds(partial(read_table, path)), seconds(partial(pandas.read_csv, path, **told))
        yield Row(f"Read {work}", ours, "pandas.read_csv", theirs, 1, "ours also keeps each cell as typed")
    for work, path in (("1,000,000 x 8", plain), ("300 x 8", saved(folder / "small.csv", numbers.head(300)))):
        ours = run(sys.executable, "-c", "import sys, kmeans_gui.model as m; m.read_table(sys.argv[1])", path)
        theirs = run(sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path)
        yield Row(f"Read {work}", seconds(ours), "pandas.read_csv", seconds(theirs), 1, "whole processes")
    out = folder / "out.csv"
    ours = seconds(partial(write_table, out, read_table(plain).columns))
    theirs = seconds(partial(pandas.read_csv(plain).to_csv, out, index=False), repeats=1)
    yield Row("Write 1,000,000 x 8 as CSV", ours, "pandas to_csv", theirs, 2)


def labelling(folder, plain):
    numbers, ours = pl.read_csv(plain), Path(sys.executable).with_name("kmeans-cli")
    for count, suffix in (10, "csv"), (300, "csv"), (300, "xlsx"), (100_000, "xlsx"), (1_000_000, "csv"):
        table, out = saved(folder / "some.csv", numbers.head(count)), folder / f"labelled.{suffix}"
        taken = seconds(run(ours, table, "-k", 8, "--out", out), repeats=2)
        theirs = seconds(run(sys.executable, "-c", LABEL_WITH_PEERS, table, out), repeats=1)
        work, peer = f"File to labelled {suffix}, {count:,} x 8", "pandas and scikit-learn, n_init=10"
        yield Row(work, taken, peer, theirs, 2, "whole processes")


def rows():
    if not find_spec("pandas"):
        return
    with TemporaryDirectory() as name:
        folder = Path(name)
        plain = saved(folder / "plain.csv", pl.DataFrame(dataset("separate", 1_000_000, 8)))
        yield from reading(folder, plain)
        if find_spec("sklearn"):
            yield from labelling(folder, plain)
