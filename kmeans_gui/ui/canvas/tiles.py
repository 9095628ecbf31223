"""Rows that are small grey images, such as handwritten digits."""

import numpy as np
from PySide6.QtGui import QImage

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.tables.features import Setup


def tile_image(setup: Setup, values: Floats) -> QImage:
    """`values` are in the file's units, one for each of the setup's columns. Unticked pixels are blank."""
    assert setup.table.tile is not None
    height, width = setup.table.tile
    by_name = dict(zip(setup.columns, values.tolist(), strict=True))
    levels = np.array([by_name.get(column.name, 0) for column in setup.table.columns if column.suggested])
    grey = levels.clip(0, 255).astype(np.uint8)
    return QImage(grey.data, width, height, width, QImage.Format.Format_Grayscale8).copy()
