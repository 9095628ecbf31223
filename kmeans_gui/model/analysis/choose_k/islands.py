"""Groups of any shape that empty space sets apart: the blocks of an iVAT, when they are beyond doubt."""

import numpy as np

from kmeans_gui.model.analysis.vat.blocks import find_splits
from kmeans_gui.model.analysis.vat.matrix import vat
from kmeans_gui.model.arrays import Floats, Ints, Metric
from kmeans_gui.model.progress import Progress

_CLEAR = 1.4  # times as wide as any gap that is left within a group
_LEAST_ROWS, _LEAST_SHARE, _LEAST_COVER = 15, 0.02, 0.95


def islands(points: Floats, metric: Metric, progress: Progress) -> list[Ints]:
    """The rows of each such group, or no groups if there are not two."""
    found = vat(points, metric=metric, progress=progress)
    count, joins = found.suggested_blocks, found.ordering.joins
    if count < 2:
        return []
    gaps = [*(joins[split.at] for split in find_splits(joins)), 0]
    groups = [found.order[begin:end] for begin, end in found.blocks(count)]
    sizes = np.array([len(rows) for rows in groups])
    large = sizes.min() >= max(_LEAST_ROWS, _LEAST_SHARE * len(points)) and sizes.sum() >= _LEAST_COVER * len(points)
    return groups if large and gaps[count - 2] >= _CLEAR * gaps[count - 1] else []
