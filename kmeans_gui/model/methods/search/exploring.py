"""How much searching a table gets, and on which coresets of it."""

from math import log2, sqrt

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, part
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.search.coreset import coreset, without_repeats
from kmeans_gui.model.methods.search.local import affordable_searches, search_locally
from kmeans_gui.model.methods.search.trials import Trial, Trials

_SMALL_TABLE = 1000  # rows; below this every point counts, and trials cost next to nothing
_CORESET_ROWS = 4096
_CORESET_ROWS_PER_CLUSTER = 100
_PATIENCE = 9
_MOST_FINALISTS = 6
_FINAL_PATIENCE = 6
# Where clusters overlap, runs go on long for small gains. On a coreset those are below its noise, so it stops sooner.
_TRIAL = Until(settled=2e-4)
_FINAL = Until(settled=1e-5)
# Cycles for one pass of every trial: on a small table, on any other, and among the finalists.
_THOROUGH_WORK = 40_000_000
_TRIALS_WORK = 2_000_000_000
_FINALS_WORK = 35_000_000


def explore(data: Dataset, k: int, rng: np.random.Generator, progress: Progress, *, finals: bool = True) -> Trial:
    """Searches the smallest coreset. With `finals`, each larger one chooses among the best trials of the one before."""
    if k == 1:
        return Trial(data.points[:1], data.points[:1])
    *larger, searched = _coresets(data, k, rng, part(progress, 0, 0.1))
    if searched.rows < _SMALL_TABLE and not larger and affordable_searches(searched, k):
        return search_locally(searched, k, rng, progress)
    rounds, patience = _effort(data, searched, k)
    search = Trials(searched, k, rng, None if searched.rows < _SMALL_TABLE else _TRIAL if larger else _FINAL)
    trials = [
        trial for report in _stages(part(progress, 0.1, 0.7), rounds) for trial in search.run([], patience, report)
    ]
    judges = larger[::-1] if finals else []
    for judge, report in zip(judges, _stages(part(progress, 0.7, 1), len(judges)), strict=True):
        affordable = _FINALS_WORK // judge.step_work(k)
        starts = _finalists(trials, searched, min(affordable, _MOST_FINALISTS))
        if len(starts) == 1 and judge is data:
            return Trial(starts[0], starts[0])
        # Where the coreset could not decide, it may have missed the optimum altogether, so the search goes on.
        patience = min(affordable - len(starts), _FINAL_PATIENCE) if len(starts) > 1 else 0
        trials, searched = Trials(judge, k, rng, _FINAL).run(starts, patience, report), judge
    return min(trials, key=lambda trial: trial.cost)


def _coresets(data: Dataset, k: int, rng: np.random.Generator, progress: Progress) -> list[Dataset]:
    """All the rows, or an exact summary of them, and then ever smaller coresets."""
    enough = max(_CORESET_ROWS, _CORESET_ROWS_PER_CLUSTER * k)
    if distinct := without_repeats(data, min(data.rows // 2 + 1, 2 * enough), progress):
        return [distinct]
    levels = [data]
    while (rows := levels[-1].rows) > (5 if len(levels) == 1 else 8) * enough:
        smaller = coreset(levels[-1], max(enough, rows // (6 if rows < 64 * enough else 16)), rng, progress)
        if count_distinct(smaller.points, k) < k:
            break
        levels.append(smaller)
    return levels


def _effort(data: Dataset, searched: Dataset, k: int) -> tuple[int, int]:
    """How many searches, and the patience of each."""
    work = searched.step_work(k)
    if data.rows < _SMALL_TABLE:
        affordable = max(_THOROUGH_WORK // work, _PATIENCE)
        patience = min(6 * k, 50, affordable)
        return min(2 * data.power, affordable // patience), patience
    # Beside the passes over a large table, more trials on its coreset cost little.
    wanted = _PATIENCE + int(6 * log2(max(data.rows / searched.rows / 2, 1)))
    return 1, min(wanted, 24, max(_TRIALS_WORK // work, 4))


def _finalists(trials: list[Trial], data: Dataset, most: int) -> list[Floats]:
    """The centroids of the best trial, and of different ones whose cost is within the sampling error of it."""
    ranked = sorted(trials, key=lambda trial: trial.cost)
    chosen, bar = ranked[:1], ranked[0].cost * (1 + 1.5 / sqrt(data.rows))
    for trial in ranked[1:]:
        if len(chosen) < most and trial.cost < bar and not any(trial.resembles(other, data) for other in chosen):
            chosen.append(trial)
    return [trial.centroids for trial in chosen]


def _stages(progress: Progress, count: int) -> list[Progress]:
    return [part(progress, stage / count, (stage + 1) / count) for stage in range(count)]
