"""The tinted regions: pixels go to their nearest centroid, through the kernel that assigns the points."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor, QImage

from kmeans_gui.model.arrays import Floats, Labels, Metric
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, mixed

TILE = 8  # pixels


def _lattice(width: int, height: int) -> Floats:
    return np.stack(np.meshgrid(np.arange(width, dtype=float), np.arange(height, dtype=float)), axis=-1).reshape(-1, 2)


def region_labels(centroids: Floats, metric: Metric, width: int, height: int) -> Labels:
    """For at least `width` x `height` pixels. Only tiles whose corners disagree are done pixel by pixel."""
    across, down = -(-width // TILE), -(-height // TILE)
    corners = assign(_lattice(across + 1, down + 1) * TILE, centroids, metric).reshape(down + 1, across + 1)
    first = corners[:-1, :-1]
    rows, columns = np.nonzero((first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:]))
    labels = first.repeat(TILE, axis=1).repeat(TILE, axis=0)
    if len(rows):
        pixels = np.tile((_lattice(TILE, TILE) + 0.5).ravel(), (len(rows), 1))
        pixels[:, 0::2] += columns[:, None] * TILE
        pixels[:, 1::2] += rows[:, None] * TILE
        exact = assign(pixels.reshape(-1, 2), centroids, metric)
        labels.reshape(down, TILE, across, TILE)[rows, :, columns, :] = exact.reshape(-1, TILE, TILE)
    return labels


def regions_image(
    plane: Plane,
    centroids: Floats,
    colours: Sequence[QColor],
    metric: Metric,
    viewport: Viewport,
    ratio: float,
    theme: Theme,
) -> QImage:
    # Both axes share one scale, so what is nearest in pixels is nearest.
    at = np.column_stack(viewport.to_pixels(*plane.project(centroids).T)) * ratio
    width, height = int(np.ceil(viewport.width * ratio)), int(np.ceil(viewport.height * ratio))
    labels = region_labels(at, metric, width, height)
    indexed = QImage(labels.data, width, height, labels.shape[1], QImage.Format.Format_Indexed8)
    tint = 0.15 if theme.dark else 0.12
    indexed.setColorTable([mixed(theme.surface, colour.name(), tint).rgb() for colour in colours])
    image = indexed.convertToFormat(QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    return image
