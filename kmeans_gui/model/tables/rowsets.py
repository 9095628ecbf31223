"""Sets of row ids, packed a bit a row, so that they are small, hashable and cheap to keep for undo."""

import numpy as np

from kmeans_gui.model.arrays import Ints, Mask

RowSet = bytes


def pack(rows: Ints) -> RowSet:
    mask = np.zeros(int(rows.max(initial=-1)) + 1, bool)
    mask[rows] = True
    return np.packbits(mask).tobytes()


def as_mask(rows: RowSet, n_rows: int) -> Mask:
    if not rows:
        return np.zeros(n_rows, bool)
    return np.unpackbits(np.frombuffer(rows, np.uint8), count=n_rows).view(bool)


def union(a: RowSet, b: RowSet) -> RowSet:
    size = max(len(a), len(b))
    return (np.frombuffer(a.ljust(size, b"\0"), np.uint8) | np.frombuffer(b.ljust(size, b"\0"), np.uint8)).tobytes()


def even_sample(count: int, most: int) -> Ints:
    """At most `most` positions out of `count`, rising, the same on every call."""
    if count <= most:
        return np.arange(count)
    # One from each stretch, at a random place in it: a fixed stride could fall in step with the data.
    edges = np.arange(most + 1) * count // most
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])
