"""The few far rows that take centroids for themselves. They would distort every criterion."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kmeans_gui.model.analysis.choose_k.probe import LEAST_ROWS
from kmeans_gui.model.analysis.outliers.fences import fit_group
from kmeans_gui.model.basics import Floats, Mask, Progress
from kmeans_gui.model.geometry.pairs import distances_from
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.run import Run

_MOST_TOGETHER, _ROWS_PER_STRAY = 5, 40
_FAR = 1.5  # fences: about six deviations of a Gaussian
_SAMPLE_ROWS = 1000


def find_strays(points: Floats, runs: Sequence[Run], progress: Progress) -> Mask:
    """(rows,): those that get a tiny cluster in one of `runs`, and lie far out in their cluster in the run before."""
    strays = np.zeros(len(points), bool)
    few = np.clip(len(points) // _ROWS_PER_STRAY, 1, _MOST_TOGETHER) if len(points) >= LEAST_ROWS else 0
    for before, run in pairwise(runs):
        progress(before.k / len(runs))
        if not (tiny := run.sizes <= few).any():
            continue
        suspects = np.flatnonzero(tiny[run.assignment] & ~strays)
        for cluster in np.unique(before.assignment[suspects]):
            own = suspects[before.assignment[suspects] == cluster]
            members = np.flatnonzero(before.assignment == cluster)
            sample = points[members[sample_rows(len(members), _SAMPLE_ROWS)]]
            group = fit_group(sample, np.zeros(sample.shape, bool), np.median(sample, axis=0), run.metric)
            strays[own] = distances_from(group.centre, points[own], run.metric) > _FAR * group.fence
    return strays
