"""A cheap look at larger k, to tell how far a sweep should go."""

import numpy as np

from kmeans_gui.model.analysis.choose_k.discrete import without_steps
from kmeans_gui.model.analysis.choose_k.gap import log_costs, reference_rows
from kmeans_gui.model.analysis.choose_k.valleys import borders
from kmeans_gui.model.basics import Floats, Progress, part
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.greedy import GreedySeeder

_GROWTH = 1.2
_TRIES = 3
_LEAST_BEND = 1.45
_NO_BEND = 1.2  # further tries do not make a bend of so straight a line


def wanted_range(points: Floats, last: Run, seed: int, progress: Progress) -> int:
    """A k a little past the sharpest bend that the cost has beyond `last`, or that run's own k if it has none."""
    rng = np.random.default_rng([seed, 2])
    rows = points[sample_rows(len(points), 2 * reference_rows(points.shape[1]), rng)]
    ks, most = [last.k], min(count_distinct(rows, 3 * MAX_K) // 3, MAX_K)
    while ks[-1] < most:
        ks.append(min(round(ks[-1] * _GROWTH), most))
    if len(ks) < 4:
        return last.k
    sample = Dataset(without_steps(rows, rng), last.metric)
    tries = []
    for done in range(_TRIES):
        tries.append(_short_runs(sample, last, ks, rng, part(progress, done / _TRIES, (done + 1) / _TRIES)))
        costs = np.min([[run.sse for run in runs] for runs in tries], axis=0)
        bend, at = _sharpest_bend(log_costs(np.minimum.accumulate(costs), last.metric), np.log(ks))
        if bend < _NO_BEND:
            break
    if bend < _LEAST_BEND:
        return last.k
    # The cost of a long thin shape bends too, where its slices get as short as it is wide.
    slices = min((runs[at] for runs in tries), key=lambda run: run.sse)
    return ks[at + 1] if borders(sample.points, slices.assignment).mostly_valleys() else last.k


def _sharpest_bend(logs: Floats, scale: Floats) -> tuple[float, int]:
    """How many times faster `logs` fall along `scale` before a place than after it, at the most, and that place."""

    def slope(begin: int, end: int) -> float:
        begin, end = max(begin, 0), min(end, len(logs) - 1)
        return max((logs[begin] - logs[end]) / (scale[end] - scale[begin]), 1e-9)

    return max((slope(at - 2, at) / slope(at, at + 3), at) for at in range(1, len(logs) - 2))


def _short_runs(sample: Dataset, last: Run, ks: list[int], rng: np.random.Generator, progress: Progress) -> list[Run]:
    """One short run for each of `ks`, the first of which is that of `last`."""
    seeds = GreedySeeder(sample, rng).start(ks[-1], part(progress, 0, 0))
    starts = [last.centroids, *(seeds[:k] for k in ks[1:])]
    return [
        descend(sample, start, Until(15, settled=2e-3), part(progress, done / len(ks), (done + 1) / len(ks))).run
        for done, start in enumerate(starts)
    ]
