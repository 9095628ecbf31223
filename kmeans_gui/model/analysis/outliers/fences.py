"""Fences: the distance from a group's centre at which its ordinary rows end."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Mask, Metric, Progress
from kmeans_gui.model.geometry.assignment import over_rows
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.points import cost_power, frozen, is_manhattan
from kmeans_gui.model.geometry.sampling import rows_by_cluster, sample_rows

SAMPLE_ROWS, _SAMPLE_CELLS = 4000, 1_000_000  # the most that one fit looks at
_CROWD_ROWS = 1000  # the most that the search for crowds looks at
_RARE = 0.03  # a group with more than this share of the rows is real
_LEAST_SHARE, _LEAST_ROWS = 0.01, 10  # a smaller group than either is not, however it spreads
_TINY = 6  # a cluster is tiny only if the average row's cluster is this many times its size
_ALIKE = 3  # fences within this factor of each other are alike
_REFITS = 2
_ROUNDING = 1e-9  # distances that differ by this share are equal
_RESOLUTION = 1e-13  # a fence below this share of its centre's coordinates is rounding
_NO_SPREAD = 100  # where no group has any spread, the fence is the centroids' range divided by this

# A fence lies some widths beyond the median distance, and a width is the 90th percentile less the median.
_WIDTHS, _WIDTHS_FOR_FEW = 2.8, 8  # the second is divided by the square root of the rows
_TAIL_WIDTHS = 1.75  # a Gaussian's 98th percentile lies about this many widths beyond its median
_WIDTH_GROWTH = 1.35  # the most that a longer tail adds
_QUARTILE_WIDTHS, _QUARTILE_ROWS = 4, 30  # a width's cap in (75th percentile less median), from this many rows
_LEAST_WIDTH = 0.1  # of the median, where nearly all rows are equally far


class Group(NamedTuple):
    centre: Floats  # (d,)
    fence: float  # 0 if all its rows are the same


@dataclass(frozen=True, eq=False)
class Fences:
    """Scores a row by its least distance from a group, in units of that group's fence."""

    groups: tuple[Group, ...]
    metric: Metric
    fallback: float  # the fence to use if no group has any spread

    @property
    def widest(self) -> float:
        return max(group.fence for group in self.groups) or self.fallback

    @cached_property
    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """The centres, their fences with none of 0, and the distances between them."""
        centres, fences = map(np.array, zip(*self.groups, strict=True))
        fences[fences == 0] = fences[fences > 0].min(initial=self.widest)
        return centres, fences, pairwise(centres, centres, self.metric)

    def score(self, points: Floats, filled: Mask, labels: Labels) -> tuple[Floats, Ints]:
        """Each row's score, and the column that adds most. `labels` are the groups to try first."""
        return score_by_centres(points, filled, labels, *self.arrays, self.metric)

    def score_all(
        self, data: Dataset, filled: Mask, labels: Labels, centroids: Floats, progress: Progress
    ) -> tuple[Floats, Ints]:
        """`score` on all cores, for rows that `labels` give to `centroids`."""
        centres = self.arrays[0][: np.iinfo(np.uint8).max + 1]
        first = pairwise(centroids, centres, self.metric).argmin(axis=1).astype(np.uint8)
        return score_pieces(
            data,
            filled,
            len(centres),
            lambda rows, gaps: self.score(data.points[rows], gaps, first[labels[rows]]),
            progress,
        )


def score_by_centres(
    points: Floats, filled: Mask, labels: Labels, centres: Floats, fences: Floats, apart: Floats, metric: Metric
) -> tuple[Floats, Ints]:
    """Calls `score_rows`, and returns its scores and columns."""
    from kmeans_gui.model.analysis.outliers.outlier_kernels import score_rows

    scores, columns = np.empty(len(points)), np.empty(len(points), np.int64)
    score_rows(frozen(points), filled, np.array(labels), centres, fences, apart, is_manhattan(metric), scores, columns)
    return scores, columns


def score_pieces(
    data: Dataset, filled: Mask, k: int, score: Callable[[slice, Mask], tuple[Floats, Ints]], progress: Progress
) -> tuple[Floats, Ints]:
    """`score(rows, their filled cells)` for each piece of `data`, on all cores. It measures to about `k` centres."""
    scores, columns = np.empty(data.rows), np.empty(data.rows, np.int64)

    def score_piece(rows: slice) -> None:
        scores[rows], columns[rows] = score(rows, filled[rows] if len(filled) > 1 else filled)

    over_rows(data, k, score_piece, progress)
    return scores, columns


def fit_fences(
    data: Dataset, filled: Mask, labels: Labels, centroids: Floats, progress: Progress, *, keep_bursts: bool = True
) -> Fences:
    """The fences of the real clusters among `centroids`. The rows of the others are judged against these.

    A burst is a rare cluster that is far tighter than the common ones. `filled` is (rows, d), or one row for all.
    """
    clusters, rng = rows_by_cluster(labels, len(centroids)), np.random.default_rng(0)
    usual_size = sum(len(rows) ** 2 for rows in clusters) / data.rows
    tiny = min(_chance_rows(data), max(_RARE * data.rows, 2), usual_size / _TINY)
    fitted = []
    for cluster, rows in enumerate(clusters):
        progress(cluster / len(clusters))
        if len(rows) > tiny or len(rows) >= max(_LEAST_ROWS, _LEAST_SHARE * data.rows):
            members = _some_rows(data, filled, rows, SAMPLE_ROWS, rng)
            fitted.append((len(rows), fit_group(*members, centroids[cluster], data.metric)))
    if not keep_bursts:
        tightest = min((group.fence for size, group in fitted if size > _RARE * data.rows), default=0)
        fitted = [(size, group) for size, group in fitted if group.fence >= tightest / _ALIKE]
    # A tiny cluster is real if it spreads as the others do, unlike scattered strays or copies of one row.
    groups = [group for size, group in fitted if size > tiny]
    fences = [group.fence for group in groups]
    alike = min(fences) / _ALIKE, max(fences) * _ALIKE
    groups += [group for size, group in fitted if size <= tiny and alike[0] <= group.fence <= alike[1]]
    return Fences(tuple(groups), data.metric, float(np.ptp(centroids, axis=0).max()) / _NO_SPREAD or 1.0)


def with_crowds(fences: Fences, data: Dataset, filled: Mask, scores: Floats) -> Fences:
    """`fences` and those of any dense groups beyond them all: when k is too small, a cluster can have no centroid."""
    beyond, many = np.flatnonzero(scores > 1), max(_chance_rows(data), _RARE * data.rows)
    if len(beyond) <= many:
        return fences
    points, gaps = _some_rows(data, filled, beyond, _CROWD_ROWS, np.random.default_rng(0))
    near, crowds = pairwise(points, points, data.metric) <= fences.widest, []
    while (counts := near.sum(axis=1)).max() > many * len(points) / len(beyond):
        rows = near[counts.argmax()].copy()
        crowds.append(fit_group(points[rows], gaps[rows], points[rows].mean(axis=0), data.metric))
        rows |= pairwise(crowds[-1].centre[None], points, data.metric)[0] <= crowds[-1].fence
        near[rows] = near[:, rows] = False
    return replace(fences, groups=(*fences.groups, *crowds)) if crowds else fences


def _chance_rows(data: Dataset) -> float:
    """The most rows that may lie together by chance."""
    return float(np.sqrt(data.rows)) / 2


def _some_rows(data: Dataset, filled: Mask, rows: Ints, most: int, rng: np.random.Generator) -> tuple[Floats, Mask]:
    rows = rows[sample_rows(len(rows), min(most, _SAMPLE_CELLS // data.columns), rng)]
    return data.points[rows], filled.take(rows, axis=0, mode="clip")


def fit_group(members: Floats, filled: Mask, centre: Floats, metric: Metric) -> Group:
    """The group of `members`, (rows, d), about `centre`. It is refitted without the rows beyond its fence."""
    for refit in range(_REFITS + 1):
        offsets = np.where(filled, 0, members - centre)
        distances = np.linalg.norm(offsets, cost_power(metric), axis=1)
        fence = _fence(distances)
        ordinary = distances <= fence
        if ordinary.all() or refit == _REFITS:
            break
        centre = centre + offsets[ordinary].sum(axis=0) / np.maximum((~filled[ordinary]).sum(axis=0), 1)
    return Group(centre, fence if fence > _RESOLUTION * np.abs(centre).max() else 0.0)


def _fence(distances: Floats) -> float:
    """The distance that leaves under 1 % of a Gaussian outside, in any dimension and shape."""
    median, quartile, decile, tail = np.quantile(distances, (0.5, 0.75, 0.9, 0.98))
    # The part of a Gaussian that is left when k is too large has a longer tail.
    width = np.clip((tail - median) / _TAIL_WIDTHS, decile - median, _WIDTH_GROWTH * (decile - median))
    if len(distances) >= _QUARTILE_ROWS and quartile > median * (1 + _ROUNDING):
        width = min(width, _QUARTILE_WIDTHS * (quartile - median))  # holds when over a tenth of the rows are odd
    if width <= _ROUNDING * median:
        width = max(distances.std(), _LEAST_WIDTH * median)
    return float(median + (_WIDTHS + _WIDTHS_FOR_FEW / np.sqrt(len(distances))) * width)
