"""Scoring rows against fences, and against their neighbourhoods."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Mask
from kmeans_gui.model.engine.compiled import kernel, lean_kernel

_TILE = 64  # rows that are measured side by side, so that the innermost loops are vectorised


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _distance(point: Floats, skipped: Mask, centre: Floats, manhattan: bool) -> float:
    cost = 0.0
    for column in range(len(point)):
        off = 0.0 if skipped[column] else point[column] - centre[column]
        cost += abs(off) if manhattan else off * off
    return cost if manhattan else np.sqrt(cost)


@lean_kernel
def score_rows(
    points: Floats,
    filled: Mask,
    labels: Labels,
    centres: Floats,
    fences: Floats,
    apart: Floats,
    manhattan: bool,
    scores: Floats,
    columns: Ints,
) -> None:
    """Each row's least distance in fences, and the column that adds most to it. Filled cells add nothing.

    `filled` may be one row for all. Other centres than a row's own are tried if `apart` has their distances.
    """
    for row in range(len(points)):
        point, skipped = points[row], filled[row if len(filled) > 1 else 0]
        own = home = np.int64(labels[row])
        distance = _distance(point, skipped, centres[own], manhattan)
        score, gaps = distance / fences[own], 0
        for column in range(len(point)):
            gaps += skipped[column]
        for other in range(len(apart)):
            # The triangle inequality rules out most centres, for a row that has all its cells.
            if other != own and (gaps or apart[own, other] - distance < score * fences[other]):
                rival = _distance(point, skipped, centres[other], manhattan) / fences[other]
                if rival < score:
                    score, home = rival, np.int64(other)
        largest, oddest = -1.0, 0
        for column in range(len(point)):
            off = -1.0 if skipped[column] else abs(point[column] - centres[home, column])
            oddest = column if off > largest else oddest
            largest = off if off > largest else largest
        scores[row], columns[row] = score, oddest


@lean_kernel
def compress(points: Floats, middle: Floats, knees: Floats, sparse: Mask, compressed: Floats, offsets: Floats) -> None:
    """Fills `compressed` with knee * asinh(offset / knee), and `offsets` with that in the `sparse` columns only."""
    for row in range(len(points)):
        for column in range(len(middle)):
            offset = value = points[row, column] - middle[column]
            size = min(abs(offset) / knees[column], 1e150)  # its square is still finite
            # The C library's asinh takes several times as long as its definition. Near 0 it changes nothing.
            if size > 1e-5:
                value = np.copysign(knees[column] * np.log(size + np.sqrt(size * size + 1)), offset)
            compressed[row, column], offsets[row, column] = value, value if sparse[column] else offset


@kernel(fastmath={"reassoc", "contract"})
def measure_neighbourhoods(
    points: Floats, filled: Mask, centroids: Floats, shares: Floats, distances: Floats, columns: Ints
) -> None:
    """Each row's mean Manhattan distance to the nearest `centroids` whose `shares` add up to 1.

    `columns` gets the column that adds most. Filled cells add nothing, and `filled` may be one row for all.
    """
    k, width = centroids.shape
    tile, counted, apart = np.zeros((width, _TILE)), np.zeros((width, _TILE)), np.zeros((k, _TILE))
    wanted, least, nearest, parts = (
        np.zeros(_TILE),
        np.zeros(_TILE),
        np.zeros(_TILE, np.int64),
        np.zeros((_TILE, width)),
    )
    for begin in range(0, len(points), _TILE):
        count = min(_TILE, len(points) - begin)
        for row in range(count):
            wanted[row] = 1.0
            for column in range(width):
                tile[column, row], parts[row, column] = points[begin + row, column], 0.0
                counted[column, row] = not filled[begin + row if len(filled) > 1 else 0, column]
        for centroid in range(k):
            for row in range(count):
                apart[centroid, row] = 0.0
            for column in range(width):
                value = centroids[centroid, column]
                for row in range(count):
                    apart[centroid, row] += counted[column, row] * abs(tile[column, row] - value)

        for _ in range(k):  # each row takes its nearest remaining centroid, until it has its share
            for row in range(count):
                least[row] = np.inf
            for centroid in range(k):
                for row in range(count):
                    is_nearer = apart[centroid, row] < least[row]
                    nearest[row] = centroid if is_nearer else nearest[row]
                    least[row] = apart[centroid, row] if is_nearer else least[row]
            waiting = False
            for row in range(count):
                if wanted[row] > 0:
                    centroid = nearest[row]
                    taken = min(shares[centroid], wanted[row])
                    for column in range(width):
                        parts[row, column] += taken * abs(points[begin + row, column] - centroids[centroid, column])
                    wanted[row] -= taken
                    apart[centroid, row], waiting = np.inf, True
            if not waiting:
                break

        for row in range(count):
            total, largest, oddest = 0.0, -1.0, 0
            for column in range(width):
                if counted[column, row]:
                    total += parts[row, column]
                    oddest = column if parts[row, column] > largest else oddest
                    largest = max(largest, parts[row, column])
            distances[begin + row], columns[begin + row] = total, oddest
