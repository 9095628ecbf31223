"""The tinted regions: each pixel has the colour of the cluster that the model would give a point there."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor, QImage

from kmeans_gui.model.basics import Floats, Labels
from kmeans_gui.model.methods.method import Model
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, mixed

TILE = 8  # pixels


def _lattice(width: int, height: int) -> Floats:
    return np.stack(np.meshgrid(np.arange(width, dtype=float), np.arange(height, dtype=float)), axis=-1).reshape(-1, 2)


def region_labels(model: Model, corner: Floats, steps: Floats, width: int, height: int) -> Labels:
    """For at least `width` x `height` pixels. Only tiles whose corners disagree are done pixel by pixel.

    `corner`, (d,), is the top left one in the scaled space, and `steps`, (2, d), one pixel across and one down.
    """
    across, down = -(-width // TILE), -(-height // TILE)
    corners = model.assign(corner + _lattice(across + 1, down + 1) * TILE @ steps).reshape(down + 1, across + 1)
    first = corners[:-1, :-1]
    rows, columns = np.nonzero((first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:]))
    labels = first.repeat(TILE, axis=1).repeat(TILE, axis=0)
    if len(rows):
        tiles = corner + np.column_stack([columns, rows]) * TILE @ steps
        pixels = np.tile(tiles, TILE * TILE) + ((_lattice(TILE, TILE) + 0.5) @ steps).ravel()
        exact = model.assign(pixels.reshape(-1, len(corner)))
        labels.reshape(down, TILE, across, TILE)[rows, :, columns, :] = exact.reshape(-1, TILE, TILE)
    return labels


def regions_image(
    plane: Plane, model: Model, colours: Sequence[QColor], viewport: Viewport, ratio: float, theme: Theme
) -> QImage:
    """For a plane that hides no dimension."""
    corner = plane.origin + np.array([viewport.left, viewport.top]) @ plane.basis
    steps = plane.basis / [[viewport.unit], [-viewport.unit_up]] / ratio
    width, height = int(np.ceil(viewport.width * ratio)), int(np.ceil(viewport.height * ratio))
    labels = region_labels(model, corner, steps, width, height)
    indexed = QImage(labels.data, width, height, labels.shape[1], QImage.Format.Format_Indexed8)
    tint = 0.15 if theme.dark else 0.12
    indexed.setColorTable([mixed(theme.surface, colour.name(), tint).rgb() for colour in colours])
    image = indexed.convertToFormat(QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    return image
