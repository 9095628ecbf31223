"""Principal components."""

import numpy as np

from kmeans_gui.model.arrays import Floats

_CELLS = 300_000


def leading_components(points: Floats, count: int) -> Floats:
    """The rows along up to `count` of their leading principal axes, at any scale. Flat axes are left out."""
    centred = points - points.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    _, lengths, axes = np.linalg.svd(centred[:: 1 + centred.size // _CELLS], full_matrices=False)
    return centred @ axes[: max(min(int(np.count_nonzero(lengths > 1e-7 * lengths[0])), count), 1)].T
