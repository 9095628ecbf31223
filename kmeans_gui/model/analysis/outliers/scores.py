"""How odd each row is, given a clustering."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.outliers.fences import Group, find_crowds, fit_group
from kmeans_gui.model.arrays import Floats, Ints, Labels, Mask, Metric
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.geometry.assignment import distances_to, nearest_labels, over_rows
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.points import as_points
from kmeans_gui.model.geometry.sampling import rows_by_cluster, sample_rows
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.progress import Progress, part, silent

Score = Literal["relative", "distance"]

RARE = 0.03  # a group with more than this share of the rows is no accident
_HANDFUL = 10
_ALIKE = 3


@dataclass(frozen=True, eq=False)
class Norm:
    """What counts as ordinary: all that is needed to score any rows."""

    centroids: Floats
    metric: Metric
    method: Score
    groups: tuple[Group, ...]  # the clusters that are more than a few strays, then any crowds that have no centroid

    @property
    def widest(self) -> float:
        # Where no group has any spread, all that can be said is that a row differs.
        return max(group.rim for group in self.groups) or float(np.ptp(self.centroids, axis=0).max()) / 100 or 1.0


@dataclass(frozen=True, eq=False)
class Outliers:
    scores: Floats  # higher is odder
    threshold: float
    distances: Floats  # plain, to the nearest centroid
    columns: Ints  # for each row, the column that adds most to its score
    ranking: Ints  # rows, the oddest first
    norm: Norm

    @property
    def flagged(self) -> Mask:
        return self.scores > self.threshold

    def judge(self, new_points: ArrayLike, filled: Mask | None = None, *, progress: Progress = silent) -> "Outliers":
        """Scores other rows against the same centres, spreads and threshold."""
        sample = Dataset(as_points(new_points), self.norm.metric)
        labels, _ = nearest_labels(sample, self.norm.centroids, part(progress, 0, 0.3))
        scored = _score(sample, _mask(sample, filled), labels, self.norm, part(progress, 0.3, 0.9))
        return _outliers(sample, labels, self.norm, *scored)


def outliers(
    points: ArrayLike,
    run: RunRecord,
    *,
    method: Score = "relative",
    filled: Mask | None = None,
    progress: Progress = silent,
) -> Outliers:
    """Scores each row by its distance from a cluster, in units of that cluster's rim or plainly.

    Cells marked in `filled` add nothing to a score.
    """
    if method not in get_args(Score):
        raise KMeansError(f"There is no outlier score called {method!r}. Use relative or distance.")
    sample, rng = Dataset(as_points(points), run.metric), np.random.default_rng(0)
    mask = _mask(sample, filled)
    labels, _ = nearest_labels(sample, run.centroids, part(progress, 0, 0.2))

    def some_of(rows: Ints, most: int) -> tuple[Floats, Mask]:
        rows = rows[sample_rows(len(rows), min(most, 1_000_000 // sample.columns), rng)]
        return sample.points[rows], mask.take(rows, axis=0, mode="clip")

    clusters, groups, small = rows_by_cluster(labels, run.k), [], []
    usual_size = sum(len(rows) ** 2 for rows in clusters) / sample.rows
    few = min(np.sqrt(sample.rows) / 2, max(RARE * sample.rows, 2), usual_size / 6)
    for cluster, rows in enumerate(clusters):
        progress(0.2 + 0.1 * cluster / run.k)
        if len(rows) > few:  # a few far rows cannot vouch for themselves
            groups.append(fit_group(*some_of(rows, 4000), run.centroids[cluster], run.metric))
        elif len(rows) >= max(_HANDFUL, sample.rows / 100):
            small.append(fit_group(*some_of(rows, 4000), run.centroids[cluster], run.metric))
    # More than a handful are a cluster if they spread as the others do, unlike scattered strays or a burst of copies.
    rims = [group.rim for group in groups]
    groups += [group for group in small if min(rims) / _ALIKE <= group.rim <= max(rims) * _ALIKE]
    norm = Norm(run.centroids, run.metric, method, tuple(groups))
    scores, columns = _score(sample, mask, labels, norm, part(progress, 0.3, 0.7))

    # When k is too small, a whole cluster can lie beyond the rim of another. Its rows are not odd.
    beyond, many = np.flatnonzero(scores > 1), max(np.sqrt(sample.rows) / 2, RARE * sample.rows)
    if method == "relative" and len(beyond) > many:
        far, gaps = some_of(beyond, 1000)
        if crowds := find_crowds(far, gaps, norm.widest, many * len(far) / len(beyond), run.metric):
            norm = replace(norm, groups=(*groups, *crowds))
            scores, columns = _score(sample, mask, labels, norm, part(progress, 0.7, 0.9))
    return _outliers(sample, labels, norm, scores, columns)


def _mask(sample: Dataset, filled: Mask | None) -> Mask:
    if filled is not None and np.shape(filled) != sample.points.shape:
        raise KMeansError("The marks of filled cells do not fit the points. Give one for every cell.")
    mask = np.ascontiguousarray(np.zeros((1, sample.columns)) if filled is None else filled, bool).view()
    mask.flags.writeable = False
    return mask


def _score(sample: Dataset, mask: Mask, labels: Labels, norm: Norm, progress: Progress) -> tuple[Floats, Ints]:
    from kmeans_gui.model.analysis.outliers.outlier_kernels import score_rows

    if norm.method == "distance":
        centres, rims, apart = np.array(norm.centroids, order="C"), np.ones(len(norm.centroids)), np.empty((0, 0))
    else:
        centres, rims = np.array([one.centre for one in norm.groups]), np.array([one.rim for one in norm.groups])
        rims[rims == 0] = rims[rims > 0].min(initial=norm.widest)
        apart = pairwise(centres, centres, norm.metric)
        labels = pairwise(norm.centroids, centres[:256], norm.metric).argmin(axis=1).astype(np.uint8).take(labels)
    scores, columns = np.empty(sample.rows), np.empty(sample.rows, np.int64)

    def score(rows: slice) -> None:
        points, gaps = sample.points[rows], mask[rows] if len(mask) > 1 else mask
        score_rows(points, gaps, labels[rows], centres, rims, apart, sample.manhattan, scores[rows], columns[rows])

    over_rows(sample, len(centres), score, progress)
    return scores, columns


def _outliers(sample: Dataset, labels: Labels, norm: Norm, scores: Floats, columns: Ints) -> Outliers:
    distances = distances_to(sample.points, norm.centroids, labels, norm.metric)
    threshold = 1.0 if norm.method == "relative" else norm.widest
    return Outliers(scores, threshold, distances, columns, np.argsort(-scores), norm)
