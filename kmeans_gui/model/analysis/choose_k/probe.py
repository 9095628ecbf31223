"""The rows on which the tests for groups are made."""

from functools import cached_property
from math import isqrt

import numpy as np

from kmeans_gui.model.analysis.choose_k.bottlenecks import Graph
from kmeans_gui.model.analysis.choose_k.discrete import without_steps
from kmeans_gui.model.basics import Floats, Labels, Progress
from kmeans_gui.model.geometry.components import leading_components
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.geometry.sampling import rows_of_every_cluster
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.linkage.fitting import Genie
from kmeans_gui.model.methods.run import MethodName, Run

LEAST_ROWS = 20  # fewer cannot be tested
_MOST_ROWS, _MOST_WORK = 4000, 1_000_000_000  # the work is rows squared times columns
# With more axes, or fewer rows for each, noise can be projected so that it seems to fall into groups.
_MOST_AXES, _ROWS_PER_AXIS = 16, 15
_ROWS_PER_COLUMN = 5  # in a cluster of fewer, a covariance is mostly chance


class Probe:
    """A seeded sample of `points`, (rows, d), with rows of every cluster of `run`."""

    def __init__(self, points: Floats, run: Run, seed: int, progress: Progress) -> None:
        """`progress` is called, without advancing, while the tests run."""
        rng, size = np.random.default_rng([seed, 3]), min(_MOST_ROWS, isqrt(_MOST_WORK // points.shape[1]))
        self.metric, self.seed, self.progress = run.metric, seed, progress
        self._fits: dict[tuple[MethodName, int], Run] = {}
        self.rows = rows_of_every_cluster(run.assignment, size, rng, LEAST_ROWS)
        self.points = points[self.rows]
        self.smooth = without_steps(self.points, rng)
        self.leading = leading_components(self.smooth, int(np.clip(len(self.rows) // _ROWS_PER_AXIS, 2, _MOST_AXES)))

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.smooth, self.leading, self.metric, self.progress)

    def fit(self, name: MethodName, k: int) -> Run | None:
        """The best fit of the mixture or of linkage to the sample, or None where that method has nothing to offer."""
        if (name, k) not in self._fits and count_distinct(self.points, k) == k:
            if name == "linkage" and self._can_link(k):
                self._fits[name, k] = self._genie.run(k, self.progress)
            elif name == "mixture" and len(self.rows) >= _ROWS_PER_COLUMN * self.points.shape[1] * k:
                method = method_for(self.metric, name)
                self._fits[name, k] = method.best_fit(self.points, k, seed=self.seed, progress=self.progress)
        return self._fits.get((name, k))

    def linked(self, k: int) -> Labels | None:
        """The clusters of `fit("linkage", k)`, without the work of a run that can be played."""
        return self._genie.labels(k, self.progress) if self._can_link(k) else None

    def _can_link(self, k: int) -> bool:
        return self.leading.shape[1] > 1 and k <= self._genie.most_clusters

    @cached_property
    def _genie(self) -> Genie:
        return Genie(self.points, self.metric, self.seed, self.progress)
