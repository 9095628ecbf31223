"""The whole verdict beside the loop that a scikit-learn user would write, and `cluster` beside HDBSCAN."""

import time
from contextlib import suppress
from functools import partial

from kmeans_gui.model import cluster, sweep
from tests.benchmarks.harness import Row, dataset, seconds

CASES = [("separate", 100_000, 8), ("overlapping", 100_000, 8), ("separate", 1_000, 2), ("overlapping", 5_000, 32)]
UNTOLD_ROWS = 25_000


def rows():
    with suppress(ImportError):
        from sklearn.cluster import HDBSCAN, KMeans
        from sklearn.datasets import make_moons
        from sklearn.metrics import silhouette_score

        def loop(points):
            for k in range(1, 11):
                labels = KMeans(k, n_init=10, random_state=0).fit(points).labels_
                if k > 1:
                    silhouette_score(points, labels, sample_size=5_000, random_state=0)

        loop(dataset("separate", 100, 2))
        for kind, n, d in CASES:
            points = dataset(kind, n, d)
            ours = seconds(partial(sweep, points), 2)
            began = time.perf_counter()
            loop(points)
            yield Row(f"Verdict on k, {n:,} x {d}", ours, "scikit-learn loop", time.perf_counter() - began, 3, kind)

        moons = make_moons(UNTOLD_ROWS, noise=0.06, random_state=0)[0]
        for kind, points in ("moons", moons), ("overlapping", dataset("overlapping", UNTOLD_ROWS, 8)):
            ours = seconds(partial(cluster, points), 2)
            began = time.perf_counter()
            HDBSCAN(UNTOLD_ROWS // 100, copy=True).fit(points)
            work = f"cluster(points), {UNTOLD_ROWS:,} x {points.shape[1]}"
            yield Row(work, ours, "scikit-learn HDBSCAN", time.perf_counter() - began, 2, kind)
