"""How two labellings of the same rows agree."""

import numpy as np

from kmeans_gui.model.basics import Ints, Labels
from kmeans_gui.model.engine.parallel import spans

_ROWS_AT_ONCE = 1 << 19


def cross_table(a: Ints | Labels, b: Ints | Labels, rows: int, columns: int) -> Ints:
    """(rows, columns): how often each code of `a` goes with each code of `b`. Negative codes are left out."""
    counts = np.zeros(rows * columns, np.int64)
    for begin, end in spans(len(a), _ROWS_AT_ONCE):
        down, across = a[begin:end].astype(np.int64), b[begin:end]
        counts += np.bincount((down * columns + across)[(down >= 0) & (across >= 0)], minlength=counts.size)
    return counts.reshape(rows, columns)


def adjusted_rand(table: Ints) -> float:
    """The adjusted Rand index of a cross table: 1 for the same groups, and about 0 for chance."""

    def pairs(counts: Ints) -> int:
        return int((counts * (counts - 1)).sum()) // 2

    both, down, across, every = map(pairs, (table, table.sum(axis=1), table.sum(axis=0), table.sum()))
    most = every * (down + across) - 2 * down * across
    return 2 * (every * both - down * across) / most if most else 1.0


def match_clusters(table: Ints) -> Ints:
    """For each row of a cross table, its matching column or -1. Matches are one to one, largest overlap first."""
    left, matches = table.copy(), np.full(len(table), -1)
    for _ in range(min(table.shape)):
        row, column = divmod(int(left.argmax()), table.shape[1])
        if left[row, column] <= 0:
            break
        matches[row] = column
        left[row] = left[:, column] = 0
    return matches
