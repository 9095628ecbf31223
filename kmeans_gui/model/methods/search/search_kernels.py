"""The moves of the search for the best fit: adding centroids and merging them."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.engine.vector_kernels import (
    WIDTH,
    lesser,
    load,
    multiply_add,
    splat,
    store,
    total,
)
from kmeans_gui.model.geometry.distance_kernels import distance, fill_tile, four_distances

CANDIDATES = 4


@inner_kernel
def _draw(costs: Floats, weights: Floats, running: Floats, chance: float) -> int:
    """The row at which the running sum of weighted costs passes `chance` of the whole."""
    low, high = 0, running.shape[0] - 2
    target = chance * running[high + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if running[middle + 1] > target else (middle + 1, high)
    drawn, passed = 0, running[low]
    for row in range(low * WIDTH, (low + 1) * WIDTH):
        if passed <= target and costs[row] * weights[row] > 0:
            drawn = row
            passed += costs[row] * weights[row]
    return drawn


@lean_kernel
def add_greedily(
    points: Floats,
    weights: Floats,
    manhattan: bool,
    costs: Floats,
    chances: Floats,
    added: Ints,
    trials: Floats,
    running: Floats,
    drawn: Ints,
    tile: Floats,
    starts: Ints,
) -> None:
    """Greedy k-means++: fills `added` with rows, each the best of a few drawn by their cost, and lowers `costs`.

    `weights`, `costs` and the rows of `trials` are padded to whole tiles, with no weight in the padding.
    """
    columns, length = points.shape[1], costs.shape[0]
    for turn in range(added.shape[0]):
        for first in range(0, length, WIDTH):
            running[first // WIDTH + 1] = running[first // WIDTH] + total(load(costs, first) * load(weights, first))
        for trial in range(CANDIDATES):
            drawn[trial] = _draw(costs, weights, running, chances[turn, trial]) * columns
        sum_a = sum_b = sum_c = sum_d = splat(0.0)
        for first in range(0, length, WIDTH):
            fill_tile(points, starts, first, tile)
            a, b, c, d = four_distances(tile, points, drawn[0], drawn[1], drawn[2], drawn[3], columns, manhattan)
            now, weight = load(costs, first), load(weights, first)
            a, b, c, d = lesser(a, now), lesser(b, now), lesser(c, now), lesser(d, now)
            sum_a, sum_b = multiply_add(a, weight, sum_a), multiply_add(b, weight, sum_b)
            sum_c, sum_d = multiply_add(c, weight, sum_c), multiply_add(d, weight, sum_d)
            store(trials, first, a)
            store(trials, first + length, b)
            store(trials, first + 2 * length, c)
            store(trials, first + 3 * length, d)
        sums, winner = (total(sum_a), total(sum_b), total(sum_c), total(sum_d)), 0
        for trial in range(1, CANDIDATES):
            winner = trial if sums[trial] < sums[winner] else winner
        added[turn] = drawn[winner] // columns
        for first in range(0, length, WIDTH):
            store(costs, first, load(trials, winner * length + first))


@lean_kernel
def merge_cheapest(centroids: Floats, sizes: Floats, merges: int, manhattan: bool, prices: Floats) -> None:
    """Merges the two clusters whose union costs least (Ward's rule), again and again. Those gone get a size of -1."""
    k, columns = centroids.shape
    changed = -1
    for _ in range(merges):
        cheapest, first, second = np.inf, 0, 0
        for a in range(k):
            for b in range(a + 1, k if sizes[a] >= 0 else 0):
                if sizes[b] < 0:
                    continue
                if changed in (-1, a, b):
                    both = sizes[a] + sizes[b]
                    apart = distance(centroids, a, centroids, b, manhattan)
                    prices[a, b] = apart * (sizes[a] * sizes[b] / both) if both > 0 else 0.0
                if prices[a, b] < cheapest:
                    cheapest, first, second = prices[a, b], a, b
        both = sizes[first] + sizes[second]
        share = sizes[second] / both if both > 0 else 0.0
        for column in range(columns):
            centroids[first, column] += share * (centroids[second, column] - centroids[first, column])
        sizes[first], sizes[second], changed = both, -1.0, first
