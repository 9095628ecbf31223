"""How odd each row is."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.outliers.fences import Fences, fit_fences, score_by_centres, score_pieces, with_crowds
from kmeans_gui.model.analysis.outliers.neighbours import Neighbourhoods, fit_neighbourhoods
from kmeans_gui.model.basics import Floats, Ints, KMeansError, Labels, Mask, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import distances_to
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import as_points, whole_number
from kmeans_gui.model.methods.catalogue import final_model
from kmeans_gui.model.methods.method import Model
from kmeans_gui.model.methods.run import RunRecord

Score = Literal["neighbours", "relative", "distance"]
DEFAULT_SCORE: Score = "neighbours"


@dataclass(frozen=True, eq=False)
class Norm:
    """What counts as ordinary: all that is needed to score any rows."""

    method: Score
    model: Model
    metric: Metric
    learnt: Fences | Neighbourhoods


@dataclass(frozen=True, eq=False)
class Outliers:
    scores: Floats  # (rows,): higher is odder
    threshold: float  # the default; rows above it are flagged
    distances: Floats  # (rows,): plain, to the centre of the row's own cluster
    columns: Ints  # (rows,): the column that adds most to the score
    ranking: Ints  # (rows,): the oddest row first
    norm: Norm

    @property
    def flagged(self) -> Mask:
        return self.scores > self.threshold

    def judge(self, new_points: ArrayLike, filled: Mask | None = None, *, progress: Progress = silent) -> "Outliers":
        """Scores other rows, (rows, d), against the same norm and threshold."""
        data = Dataset(as_points(new_points), self.norm.metric)
        columns = self.norm.model.centroids.shape[1]
        if data.columns != columns:
            raise KMeansError(f"The new rows have {data.columns} columns, not {columns}. Give the same columns.")
        labels = self.norm.model.assign(data.points, part(progress, 0, 0.3))
        return _scored(data, _mask(data, filled), labels, self.norm, part(progress, 0.3, 1))


def outliers(
    points: ArrayLike,
    run: RunRecord,
    *,
    method: Score = DEFAULT_SCORE,
    filled: Mask | None = None,
    progress: Progress = silent,
) -> Outliers:
    """Scores each of `points`, (rows, d), on which `run` was made. Cells marked in `filled` add nothing.

    "neighbours" is the distance from the nearest tenth of the rows, "relative" the distance from a cluster in units of
    its fence, and "distance" the plain distance from the centre of the row's own cluster.
    """
    if method not in get_args(Score):
        raise KMeansError(f"There is no outlier score called {method!r}. Use neighbours, relative or distance.")
    data = Dataset(as_points(points), run.metric)
    mask, model = _mask(data, filled), final_model(data.points, run)
    labels, fitting = model.labels(part(progress, 0, 0.2)), part(progress, 0.2, 0.3)
    learnt: Fences | Neighbourhoods
    if method == "neighbours":
        learnt = fit_neighbourhoods(data, mask, run.k, fitting)
    else:
        learnt = fit_fences(data, mask, labels, run.centroids, fitting)
    norm = Norm(method, model, run.metric, learnt)
    found = _scored(data, mask, labels, norm, part(progress, 0.3, 0.9))
    if method == "relative" and isinstance(learnt, Fences):
        wider = with_crowds(learnt, data, mask, found.scores)
        if wider is not learnt:
            return _scored(data, mask, labels, replace(norm, learnt=wider), part(progress, 0.9, 1))
    return found


def top_threshold(scores: Floats, *, rows: int | None = None, share: float | None = None) -> float:
    """The threshold above which the highest `rows` of `scores` lie, or that `share` of them (0..1, rounded).

    Give one of the two. Rows that tie with the last of them are above it too.
    """
    if (rows is None) == (share is None):
        raise KMeansError("Give either a number of rows to flag or a share of them.")
    if share is not None and not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise KMeansError(f"The share of rows to flag cannot be {share!r}. Give a number from 0 to 1.")
    count = (
        whole_number(rows, "The number of rows to flag", 0) if rows is not None else round((share or 0) * len(scores))
    )
    if count == 0:
        return float(scores.max())
    place = max(len(scores) - count, 0)
    last = np.partition(scores, place)[place]
    just_under = np.nextafter(last, -np.inf)
    below = scores[scores < last]
    return float(min((last + below.max()) / 2, just_under) if len(below) else just_under)  # midway survives rounding


def _mask(data: Dataset, filled: Mask | None) -> Mask:
    """`filled` as the kernels take it: read-only, and one row for all where there is none."""
    if filled is not None and np.shape(filled) != data.points.shape:
        raise KMeansError("The marks of filled cells do not fit the points. Give one for every cell.")
    mask = np.ascontiguousarray(np.zeros((1, data.columns)) if filled is None else filled, bool).view()
    mask.flags.writeable = False
    return mask


def _scored(data: Dataset, filled: Mask, labels: Labels, norm: Norm, progress: Progress) -> Outliers:
    centroids, threshold = np.array(norm.model.centroids, order="C"), 1.0
    distances = distances_to(data.points, centroids, labels, norm.metric)  # also checks that the shapes fit

    def plain(rows: slice, gaps: Mask) -> tuple[Floats, Ints]:
        no_fences = np.ones(len(centroids)), np.empty((0, 0))
        return score_by_centres(data.points[rows], gaps, labels[rows], centroids, *no_fences, norm.metric)

    if isinstance(norm.learnt, Neighbourhoods):
        scores, columns = norm.learnt.score_all(data, filled, progress)
    elif norm.method == "relative":
        scores, columns = norm.learnt.score_all(data, filled, labels, centroids, progress)
    else:
        (scores, columns), threshold = score_pieces(data, filled, 1, plain, progress), norm.learnt.widest
    return Outliers(scores, threshold, distances, columns, np.argsort(-scores), norm)
