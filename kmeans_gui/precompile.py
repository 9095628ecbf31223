"""Compiles every kernel into the cache, so that no later launch has to: `python -m kmeans_gui.precompile`.

Compiled code suits one kind of processor, so the installer runs this instead of shipping it. numba compiles a kernel
for the types that it is called with, so this does a little of each kind of work.
"""

from typing import get_args

import numpy as np
from PySide6.QtGui import QPainter

from kmeans_gui.model import best_fit, cluster, outliers, sweep, vat
from kmeans_gui.model.analysis.outliers.scores import Score
from kmeans_gui.model.analysis.profiles.clusters import profiles
from kmeans_gui.model.analysis.profiles.silhouette import silhouettes
from kmeans_gui.model.basics import Floats, Metric, silent
from kmeans_gui.model.geometry.pairs import nearest_rows
from kmeans_gui.model.methods.lloyd import warm_up
from kmeans_gui.terminal import remark
from kmeans_gui.ui.canvas.drawing.marks import Layer, Mark, blank_image, draw_layers
from kmeans_gui.ui.canvas.viewport import Viewport

K = 3
# Rows and columns. Long tables take k-d trees and coresets, and wide ones measure every pair.
SHAPES = (300, 2), (30_000, 2), (1_500, 20)


def _analyse(points: Floats, metric: Metric) -> None:
    sweep(points, K + 1, metric=metric)
    run = best_fit(points, K, metric=metric)
    profiles(points, run)
    nearest_rows(run.centroids, points, metric, silent)
    silhouettes(points, run.labels, metric=metric)
    vat(points, metric=metric).image(50, improved=True)
    cluster(points, K, method="linkage", metric=metric)
    for score in get_args(Score):
        outliers(points, run, method=score).judge(points[:K])


def _draw(points: Floats) -> None:
    x, y = points[:, 0].copy(), points[:, 1].copy()
    layer = Layer([Mark(1, 0)], np.zeros(len(points), np.uint8))
    with QPainter(image := blank_image(10, 10, 1)) as painter:
        draw_layers(painter, [layer], x, y, Viewport.showing((0, 1, 0, 1), 10, 10), 1, image)


def main() -> None:
    warm_up()
    rng = np.random.default_rng(0)
    for rows, columns in SHAPES:
        remark(f"Compiling for tables of {rows:,} rows and {columns} columns")
        points = rng.normal(size=(rows, columns)) + 8 * rng.integers(K, size=(rows, 1))
        for metric in get_args(Metric):
            _analyse(points, metric)
        cluster(points, K, method="mixture")
        _draw(points)


if __name__ == "__main__":
    main()
