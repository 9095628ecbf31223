"""The search for the likeliest mixture."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.methods.lloyd import lloyd
from kmeans_gui.model.methods.mixture.em import affordable, em, gaussians_at, most_rows, on_all_rows, weighted_sample
from kmeans_gui.model.methods.mixture.gaussians import (
    Gaussians,
    expect,
    maximise,
    round_gaussians,
    row_work,
    variance_floor,
)
from kmeans_gui.model.methods.run import Run
from kmeans_gui.model.methods.search.best_fit import best_fit
from kmeans_gui.model.methods.search.greedy import GreedySeeder
from kmeans_gui.model.methods.search.numbering import canonical_order, renumbered
from kmeans_gui.model.progress import Progress, part

# Gains in mean log-likelihood at which EM stops. The rough one is scikit-learn's default.
_ROUGH, _FINE = 1e-3, 1e-4
_SEARCH_ROWS, _ROWS_PER_MEAN = 4000, 10  # the sample has at least this many rows, and this many for each of k × d
_STARTS, _SEARCH_WORK = 10, 20_000_000  # at most this many starts, and cycles for one step of all of them
_LLOYD_STEPS = 20


def likeliest(data: Dataset, k: int, seed: int, progress: Progress) -> Run:
    """EM from the best k-means fit and from a few quick ones. The likeliest is run to its end, and numbered."""
    k_means = best_fit(data.points, k, seed=seed, progress=part(progress, 0, 0.3))
    rng, floor = np.random.default_rng([seed, k]), variance_floor(data.points)
    size = min(max(_SEARCH_ROWS, _ROWS_PER_MEAN * k * data.columns), most_rows(k, data.columns))
    sample = weighted_sample(data, k_means.assignment, size, rng) if data.rows > 2 * size else data

    tries = min(_SEARCH_WORK // (sample.rows * row_work(k, data.columns)), _STARTS)
    starts = [k_means.centroids, *_other_starts(sample, k_means, tries - 1, rng, part(progress, 0.3, 0.3))]
    trials = []
    for done, centroids in enumerate(starts):
        report = part(part(progress, 0.3, 0.6), done / len(starts), (done + 1) / len(starts))
        start = _of_clusters(sample, centroids, floor, part(report, 0, 0))
        trials.append(em(sample, start, floor, report, tolerance=_ROUGH))
    # A later start must win by more than the trials can tell apart.
    best = min(trials, key=lambda trial: trial.sse + _FINE * (trial is not trials[0]))

    if sample is data:  # from the start again, so that the whole way can be played
        run = em(data, gaussians_at(best, 0), floor, part(progress, 0.6, 1), tolerance=_FINE)
    else:
        start = gaussians_at(em(sample, gaussians_at(best), floor, part(progress, 0.6, 0.7), tolerance=_FINE))
        rows = affordable(data, start.means, part(progress, 0.7, 0.7))
        run = on_all_rows(
            em(rows, start, floor, part(progress, 0.7, 0.9), tolerance=_ROUGH), data, part(progress, 0.9, 1)
        )
    return _numbered(run)


def _other_starts(
    sample: Dataset, k_means: Run, count: int, rng: np.random.Generator, progress: Progress
) -> list[Floats]:
    """The centroids of `count` quick k-means runs, without repeats."""
    if count < 1 or k_means.k == 1 or count_distinct(sample.points, k_means.k + 1) <= k_means.k:
        return []
    seeder = GreedySeeder(Dataset(sample.points, "euclidean"), rng)
    runs = (lloyd(sample.points, seeder.start(k_means.k, progress), max_iter=_LLOYD_STEPS) for _ in range(count))
    by_sizes = {tuple(np.sort(run.sizes)): run.centroids for run in runs}
    by_sizes.pop(tuple(np.sort(k_means.sizes)), None)
    return list(by_sizes.values())


def _of_clusters(data: Dataset, centroids: Floats, floor: Floats, progress: Progress) -> Gaussians:
    """A Gaussian fitted to the rows nearest each centroid."""
    # Under Gaussians as narrow as the floor, a row belongs wholly to the nearest.
    narrow = round_gaussians(centroids, floor.min())
    return maximise(narrow, expect(data, narrow, progress), floor)


def _numbered(run: Run) -> Run:
    order = canonical_order(run.centroids)
    ordered = {name: np.ascontiguousarray(run.parameters[name][:, order]) for name in ("weights", "covariances")}
    return replace(renumbered(run, order), parameters={**run.parameters, **ordered})
