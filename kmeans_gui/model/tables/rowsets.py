"""Sets of row ids, packed a bit a row, so that they are small, hashable and cheap to keep for undo."""

import numpy as np

from kmeans_gui.model.basics import Ints, Mask

RowSet = bytes


def pack(rows: Ints) -> RowSet:
    mask = np.zeros(int(rows.max(initial=-1)) + 1, bool)
    mask[rows] = True
    return np.packbits(mask).tobytes()


def as_mask(rows: RowSet, n_rows: int) -> Mask:
    if not rows:
        return np.zeros(n_rows, bool)
    return np.unpackbits(np.frombuffer(rows, np.uint8), count=n_rows).view(bool)


def size(rows: RowSet) -> int:
    return int.from_bytes(rows).bit_count()


def union(a: RowSet, b: RowSet) -> RowSet:
    most = max(len(a), len(b))
    return (np.frombuffer(a.ljust(most, b"\0"), np.uint8) | np.frombuffer(b.ljust(most, b"\0"), np.uint8)).tobytes()


def pack_others(rows: Ints, n_rows: int) -> RowSet:
    return np.packbits(~as_mask(pack(rows), n_rows)).tobytes()


def only_row(rows: RowSet, n_rows: int) -> int | None:
    """The row, if the set holds just one of the first `n_rows`."""
    found = np.flatnonzero(as_mask(rows, n_rows)) if size(rows) == 1 else np.empty(0)
    return int(found[0]) if len(found) else None
