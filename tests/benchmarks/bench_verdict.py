"""The whole verdict beside the loop that a scikit-learn user would write, and `cluster` beside HDBSCAN."""

from contextlib import suppress
from functools import partial

from kmeans_gui.model import cluster, sweep
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

# The kind of data, its rows, columns and clusters, and the target.
CASES = [
    ("separate", 30, 2, 3, 2),
    ("overlapping", 100, 2, 4, 2),
    ("separate", 250, 4, 4, 2),
    ("overlapping", 250, 4, 4, 2),
    ("separate", 700, 9, 4, 2),
    ("overlapping", 700, 9, 4, 2),
    ("separate", 1_000, 2, 8, 2),
    ("overlapping", 5_000, 32, 8, 3),
    ("separate", 100_000, 8, 8, 3),
    ("overlapping", 100_000, 8, 8, 3),
]
MANHATTAN = [
    ("overlapping", 250, 4),
    ("overlapping", 100_000, 2),
    ("separate", 100_000, 8),
    ("overlapping", 100_000, 8),
    ("overlapping", 1_000_000, 8),
]
UNTOLD_ROWS = 25_000


def loop(points):
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    for k in range(1, min(11, len(points))):
        labels = KMeans(k, n_init=10, random_state=0).fit(points).labels_
        if k > 1:
            silhouette_score(points, labels, sample_size=5_000, random_state=0)


def beside_scikit_learn():
    from sklearn.cluster import HDBSCAN
    from sklearn.datasets import make_moons

    loop(dataset("separate", 100, 2))
    for kind, n, d, k, target in CASES:
        points = dataset(kind, n, d, k)
        ours, theirs = seconds(partial(sweep, points)), peer_seconds(partial(loop, points))
        yield Row(f"Verdict on k, {n:,} x {d}", ours, "scikit-learn loop", theirs, target, kind)

    moons = make_moons(UNTOLD_ROWS, noise=0.06, random_state=0)[0]
    ours = seconds(partial(cluster, moons))
    theirs = peer_seconds(partial(HDBSCAN(UNTOLD_ROWS // 100, copy=True).fit, moons))
    yield Row(f"cluster(points), {UNTOLD_ROWS:,} x 2", ours, "scikit-learn HDBSCAN", theirs, 2, "moons")


def rows():
    with suppress(ImportError):
        yield from beside_scikit_learn()

    for kind, n, d in MANHATTAN:
        work = partial(sweep, dataset(kind, n, d))
        ours, euclidean = seconds(partial(work, metric="manhattan")), seconds(work)
        yield Row(f"Verdict with Manhattan distance, {n:,} x {d}", ours, "our Euclidean", euclidean, 0.4, kind)
