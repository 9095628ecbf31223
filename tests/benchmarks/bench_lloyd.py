"""Lloyd to convergence from the same start, beside the fastest peer that is installed."""

from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np

from kmeans_gui.model import lloyd
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

LARGE = [
    ("overlapping", 100_000, 2, 8, 6),
    ("overlapping", 1_000_000, 2, 8, 6),
    ("overlapping", 200_000, 8, 8, 6),
    ("duplicates", 200_000, 8, 8, 6),
    ("overlapping", 100_000, 32, 8, 3),
    ("separate", 100_000, 32, 8, 3),
    ("overlapping", 20_000, 784, 10, 2),
]
# The corners of rows, columns and k.
GRID = [("overlapping", n, d, k, 1) for n, d, k in product((1_000, 100_000), (2, 128), (3, 200))]


def peers(points, start):
    """Each peer by name, as a function from an iteration cap to labels."""

    def fitted(estimator, max_iter, **options):
        return estimator(len(start), init=start, n_init=1, tol=0, max_iter=max_iter, **options).fit(points).labels_

    found = {}
    with suppress(ImportError):
        from sklearn.cluster import KMeans

        found["scikit-learn"] = partial(fitted, KMeans)
        found["scikit-learn elkan"] = partial(fitted, KMeans, algorithm="elkan")
    with suppress(ImportError):
        from sklearnex.cluster import KMeans as IntelKMeans

        found["intelex"] = partial(fitted, IntelKMeans)
    with suppress(ImportError):
        import faiss

        singles = points.astype(np.float32)

        def with_faiss(max_iter):
            every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(points)}
            model = faiss.Kmeans(points.shape[1], len(start), niter=max_iter, **every_row)
            model.train(singles, init_centroids=start.astype(np.float32))
            return model.assign(singles)[1]

        found["faiss (float32)"] = with_faiss
    return found


def compare(kind, n, d, k, target):
    points = dataset(kind, n, d, k)
    start = points[np.sort(np.unique(points[: 50 * k], axis=0, return_index=True)[1])[:k]]
    cap = 30 if n * d * k > 2e8 else 300
    ours = partial(lloyd, points, start, max_iter=cap)
    run, our_time = ours(), seconds(ours, 3 if n > 10_000 else 20)
    fits, times = peers(points, start), {}
    for name, fit in fits.items():
        fit(1)
        times[name] = peer_seconds(partial(fit, run.iterations))
    if "scikit-learn" in fits:
        fastest = min(times, key=times.get)
        differing = np.count_nonzero(fits["scikit-learn"](run.iterations) != run.labels)
        labels = f"{differing:,} labels differ from scikit-learn's" if differing else "scikit-learn's labels"
        note = f"{run.iterations} iterations, {labels}"
        yield Row(f"Lloyd, {n:,} x {d}, k = {k}, {kind}", our_time, fastest, times[fastest], target, note)


def rows():
    for case in LARGE + GRID:
        yield from compare(*case)
