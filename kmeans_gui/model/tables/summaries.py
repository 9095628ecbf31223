"""What the columns panel shows of each column."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, silent
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import Table

BINS = 14


@dataclass(frozen=True, eq=False)
class Summary:
    missing: int = 0
    histogram: Floats | None = None  # the tallest bar is 1


def summarise(table: Table, codes_are_missing: bool, *, progress: Progress = silent) -> tuple[Summary, ...]:
    sample = sample_rows(table.n_rows, 20_000)
    summaries = []
    for index, column in enumerate(table.columns):
        progress(index / len(table.columns))
        if column.values is None:
            summaries.append(Summary())
            continue
        known = present(column, codes_are_missing)
        values = column.values[sample][known[sample]] / 2.0  # halved, so that the range cannot overflow
        histogram = None
        if len(values):
            bins = ((values - values.min()) / (np.ptp(values) or 1) * (BINS - 0.001)).astype(int)
            counts = np.bincount(bins, minlength=BINS)
            histogram = counts / counts.max()
        summaries.append(Summary(len(known) - int(np.count_nonzero(known)), histogram))
    return tuple(summaries)
