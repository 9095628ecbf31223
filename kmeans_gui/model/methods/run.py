"""The record of one run of a method, the moments along it, and the numbering of its clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels, Metric

MethodName = Literal["kmeans", "mixture", "linkage"]
Stop = Literal["converged", "epsilon", "max_iter"]


@dataclass(frozen=True)
class Refill:
    """`cluster` was empty, so the move to `history[step]` put it on the farthest point, `row`."""

    step: int
    cluster: int
    row: int


@dataclass(frozen=True, eq=False)
class RunRecord:
    """A run without its labels. Those of any step follow from this and the points, through its method's model."""

    history: Floats  # (steps, k, d): the start, then the centroids after each move
    costs: Floats  # (steps,): what the method's `cost_name` names; the SSE for k-means
    changed: Ints  # (steps,): points that changed cluster on assignment to that step; all of them at step 0
    sizes: Ints  # (k,): at the last step
    stop: Stop
    metric: Metric = "euclidean"
    refills: tuple[Refill, ...] = ()
    polished: bool = False  # the last move is a polish by single-point moves, not a move of Lloyd's
    method: MethodName = "kmeans"  # which is k-medians under Manhattan distance
    parameters: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # what else the method's model needs

    @property
    def centroids(self) -> Floats:
        return self.history[-1]

    @property
    def cost(self) -> float:
        return float(self.costs[-1])

    @property
    def log_likelihood(self) -> float | None:
        """The mean for a row, under a mixture. None for a method that has no likelihood."""
        return -self.cost if self.method == "mixture" else None

    @property
    def sse(self) -> float:
        """`cost`, under the name that it has in k-means."""
        return self.cost

    @property
    def k(self) -> int:
        return int(self.history.shape[1])

    @property
    def iterations(self) -> int:
        return len(self.history) - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(RunRecord):
    """A record with the final cluster of every point."""

    assignment: Labels

    @cached_property
    def labels(self) -> Ints:
        # Wide and signed, so that callers' arithmetic cannot wrap round.
        return self.assignment.astype(np.int64)

    @property
    def record(self) -> RunRecord:
        return RunRecord(**{one.name: getattr(self, one.name) for one in fields(RunRecord)})


def at_step(values: Floats, step: float) -> Floats:
    """`values[step]`, where a fraction lies on the straight way between two steps."""
    before = values[int(step)]
    return before + (values[int(step) + 1] - before) * (step % 1) if step % 1 else before


@dataclass(frozen=True)
class Moment:
    """Half-step 0 is the start. After it, odd ones assign and even ones move."""

    position: int
    last: int

    @property
    def centroid_step(self) -> int:
        return self.position // 2

    @property
    def label_step(self) -> int:
        """Points keep their cluster while the centroids move."""
        return max(self.position - 1, 0) // 2

    @property
    def shown_step(self) -> int:
        """`label_step`, with the last one as -1, so that everything about the end shares one result."""
        return -1 if self.at_end else self.label_step

    @property
    def is_assign(self) -> bool:
        return self.position % 2 == 1

    @property
    def at_end(self) -> bool:
        return self.position == self.last


def moment_of(record: RunRecord, step: int | None) -> Moment:
    last = 2 * record.iterations + 1
    return Moment(last if step is None else min(max(step, 0), last), last)


def canonical_order(centroids: Floats) -> Ints:
    """The order (k,) of `centroids` (k, columns): by the sum of their coordinates, then column by column."""
    # Rounded, so that the last digits of two equal means do not decide.
    offsets = centroids - centroids.min(axis=0)
    ranges = offsets.max(axis=0)
    keys = np.round(offsets / np.where(ranges > 0, ranges, 1) * 2**30)
    sums = np.round(offsets.sum(axis=1) / (ranges.sum() or 1) * 2**30)
    return np.lexsort([*centroids.T[::-1], *keys.T[::-1], sums])


def renumbered(run: Run, order: Ints) -> Run:
    """`run` with cluster `order[j]` as cluster j. For a run in which no tie or refill went by the numbers."""
    numbers = np.argsort(order).astype(np.uint8)
    history = np.ascontiguousarray(run.history[:, order])
    return replace(run, history=history, sizes=run.sizes[order], assignment=numbers[run.assignment])
