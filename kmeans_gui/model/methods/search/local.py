"""The search on a small table: an iterated local search from a few starts, until several end at the same cost."""

from math import inf

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, part
from kmeans_gui.model.engine.parallel import spread
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.methods.search.greedy import GreedySeeder
from kmeans_gui.model.methods.search.trials import Trial

# A batch of trials swaps each centroid so many times, and has so many jolts and scatters.
_SWAPS, _JOLTS, _SCATTERS = 2, 6, 2
_JOLT = 0.2  # the share of the way to a random row
_TOGETHER = 2  # searches at a time
_AGREEING, _LEAST_SEARCHES, _MOST_SEARCHES = 3, 4, 10
# Cycles for one step of every trial in a batch: over all the searches, and the most for one.
_WORK, _MOST_BATCH_WORK = 1_500_000, 4_000_000


def affordable_searches(data: Dataset, k: int) -> int:
    """0 where trials are too dear to be made at random."""
    batch_work = (_SWAPS * k + _JOLTS + _SCATTERS) * data.step_work(k)
    searches = min(_WORK // batch_work, _MOST_SEARCHES) // _TOGETHER * _TOGETHER
    return max(searches, _LEAST_SEARCHES) if batch_work <= _MOST_BATCH_WORK else 0


def search_locally(data: Dataset, k: int, rng: np.random.Generator, progress: Progress) -> Trial:
    """The best trial of up to `affordable_searches`. Each goes on until a whole batch gains nothing."""
    from kmeans_gui.model.geometry.distance_kernels import tile_workspace
    from kmeans_gui.model.methods.search.local_kernels import try_changes

    seeder, most = GreedySeeder(data, rng), affordable_searches(data, k)
    order = data.order(part(progress, 0, 0)) if data.manhattan else np.empty((0, 0), np.uint32)
    table = data.points, *data.tiling, order, data.manhattan
    batch = rng.permutation(np.vstack([*[np.eye(k)] * _SWAPS, np.full((_JOLTS, k), _JOLT), np.ones((_SCATTERS, k))]))
    unchanged = np.zeros((1, k))

    def search(begun: tuple[Floats, np.random.Generator]) -> Trial:
        start, draws = begun
        best, cost, pulls = np.array([start, start]), inf, unchanged
        space = best.copy(), np.zeros(len(table[1]), np.uint8), np.empty((2, k)), *tile_workspace(data.columns)
        while (lowest := try_changes(pulls, draws.random(pulls.shape), cost, best, *table, *space)) < cost:
            cost, pulls = lowest, batch
        return Trial(best[0], best[1], cost)

    trials: list[Trial] = []
    while len(trials) < most and sum(trial.cost <= trials[0].cost * (1 + 1e-9) for trial in trials) < _AGREEING:
        report = part(progress, len(trials) / most, len(trials) / most)
        trials += spread(search, [(seeder.start(k, report), draws) for draws in rng.spawn(_TOGETHER)])
        trials.sort(key=lambda trial: trial.cost)
    return trials[0]
