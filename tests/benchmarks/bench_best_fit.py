"""The best fit beside scikit-learn's ten restarts, and a photograph's colours beside its single run."""

from functools import partial
from importlib.util import find_spec
from itertools import product

import numpy as np

from kmeans_gui.model import best_fit
from tests.benchmarks.harness import Row, dataset, peer_seconds, seconds

CASES = [
    ("overlapping", 1_000, 16, 8),
    ("overlapping", 5_000, 2, 15),
    ("separate", 10_000, 32, 16),
    ("uniform", 10_000, 8, 8),
    ("overlapping", 100_000, 8, 8),
    ("uniform", 100_000, 2, 20),
    ("duplicates", 100_000, 4, 20),
    ("overlapping", 1_000_000, 8, 8),
]


def grid_of_blobs(side, each):
    centres = np.array(list(product(range(side), repeat=2))) * 4.5
    return np.repeat(centres, each, axis=0) + np.random.default_rng(0).normal(size=(side**2 * each, 2))


def photograph():
    """scikit-learn's sample photograph at 12 megapixels, with a sensor's noise."""
    from PIL import Image
    from sklearn.datasets import load_sample_image

    pixels = np.asarray(Image.fromarray(load_sample_image("china.jpg")).resize((4000, 3000))).reshape(-1, 3)
    return np.clip(pixels + np.random.default_rng(0).integers(-3, 4, pixels.shape), 0, 255).astype(float)


def compare(name, points, k, n_init=10):
    from sklearn.cluster import KMeans

    ours = partial(best_fit, points, k)
    peer = KMeans(k, n_init=n_init, random_state=0)
    their_time = peer_seconds(partial(peer.fit, points))
    note = f"SSE {round((ours().sse / peer.inertia_ - 1) * 100, 3) + 0.0:+.3f} % against theirs"
    work = f"Best fit, {len(points):,} x {points.shape[1]}, k = {k}, {name}"
    return Row(
        work, seconds(ours, 5 if len(points) < 1e6 else 1), f"scikit-learn, n_init={n_init}", their_time, 4, note
    )


def rows():
    if find_spec("sklearn") is None:
        return
    from sklearn.datasets import load_digits

    for kind, n, d, k in CASES:
        yield compare(kind, dataset(kind, n, d, k), k)
    yield compare("digits", np.ascontiguousarray(load_digits().data), 10)
    yield compare("a grid of blobs", grid_of_blobs(7, 400), 49)
    yield compare("a photograph", photograph(), 16, n_init=1)
