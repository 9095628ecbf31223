"""Finding distinct rows with a hash table that holds only as many as are asked for."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Progress
from kmeans_gui.model.engine.compiled import lean_kernel
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.engine.vector_kernels import bits


def distinct_rows(points: Floats, at_most: int, progress: Progress) -> tuple[Ints, Floats]:
    """The first row of each kind and how often it came, until `at_most` kinds are found."""
    at_most = int(min(at_most, len(points)))
    slots, firsts, counts = np.full(2 << at_most.bit_length(), -1), np.empty(at_most, np.int64), np.zeros(at_most)
    found = 0
    for begin, end in spans(len(points), max(4_000_000 // points.shape[1], 1)):
        progress(begin / len(points))
        if (found := _count(points, begin, end, slots, firsts, counts, found)) == at_most:
            break
    return firsts[:found], counts[:found]


@lean_kernel
def _count(points: Floats, begin: int, end: int, slots: Ints, firsts: Ints, counts: Floats, found: int) -> int:
    for row in range(begin, end):
        code = 0
        for column in range(points.shape[1]):
            value = bits(points[row, column] + 0.0)  # adding 0 turns -0 into 0
            code = (code ^ code >> 29 ^ value ^ value >> 32) * 0x2545F4914F6CDD1D
        slot = (code >> 32) & (len(slots) - 1)
        while slots[slot] >= 0:
            same = True
            for column in range(points.shape[1]):
                same &= points[row, column] == points[firsts[slots[slot]], column]
            if same:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], firsts[found] = found, row
            found += 1
        counts[slots[slot]] += 1
        if found == len(firsts):
            break
    return found
