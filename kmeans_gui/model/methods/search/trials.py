"""Escaping local optima: trial runs from new starts, and from changes to the best fit so far."""

from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, permutations
from math import inf
from typing import Literal

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.assignment import assign, distances_to, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.descent import Descent, Until
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.greedy import GreedySeeder
from kmeans_gui.model.methods.search.polish import polish
from kmeans_gui.model.progress import Progress, part

_INHALE = Until(max_iter=20, settled=3e-3)
_GAIN = 1e-4  # the share of the cost by which two fits must differ to count as two

Move = Literal["restart", "scatter", "swap", "jolt", "cross", "split", "draw"]
# A cross joins the best fit with the trial just before it. Among few points, blind moves find more than reasoned ones.
_MOVES: tuple[Move, ...] = (
    *("restart", "cross", "split", "jolt"),
    *("restart", "cross", "swap", "draw"),
    *("scatter", "cross", "swap", "jolt"),
)
_THOROUGH_MOVES: tuple[Move, ...] = ("restart", "cross", "swap", "jolt", "scatter", "cross", "swap", "jolt")


@dataclass(frozen=True)
class Trial:
    """Where a run began, and where it ended at what cost."""

    start: Floats
    centroids: Floats
    cost: float = inf  # not known for a fit that comes from a sample

    @classmethod
    def of(cls, descent: Descent) -> "Trial":
        return cls(descent.run.history[0].copy(), descent.run.centroids.copy(), descent.run.sse)

    def resembles(self, other: "Trial", sample: Dataset) -> bool:
        """Whether each centroid has a twin in `other`, much nearer to it than points are to their centroids."""
        usual = self.cost / (sample.weights.sum() if sample.weighted else sample.rows)
        apart = max(_apart(a, b, sample).max() for a, b in permutations((self.centroids, other.centroids)))
        return bool((apart if sample.manhattan else apart**2) <= usual * (0.2 if sample.manhattan else 0.04))


class Trials:
    """One search of one sample. Without `until` it is thorough: each trial runs to its end and is polished."""

    def __init__(self, sample: Dataset, k: int, rng: np.random.Generator, until: Until | None) -> None:
        self._sample, self._k, self._rng, self._until = sample, k, rng, until
        self._room = count_distinct(sample.points, min(2 * k, MAX_K)) - k

    @cached_property
    def _seeder(self) -> GreedySeeder:
        return GreedySeeder(self._sample, self._rng)

    def run(self, starts: list[Floats], patience: int, progress: Progress) -> list[Trial]:
        """Every fit tried: from `starts`, if any, then for `patience` trials, and for half as many after each gain."""
        report = part(progress, 0, 0)
        first = [self._trial(start, report) for start in starts or [self._seeder.start(self._k, report)]]
        best = other = min(first, key=lambda descent: descent.run.sse)
        fits, left = list(map(Trial.of, first)), patience
        moves = cycle(_THOROUGH_MOVES if self._until is None else _MOVES)
        again: Move | None = None
        most = len(fits) + 4 * patience + self._k // 4
        while left > 0 and best.run.sse > 0 and len(fits) < most:
            move, again, left = again or next(moves), None, left - 1
            done = len(fits) / (len(fits) + left + 1)
            report = part(progress, done, done)
            if move == "cross" and other.run.sse - best.run.sse < _GAIN * best.run.sse:
                left -= 1  # a restart that ends at the best fit speaks for it
                continue
            other = self._trial(self._start(move, best, other, report), report)
            fits.append(Trial.of(other))
            if other.run.sse < best.run.sse * (1 - _GAIN):
                left, again = max(left, patience // 2), move if move in ("split", "draw") else None
            if other.run.sse < best.run.sse:
                best, other = other, best
        return fits

    def _trial(self, start: Floats, progress: Progress) -> Descent:
        if self._until is not None:
            return descend(self._sample, start, self._until, progress)
        return polish(self._sample, descend(self._sample, start, Until(), progress), progress)

    def _start(self, move: Move, best: Descent, other: Descent, progress: Progress) -> Floats:
        sample, run, rng = self._sample, best.run, self._rng
        depth = min(self._k, max(5, self._k // 8))
        if depth > self._room:  # each centroid added then costs a merge, and few merges are harmless
            depth = max(self._room, 1 if move == "split" else 2)
        match move:
            case "restart":
                return self._seeder.start(self._k, progress)
            case "scatter":
                return sample.points[rng.choice(sample.rows, self._k, replace=False)]
            case "swap":
                start = run.centroids.copy()
                start[rng.integers(self._k)] = sample.points[rng.integers(sample.rows)]
                return start
            case "jolt":
                return run.centroids + self._noise(best)
            case "cross":
                extra = other.run.centroids
                if self._room < self._k:  # no room for them all, so those least like ours
                    extra = extra[np.argsort(-_apart(extra, run.centroids, sample))[: max(self._room, depth)]]
            case "split":
                extra = (run.centroids + self._noise(best) / 100)[np.argsort(-best.errors)[:depth]]
            case "draw":
                costs = row_costs(sample, run.centroids, run.assignment, progress)
                extra = self._seeder.more(depth, costs, progress)
        return self._breathe(run, extra, progress)

    def _noise(self, descent: Descent) -> Floats:
        """For each centroid, a random step about as long as its cluster is wide."""
        spreads = descent.errors / np.maximum(descent.run.sizes, 1) / self._sample.columns
        spreads = spreads if self._sample.manhattan else np.sqrt(spreads)
        return self._rng.normal(size=descent.run.centroids.shape) * spreads[:, None]

    def _breathe(self, run: Run, extra: Floats, progress: Progress) -> Floats:
        """Runs briefly with the extra centroids, and merges back to k."""
        # Near the limit on k, or the number of distinct rows, room is made by merging first.
        kept = self._merged(run, self._k + self._room - len(extra))
        return self._merged(descend(self._sample, np.concatenate([kept, extra]), _INHALE, progress).run, self._k)

    def _merged(self, run: Run, count: int) -> Floats:
        from kmeans_gui.model.methods.search.search_kernels import merge_cheapest

        if count >= run.k:
            return run.centroids
        centroids, sizes = run.centroids.copy(), run.sizes.astype(np.float64)
        merge_cheapest(centroids, sizes, run.k - count, self._sample.manhattan, np.empty((run.k, run.k)))
        return centroids[sizes >= 0]


def _apart(centroids: Floats, others: Floats, sample: Dataset) -> Floats:
    """Each centroid's distance to the nearest of the others."""
    return distances_to(centroids, others, assign(centroids, others, sample.metric), sample.metric)
