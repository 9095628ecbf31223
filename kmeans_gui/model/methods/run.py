"""The record of one run of k-means."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Labels, Metric

Stop = Literal["converged", "epsilon", "max_iter"]


@dataclass(frozen=True)
class Refill:
    """`cluster` was empty, so the move to `history[step]` put it on the farthest point, `row`."""

    step: int
    cluster: int
    row: int


@dataclass(frozen=True, eq=False)
class RunRecord:
    """All of a run that does not grow with the rows. Any step's labels follow from its centroids."""

    history: Floats  # (steps, k, d): the start, then the centroids after each move
    costs: Floats  # (steps,): SSE, or summed Manhattan distance, with every point at its nearest centroid
    changed: Ints  # (steps,): points that changed cluster on assignment to that step; all of them at step 0
    sizes: Ints  # (k,): at the last step
    stop: Stop
    metric: Metric = "euclidean"
    refills: tuple[Refill, ...] = ()
    polished: bool = False  # the last move is a polish by single-point moves, not a move of Lloyd's

    @property
    def centroids(self) -> Floats:
        return self.history[-1]

    @property
    def sse(self) -> float:
        return float(self.costs[-1])

    @property
    def k(self) -> int:
        return int(self.history.shape[1])

    @property
    def iterations(self) -> int:
        return len(self.history) - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(RunRecord):
    """A trace with the final cluster of every point."""

    assignment: Labels

    @cached_property
    def labels(self) -> Ints:
        # Wide and signed, so that callers' arithmetic cannot wrap round.
        return self.assignment.astype(np.int64)

    @property
    def record(self) -> RunRecord:
        return RunRecord(**{field.name: getattr(self, field.name) for field in fields(RunRecord)})
