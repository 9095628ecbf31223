"""Linkage beside genieclust, which is installed by hand because it is AGPL, and a frame of its regions."""

from contextlib import suppress
from functools import partial

import numpy as np

from kmeans_gui.model.methods.catalogue import final_model, method_for
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

K = 8
best_fit = partial(method_for("euclidean", "linkage").best_fit, k=K)


def beside_genieclust():
    from genieclust import Genie

    def peer(points):
        return Genie(n_clusters=K).fit_predict(points)

    for kind in "separate", "uniform":
        points = dataset(kind, 1_000_000, 2)
        ours, theirs = seconds(partial(best_fit, points), 2), peer_seconds(partial(peer, points))
        yield Row("Linkage, 1,000,000 x 2", ours, "genieclust", theirs, 2, kind)


def rows():
    with suppress(ImportError):
        yield from beside_genieclust()

    for count in 1_000, 100_000:
        points = dataset("separate", count, 2)
        pixels = np.stack(np.meshgrid(*np.linspace(points.min(0), points.max(0), 200).T), axis=-1).reshape(-1, 2)
        ours = seconds(partial(final_model(points, best_fit(points)).assign, pixels), 7)
        yield Row(f"Regions of {count:,} linked rows, 40,000 pixels", ours, "one frame", 0.017, 1)
