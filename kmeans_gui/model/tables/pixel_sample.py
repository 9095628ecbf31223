"""The pixels that stand for a large photograph. All of them would need 80 bytes each, and give the same colours."""

from math import ceil

import numpy as np

from kmeans_gui.model.tables.filters import Exclusion
from kmeans_gui.model.tables.table import Table

MOST_PIXELS = 2_500_000
_PERIOD = 1009  # stretches, after which the choice repeats; a prime, so that it falls in step with no pattern


def stretch(table: Table) -> int:
    """How many consecutive pixels each sampled one stands for. 1 for anything but a large picture."""
    return ceil(table.n_rows / MOST_PIXELS) if table.picture else 1


def unsampled(table: Table) -> Exclusion:
    """The filter that leaves one pixel of each stretch."""
    length, stretches = stretch(table), np.arange(8 * _PERIOD)
    others = np.arange(length) != (stretches**2 % _PERIOD % length)[:, None]
    packed, size = np.packbits(others).tobytes(), ceil(table.n_rows / 8)
    return Exclusion(f"A sample of 1 pixel in {length}", (packed * ceil(size / len(packed)))[:size])
