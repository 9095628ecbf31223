"""Greedy k-means++, which gives the search its starts."""

import numpy as np

from kmeans_gui.model.basics import Floats, Progress
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.geometry.dataset import WORK_BETWEEN_REPORTS, Dataset


class GreedySeeder:
    """Draws centroids from the rows of one dataset, any number of times."""

    def __init__(self, data: Dataset, rng: np.random.Generator) -> None:
        from kmeans_gui.model.engine.vector_kernels import WIDTH, aligned_zeros, padded
        from kmeans_gui.model.geometry.distance_kernels import tile_workspace
        from kmeans_gui.model.methods.search import search_kernels

        self._data, self._rng, self._kernels = data, rng, search_kernels
        (self._weights, starts), length = data.tiling, padded(data.rows)
        self._costs, trials = aligned_zeros(length), aligned_zeros(search_kernels.CANDIDATES * length)
        running, drawn = np.zeros(length // WIDTH + 1), np.empty(search_kernels.CANDIDATES, np.int64)
        self._space = trials, running, drawn, tile_workspace(data.columns)[0], starts

    def start(self, k: int, progress: Progress) -> Floats:
        """k centroids (k, columns). Each after the first is the best of a few rows drawn by their cost."""
        # Above any real cost, yet small enough to add up. The first centroid is then a random row.
        return self._draw(k, 1e290, progress, random_first=True)

    def more(self, count: int, costs: Floats, progress: Progress) -> Floats:
        """Centroids (count, columns) to add to those that leave the rows with `costs` (rows,)."""
        return self._draw(count, costs, progress, random_first=False)

    def _draw(self, count: int, costs: Floats | float, progress: Progress, *, random_first: bool) -> Floats:
        data, rows = self._data, np.empty(count, np.int64)
        self._costs[: data.rows] = costs
        chances = self._rng.random((count, self._kernels.CANDIDATES))
        if random_first:
            chances[0] = chances[0, 0]
        for begin, end in spans(count, max(WORK_BETWEEN_REPORTS // data.work(self._kernels.CANDIDATES), 1)):
            progress(begin / count)
            turns = chances[begin:end], rows[begin:end]
            self._kernels.add_greedily(data.points, self._weights, data.manhattan, self._costs, *turns, *self._space)
        return data.points[rows]
