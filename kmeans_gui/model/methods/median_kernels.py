"""The move step of k-medians. Its assign step is that of `lloyd_kernels.py`, which also describes the arrays.

A cluster's anchor is its centroid, and its tally holds its cost and, for each column, the weight of its rows below the
anchor. So a median is not sought among all the rows: it slides along the sorted column until half are below it.
"""

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Labels
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import cell, keep_rolled, load, total
from kmeans_gui.model.geometry.distance_kernels import distance, weight_of
from kmeans_gui.model.methods.lloyd_kernels import COST, SIZE, STALE, SUMS, TOUCHED, add_changes, tally_row


@lean_kernel
def move_medians(
    first: int,
    end: int,
    centroids: Floats,
    points: Floats,
    weights: Floats,
    order: NDArray[np.uint32],
    labels: Labels,
    anchors: Floats,
    tallies: Floats,
    peaks: Floats,
    errors: Floats,
) -> None:
    """For the clusters `first`..`end`, fills `errors` with their costs, and moves their anchors to their medians."""
    (rows, columns), totals = points.shape, tallies[tallies.shape[0] - 1]
    for j in range(first, end):
        add_changes(tallies, j)
        tally = totals[j]
        # A cluster is counted anew if its tally has lost its digits, or a refill has put its centroid elsewhere.
        if total(load(tally, COST)) < STALE * peaks[j] or distance(anchors, j, centroids, j, True) > 0:
            peaks[j] = 0.0
            for at in range(tally.shape[0]):
                keep_rolled(at)
                tally[at] = 0.0
            for column in range(columns):
                keep_rolled(column)
                anchors[j, column] = centroids[j, column]
            for row in range(rows):
                if cell(labels, row) == j:
                    tally_row(points, row, weight_of(weights, row), anchors, j, totals, np.bool_(True))
        errors[j] = cost = total(load(tally, COST))
        peaks[j] = cost if cost > peaks[j] else peaks[j]

        for column in range(columns if tally[SIZE] and tally[TOUCHED] else 0):
            anchors[j, column] = _slide(points, weights, order[column], labels, j, column, anchors[j, column], tally)
        tally[TOUCHED] = 0.0


@inner_kernel
def _slide(
    points: Floats,
    weights: Floats,
    order: NDArray[np.uint32],
    labels: Labels,
    cluster: int,
    column: int,
    anchor: float,
    tally: Floats,
) -> float:
    """The cluster's median in one column, found from `anchor`. The tally is changed to be about the median."""
    size, below, change = tally[SIZE], tally[SUMS + column], 0.0
    place, median = _first_at_least(anchor, points, column, order), anchor
    # Down until less than half the weight is below, then up until more than half is.
    # A step up lengthens the way to each row below, and shortens that to each of the others.
    while 2 * below >= size:
        place -= 1
        row = cell(order, place)
        if cell(labels, row) == cluster:
            change += (points[row, column] - anchor) * (2 * below - size)
            anchor, below = points[row, column], below - weight_of(weights, row)
    while 2 * below <= size:
        row = cell(order, place)
        if cell(labels, row) == cluster:
            change += (points[row, column] - anchor) * (2 * below - size)
            median = (anchor + points[row, column]) / 2 if 2 * below == size else points[row, column]
            anchor, below = points[row, column], below + weight_of(weights, row)
        place += 1
    # The last rows that were passed are not below the median.
    for passed in range(_first_at_least(median, points, column, order), place):
        keep_rolled(passed)
        row = cell(order, passed)
        below -= (cell(labels, row) == cluster) * weight_of(weights, row)
    tally[SUMS + column] = below
    tally[COST] += change
    return median


@inner_kernel
def _first_at_least(value: float, points: Floats, column: int, order: NDArray[np.uint32]) -> int:
    """The first place in `order` whose row has `value` or more."""
    low, high = 0, order.shape[0]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if points[cell(order, middle), column] < value else (low, middle)
    return low
