"""The means and medians of labelled rows."""

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels, Progress
from kmeans_gui.model.engine.compiled import lean_kernel
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    cell,
    keep_rolled,
    load_some,
    multiply_add,
    set_cell,
    splat,
    store_some,
)
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.sampling import cluster_sizes

_CELLS_AT_ONCE = 1 << 16
_APART = 8  # spare cells, so that two threads do not count in one cache line


def means(data: Dataset, labels: Labels, k: int, progress: Progress) -> Floats:
    def add_up(span: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
        rows, anchors, sums, sizes = slice(*span), np.zeros(shape), np.zeros(shape), np.zeros(k)
        _add_up(data.points[rows], data.weights[rows], labels[rows], anchors, sums, sizes)
        return anchors, sums, sizes[:, None]

    shape = k, data.columns
    size = max(16 * _CELLS_AT_ONCE // data.columns, data.rows // 64, 32 * k)
    (anchors, sums, sizes), *others = spread_reporting(add_up, spans(data.rows, size) or [(0, 0)], progress)
    for other_anchors, other_sums, other_sizes in others:
        anchors = np.where(sizes > 0, anchors, other_anchors)
        sums += other_sums + (other_anchors - anchors) * other_sizes
        sizes += other_sizes
    with np.errstate(invalid="ignore"):
        # Whole numbers add up exactly, so one division gives their mean to the last digit.
        return np.where((sums == 0) & (sizes > 0), anchors, (anchors * sizes + sums) / sizes)


@lean_kernel
def _add_up(points: Floats, weights: Floats, labels: Labels, anchors: Floats, sums: Floats, sizes: Floats) -> None:
    """Sums offsets from each cluster's first row, which stay accurate far from the origin."""
    rows, columns = points.shape
    for row in range(rows):
        label, weight = labels[row], weights[row] if weights.shape[0] else 1.0
        for column in range(0, columns, WIDTH):
            at, left = label * columns + column, columns - column
            cells = load_some(points, row * columns + column, left)
            if sizes[label] == 0:
                store_some(anchors, at, left, cells)
            off = cells - load_some(anchors, at, left)
            store_some(sums, at, left, multiply_add(off, splat(weight), load_some(sums, at, left)))
        sizes[label] += weight


def medians(data: Dataset, labels: Labels, k: int, progress: Progress) -> Floats:
    sizes = (np.bincount(labels, data.weights, k) if data.weighted else cluster_sizes(labels, k)).astype(np.float64)
    order, found = data.order(progress), np.full((k, data.columns), np.nan)
    labels = labels.copy()  # writable, as the search's are, so that the kernel is compiled once

    def find(span: tuple[int, int]) -> None:
        left = np.empty(k + _APART, np.int64)
        fill_medians(data.points, data.weights, order, labels, sizes, *span, found, left)

    spread_reporting(find, spans(data.columns, max(2 * _CELLS_AT_ONCE // max(data.rows, 1), 1)), progress)
    return found


@lean_kernel
def fill_medians(
    points: Floats,
    weights: Floats,
    order: NDArray[np.uint32],
    labels: Labels,
    sizes: Floats,
    begin: int,
    end: int,
    found: Floats,
    left: Ints,
) -> None:
    """Fills the columns `begin`..`end` of `found`, by walking up each column until half of every cluster is passed.

    `left` (k,) is workspace: the weight that remains up to the middle, doubled to keep it whole.
    """
    rows = points.shape[0]
    for column in range(begin, end):
        for cluster in range(sizes.shape[0]):
            keep_rolled(cluster)
            left[cluster] = sizes[cluster]
        for place in range(column * rows, (column + 1) * rows):
            row = cell(order, place)
            cluster, weight = cell(labels, row), 2 * np.int64(cell(weights, row)) if weights.shape[0] else 2
            before = cell(left, cluster)
            set_cell(left, cluster, before - weight)
            if np.uint64(before) <= np.uint64(weight):  # a negative count wraps round
                # With nothing left, the middle lay between the cluster's last row and this one.
                value = points[row, column]
                found[cluster, column] = value if before else (found[cluster, column] + value) / 2
