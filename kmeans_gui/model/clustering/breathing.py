"""Escaping local optima: add centroids where the error is, merge those that matter least, and keep what gains."""

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.clustering.assignment import row_costs
from kmeans_gui.model.clustering.descent import Descent, Until
from kmeans_gui.model.clustering.greedy import GreedySeeder
from kmeans_gui.model.clustering.lloyd import descend
from kmeans_gui.model.clustering.points import count_distinct
from kmeans_gui.model.clustering.polish import polish
from kmeans_gui.model.clustering.sample import Sample
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.progress import Progress, part

P = dict(inh=3e-3, tri=2e-4, gain=1e-4, deep=5, chains=2, mode=2, small=8, pol=1000)


class Search:
    def __init__(self, sample: Sample, k: int, rng: np.random.Generator) -> None:
        self._sample, self._k, self._rng = sample, k, rng
        self._seeder = GreedySeeder(sample, rng)
        self._room = count_distinct(sample.points, min(k + max(P["deep"], k // 8), k * 2, MAX_K)) - k
        self._thorough = sample.rows < P["pol"] and not sample.weighted
        self.tried: list[Descent] = []

    def run(self, progress):
        chains = P["small"] if self._thorough else P["chains"]
        for i in range(chains):
            self.chain(part(progress, i / chains, (i + 1) / chains))
        return sorted(self.tried, key=lambda d: d.run.sse)

    def _trial(self, start: Floats, progress: Progress) -> Descent:
        descent = descend(self._sample, start, Until(settled=0.0 if self._thorough else P["tri"]), progress)
        if self._thorough and not self._sample.manhattan:
            descent = polish(self._sample, descent, progress)
        self.tried.append(descent)
        return descent

    def chain(self, progress):
        from kmeans_gui.model.clustering.search_kernels import merge_cheapest

        progress = part(progress, 0, 0)
        sample, k = self._sample, self._k
        best = self._trial(self._seeder.start(k, progress), progress)
        depth, turn = self._room, 0
        while depth > 0 and best.run.sse > 0:
            run = best.run
            turn += 1
            if P["mode"] == 0 or (P["mode"] == 2 and turn % 2):
                worst = np.argsort(-best.errors)[:depth]
                radius = np.sqrt(best.errors[worst] / run.sizes[worst] / sample.columns)
                extra = run.centroids[worst] + self._rng.normal(size=(depth, sample.columns)) * 0.01 * radius[:, None]
            else:
                extra = self._seeder.more(depth, row_costs(sample, run.centroids, run.assignment, progress), progress)
            full = descend(sample, np.concatenate([run.centroids, extra]), Until(settled=P["inh"]), progress).run
            centroids = full.centroids.copy()
            merge_cheapest(centroids, full.sizes.astype(np.float64), k, sample.manhattan)
            trial = self._trial(centroids[:k], progress)
            if trial.run.sse > run.sse * (1 - P["gain"]):
                depth -= max(depth // 4, 1)
            if trial.run.sse < run.sse:
                best = trial
