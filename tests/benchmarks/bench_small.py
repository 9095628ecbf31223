"""Every feature on tables of 10, 100 and 1,000 rows. The verdict on them is in `bench_verdict`."""

from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import get_args

import numpy as np

from kmeans_gui.model import best_fit, cluster, lloyd, outliers, vat
from kmeans_gui.model.analysis.profiles.clusters import profiles
from kmeans_gui.model.analysis.profiles.silhouette import silhouettes
from kmeans_gui.model.analysis.profiles.stability import RESAMPLES, stability
from kmeans_gui.model.methods.seeding import Seeding, choose_start
from tests.benchmarks.bench_verdict import loop
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

K, COLUMNS = 3, 4


def beside_peers(points):
    """Each piece of work by name, with ours, the peer's name and theirs."""
    from scipy.cluster.hierarchy import linkage
    from sklearn.cluster import AgglomerativeClustering, KMeans, kmeans_plusplus
    from sklearn.ensemble import IsolationForest
    from sklearn.metrics import silhouette_samples
    from sklearn.mixture import GaussianMixture

    run, start = best_fit(points, K), points[:K]
    ten_starts, mixture = KMeans(K, n_init=10, random_state=0), GaussianMixture(K, random_state=0)

    def beside_scikit_learn(name, ours, theirs):
        return name, ours, "scikit-learn", theirs

    def bootstrap():
        for drawn in np.random.default_rng(0).choice(points, (RESAMPLES, len(points))):
            ten_starts.fit(drawn).predict(points)

    yield beside_scikit_learn("Lloyd", lambda: lloyd(points, start), lambda: KMeans(K, init=start, tol=0).fit(points))
    yield beside_scikit_learn(
        "k-means++", lambda: choose_start(points, K, "kmeans++"), lambda: kmeans_plusplus(points, K, n_local_trials=1)
    )
    yield "Best fit", lambda: best_fit(points, K), "scikit-learn, n_init=10", lambda: ten_starts.fit(points)
    yield "cluster(points)", lambda: cluster(points), "scikit-learn loop", lambda: loop(points)
    yield beside_scikit_learn("Mixture", lambda: cluster(points, K, method="mixture"), lambda: mixture.fit(points))
    yield (
        "Mixture",
        lambda: cluster(points, K, method="mixture"),
        "scikit-learn, n_init=10",
        lambda: GaussianMixture(K, n_init=10, random_state=0).fit(points),
    )
    yield beside_scikit_learn(
        "Linkage", lambda: cluster(points, K, method="linkage"), lambda: AgglomerativeClustering(K).fit(points)
    )
    yield "iVAT picture", lambda: vat(points).image(700, improved=True), "SciPy linkage", lambda: linkage(points)
    yield (
        "Outlier scores",
        lambda: outliers(points, run),
        "Isolation Forest",
        lambda: IsolationForest(random_state=0).fit(points).score_samples(points),
    )
    yield beside_scikit_learn(
        "Silhouettes", lambda: silhouettes(points, run.labels), lambda: silhouette_samples(points, run.labels)
    )
    yield "Stability", lambda: stability(points, run), "scikit-learn, n_init=10", bootstrap
    with suppress(ImportError):
        import pandas as pd

        frame = pd.DataFrame(points)
        yield (
            "Profiles",
            lambda: profiles(points, run),
            "pandas",
            lambda: frame.groupby(run.labels).agg(["mean", "std"]),
        )


def rows():
    for count in 10, 100, 1_000:
        points, size = dataset("overlapping", count, COLUMNS, K), f"{count:,} x {COLUMNS}"
        for name, ours, peer, theirs in beside_peers(points) if find_spec("sklearn") else ():
            yield Row(f"{name}, {size}", seconds(ours, 5), peer, peer_seconds(theirs), 2)

        # These have no peer.
        slowest = max(seconds(partial(choose_start, points, K, seeding), 5) for seeding in get_args(Seeding))
        yield Row(f"The slowest start, {size}", slowest, "one frame", 0.017, 1)
        for name, work in (
            ("Lloyd", partial(lloyd, points, points[:K])),
            ("Best fit", partial(best_fit, points, K)),
            ("VAT", partial(vat, points)),
        ):
            manhattan = seconds(partial(work, metric="manhattan"), 5)
            yield Row(f"{name} with Manhattan distance, {size}", manhattan, "our Euclidean", seconds(work, 5), 0.4)
