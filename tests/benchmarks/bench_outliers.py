"""The default outlier score of every row, beside fitting and scoring an Isolation Forest."""

from contextlib import suppress
from functools import partial

from kmeans_gui.model import best_fit, outliers
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

CASES = [(100_000, 2), (100_000, 8), (100_000, 32), (1_000_000, 8)]


def rows():
    with suppress(ImportError):
        from sklearn.ensemble import IsolationForest

        def forest(points):
            IsolationForest(random_state=0).fit(points).score_samples(points)

        for n, d in CASES:
            points = dataset("overlapping", n, d)
            ours = seconds(partial(outliers, points, best_fit(points, 8)))
            yield Row(
                f"Outlier scores, {n:,} x {d}", ours, "Isolation Forest", peer_seconds(partial(forest, points)), 5, ""
            )
