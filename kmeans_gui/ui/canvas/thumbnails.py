"""Small pictures of data, for galleries and previews. They can be made off the GUI thread."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.files.pictures import Pixels, pixel_rows
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.features import Features, Setup, build_features, default_setup
from kmeans_gui.model.tables.projection import Plane, build_plane
from kmeans_gui.model.tables.table import Table
from kmeans_gui.ui.canvas.drawing.marks import MOST_DRAWN_AS_SHAPES, Layer, Mark, blank_image, draw_layers
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded

RATIO = 2.0  # sharp on any screen


def shown_points(plane: Plane) -> Ints:
    return sample_rows(len(plane.x), MOST_DRAWN_AS_SHAPES)


def scatter_thumbnail(plane: Plane, labels: Labels | Ints, colours: Sequence[QColor], size: QSize) -> QImage:
    """`labels` are those of `shown_points(plane)`."""
    image, some = blank_image(size.width(), size.height(), RATIO), shown_points(plane)
    viewport = Viewport.showing(plane.bounds, size.width(), size.height(), 6)
    radius = max(size.width() / (130 if len(some) < 400 else 190), 1.1)
    layer = Layer([Mark(radius, faded(colour, 0.85).rgba()) for colour in colours], labels)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_layers(painter, [layer], plane.x[some], plane.y[some], viewport, RATIO)
    return image


def rgba_image(rgba: Pixels) -> QImage:
    height, width, _ = rgba.shape
    image = QImage(np.ascontiguousarray(rgba).data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def original_picture(table: Table, step: int) -> QImage:
    assert table.picture is not None
    rows, alpha = pixel_rows(table.picture, step), table.picture.alpha
    rgba = np.full((*rows.shape, 4), 255, np.uint8)
    for channel, column in enumerate(table.columns[:3]):
        rgba[..., channel] = np.nan_to_num(np.asarray(column.values)[rows])
    if alpha is not None:
        rgba[..., 3] = alpha[::step, ::step]
    return rgba_image(rgba)


def _tiles_thumbnail(setup: Setup, features: Features, size: QSize) -> QImage:
    image, across = blank_image(size.width(), size.height(), RATIO), 6
    side = size.width() / across
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, point in enumerate(features.points[: across * round(size.height() / side)]):
            place = QRectF(index % across * side, index // across * side, side, side)
            painter.drawImage(place, tile_image(setup, features.to_units(point)))
    return image


def table_thumbnail(table: Table, theme: Theme, size: QSize) -> QImage:
    """A picture as itself, digits as digits, and anything else as a scatter in the colours of its known labels."""
    if table.picture:
        smooth, keep = Qt.TransformationMode.SmoothTransformation, Qt.AspectRatioMode.KeepAspectRatio
        image = original_picture(table, 1).scaled(size * RATIO, keep, smooth)
        image.setDevicePixelRatio(RATIO)
        return image
    setup = default_setup(table)
    features = build_features(setup)
    if table.tile:
        return _tiles_thumbnail(setup, features, size)
    plane = build_plane(features, ())
    rows = features.rows[shown_points(plane)]
    known = next((column for column in table.columns if column.is_label), None)
    codes, words = known.categories if known else (np.zeros(table.n_rows, np.int64), ("",))
    return scatter_thumbnail(plane, codes[rows].clip(0), [theme.cluster(index) for index in range(len(words))], size)


def tile_image(setup: Setup, values: Floats) -> QImage:
    """`values` are in the file's units, one for each of the setup's columns. Unticked pixels are blank."""
    assert setup.table.tile is not None
    height, width = setup.table.tile
    by_name = dict(zip(setup.columns, values.tolist(), strict=True))
    levels = np.array([by_name.get(column.name, 0) for column in setup.table.columns if column.suggested])
    grey = levels.clip(0, 255).astype(np.uint8)
    return QImage(grey.data, width, height, width, QImage.Format.Format_Grayscale8).copy()
