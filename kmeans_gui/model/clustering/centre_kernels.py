"""The means and medians of labelled rows."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Labels
from kmeans_gui.model.clustering.sample import Sample
from kmeans_gui.model.clustering.vector_kernels import WIDTH, load_some, multiply_add, splat, store_some
from kmeans_gui.model.compiled import kernel, lean_kernel
from kmeans_gui.model.parallel import spans, spread_reporting
from kmeans_gui.model.progress import Progress

_CELLS_AT_ONCE = 1 << 16


def means(sample: Sample, labels: Labels, k: int, progress: Progress) -> Floats:
    def add_up(span: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
        rows, anchors, sums, sizes = slice(*span), np.zeros(shape), np.zeros(shape), np.zeros(k)
        _add_up(sample.points[rows], sample.weights[rows], labels[rows], anchors, sums, sizes)
        return anchors, sums, sizes[:, None]

    shape = k, sample.columns
    size = max(16 * _CELLS_AT_ONCE // sample.columns, sample.rows // 64, 32 * k)
    (anchors, sums, sizes), *others = spread_reporting(add_up, spans(sample.rows, size) or [(0, 0)], progress)
    for other_anchors, other_sums, other_sizes in others:
        anchors = np.where(sizes > 0, anchors, other_anchors)
        sums += other_sums + (other_anchors - anchors) * other_sizes
        sizes += other_sizes
    with np.errstate(invalid="ignore"):
        # Whole numbers add up exactly, so one division gives their mean to the last digit.
        return np.where((anchors % 1 == 0) & (sums != 0), (anchors * sizes + sums) / sizes, anchors + sums / sizes)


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


def medians(sample: Sample, labels: Labels, k: int, progress: Progress) -> Floats:
    members, bounds = np.empty(sample.rows, np.int64), np.zeros(k + 2, np.int64)
    _group(labels, members, bounds)
    found, largest = np.empty((k, sample.columns)), max(int(np.diff(bounds[:-1]).max()), 1)

    def select(span: tuple[int, int]) -> None:
        _medians(sample.points, sample.weights, members, bounds, *span, found, np.empty(largest), np.empty(largest))

    spread_reporting(select, spans(found.size, max(_CELLS_AT_ONCE // largest, 1)), progress)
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
    shares: Floats,
) -> None:
    for cell in range(begin, end):
        cluster, column = cell // points.shape[1], cell % points.shape[1]
        first, count, whole = bounds[cluster], bounds[cluster + 1] - bounds[cluster], 0.0
        for place in range(count):
            row = np.uint64(members[np.uint64(first + place)])
            values[place] = points[row, np.uint64(column)]
            shares[place] = share = weights[row] if weights.shape[0] else 1.0
            whole += share
        found[cluster, column] = _median(values, shares, count, whole / 2) if count else np.nan


@kernel(_nrt=False, fastmath={"reassoc"})
def _median(values: Floats, shares: Floats, count: int, half: float) -> float:
    """Quickselect, without branches in its loops. Shares are whole numbers, so any order adds them up exactly."""
    above, luck = np.inf, 1
    while True:
        luck = luck * 48271 % 2147483647
        a, b, c = values[luck % count], values[(luck + count // 3) % count], values[(luck + 2 * count // 3) % count]
        pivot = max(min(a, b), min(max(a, b), c))
        less = up_to = 0.0
        for place in range(count):
            value, share = values[place], shares[place]
            less += share if value < pivot else 0.0
            up_to += share if value <= pivot else 0.0
        if less < half < up_to:
            return pivot
        if up_to == half:
            for place in range(count):
                above = min(above, values[place] if values[place] > pivot else np.inf)
            return (pivot + above) / 2
        side, kept = 1.0 if less >= half else -1.0, np.uint64(0)
        for place in range(count):
            value = values[place]
            values[kept], shares[kept] = value, shares[place]
            kept += np.uint64(side * value < side * pivot)
        count = np.int64(kept)
        above, half = (pivot, half) if side > 0 else (above, half - up_to)


@lean_kernel
def add_by_cluster(labels: Labels, weights: Floats, costs: Floats, sizes: Floats, errors: Floats) -> None:
    for row in range(len(labels)):
        weight = weights[row] if len(weights) else 1.0
        sizes[labels[row]] += weight
        errors[labels[row]] += weight * costs[row]
