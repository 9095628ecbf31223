"""From points to a VAT or iVAT picture, beside pyclustertend and SciPy's single linkage."""

import tracemalloc
from contextlib import suppress
from functools import partial

import numpy as np

from kmeans_gui.model import vat
from tests.benchmarks.harness import Row, dataset, once, seconds

PIXELS = 700


def picture(points, improved=False):
    return vat(points).image(PIXELS, improved=improved)


def beside_pyclustertend():
    import pyclustertend

    points = dataset("separate", 2_000, 4)
    peers = {"VAT": pyclustertend.compute_ordered_dissimilarity_matrix}
    peers["iVAT"] = pyclustertend.compute_ivat_ordered_dissimilarity_matrix
    for name, peer in peers.items():
        peer(points[:20])  # it compiles with numba too
        ours = seconds(partial(picture, points, name == "iVAT"), 7)
        yield Row(f"{name} picture, 2,000 x 4", ours, "pyclustertend", once(partial(peer, points)), 100)


def beside_scipy():
    from scipy.cluster.hierarchy import linkage

    for kind, columns in ("separate", 4), ("duplicates", 8), ("overlapping", 32):
        points = dataset(kind, 10_000, columns)
        ours, theirs = seconds(partial(picture, points, True)), once(partial(linkage, points, "single"))
        yield Row(f"iVAT picture, 10,000 x {columns}", ours, "SciPy single linkage", theirs, 5, kind)


def rows():
    for beside in beside_pyclustertend, beside_scipy:
        with suppress(ImportError):
            yield from beside()

    found, positions = vat(dataset("separate", 10_000, 4)), np.arange(PIXELS) * 14
    for name, improved in ("VAT", False), ("iVAT", True):
        ours = seconds(partial(found.window, positions, positions, improved=improved), 7)
        yield Row(f"Redraw {PIXELS} x {PIXELS} of {name}", ours, "one frame", 0.017, 1)

    for count, columns, budget in (50_000, 4, 100), (1_000_000, 2, 150):
        points = dataset("separate", count, columns)
        tracemalloc.start()
        picture(points, True)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield Row(f"Extra memory, exact at {count:,} x {columns}", peak, "budget", budget, 1, unit="MB")

    for kind, columns in ("uniform", 2), ("separate", 3), ("duplicates", 3):
        ours = seconds(partial(picture, dataset(kind, 1_000_000, columns), True), 1)
        yield Row(f"iVAT picture, 1,000,000 x {columns}", ours, "budget", 3, 1, kind)
