"""The means and medians of labelled rows."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Progress
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    cell,
    keep_rolled,
    load_some,
    multiply_add,
    prefetch,
    smaller,
    splat,
    store_some,
)
from kmeans_gui.model.geometry.dataset import Dataset

_CELLS_AT_ONCE = 1 << 16
_CELLS_IN_A_BAND = 1 << 22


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
    members, bounds = np.empty(data.rows, np.int64), np.zeros(k + 2, np.int64)
    _group(labels, members, bounds)
    found, largest = np.empty((k, data.columns)), max(int(np.diff(bounds[:-1]).max()), 1)
    # Neighbouring columns are fetched together, as they come from memory together.
    band = min(max(_CELLS_IN_A_BAND // largest, 1), 8, data.columns)
    bands = -(-data.columns // band)

    def select(span: tuple[int, int]) -> None:
        space = np.empty((band, largest)), np.empty(largest, np.int64)
        _medians(data.points, data.weights, members, bounds, *span, found, *space)

    spread_reporting(select, spans(k * bands, max(_CELLS_AT_ONCE // (largest * band), 1)), progress)
    return found


@lean_kernel
def _group(labels: Labels, members: Ints, bounds: Ints) -> None:
    """Lists the rows of cluster j in `members[bounds[j] : bounds[j + 1]]`."""
    for label in labels:
        bounds[label + 2] += 1
    for j in range(2, len(bounds)):
        bounds[j] += bounds[j - 1]
    for row in range(len(labels)):
        members[bounds[labels[row] + 1]] = row
        bounds[labels[row] + 1] += 1


@lean_kernel
def _medians(
    points: Floats,
    weights: Floats,
    members: Ints,
    bounds: Ints,
    begin: int,
    end: int,
    found: Floats,
    values: Floats,
    shares: Ints,
) -> None:
    band, columns = values.shape[0], points.shape[1]
    bands = (columns + band - 1) // band
    for task in range(begin, end):
        cluster, left = task // bands, task % bands * band
        first, count, width = bounds[cluster], bounds[cluster + 1] - bounds[cluster], smaller(band, columns - left)
        for place in range(count):
            at = cell(members, first + place) * columns + left
            prefetch(points, cell(members, first + smaller(place + 16, count - 1)) * columns + left)
            for column in range(width):
                keep_rolled(column)
                values[column, place] = cell(points, at + column)
        for column in range(width):
            whole = 0
            for place in range(count):
                shares[place] = cell(weights, cell(members, first + place)) if len(weights) else 1.0
                whole += shares[place]
            found[cluster, left + column] = _median(values[column], shares, count, whole) if count else np.nan


@inner_kernel
def _median(values: Floats, shares: Ints, count: int, whole: int) -> float:
    """Quickselect without branches in its loops. Weights are doubled, so that `whole` marks their middle."""
    above, middle, random = np.inf, whole, 1
    while True:
        random = random * 48271 % 2147483647  # Lehmer's generator, so that no order of the rows is slow
        a, b, c = (
            values[random % count],
            values[(random + count // 3) % count],
            values[(random + 2 * count // 3) % count],
        )
        pivot = max(min(a, b), min(max(a, b), c))
        less = up_to = 0
        for place in range(count):
            value, share = values[place], 2 * shares[place]
            less += share if value < pivot else 0
            up_to += share if value <= pivot else 0
        if less < middle < up_to:
            return pivot
        if up_to == middle:
            for place in range(count):
                above = min(above, values[place] if values[place] > pivot else np.inf)
            return (pivot + above) / 2
        side, kept = 1.0 if less >= middle else -1.0, 0
        for place in range(count):
            value = values[place]
            values[np.uint64(kept)], shares[np.uint64(kept)] = value, shares[place]
            kept += side * value < side * pivot
        count = kept
        above, middle = (pivot, middle) if side > 0 else (above, middle - up_to)


@lean_kernel
def add_by_cluster(labels: Labels, weights: Floats, costs: Floats, sizes: Floats, errors: Floats) -> None:
    for row in range(len(labels)):
        weight = weights[row] if len(weights) else 1.0
        sizes[labels[row]] += weight
        errors[labels[row]] += weight * costs[row]
