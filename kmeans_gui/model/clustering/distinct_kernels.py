"""Counting distinct rows with a hash table that holds only as many as are asked for."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints
from kmeans_gui.model.clustering.points import frozen
from kmeans_gui.model.compiled import kernel


def count(points: Floats, at_most: int) -> int:
    slots = np.full(4 << int(at_most).bit_length(), -1)
    return _count(frozen(points), slots, int(at_most))


@kernel
def _count(points: Floats, slots: Ints, at_most: int) -> int:
    found = 0
    for row in range(len(points)):
        code = 0
        for column in range(points.shape[1]):
            bits = np.float64(points[row, column] + 0.0).view(np.int64)  # adding 0 turns -0 into 0
            code = (code ^ bits ^ (bits >> 32)) * 0x2545F4914F6CDD1D
        slot = (code >> 32) & (len(slots) - 1)
        while slots[slot] >= 0:
            same = True
            for column in range(points.shape[1]):
                same &= points[row, column] == points[slots[slot], column]
            if same:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = row
            found += 1
            if found == at_most:
                break
    return found
