"""The canonical numbers of clusters: from low to high, whatever the order of the rows and columns."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints
from kmeans_gui.model.methods.run import Run


def canonical_order(centroids: Floats) -> Ints:
    """The order (k,) of `centroids` (k, columns): by the sum of their coordinates, then column by column."""
    # Rounded, so that the last digits of two equal means do not decide.
    offsets = centroids - centroids.min(axis=0)
    ranges = offsets.max(axis=0)
    keys = np.round(offsets / np.where(ranges > 0, ranges, 1) * 2**30)
    sums = np.round(offsets.sum(axis=1) / (ranges.sum() or 1) * 2**30)
    return np.lexsort([*centroids.T[::-1], *keys.T[::-1], sums])


def renumbered(run: Run, order: Ints) -> Run:
    """`run` with cluster `order[j]` as cluster j. For a run in which no tie or refill went by the numbers."""
    numbers = np.argsort(order).astype(np.uint8)
    history = np.ascontiguousarray(run.history[:, order])
    return replace(run, history=history, sizes=run.sizes[order], assignment=numbers[run.assignment])
