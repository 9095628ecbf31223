"""The part of the dissimilarity matrix that is in view, as a picture."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.session.requests.data import FeaturesRequest, VatRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.state import Matrix, Rectangle
from kmeans_gui.model.tables.features import Setup

# Distances times columns for one picture, so that wide data still zooms freely.
MOST_WORK = 150_000_000


@dataclass(frozen=True, eq=False)
class MatrixImage:
    """Cell (i, j) covers x from j to j + 1, and y from -i - 1 to -i."""

    setup: Setup
    mode: Matrix
    points: Ints  # the point at each place along an edge
    rows: Ints  # and its row in the table
    bounds: Rectangle
    distances: Floats
    white: float  # the distance from which a cell is white
    pixels: np.ndarray  # uint8, the grey of each distance

    def distance_at(self, down: int, across: int) -> tuple[int, int, float] | None:
        """The places and the distance of the cell that is drawn over (down, across)."""
        left, right, bottom, top = self.bounds
        if not (-top <= down < -bottom and left <= across < right):
            return None
        height, width = self.distances.shape
        i, j = int((down + top) * height // (top - bottom)), int((across - left) * width // (right - left))
        return int(_places(-top, -bottom, height)[i]), int(_places(left, right, width)[j]), float(self.distances[i, j])


def _places(begin: float, end: float, count: int) -> Ints:
    return (begin + (np.arange(count) + 0.5) * (end - begin) / count).astype(np.int64)


def brightness(share: Floats, contrast: float) -> Floats:
    """Black for near. At the middle contrast it is in proportion to the distance."""
    return share.clip(0, 1) ** (9 ** (0.5 - contrast))


class _WhiteRequest(Request[float]):
    setup: Setup
    improved: bool

    def compute(self, work: Work) -> float:
        return work.get(VatRequest(self.setup)).white_distance(improved=self.improved)


class MatrixImageRequest(Request[MatrixImage]):
    setup: Setup
    mode: Matrix
    contrast: float
    view: Rectangle | None
    pixels: int
    keep = 0

    def compute(self, work: Work) -> MatrixImage:
        vat = work.get(VatRequest(self.setup))
        n = len(vat.order)
        positions = np.arange(n)
        if self.mode == "given":
            positions = np.argsort(vat.order)
        elif self.mode == "shuffled":
            positions = np.random.default_rng(1).permutation(n)
        left, right, bottom, top = self.view or (0, n, -n, 0)
        edges = [(min(max(floor(low), 0), n - 1), high) for low, high in ((-top, -bottom), (left, right))]
        (first, last), (begin, end) = [(low, min(max(ceil(high), low + 1), n)) for low, high in edges]
        improved = self.mode == "ivat"
        most = self.pixels if improved else min(self.pixels, int((MOST_WORK / len(self.setup.columns)) ** 0.5))
        down, across = _places(first, last, min(last - first, most)), _places(begin, end, min(end - begin, most))
        distances = vat.window(positions[down], positions[across], improved=improved)
        white = work.get(_WhiteRequest(self.setup, improved))
        greys = (brightness(np.linspace(0, 1, 4096), self.contrast) * 255).round().astype(np.uint8)
        grey = greys.take((distances * (4095 / (white or 1))).clip(0, 4095).astype(np.intp))
        points = vat.order[positions]
        rows = work.get(FeaturesRequest(self.setup)).rows[points]
        return MatrixImage(self.setup, self.mode, points, rows, (begin, end, -last, -first), distances, white, grey)
