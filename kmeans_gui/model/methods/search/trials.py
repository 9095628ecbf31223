"""Escaping local optima: trial runs from new starts and from changes to the best so far, and a last polish."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from math import inf
from typing import Literal

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, part
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.descent import Descent, Until
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.greedy import GreedySeeder

_BRIEFLY = Until(max_iter=20, settled=3e-3)  # a run with extra centroids, before they are merged away
_GAIN = 1e-4  # the share of the cost by which two trials must differ to count as two
_POLISH_PASSES = 30
_POLISH_ROWS = 32_768  # among more rows, one point moves a mean too little to matter
_POLISH_WORK = 100_000_000  # cycles for one pass

Move = Literal["restart", "scatter", "swap", "jolt", "cross", "split", "draw"]
# docs/methods/clustering.md describes each. A cross joins the best trial with the last one, so it follows a restart.
# Among few points, random moves find more than splits and draws do.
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
    cost: float = inf  # not known for a start that comes from a coreset

    @classmethod
    def of(cls, descent: Descent) -> "Trial":
        return cls(descent.run.history[0].copy(), descent.run.centroids.copy(), descent.run.sse)

    def resembles(self, other: "Trial", data: Dataset) -> bool:
        """Whether each centroid has a twin in `other`, much nearer to it than points are to their centroids."""
        usual = self.cost / (data.weights.sum() if data.weighted else data.rows)
        apart = pairwise(self.centroids, other.centroids, data.metric)
        return bool(max(apart.min(axis=0).max(), apart.min(axis=1).max()) <= 0.2 * usual ** (1 / data.power))


class Trials:
    """One search of one dataset. Without `until` it is thorough: each trial runs to its end and is polished."""

    def __init__(self, data: Dataset, k: int, rng: np.random.Generator, until: Until | None) -> None:
        self._data, self._k, self._rng, self._until = data, k, rng, until
        self._room = count_distinct(data.points, min(2 * k, MAX_K)) - k

    @cached_property
    def _seeder(self) -> GreedySeeder:
        return GreedySeeder(self._data, self._rng)

    def run(self, starts: list[Floats], patience: int, progress: Progress) -> list[Trial]:
        """Every trial made: from `starts`, if any, then `patience` more, and half as many after each gain."""
        report = part(progress, 0, 0)
        first = [self._trial(start, report) for start in starts or [self._seeder.start(self._k, report)]]
        best = other = min(first, key=lambda descent: descent.run.sse)
        trials, left = list(map(Trial.of, first)), patience
        moves = cycle(_THOROUGH_MOVES if self._until is None else _MOVES)
        again: Move | None = None
        most = len(trials) + 4 * patience + self._k // 4
        while left > 0 and best.run.sse > 0 and len(trials) < most:
            move, again, left = again or next(moves), None, left - 1
            done = len(trials) / (len(trials) + left + 1)
            report = part(progress, done, done)
            if move == "cross" and other.run.sse - best.run.sse < _GAIN * best.run.sse:
                left -= 1  # a restart that ends at the best trial is a sign that there is no better
                continue
            other = self._trial(self._start(move, best, other, report), report)
            trials.append(Trial.of(other))
            if other.run.sse < best.run.sse * (1 - _GAIN):
                left, again = max(left, patience // 2), move if move in ("split", "draw") else None
            if other.run.sse < best.run.sse:
                best, other = other, best
        return trials

    def _trial(self, start: Floats, progress: Progress) -> Descent:
        if self._until is not None:
            return descend(self._data, start, self._until, progress)
        return polish(self._data, descend(self._data, start, Until(), progress), progress)

    def _start(self, move: Move, best: Descent, other: Descent, progress: Progress) -> Floats:
        """The next trial's start. `depth` is how many centroids a move adds, and `_room` how many the data can take."""
        data, run, rng = self._data, best.run, self._rng
        depth = min(self._k, max(5, self._k // 8))
        if depth > self._room:  # each centroid added then costs a merge, and few merges are harmless
            depth = max(self._room, 1 if move == "split" else 2)
        match move:
            case "restart":
                return self._seeder.start(self._k, progress)
            case "scatter":
                return data.points[rng.choice(data.rows, self._k, replace=False)]
            case "swap":
                start = run.centroids.copy()
                start[rng.integers(self._k)] = data.points[rng.integers(data.rows)]
                return start
            case "jolt":
                return run.centroids + self._noise(best)
            case "cross":
                extra = other.run.centroids
                if self._room < self._k:  # no room for them all, so those least like ours
                    apart = pairwise(extra, run.centroids, data.metric).min(axis=1)
                    extra = extra[np.argsort(-apart)[: max(self._room, depth)]]
            case "split":
                extra = (run.centroids + self._noise(best) / 100)[np.argsort(-best.errors)[:depth]]
            case "draw":
                costs = row_costs(data, run.centroids, run.assignment, progress)
                extra = self._seeder.more(depth, costs, progress)
        return self._add_and_merge(run, extra, progress)

    def _noise(self, descent: Descent) -> Floats:
        """For each centroid, a random step about as long as its cluster is wide."""
        spreads = descent.errors / np.maximum(descent.run.sizes, 1) / self._data.columns
        return self._rng.normal(size=descent.run.centroids.shape) * spreads[:, None] ** (1 / self._data.power)

    def _add_and_merge(self, run: Run, extra: Floats, progress: Progress) -> Floats:
        """Runs briefly with the extra centroids, and merges back to k, as in Fritzke's breathing k-means."""
        # Near the limit on k, or the number of distinct rows, room is made by merging first.
        kept = self._merged(run, self._k + self._room - len(extra))
        return self._merged(descend(self._data, np.concatenate([kept, extra]), _BRIEFLY, progress).run, self._k)

    def _merged(self, run: Run, count: int) -> Floats:
        from kmeans_gui.model.methods.search.search_kernels import merge_cheapest

        if count >= run.k:
            return run.centroids
        centroids, sizes = run.centroids.copy(), run.sizes.astype(np.float64)
        merge_cheapest(centroids, sizes, run.k - count, self._data.manhattan, np.empty((run.k, run.k)))
        return centroids[sizes >= 0]


def polish(data: Dataset, descent: Descent, progress: Progress) -> Descent:
    """`descent` with one more step, if moving single points lowers its SSE. Hartigan's rule holds for means only."""
    from kmeans_gui.model.engine.vector_kernels import padded
    from kmeans_gui.model.geometry.distance_kernels import tile_workspace
    from kmeans_gui.model.methods.search.local_kernels import move_single_points

    run = descent.run
    if data.power != 2 or run.stop != "converged" or data.rows > _POLISH_ROWS or data.work(run.k) > _POLISH_WORK:
        return descent
    means, labels = run.centroids.copy(), np.resize(run.assignment, padded(data.rows))
    state = data.points, *data.tiling, labels, means, run.sizes.astype(np.float64), tile_workspace(data.columns)[0]
    pieces, passes = spans(data.rows, padded(WORK_BETWEEN_REPORTS // data.row_work(2 * run.k) + 1)), 0
    while passes < _POLISH_PASSES:
        moves = 0
        for piece in pieces:
            progress(passes / _POLISH_PASSES)
            moves += move_single_points(*piece, *state)[1]
        if not moves:
            break
        passes += 1
    if not passes:
        return descent
    after = descend(data, means, Until(), part(progress, 1, 1))
    if after.run.sse >= run.sse or after.run.stop != "converged":
        return descent
    polished = replace(
        after.run,
        history=np.concatenate([run.history, after.run.history[-1:]]),
        costs=np.append(run.costs, after.run.sse),
        changed=np.append(run.changed, np.count_nonzero(after.run.assignment != run.assignment)),
        refills=run.refills,
        polished=True,
    )
    return Descent(polished, after.errors, descent.tied or after.tied)
