"""One step of k-means at a time: `assign` and `move`. They give the textbook's results and skip most rows.
k-medians shares `assign`, and has its own move and tallies: see `median_kernels.py`.

**Hamerly's bounds** (Hamerly, 2010) spare the distances. A row's distance to its own centroid is an upper bound, and
its distance to the second nearest is a lower bound for all the others. When the centroids move, the upper bound grows
by at most the move of the row's own centroid, and the lower one falls by at most the longest move of another. Until
the bounds meet, the row stays in its cluster. Only the gap matters, so a row keeps one number, its `slack`, and the
step at which that was `measured`. The two moves added up are the cluster's `drift` since that step.

**Tallies** spare the sums. A cluster's tally holds its size, and its rows' offsets and squared offsets from an anchor
near them. That gives its mean and its SSE, and changes only when a row comes or goes.

The rows are cut into fixed pieces, which threads can take in any order. The arrays, by name:

    labels, slack            (rows,)
    measured                 (rows,): the row's place in `drift`, flat: at that step % memory, and its cluster
    recent                   (memory, k, columns): the centroids of a step, at step % memory
    drift                    (memory, k): from that step to this one
    anchors                  (k, columns)
    tallies                  (pieces + 1, k, cells): each piece's changes in this step, and last the totals
"""

import math

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    add_absolute,
    add_square,
    add_to_cell,
    aligned_zeros,
    cell,
    keep_rolled,
    least,
    lesser,
    load,
    load_some,
    lowest_bit,
    multiply_add,
    padded,
    root,
    set_cell,
    smaller,
    splat,
    store,
    store_some,
    total,
    where_less,
)
from kmeans_gui.model.geometry.distance_kernels import (
    BEST,
    BLOCK,
    LABEL,
    SECOND,
    distance,
    nearest,
    tile_cells,
    weight_of,
)

# The cells of a tally: its size, whether a row came or went, then sums of squared offsets, then sums of offsets.
SIZE, TOUCHED, COST, SUMS = 0, 1, WIDTH, 2 * WIDTH
STALE = 1e-5  # a tally whose cost has fallen to this share of its peak has lost its digits
_GROUP = 64  # rows whose marks fit in one integer
_ROUNDING = 1e-11  # more than any distance's relative error
# Slack and drift are float32. These keep slack in range, and round both so that they never promise too much.
_MOST_SLACK, _LEAST_SLACK, _ROUND_DOWN, _ROUND_UP = 1e38, 1e-37, 1 - 1e-6, 1 + 1e-6


def new_tallies(start: Floats, pieces: int) -> tuple[Floats, Floats]:
    """`anchors` and `tallies`. The anchors are the start cut to 33 bits, so whole numbers' offsets add up exactly."""
    scaled, cells = start * (2**20 + 1), SUMS + padded(start.shape[1])
    return scaled - (scaled - start), aligned_zeros((pieces + 1) * len(start) * cells).reshape(pieces + 1, -1, cells)


def workspace(columns: int, pieces: int) -> tuple[Floats, Ints]:
    """For each piece, a tile and two lists of rows."""
    tiles = aligned_zeros(pieces * tile_cells(columns)).reshape(pieces, -1)
    return tiles, np.empty((pieces, 2, BLOCK + 2 * WIDTH), np.int64)


@lean_kernel
def measure_drift(centroids: Floats, step: int, manhattan: bool, recent: Floats, drift: NDArray[np.float32]) -> None:
    """Fills `drift` for the remembered steps, and remembers this one."""
    memory, k = drift.shape
    for age in range(1, smaller(step + 1, memory)):
        then, longest, runner_up = (step - age) % memory, 0.0, 0.0
        for j in range(k):
            cost = distance(centroids, j, recent[then], j, manhattan)
            drift[then, j] = cost if manhattan else math.sqrt(cost)
            length = drift[then, j]  # as it was rounded
            shorter = length if length < longest else longest
            runner_up = shorter if shorter > runner_up else runner_up
            longest = length if length > longest else longest
        for j in range(k):
            keep_rolled(j)
            drift[then, j] = (drift[then, j] + (runner_up if drift[then, j] == longest else longest)) * _ROUND_UP
    # This step takes the place of the oldest, so the rows last measured then are all due. At step 0 that is every row.
    for j in range(k):
        keep_rolled(j)
        drift[step % memory, j] = np.inf
    for at in range(0, centroids.size, WIDTH):
        keep_rolled(at)
        store_some(recent[step % memory], at, centroids.size - at, load_some(centroids, at, centroids.size - at))


@lean_kernel
def assign(
    first_piece: int,
    end_piece: int,
    centroids: Floats,
    step: int,
    manhattan: bool,
    points: Floats,
    weights: Floats,
    labels: Labels,
    slack: NDArray[np.float32],
    measured: NDArray[np.uint16],
    drift: NDArray[np.float32],
    anchors: Floats,
    tallies: Floats,
    tiles: Floats,
    lists: Ints,
) -> tuple[int, int, int]:
    """Brings the labels and tallies of some pieces up to date. Counts the rows that were due and changed, and ties."""
    (rows, columns), (memory, k), pieces = points.shape, drift.shape, tiles.shape[0]
    tile, due, starts, now = tiles[first_piece], lists[first_piece, 0], lists[first_piece, 1], step % memory
    all_due = all_changed = ties = 0
    for piece in range(first_piece, end_piece):
        begin, end, changes = rows * piece // pieces, rows * (piece + 1) // pieces, tallies[piece]
        for block in range(begin, end, BLOCK):
            # List the rows that are due: their bounds have met. Marking them with a bit each spares a branch a row.
            count = 0
            for first in range(block, smaller(block + BLOCK, end), _GROUP):
                marks = 0
                for row in range(first, smaller(first + _GROUP, end)):
                    met = cell(slack, row) <= cell(drift, cell(measured, row))
                    marks |= met << (row - first)
                while marks:
                    set_cell(due, count, first + lowest_bit(marks))
                    set_cell(starts, count, (first + lowest_bit(marks)) * columns)
                    count, marks = count + 1, marks & (marks - 1)
            for place in range(count, count + 2 * WIDTH):
                set_cell(starts, place, begin * columns)
            all_due += count

            # Measure them, a tile at a time, and move those that changed cluster from one tally to the other.
            for first in range(0, count, WIDTH):
                nearest(points, starts, first, centroids, manhattan, tile)
                best, second = load(tile, BEST), load(tile, SECOND)
                if not manhattan:
                    best, second = root(best), root(second)
                gap = second * splat(1 - _ROUNDING) - best
                ties += least(gap) <= 1e-150  # the square of anything less loses its digits
                store(tile, BEST, lesser(gap * splat(_ROUND_DOWN) - splat(_LEAST_SLACK), splat(_MOST_SLACK)))
                marks = 0
                for lane in range(smaller(WIDTH, count - first)):
                    keep_rolled(lane)
                    row, new = cell(due, first + lane), np.int64(cell(tile, LABEL + lane))
                    marks |= ((new != cell(labels, row)) | (step == 0)) << lane
                    set_cell(slack, row, cell(tile, BEST + lane))
                    set_cell(measured, row, now * k + new)
                while marks:
                    row, new = cell(due, first + lowest_bit(marks)), np.int64(cell(tile, LABEL + lowest_bit(marks)))
                    weight = weight_of(weights, row)
                    if step:
                        tally_row(points, row, -weight, anchors, cell(labels, row), changes, manhattan)
                    tally_row(points, row, weight, anchors, new, changes, manhattan)
                    set_cell(labels, row, new)
                    all_changed, marks = all_changed + 1, marks & (marks - 1)
    return all_due, all_changed, ties


@lean_kernel
def move(
    centroids: Floats,
    anchors: Floats,
    tallies: Floats,
    peaks: Floats,
    stale: NDArray[np.bool_],
    errors: Floats,
    means: Floats,
) -> tuple[float, float, bool]:
    """Fills `means`, and `errors` with each cluster's SSE about its centroid.

    Gives the length of the move (infinite if a cluster is empty), the SSE, and whether any tally is `stale`. A stale
    tally's squares have been so much larger, by `peaks`, than what is left that it has lost its digits. It is emptied
    and anchored at the mean, and needs a `recount` before the results hold.
    """
    (k, columns), pieces, cells = centroids.shape, tallies.shape[0] - 1, tallies.shape[2]
    zero, cost, squared_shift, empty, moving, any_stale = splat(0.0), 0.0, 0.0, False, False, False
    for j in range(k):
        add_changes(tallies, j)
        tally = tallies[pieces, j]
        size, squares = cell(tally, SIZE), total(load(tally, COST))
        count, from_anchor, from_centroid, stored_move = splat(size), zero, zero, zero
        for column in range(0, columns, WIDTH):
            keep_rolled(column)
            at, left, sums = j * columns + column, columns - column, load(tally, SUMS + column)
            anchor, centroid, offset = load_some(anchors, at, left), load_some(centroids, at, left), sums / count
            # Putting back what the division and the sum round off makes whole numbers' means exact, so ties are true.
            rough = anchor + offset
            kept = rough - anchor
            lost = (anchor - (rough - kept)) + (offset - kept) + multiply_add(zero - offset, count, sums) / count
            store_some(means, at, left, rough + lost)
            from_anchor = add_square(from_anchor, offset)
            from_centroid = add_square(from_centroid, centroid - anchor - offset)
            stored_move = add_square(stored_move, rough + lost - centroid)
        scatter = squares - size * total(from_anchor)  # the SSE about the mean
        errors[j] = error = (scatter if scatter > 0 else 0.0) + size * total(from_centroid) if size > 0 else 0.0
        cost += error
        squared_shift += total(stored_move)
        moving |= size * total(stored_move) > 1e-26 * error  # less is rounding
        empty |= size == 0

        peaks[j] = peak = squares if squares > peaks[j] else peaks[j]
        stale[j] = lost_digits = size > 0 and scatter < STALE * peak and peak > 1e-290
        any_stale |= lost_digits
        for column in range(columns if lost_digits else 0):
            keep_rolled(column)
            anchors[j, column] = means[j, column]
        if lost_digits or size == 0:
            peaks[j] = 0.0
            for at in range(0, cells, WIDTH):
                keep_rolled(at)
                store(tally, at, zero)
    return np.inf if empty else math.sqrt(squared_shift) if moving else 0.0, cost, any_stale


@lean_kernel
def recount(
    points: Floats, weights: Floats, labels: Labels, stale: NDArray[np.bool_], anchors: Floats, tallies: Floats
) -> None:
    """Adds every row of the stale clusters to their emptied tallies."""
    for row in range(points.shape[0]):
        if stale[labels[row]]:
            weight = weight_of(weights, row)
            tally_row(points, row, weight, anchors, cell(labels, row), tallies[0], np.bool_(False))


@inner_kernel
def add_changes(tallies: Floats, cluster: int) -> None:
    """Empties each piece's changes to a cluster into its total."""
    pieces, _, cells = tallies.shape
    tally = tallies[pieces - 1, cluster]
    for piece in range(pieces - 1):
        changes = tallies[piece, cluster]
        for at in range(0, cells if cell(changes, TOUCHED) else 0, WIDTH):
            keep_rolled(at)
            store(tally, at, load(tally, at) + load(changes, at))
            store(changes, at, splat(0.0))


@inner_kernel
def tally_row(
    points: Floats, row: int, weight: float, anchors: Floats, cluster: int, tallies: Floats, manhattan: bool
) -> None:
    """Adds a row to a cluster's tally. A negative weight takes it out."""
    columns, at = points.shape[1], cluster * tallies.shape[1]
    add_to_cell(tallies, at + SIZE, weight)
    add_to_cell(tallies, at + TOUCHED, 1.0)
    if columns <= 3 and not manhattan:  # too few columns to be worth a vector
        square = 0.0
        for column in range(3):
            if column < columns:
                offset = cell(points, row * columns + column) - cell(anchors, cluster * columns + column)
                add_to_cell(tallies, at + SUMS + column, weight * offset)
                square += offset * offset
        add_to_cell(tallies, at + COST, weight * square)
        return
    weights, costs, zero = splat(weight), load(tallies, at + COST), splat(0.0)
    for column in range(0, columns, WIDTH):
        keep_rolled(column)
        left = columns - column
        off = load_some(points, row * columns + column, left) - load_some(anchors, cluster * columns + column, left)
        if manhattan:
            added, costs = where_less(off, zero, weights, zero), multiply_add(weights, add_absolute(zero, off), costs)
        else:
            added, costs = off * weights, multiply_add(off * weights, off, costs)
        store(tallies, at + SUMS + column, load(tallies, at + SUMS + column) + added)
    store(tallies, at + COST, costs)
