"""The tinted regions: every pixel goes to its nearest centroid, through the kernel that assigns the points."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.arrays import Floats, Metric
from kmeans_gui.model.clustering.assignment import assign
from kmeans_gui.model.data.projection import Plane
from kmeans_gui.ui.canvas.marks import PREMULTIPLIED
from kmeans_gui.ui.theme import Theme, faded
from kmeans_gui.ui.viewport import Viewport

MOST_CELLS = 500_000


@lru_cache(maxsize=2)
def _cell_centres(width: int, height: int) -> Floats:
    centres = np.empty((height, width, 2))
    centres[..., 0] = np.arange(width) + 0.5
    centres[..., 1] = np.arange(height)[:, None] + 0.5
    return centres.reshape(-1, 2)


def draw_regions(
    painter: QPainter,
    plane: Plane,
    centroids: Floats,
    colours: Sequence[QColor],
    metric: Metric,
    viewport: Viewport,
    theme: Theme,
) -> None:
    cell = max((viewport.width * viewport.height / MOST_CELLS) ** 0.5, 1)
    width, height = int(viewport.width / cell) + 1, 1 if plane.is_strip else int(viewport.height / cell) + 1
    # Both axes share one scale, so nearest in pixels is nearest, and the grid outlives a pan or a zoom.
    at = np.column_stack(viewport.to_pixels(*plane.project(centroids).T)) / cell
    if plane.is_strip:
        at[:, 1] = 0.5
    labels = assign(_cell_centres(width, height), at, metric)
    image = QImage(labels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([faded(colour, 0.15 if theme.dark else 0.12).rgba() for colour in colours])
    area = QRectF(0, 0, width * cell, viewport.height if plane.is_strip else height * cell)
    painter.drawImage(area, image.convertToFormat(PREMULTIPLIED))
