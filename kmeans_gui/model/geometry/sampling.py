"""Seeded samples of rows."""

import numpy as np

from kmeans_gui.model.basics import Ints, Labels


def sample_rows(rows: int, size: int, rng: np.random.Generator | None = None) -> Ints:
    """`size` random row numbers in rising order, or all of them. Without `rng`, the same on every call."""
    if rows <= size:
        return np.arange(rows)
    return np.sort((rng or np.random.default_rng(0)).choice(rows, size, replace=False, shuffle=False))


def rows_by_cluster(labels: Labels, k: int) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(cluster_sizes(labels, k))[:-1])


def cluster_sizes(labels: Labels, k: int) -> Ints:
    # In pieces, because bincount holds the GIL and widens its input.
    pieces = np.array_split(labels, len(labels) // 1_000_000 + 1)
    return np.sum([np.bincount(piece, minlength=k) for piece in pieces], axis=0)


def rows_of_every_cluster(labels: Labels, size: int, rng: np.random.Generator, at_least: int = 10) -> Ints:
    """About `size` rows, shared out by cluster size, but so that no small cluster goes missing."""
    if len(labels) <= size:
        return np.arange(len(labels))
    chosen = [
        rows[sample_rows(len(rows), max(round(size * len(rows) / len(labels)), at_least), rng)]
        for rows in rows_by_cluster(labels, int(labels.max()) + 1)
    ]
    return np.sort(np.concatenate(chosen))
