"""The best Gaussian mixture for k = 8, beside scikit-learn's default fit."""

from contextlib import suppress
from functools import partial

from kmeans_gui.model.methods.catalogue import method_for
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

CASES = [(kind, 100_000, d) for d in (2, 8, 32) for kind in ("separate", "overlapping")] + [("separate", 1_000_000, 8)]


def rows():
    with suppress(ImportError):
        from sklearn.mixture import GaussianMixture

        for kind, n, d in CASES:
            points, theirs = dataset(kind, n, d), GaussianMixture(8, random_state=0)
            fit = partial(method_for("euclidean", "mixture").best_fit, points, 8)
            ours, peer = seconds(fit), peer_seconds(partial(theirs.fit, points))
            note = f"{kind}; log-likelihood {fit().log_likelihood - theirs.score(points):+.4f}"
            yield Row(f"Mixture, {n:,} x {d}", ours, "scikit-learn", peer, 5, note)
