"""How much searching a table gets, and on which samples of it."""

from math import log2, sqrt

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.search.coreset import thin, without_repeats
from kmeans_gui.model.methods.search.trials import Trial, Trials
from kmeans_gui.model.progress import Progress, part

_SMALL_TABLE = 1000  # rows; below this every point counts, and trials cost next to nothing
_SAMPLE_ROWS = 4096
_SAMPLE_ROWS_PER_CLUSTER = 100
_PATIENCE = 9
_MOST_FINALISTS = 6
_FINAL_PATIENCE = 6
# Runs creep for long where clusters overlap. A sample's noise hides that, but all the rows must wait for it.
_TRIAL = Until(settled=2e-4)
_FINAL = Until(settled=1e-5)
# Cycles for one pass of every trial: on a small table, on any other, and among the finalists.
_THOROUGH_WORK = 40_000_000
_TRIALS_WORK = 2_000_000_000
_FINALS_WORK = 35_000_000


def explore(sample: Dataset, k: int, rng: np.random.Generator, progress: Progress) -> Trial:
    """Searches the smallest of a ladder of samples, and lets each larger one choose among its best fits."""
    if k == 1:
        return Trial(sample.points[:1], sample.points[:1])
    *larger, searched = _ladder(sample, k, rng, part(progress, 0, 0.1))
    rounds, patience = _effort(sample, searched, k)
    trials = Trials(searched, k, rng, None if searched.rows < _SMALL_TABLE else _TRIAL if larger else _FINAL)
    fits = [fit for report in _stages(part(progress, 0.1, 0.7), rounds) for fit in trials.run([], patience, report)]
    for judge, report in zip(reversed(larger), _stages(part(progress, 0.7, 1), len(larger)), strict=True):
        affordable = _FINALS_WORK // judge.step_work(k)
        starts = _finalists(fits, searched, min(affordable, _MOST_FINALISTS))
        if len(starts) == 1 and judge is sample:
            return Trial(starts[0], starts[0])
        # Where the sample could not decide, it may have missed the best fit altogether, so the search goes on.
        patience = min(affordable - len(starts), _FINAL_PATIENCE) if len(starts) > 1 else 0
        fits, searched = Trials(judge, k, rng, _FINAL).run(starts, patience, report), judge
    return min(fits, key=lambda fit: fit.cost)


def _ladder(sample: Dataset, k: int, rng: np.random.Generator, progress: Progress) -> list[Dataset]:
    """All the rows, or an exact summary of them, and then ever smaller samples."""
    enough = max(_SAMPLE_ROWS, _SAMPLE_ROWS_PER_CLUSTER * k)
    if distinct := without_repeats(sample, min(sample.rows // 2 + 1, 2 * enough), progress):
        return [distinct]
    ladder = [sample]
    while (rows := ladder[-1].rows) > (5 if len(ladder) == 1 else 8) * enough:
        smaller = thin(ladder[-1], max(enough, rows // (6 if rows < 64 * enough else 16)), rng, progress)
        if count_distinct(smaller.points, k) < k:
            break
        ladder.append(smaller)
    return ladder


def _effort(sample: Dataset, searched: Dataset, k: int) -> tuple[int, int]:
    """How many searches, and the patience of each."""
    work = searched.step_work(k)
    if sample.rows < _SMALL_TABLE:
        affordable = max(_THOROUGH_WORK // work, _PATIENCE)
        patience = min(6 * k, 50, affordable)
        return min(2 if sample.manhattan else 4, affordable // patience), patience
    # Beside the passes over a large table, more trials on its sample cost little.
    wanted = _PATIENCE + int(6 * log2(max(sample.rows / searched.rows / 2, 1)))
    return 1, min(wanted, 24, max(_TRIALS_WORK // work, 4))


def _finalists(fits: list[Trial], sample: Dataset, most: int) -> list[Floats]:
    """The centroids of the best fit, and of different ones that only the luck of the sample may have put behind it."""
    ranked = sorted(fits, key=lambda fit: fit.cost)
    chosen, bar = ranked[:1], ranked[0].cost * (1 + 1.5 / sqrt(sample.rows))
    for fit in ranked[1:]:
        if len(chosen) < most and fit.cost < bar and not any(fit.resembles(other, sample) for other in chosen):
            chosen.append(fit)
    return [fit.centroids for fit in chosen]


def _stages(progress: Progress, count: int) -> list[Progress]:
    return [part(progress, stage / count, (stage + 1) / count) for stage in range(count)]
