"""The geometry of the report's charts, in SVG's pixels. The template draws them."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kmeans_gui.model.analysis.profiles.agreement import cross_table
from kmeans_gui.model.analysis.vat.matrix import Vat
from kmeans_gui.model.basics import Floats, Labels
from kmeans_gui.model.tables.projection import Axis, Plane
from kmeans_gui.model.words import figure

MAP_WIDTH, MAP_HEIGHT, MAP_CELL = 620, 380, 10
ELBOW_WIDTH, ELBOW_HEIGHT = 300, 220
VAT_PIXELS = 440
MOST_TICKS, TICK_ROOM = 8, 40
Tick = tuple[float, str]  # its place, and its label


@dataclass(frozen=True)
class Map:
    """Rows are counted in cells, so that no single row's place can be read from it."""

    dots: list[tuple[int, int, float, int]]  # x, y, radius, and the cell's commonest cluster
    centres: list[tuple[float, float]]
    across: list[Tick]
    up: list[Tick]
    axes: tuple[Axis, Axis | None]
    width: int = MAP_WIDTH
    height: int = MAP_HEIGHT


def _ticks(axis: Axis | None, low: float, high: float, pixels: int) -> list[Tick]:
    """Round numbers in the file's units. A principal component has no units, and so no ticks."""
    if axis is None or axis.feature is None:
        return []
    ticks = axis.level_ticks
    for begin, end in () if ticks else pairwise(np.linspace(low, high, MOST_TICKS + 1)):
        if 0 < (span := axis.to_units(end) - axis.to_units(begin)) < np.inf:
            step = next(step for step in 10 ** np.floor(np.log10(span)) * np.array([1, 2, 5, 10]) if step >= span)
            value = round(axis.to_units((begin + end) / 2) / step) * step
            ticks[axis.from_units(value)] = figure(value, 100 * step)
    places = {(at - low) / (high - low) * pixels: text for at, text in ticks.items() if low <= at <= high}
    return list({round(at / TICK_ROOM): (at, text) for at, text in places.items()}.values())


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = (high - low) * 0.04 or abs(low) or 1.0
    return low - margin, high + margin


def cluster_map(plane: Plane, labels: Labels, centroids: Floats) -> Map:
    (left, right), (bottom, top) = _padded(*plane.bounds[:2]), _padded(*plane.bounds[2:])

    def pixels(x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return (x - left) / (right - left) * MAP_WIDTH, (top - y) / (top - bottom) * MAP_HEIGHT

    column, row = (np.floor(places / MAP_CELL).astype(np.int64) for places in pixels(plane.x, plane.y))
    columns = MAP_WIDTH // MAP_CELL
    counts = cross_table(row * columns + column, labels, columns * (MAP_HEIGHT // MAP_CELL), len(centroids))
    totals = counts.sum(axis=1)
    radii = MAP_CELL * (0.22 + 0.3 * np.sqrt(totals / totals.max()))
    dots = [
        (cell % columns * MAP_CELL + MAP_CELL // 2, cell // columns * MAP_CELL + MAP_CELL // 2, radius, cluster)
        for cell, (radius, cluster) in enumerate(
            zip(radii.round(1).tolist(), counts.argmax(axis=1).tolist(), strict=True)
        )
        if totals[cell]
    ]
    centres = np.column_stack(pixels(*plane.project(centroids).T)).round().tolist()
    up = [(MAP_HEIGHT - at, text) for at, text in _ticks(plane.axes[1], bottom, top, MAP_HEIGHT)]
    return Map(dots, centres, _ticks(plane.axes[0], left, right, MAP_WIDTH), up, plane.axes)


@dataclass(frozen=True)
class Elbow:
    points: list[tuple[int, float, float]]  # k, x and y
    up: list[Tick]
    width: int = ELBOW_WIDTH
    height: int = ELBOW_HEIGHT


def elbow(costs: Sequence[float]) -> Elbow:
    """The cost for k = 1, 2, ... as a share of the first."""
    places = [(k, (k - 0.5) / len(costs) * ELBOW_WIDTH, cost / (costs[0] or 1)) for k, cost in enumerate(costs, 1)]
    up = [(ELBOW_HEIGHT * (1 - share), f"{figure(100 * share)}%") for share in (0, 0.25, 0.5, 0.75, 1)]
    return Elbow([(k, round(x, 1), round(ELBOW_HEIGHT * (1 - share), 1)) for k, x, share in places], up)


def vat_picture(vat: Vat) -> str:
    """The ordered distances as a PNG in a data URL."""
    from PIL import Image

    grey = (vat.image(VAT_PIXELS) / (vat.white_distance() or 1)).clip(0, 1) * 255
    Image.fromarray(grey.round().astype(np.uint8)).save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getbuffer()).decode()}"
