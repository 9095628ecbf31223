"""The search for the likeliest mixture."""

from dataclasses import replace

import numpy as np

from kmeans_gui.model.basics import Floats, Progress, part, silent
from kmeans_gui.model.engine.parallel import spread_reporting
from kmeans_gui.model.geometry.assignment import centres_of
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import distances_from
from kmeans_gui.model.geometry.points import count_distinct
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.descent import Until
from kmeans_gui.model.methods.linkage.fitting import Genie
from kmeans_gui.model.methods.lloyd import descend
from kmeans_gui.model.methods.mixture.em import affordable, em, gaussians_at, on_all_rows, weighted_sample
from kmeans_gui.model.methods.mixture.gaussians import (
    expect,
    maximise,
    round_gaussians,
    row_work,
    variance_floor,
)
from kmeans_gui.model.methods.run import Run, canonical_order, renumbered
from kmeans_gui.model.methods.search.best_fit import rough_fit
from kmeans_gui.model.methods.search.greedy import GreedySeeder

# Gains in mean log-likelihood at which EM stops. The rough one is scikit-learn's default.
_ROUGH, _FINE = 1e-3, 1e-4
_SEARCH_ROWS = 4000  # on a table of over twice as many rows, the starts are tried on a sample of this size
_STARTS = 10
_SEARCH_WORK = 7_000_000  # cycles, for one step from every start
_SHARED_WORK = 300_000  # cycles; a shorter step is mostly Python, which threads cannot share
_BRIEFLY = Until(max_iter=20)
_LINKED_ROWS = 1500


def likeliest(data: Dataset, k: int, seed: int, progress: Progress) -> Run:
    """The likeliest mixture that EM finds from the best k-means fit and from a few quick ones, numbered canonically."""
    rng, floor = np.random.default_rng([seed, k]), variance_floor(data.points)
    k_means = rough_fit(Dataset(data.points, "euclidean"), k, rng, part(progress, 0, 0.3))
    rows, searching = affordable(data, k_means.centroids, part(progress, 0.3, 0.3)), part(progress, 0.3, 0.9)
    if _affordable_starts(min(rows.rows, _SEARCH_ROWS), k, data.columns) < 2:
        run = _rough_run(rows, k_means.centroids, floor, searching)
    elif rows.rows > 2 * _SEARCH_ROWS:
        run = _search_large(rows, data, k_means, floor, rng, searching)
    else:
        best = _best_trial(rows, k_means, floor, rng, part(searching, 0, 0.7))
        # From its start again, so that the whole way can be played.
        run = em(rows, gaussians_at(best, 0), floor, part(searching, 0.7, 1), tolerance=_FINE)
    return _numbered(on_all_rows(run, data, part(progress, 0.9, 1)))


def _search_large(
    rows: Dataset, data: Dataset, k_means: Run, floor: Floats, rng: np.random.Generator, progress: Progress
) -> Run:
    """EM on `rows` from k-means, or from the best fit to a small sample of `data` where that is likelier."""
    run = _rough_run(rows, k_means.centroids, floor, part(progress, 0, 0.6))
    sample = weighted_sample(data, k_means.assignment, _SEARCH_ROWS, rng)
    best = _best_trial(sample, k_means, floor, rng, part(progress, 0.6, 0.7))
    rival = gaussians_at(em(sample, gaussians_at(best), floor, part(progress, 0.7, 0.8), tolerance=_FINE))
    if expect(rows, rival, part(progress, 0.8, 0.8), moments=False).cost < run.sse:
        return em(rows, rival, floor, part(progress, 0.8, 1), tolerance=_ROUGH)
    return run


def _best_trial(data: Dataset, k_means: Run, floor: Floats, rng: np.random.Generator, progress: Progress) -> Run:
    """The likeliest of rough runs from `k_means` and from as many other starts as are affordable."""
    tries = _affordable_starts(data.rows, k_means.k, data.columns)
    starts = [k_means.centroids, *_other_starts(data, k_means, tries - 1, rng, part(progress, 0, 0))]
    if data.rows * row_work(k_means.k, data.columns) < _SHARED_WORK:
        trials = [_rough_run(data, centroids, floor, part(progress, 0, 0)) for centroids in starts]
    else:
        trials = spread_reporting(lambda centroids: _rough_run(data, centroids, floor, silent), starts, progress)
    # Another start must win by more than rough runs can tell apart.
    return min(trials, key=lambda trial: trial.sse + _FINE * (trial is not trials[0]))


def _affordable_starts(rows: int, k: int, columns: int) -> int:
    return min(_SEARCH_WORK // (rows * row_work(k, columns)), _STARTS)


def _other_starts(
    sample: Dataset, k_means: Run, count: int, rng: np.random.Generator, progress: Progress
) -> list[Floats]:
    """The centroids of `count` quick k-means runs, without repeats, and two starts where k-means goes wrong."""
    if count < 1 or k_means.k == 1 or count_distinct(sample.points, k_means.k + 1) <= k_means.k:
        return []
    plain, k = Dataset(sample.points, "euclidean"), k_means.k
    seeder = GreedySeeder(plain, rng)
    runs = (descend(plain, seeder.start(k, progress), _BRIEFLY, progress).run for _ in range(count))
    by_sizes = {tuple(np.sort(run.sizes)): run.centroids for run in runs}
    by_sizes.pop(tuple(np.sort(k_means.sizes)), None)
    return [*by_sizes.values(), _far_apart(plain.points, k_means), *_linked(plain.points, k, rng, progress)]


def _far_apart(points: Floats, k_means: Run) -> Floats:
    """The largest cluster's centroid, then each time the farthest row. k-means would rather split a crowd."""
    chosen, distances = [k_means.centroids[k_means.sizes.argmax()]], np.full(len(points), np.inf)
    while len(chosen) < k_means.k:
        np.minimum(distances, distances_from(chosen[-1], points, "euclidean"), out=distances)
        chosen.append(points[distances.argmax()])
    return np.array(chosen)


def _linked(points: Floats, k: int, rng: np.random.Generator, progress: Progress) -> list[Floats]:
    """The centres of linkage's clusters, if it has k. k-means cuts across long groups that lie side by side."""
    some = points[sample_rows(len(points), _LINKED_ROWS, rng)]
    genie = Genie(some, "euclidean", 0, progress)
    return [centres_of(some, genie.labels(k, progress), k)] if k <= genie.most_clusters else []


def _rough_run(data: Dataset, centroids: Floats, floor: Floats, progress: Progress) -> Run:
    """EM from a Gaussian fitted to the rows nearest each centroid."""
    # Under Gaussians as narrow as the floor, a row belongs wholly to the nearest.
    narrow = round_gaussians(centroids, floor.min())
    start = maximise(narrow, expect(data, narrow, part(progress, 0, 0)), floor)
    return em(data, start, floor, progress, tolerance=_ROUGH)


def _numbered(run: Run) -> Run:
    order = canonical_order(run.centroids)
    ordered = {name: np.ascontiguousarray(run.parameters[name][:, order]) for name in ("weights", "covariances")}
    return replace(renumbered(run, order), parameters={**run.parameters, **ordered})
