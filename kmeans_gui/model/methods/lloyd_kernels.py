"""Euclidean Lloyd that looks only at the points that could have changed cluster.

Each point holds a 32-bit ticket: its slack (second nearest minus nearest distance, rounded down), its cluster, and
the step at which both were found. It is looked at again once the centroids have moved, since that step, far enough
to use up the slack. Each cluster keeps a tally of its members' offsets from an anchor near them, which gives its mean
and its SSE, and which changes only when a point comes or goes.

A round is one pass over fixed pieces of the rows. Threads claim pieces, and whoever finishes the last one closes the
round, adding up the pieces in their order.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.arrays import Floats, Ints, Labels
from kmeans_gui.model.engine.atomic_kernels import claim, count_up, read
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    add_square,
    add_to_cell,
    aligned_zeros,
    bits,
    cell,
    greater,
    keep_rolled,
    least,
    load,
    load_some,
    multiply_add,
    padded,
    root,
    set_cell,
    smaller,
    splat,
    store,
    store_some,
    total,
)
from kmeans_gui.model.geometry.distance_kernels import BEST, BLOCK, LABEL, SECOND, nearest, tile_workspace

# A ticket: 18 bits of slack, 8 of cluster, 6 of step.
STEP_BITS = 6
STAMP = (1 << 14) - 1
EXPIRED = (1 << 32) - 1
# A tally: its size, how many rows came or went, then sums of squared offsets, then sums of offsets.
SIZE, TRAFFIC, SQUARES, SUMS = 0, 1, WIDTH, 2 * WIDTH
# The rows of `clusters`: the SSE, the most that the tally's squares have been, and whether to count it anew.
ERROR, PEAK, STALE = range(3)
# The cells of `control`. Those that waiting threads watch have cache lines of their own.
ROUND, STATUS, STEP, RECOUNTING, TIED, FINISHED, CLAIMS = 0, 1, 2, 3, 16, 17, 32
RUNNING, CONVERGED, EPSILON, MAX_ITER, EMPTY, FULL, CANCELLED = range(7)
_PATIENCE = 100_000  # looks at the round, some tens of microseconds, before a waiting thread gives way
_ROUNDING = 1e-11  # more than any distance's relative error


class State(NamedTuple):
    tickets: NDArray[np.uint32]  # (rows,)
    limits: NDArray[np.uint32]  # by stamp: tickets below this have run out
    history: Floats  # (room, k, columns)
    log: Floats  # (room, 3): the cost, the points that changed and the size of the move
    tallies: Floats  # (pieces + 1, k, width): each piece's changes in this round, and last the totals
    anchors: Floats  # (k, columns)
    clusters: Floats  # (3, k)
    control: Ints

    def labels(self) -> Labels:
        return np.right_shift(self.tickets, STEP_BITS, out=np.empty(len(self.tickets), np.uint8), casting="unsafe")

    def move_to(self, centroids: Floats) -> None:
        """Takes a step that the kernels did not work out."""
        step = self.control[STEP] = self.control[STEP] + 1
        self.history[step] = centroids
        self.log[step, 2] = np.inf
        self.limits[:] = EXPIRED

    def resumed(self) -> "State":
        self.control[STATUS] = RUNNING
        if self.control[STEP] + 1 < len(self.history):
            return self
        history = np.empty((2 * len(self.history), *self.anchors.shape))
        history[: len(self.history)] = self.history
        return self._replace(history=history, log=np.concatenate([self.log, np.zeros_like(self.log)]))


def begin(rows: int, start: Floats, pieces: int) -> State:
    k, columns = start.shape
    room, width = min(max(1_000_000 // start.size, 8), 304), SUMS + padded(columns)
    history = np.empty((room, k, columns))
    history[0] = start
    # The start cut to 33 bits, so that offsets of whole numbers from it add up exactly.
    spread = start * (2**20 + 1)
    return State(
        np.zeros(rows, np.uint32),
        np.full(k << STEP_BITS, EXPIRED, np.uint32),
        history,
        np.zeros((room, 3)),
        aligned_zeros((pieces + 1) * k * width).reshape(-1, k, width),
        np.ascontiguousarray(spread - (spread - start)),
        np.zeros((3, k)),
        np.zeros(CLAIMS + pieces, np.int64),
    )


def workspace(columns: int) -> tuple[Floats, Ints, Ints]:
    """One thread's tile, and its lists of the rows that are due, by offset and by number."""
    tile, starts = tile_workspace(columns)
    return tile, starts, np.empty_like(starts)


@inner_kernel
def _tally(points: Floats, row: int, weight: float, anchors: Floats, cluster: int, tallies: Floats) -> None:
    columns, at = points.shape[1], cluster * tallies.shape[1]
    add_to_cell(tallies, at + SIZE, weight)
    add_to_cell(tallies, at + TRAFFIC, 1.0)
    if columns <= 3:
        square = 0.0
        for column in range(3):
            if column < columns:
                offset = cell(points, row * columns + column) - cell(anchors, cluster * columns + column)
                add_to_cell(tallies, at + SUMS + column, weight * offset)
                square += offset * offset
        add_to_cell(tallies, at + SQUARES, weight * square)
        return
    weights, squares = splat(weight), load(tallies, at + SQUARES)
    for column in range(0, columns, WIDTH):
        keep_rolled(column)
        left = columns - column
        off = load_some(points, row * columns + column, left) - load_some(anchors, cluster * columns + column, left)
        weighted = off * weights
        store(tallies, at + SUMS + column, load(tallies, at + SUMS + column) + weighted)
        squares = multiply_add(weighted, off, squares)
    store(tallies, at + SQUARES, squares)


@inner_kernel
def _visit(
    points: Floats, weights: Floats, state: State, piece: int, memory: int, tile: Floats, starts: Ints, rows: Ints
) -> int:
    """Brings one piece's tickets and tallies up to date. Gives the number of rows looked at."""
    tickets, limits, history, _, all_tallies, anchors, _, control = state
    step, recounting, pieces = control[STEP], control[RECOUNTING] != 0, all_tallies.shape[0] - 1
    centroids, tallies, now = history[step], all_tallies[piece], step & (memory - 1)
    arriving = step == 0 or recounting  # rows are added to a tally and taken from none
    end, looked_at = points.shape[0] * (piece + 1) // pieces, 0
    for begin in range(points.shape[0] * piece // pieces, end, BLOCK):
        due = 0
        for row in range(begin, smaller(begin + BLOCK, end)):
            ticket = cell(tickets, row)
            set_cell(rows, due, row)
            due += ticket < cell(limits, ticket & STAMP)
        looked_at += due
        for place in range(due + 2 * WIDTH):
            set_cell(starts, place, (cell(rows, place) if place < due else begin) * points.shape[1])
        for first in range(0, due, WIDTH):
            if not recounting:
                nearest(points, starts, first, centroids, False, tile)
                slack = root(load(tile, SECOND)) * splat(1 - _ROUNDING) - root(load(tile, BEST)) - splat(1e-150)
                store(tile, BEST, greater(slack, splat(0.0)))
                if least(slack) <= 0:
                    control[TIED] = 1
            # Those that changed cluster are listed over the tile's rows, so that this loop has no branch to guess.
            moved = first
            for lane in range(smaller(WIDTH, due - first)):
                keep_rolled(lane)
                row = cell(rows, first + lane)
                new = old = (cell(tickets, row) & STAMP) >> STEP_BITS
                if not recounting:
                    new = np.int64(cell(tile, LABEL + lane))
                    set_cell(tickets, row, bits(cell(tile, BEST + lane)) >> 31 & ~STAMP | new << STEP_BITS | now)
                set_cell(rows, moved, row << 16 | old << 8 | new)
                moved += (new != old) | arriving
            for place in range(first, moved):
                change = cell(rows, place)
                weight = cell(weights, change >> 16) if weights.shape[0] else 1.0
                _tally(points, change >> 16, weight, anchors, change & 255, tallies)
                if not arriving:
                    _tally(points, change >> 16, -weight, anchors, change >> 8 & 255, tallies)
    return looked_at


@inner_kernel
def _set_limits(history: Floats, step: int, memory: int, limits: NDArray[np.uint32], moves: Floats) -> float:
    """How much slack the moves since each remembered step can have used. Gives the last move's squared size."""
    _, k, columns = history.shape
    last_move = 0.0
    for age in range(1, smaller(step, memory) + 1):
        largest = runner_up = 0.0
        for j in range(k):
            sums = splat(0.0)
            for column in range(0, columns, WIDTH):
                keep_rolled(column)
                at, left = (step * k + j) * columns + column, columns - column
                sums = add_square(sums, load_some(history, at, left) - load_some(history, at - age * k * columns, left))
            square = total(sums)
            last_move += square if age == 1 else 0.0
            moves[j] = move = math.sqrt(square)
            lower = move if move < largest else largest
            runner_up = lower if lower > runner_up else runner_up
            largest = move if move > largest else largest
        for j in range(k):
            used = (moves[j] + (runner_up if moves[j] == largest else largest)) * (1 + _ROUNDING)
            # The oldest stamp is about to mean this step, so all who hold it are called in.
            limit = EXPIRED if age == memory else (bits(used) >> 31 | STAMP) + 1
            limits[j << STEP_BITS | (step - age) & (memory - 1)] = limit
    return last_move


@inner_kernel
def _close(state: State, memory: int, max_iter: int, epsilon: float, settled: float) -> int:
    """Adds up the round, writes the means as the next step, and says how the run goes on."""
    _, limits, history, log, tallies, anchors, clusters, control = state
    step, (_, k, columns) = control[STEP], history.shape
    pieces, width = tallies.shape[0] - 1, tallies.shape[2]
    zero = splat(0.0)
    cost, traffic, empty, moving, recount = 0.0, 0.0, False, False, False
    for j in range(k):
        at = (pieces * k + j) * width
        for piece in range(pieces):
            if tallies[piece, j, TRAFFIC] != 0:
                traffic += tallies[piece, j, TRAFFIC]
                for place in range(0, width, WIDTH):
                    keep_rolled(place)
                    source = (piece * k + j) * width + place
                    store(tallies, at + place, load(tallies, at + place) + load(tallies, source))
                    store(tallies, source, zero)
        size, squares = tallies[pieces, j, SIZE], total(load(tallies, at + SQUARES))
        count, pull, gap, move = splat(size), zero, zero, zero
        for column in range(0, columns, WIDTH):
            keep_rolled(column)
            place, left = (step * k + j) * columns + column, columns - column
            anchor, centroid = load_some(anchors, j * columns + column, left), load_some(history, place, left)
            sums = load(tallies, at + SUMS + column)
            shift = sums / count
            # Putting back what the division and the sum round off makes whole numbers' means exact, so ties are true.
            rough = anchor + shift
            kept = rough - anchor
            lost = (anchor - (rough - kept)) + (shift - kept) + multiply_add(zero - shift, count, sums) / count
            mean = rough + lost
            store_some(history, place + k * columns, left, mean)
            pull, gap = add_square(pull, shift), add_square(gap, centroid - anchor - shift)
            move = add_square(move, mean - centroid)
        scatter = squares - size * total(pull)
        peak = squares if squares > clusters[PEAK, j] else clusters[PEAK, j]
        # A tally that has held far more than is left in it has lost its digits. It starts again from a new anchor.
        stale = size > 0 and scatter < 1e-5 * peak and peak > 1e-290
        if stale:
            for column in range(0, columns, WIDTH):
                keep_rolled(column)
                mean = load_some(history, ((step + 1) * k + j) * columns + column, columns - column)
                store_some(anchors, j * columns + column, columns - column, mean)
        if stale or size == 0:
            peak = 0.0
            for place in range(0, width, WIDTH):
                keep_rolled(place)
                store(tallies, at + place, zero)
        error = (scatter if scatter > 0 else 0.0) + size * total(gap) if size > 0 else 0.0
        clusters[ERROR, j], clusters[PEAK, j], clusters[STALE, j] = error, peak, 1.0 if stale else 0.0
        cost += error
        recount |= stale
        empty |= size == 0
        moving |= size * total(move) > 1e-26 * error
    if control[RECOUNTING] == 0:
        log[step, 1] = traffic / 2 if step > 0 else traffic
    control[RECOUNTING] = 1 if recount else 0
    if recount:
        for stamp in range(k << STEP_BITS):
            limits[stamp] = EXPIRED if clusters[STALE, stamp >> STEP_BITS] != 0 else 0
        return RUNNING
    log[step, 0] = cost
    if not empty:
        if not moving:
            return CONVERGED
        if step > 0 and (log[step, 2] <= epsilon or (settled > 0 and log[step - 1, 0] - cost <= settled * cost)):
            return EPSILON
    if step == max_iter:
        return MAX_ITER
    if empty:
        return EMPTY
    control[STEP] = step + 1
    log[step + 1, 2] = math.sqrt(_set_limits(history, step + 1, memory, limits, clusters[STALE]))
    return FULL if step + 2 == history.shape[0] else RUNNING


@lean_kernel
def advance(
    points: Floats,
    weights: Floats,
    state: State,
    memory: int,
    max_iter: int,
    epsilon: float,
    settled: float,
    home: int,
    budget: int,
    tile: Floats,
    starts: Ints,
    rows: Ints,
) -> bool:
    """Works on the run, from piece `home` on, for about `budget` rows. False if it found nothing to do."""
    control, pieces = state.control, state.tallies.shape[0] - 1
    while True:
        this_round = read(control, ROUND)
        for offset in range(pieces):
            piece = (home + offset) % pieces
            if read(control, STATUS) != RUNNING or budget <= 0:
                return True
            if read(control, CLAIMS + piece) == this_round and claim(control, CLAIMS + piece, this_round):
                budget -= _visit(points, weights, state, piece, memory, tile, starts, rows)
                budget -= points.shape[0] // (16 * pieces) + state.anchors.shape[0]
                if count_up(control, FINISHED) + 1 == (this_round + 1) * pieces:
                    status = _close(state, memory, max_iter, epsilon, settled)
                    if status != RUNNING:
                        control[STATUS] = status
                    count_up(control, ROUND)
        waited = 0
        while read(control, ROUND) == this_round:
            waited += 1
            if waited == _PATIENCE:
                return False
