"""The arithmetic of one step of EM.

Rows are taken a tile at a time and transposed, so that each innermost loop runs along the rows and is vectorised.
A matrix of a Gaussian is (d, d) and read in its lower triangle, or (d, 1) where only its diagonal is kept.
"""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.compiled import kernel

TILE = 128
_NEGLIGIBLE = 1e-12  # a membership that is left out of the sums
_FARTHEST = 1e290  # a cap on squared distances, so that no density has a log of minus infinity
_vectorised = kernel(fastmath={"reassoc", "contract", "nsz"})


@kernel
def fill_whiteners(covariances: Floats, whiteners: Floats) -> None:
    """The inverse of each full covariance's Cholesky factor: it turns that Gaussian into a standard one."""
    for cluster in range(len(covariances)):
        covariance, whitener = covariances[cluster], whiteners[cluster]
        factor = np.zeros(len(covariance))  # row i of the Cholesky factor
        for i in range(len(covariance)):
            left = covariance[i, i]
            for j in range(i):
                factor[j] = 0.0
                for m in range(j + 1):
                    factor[j] += whitener[j, m] * covariance[i, m]
                left -= factor[j] ** 2
            whitener[i, i] = 1 / np.sqrt(max(left, 1e-15 * covariance[i, i]))  # rounding must not make it negative
            for j in range(i):
                for m in range(j + 1):
                    whitener[i, m] -= factor[j] * whitener[j, m] * whitener[i, i]


@_vectorised
def _square_distances(tile: Floats, mean: Floats, whitener: Floats, offsets: Floats, squares: Floats) -> None:
    """The squared Mahalanobis distance of each row of the tile. `offsets`, (d + 1, TILE), is workspace."""
    columns, count = tile.shape
    whitened = offsets[columns]
    for row in range(count):
        squares[row] = 0.0
    for i in range(columns):
        centre, scale = mean[i], whitener[i, min(i, whitener.shape[1] - 1)]
        for row in range(count):
            offsets[i, row] = tile[i, row] - centre
            whitened[row] = scale * offsets[i, row]
        before = i if whitener.shape[1] > 1 else 0
        for j in range(0, before - 3, 4):  # four columns at once, which saves loads and stores
            a, b, c, d = whitener[i, j], whitener[i, j + 1], whitener[i, j + 2], whitener[i, j + 3]
            for row in range(count):
                whitened[row] += (
                    a * offsets[j, row] + b * offsets[j + 1, row] + c * offsets[j + 2, row] + d * offsets[j + 3, row]
                )
        for j in range(before - before % 4, before):
            a = whitener[i, j]
            for row in range(count):
                whitened[row] += a * offsets[j, row]
        for row in range(count):
            squares[row] += whitened[row] * whitened[row]


@_vectorised
def _exp(x: float) -> float:
    """e to a power of 0 or less, as exp(x / 256) ** 256. Unlike the C library's, it can be vectorised."""
    y, series = max(x, -50.0) / 256, 1.0
    for term in range(9, 0, -1):
        series = 1 + series * y * (1 / term)
    for _ in range(8):
        series *= series
    return series


@_vectorised
def _add_moments(
    tile: Floats, shares: Floats, mean: Floats, offsets: Floats, kept: Ints, sums: Floats, products: Floats
) -> float:
    """Adds the rows' offsets from `mean`, and their products, weighted by `shares`. Returns the total weight.

    `offsets` and `kept` are workspace, and `shares` is overwritten.
    """
    columns, count, total = len(tile), 0, 0.0
    for row in range(len(shares)):  # the rows that matter go to the front
        share = shares[row]
        kept[count], shares[count] = row, share
        count += share > _NEGLIGIBLE
    weighted = offsets[columns]
    for row in range(count):
        total += shares[row]
    for i in range(columns if count else 0):
        if count < len(shares):
            for row in range(count):
                offsets[i, row] = tile[i, kept[row]] - mean[i]
        else:
            for row in range(count):
                offsets[i, row] = tile[i, row] - mean[i]
        a = 0.0
        for row in range(count):
            weighted[row] = shares[row] * offsets[i, row]
            a += weighted[row]
        sums[i] += a
        first = 0 if products.shape[1] > 1 else i
        for j in range(first, i - 2, 4):  # four columns at once, as above
            a = b = c = d = 0.0
            for row in range(count):
                a += weighted[row] * offsets[j, row]
                b += weighted[row] * offsets[j + 1, row]
                c += weighted[row] * offsets[j + 2, row]
                d += weighted[row] * offsets[j + 3, row]
            for place, added in enumerate((a, b, c, d)):
                products[i, j + place] += added
        for j in range(i + 1 - (i + 1 - first) % 4, i + 1):
            a = 0.0
            for row in range(count):
                a += weighted[row] * offsets[j, row]
            products[i, j - first] += a
    return total


@_vectorised
def expect_rows(
    points: Floats,
    weights: Floats,
    means: Floats,
    whiteners: Floats,
    log_peaks: Floats,
    labels: Labels,
    probabilities: Floats,
    runners_up: Labels,
    counts: Floats,
    sums: Floats,
    products: Floats,
) -> float:
    """The E step. Fills in each row's likeliest cluster, and returns the sum of the rows' log-likelihoods.

    `log_peaks` is the log of each Gaussian's weighted density at its mean. Empty `weights` count each row once.
    `probabilities` with `runners_up`, and `counts` with `sums` and `products`, are filled in unless they are empty.
    """
    k, columns = means.shape
    tile, offsets, shares = np.zeros((columns, TILE)), np.zeros((columns + 1, TILE)), np.zeros((k, TILE))
    highest, totals, likeliest, kept = np.zeros(TILE), np.zeros(TILE), np.zeros(TILE), np.zeros(TILE, np.int64)
    log_likelihood = 0.0
    for begin in range(0, len(points), TILE):
        count = min(TILE, len(points) - begin)
        for row in range(count):
            for i in range(columns):
                tile[i, row] = points[begin + row, i]
            highest[row], totals[row] = -np.inf, 0.0

        for cluster in range(k):
            logs, peak = shares[cluster], log_peaks[cluster]
            _square_distances(tile, means[cluster], whiteners[cluster], offsets, logs)
            for row in range(count):
                log = peak - 0.5 * (logs[row] if logs[row] < _FARTHEST else _FARTHEST)
                likeliest[row] = cluster if log > highest[row] else likeliest[row]
                logs[row], highest[row] = log, max(log, highest[row])
        for cluster in range(k):
            for row in range(count):
                shares[cluster, row] = _exp(shares[cluster, row] - highest[row])
                totals[row] += shares[cluster, row]
        for row in range(count):
            weight = weights[begin + row] if len(weights) else 1.0
            labels[begin + row] = int(likeliest[row])
            log_likelihood += weight * (highest[row] + np.log(totals[row]))
            totals[row] = weight / totals[row]

        for row in range(count if len(probabilities) else 0):
            own = second = int(likeliest[row])
            for cluster in range(k):
                if cluster != own and (second == own or shares[cluster, row] > shares[second, row]):
                    second = cluster
            probabilities[begin + row], runners_up[begin + row] = totals[row], second
        for cluster in range(len(counts)):
            for row in range(count):
                shares[cluster, row] *= totals[row]
            own_shares = shares[cluster, :count]
            counts[cluster] += _add_moments(
                tile, own_shares, means[cluster], offsets, kept, sums[cluster], products[cluster]
            )
    return log_likelihood
