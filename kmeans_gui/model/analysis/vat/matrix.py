"""VAT and iVAT: distance matrices in an order that shows groups as dark blocks. Cells are computed on demand."""

from dataclasses import dataclass, field
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.analysis.vat.blocks import Split, count_blocks, cut, find_splits
from kmeans_gui.model.analysis.vat.representatives import nearest_positions, representatives
from kmeans_gui.model.basics import Floats, Ints, Metric, Progress, part, silent
from kmeans_gui.model.geometry.assignment import centres_of
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.points import as_points, cost_power, whole_number
from kmeans_gui.model.geometry.trees.spanning import is_affordable, walk_from_farthest
from kmeans_gui.model.methods.linkage.fitting import run_from_groups
from kmeans_gui.model.methods.run import Run

_SAMPLE_WORK = 5_000_000_000  # rows squared times columns
SAMPLE_ROWS = 10_000
_WHITE_QUANTILE, _WHITE_HEADROOM = 0.95, 1.25
_WHITE_PIXELS = 200  # along the side of the image whose cells give the quantile
_SMALL_PICTURE = 1_000_000  # cells times columns


@dataclass(frozen=True, eq=False)
class Ordering:
    """Prim's walk over the rows, from one end of the farthest pair."""

    order: Ints  # row numbers
    joins: Floats  # for each position, its distance to the nearest earlier one; 0 first
    parents: Ints  # that earlier position; -1 first
    farthest: tuple[int, int]  # rows; the first is order[0]
    diameter: float
    sampled: bool
    metric: Metric = "euclidean"


@dataclass(frozen=True, eq=False)
class Vat:
    """The pictures and blocks that follow from an ordering of `points`."""

    points: Floats
    ordering: Ordering
    _positions: list[Ints] = field(default_factory=list, init=False, repr=False)  # empty until first asked for

    @property
    def order(self) -> Ints:
        return self.ordering.order

    @property
    def sampled(self) -> bool:
        return self.ordering.sampled

    def image(self, size: int, *, improved: bool = False) -> Floats:
        """The whole matrix at up to `size` evenly spaced positions. `improved` gives iVAT."""
        size = min(whole_number(size, "The size of the image", 1), len(self.order))
        positions = (2 * np.arange(size) + 1) * len(self.order) // (2 * size)
        return self.window(positions, positions, improved=improved)

    def window(self, down: Ints, across: Ints, *, improved: bool = False) -> Floats:
        """(down, across): the distances between positions. For iVAT, the longest edge on the path between them."""
        if not (improved and len(down) and len(across)):
            return _distances(self.points[self.order[down]], self.points[self.order[across]], self.ordering.metric)
        from kmeans_gui.model.analysis.vat.vat_kernels import fill_paths

        places, index = np.unique(np.concatenate([down, across]), return_inverse=True)
        steps = np.maximum.reduceat(self.ordering.joins[1 : places[-1] + 1], places[:-1])
        matrix = np.empty((len(down), len(across)))
        fill_paths(steps, index[: len(down)], index[len(down) :], np.empty(len(places)), matrix)
        return matrix

    def white_distance(self, *, improved: bool = False) -> float:
        """The distance to draw as white, along with all that are larger. 0 if all the rows are equal.

        It is a little above the 95th percentile of the cells that are not 0, so a few far rows cannot darken the rest
        of the picture. Without such rows that passes the largest cell, which is then white.
        """
        largest = float(self.ordering.joins.max() if improved else self.ordering.diameter)
        cells = self.image(_WHITE_PIXELS, improved=improved)
        if not cells.any():
            return largest
        return min(largest, _WHITE_HEADROOM * float(np.quantile(cells[cells > 0], _WHITE_QUANTILE)))

    @cached_property
    def suggested_blocks(self) -> int:
        return count_blocks(self.ordering.joins, self._splits, self.points.shape[1])

    @property
    def most_blocks(self) -> int:
        return len(self._splits) + 1

    def blocks(self, count: int) -> list[tuple[int, int]]:
        """The (begin, end) positions of `count` blocks, or of as many as there are. Strays may lie between them."""
        return cut(len(self.order), self._splits[: whole_number(count, "The number of blocks", 1) - 1])

    def block_centres(self, count: int) -> Floats:
        """(blocks, d): the mean of each of `blocks(count)`, or its median for Manhattan distance."""
        blocks = [self.points[self.order[begin:end]] for begin, end in self.blocks(count)]
        return np.vstack([centres_of(rows, np.zeros(len(rows), np.uint8), 1, self.ordering.metric) for rows in blocks])

    def block_run(self, count: int, progress: Progress = silent) -> Run:
        """`blocks(count)` as the clusters of a linkage run on the points. Strays join their nearest block."""
        groups = [self.order[begin:end] for begin, end in self.blocks(count)]
        return run_from_groups(self.points, self.order, groups, self.ordering.metric, progress)

    def positions(self, progress: Progress = silent) -> Ints:
        """(rows,): each row's position, or that of a sampled row near it. For a sample, the first call is slow."""
        if not self._positions:
            metric = self.ordering.metric
            self._positions.append(
                nearest_positions(self.points, self.order, metric, progress) if self.sampled else np.argsort(self.order)
            )
        return self._positions[0]

    def rows_in(self, begin: int, end: int) -> Ints:
        """All the rows that the positions `begin`..`end` stand for, rising."""
        positions = self.positions()
        return np.flatnonzero((positions >= begin) & (positions < end))

    @cached_property
    def _splits(self) -> list[Split]:
        return find_splits(self.ordering.joins)


def _distances(down: Floats, across: Floats, metric: Metric) -> Floats:
    """`pairwise`, but in numpy for a small picture, which is drawn before numba has loaded."""
    if down.size * len(across) > _SMALL_PICTURE:
        return pairwise(down, across, metric)
    power, costs = cost_power(metric), np.zeros((len(down), len(across)))
    for one, other in zip(down.T, across.T, strict=True):
        costs += np.abs(np.subtract.outer(one, other)) ** power
    return costs ** (1 / power)


def vat(points: ArrayLike, *, seed: int = 0, metric: Metric = "euclidean", progress: Progress = silent) -> Vat:
    """The VAT of all the rows or, when that is too much work, of a seeded sample that keeps small far groups."""
    table, seed = as_points(points), whole_number(seed, "The seed", 0)
    rows, columns = table.shape
    if sampled := not is_affordable(rows, columns):
        size = min(SAMPLE_ROWS, isqrt(_SAMPLE_WORK // columns))
        chosen = representatives(table, size, seed, metric, part(progress, 0, 0.6))
        shown, progress = table[chosen], part(progress, 0.6, 1)
    else:
        chosen, shown = np.arange(rows), table
    (order, joins, parents), other, diameter = walk_from_farthest(shown, metric, progress)
    farthest = int(chosen[order[0]]), int(chosen[other])
    return Vat(table, Ordering(chosen[order], joins, parents, farthest, diameter, sampled, metric))
