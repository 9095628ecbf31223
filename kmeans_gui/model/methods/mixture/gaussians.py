"""A mixture of Gaussians, and the two half-steps of EM: expect and maximise."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, KMeansError, Labels, Progress, silent
from kmeans_gui.model.engine.parallel import spans, spread_reporting
from kmeans_gui.model.geometry.assignment import assign, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.points import frozen
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.method import Memberships, Model

MOST_FULL_CELLS = 1 << 18  # k × d × d; past this, covariances are diagonal
LEAST_VARIANCE = 1e-280  # its inverse is still finite
_NARROWEST = 1e-4  # no Gaussian is narrower than this share of a column's typical deviation
_ROUNDING = 1e-10  # the share of a second moment that is added to keep a covariance positive definite
_EMPTY = 1e-9  # the weight, in rows, below which a Gaussian has nothing to learn from
_SPREAD_ROWS = 1000  # enough to tell a scale
_PIECE_WORK, _MOST_PIECES, _LEAST_PIECE_ROWS = 1_000_000, 64, 512


@dataclass(frozen=True, eq=False)
class Gaussians:
    weights: Floats  # (k,): they sum to 1
    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d), or (k, d, 1) for their diagonals alone

    @cached_property
    def factors(self) -> tuple[Floats, Floats, Floats]:
        """The means, whiteners and log peak densities, as `expect_rows` takes them."""
        from kmeans_gui.model.methods.mixture.em_kernels import fill_whiteners

        if self.covariances.shape[2] == 1:
            whiteners = 1 / np.sqrt(self.covariances, order="C")
        else:
            fill_whiteners(frozen(self.covariances), whiteners := np.zeros(self.covariances.shape))
        log_peaks = np.log(self.weights) + np.log(diagonals(whiteners) / np.sqrt(2 * np.pi)).sum(axis=1)
        return frozen(self.means), whiteners, log_peaks


class Expectation(NamedTuple):
    """The result of an E step. The moments are about the means that it was given, and weighted by membership."""

    cost: float  # the negative mean log-likelihood
    labels: Labels  # (rows,)
    memberships: Memberships  # empty unless asked for
    counts: Floats  # (k,)
    sums: Floats  # (k, d)
    products: Floats  # shaped as the covariances, and filled in the lower triangle


def diagonals(matrices: Floats) -> Floats:
    """A writable view, (..., d), of the diagonals of full or diagonal matrices."""
    return matrices[..., 0] if matrices.shape[-1] == 1 else np.einsum("...ii->...i", matrices)


def matrix_width(k: int, columns: int) -> int:
    """The last dimension of the covariances."""
    return columns if k * columns**2 <= MOST_FULL_CELLS else 1


def row_work(k: int, columns: int) -> int:
    """Roughly the processor cycles that a step spends on one row."""
    return 40 + k * (10 + columns + columns * matrix_width(k, columns) // 8)


def round_gaussians(centroids: Floats, variance: float) -> Gaussians:
    """Equal round Gaussians at `centroids`. Under them, a row's nearest centroid is its likeliest."""
    k, columns = centroids.shape
    covariances = np.zeros((k, columns, matrix_width(k, columns)))
    diagonals(covariances)[:] = variance
    return Gaussians(np.full(k, 1 / k), centroids, covariances)


def starting_gaussians(points: Floats, centroids: Floats) -> Gaussians:
    """Round Gaussians at `centroids`, as wide as the rows lie about them.

    They are narrower where two would overlap so much that EM could hardly tell them apart.
    """
    some = Dataset(points[sample_rows(len(points), _SPREAD_ROWS)], "euclidean")
    variance = row_costs(some, centroids, assign(some.points, centroids)).mean() / some.columns
    apart = pairwise(centroids, centroids, "euclidean")
    variance = min(variance, (apart.min(where=apart > 0, initial=np.inf) / 2) ** 2)
    return round_gaussians(centroids, variance if variance > LEAST_VARIANCE else variance_floor(points).min())


def variance_floor(points: Floats) -> Floats:
    """(d,): what is added to every variance, so that a Gaussian on identical values has a finite density.

    It follows each column's unit, and a few huge values do not move it.
    """
    some = np.sort(points[sample_rows(len(points), _SPREAD_ROWS)], axis=0)
    middle = some[len(some) // 2]
    deviations = np.sort(np.abs(some - middle), axis=0)
    varying = np.count_nonzero(deviations, axis=0)
    typical = deviations[-1 - varying // 2, np.arange(len(middle))]  # the median of those that are not 0
    typical[varying == 0] = typical[varying > 0].min() if varying.any() else 1.0
    return np.maximum(np.maximum(_NARROWEST * typical, np.spacing(np.abs(middle))) ** 2, LEAST_VARIANCE)


def expect(
    data: Dataset, gaussians: Gaussians, progress: Progress, *, moments: bool = True, memberships: bool = False
) -> Expectation:
    """The E step: shares each row among the Gaussians, by how likely it is under each."""
    from kmeans_gui.model.methods.mixture.em_kernels import expect_rows

    (k, columns, width), factors = gaussians.covariances.shape, gaussians.factors
    if data.columns != columns:  # the kernel does not check its bounds
        raise KMeansError(f"The points have {data.columns} columns and the mixture has {columns}. Give both the same.")
    labels, told, summed = np.empty(data.rows, np.uint8), data.rows * memberships, k * moments
    found = Memberships(np.empty(told), np.empty(told, np.uint8))

    def expect_piece(span: tuple[int, int]) -> tuple[float, Floats, Floats, Floats]:
        rows = slice(*span)
        totals = np.zeros(summed), np.zeros((summed, columns)), np.zeros((summed, columns, width))
        by_row = labels[rows], found.probability[rows], found.runner_up[rows]
        return expect_rows(data.points[rows], data.weights[rows], *factors, *by_row, *totals), *totals

    # Each piece has moments of its own, so their number is bounded.
    size = max(_PIECE_WORK // row_work(k, columns), _LEAST_PIECE_ROWS, moments * data.rows // _MOST_PIECES)
    pieces = spread_reporting(expect_piece, spans(data.rows, size), progress)
    log_likelihood, counts, sums, products = (sum(parts[1:], parts[0]) for parts in zip(*pieces, strict=True))
    cost = -log_likelihood / (data.weights.sum() if data.weighted else data.rows)
    return Expectation(cost, labels, found, counts, sums, products)


def maximise(before: Gaussians, expected: Expectation, floor: Floats) -> Gaussians:
    """The M step: each Gaussian takes the weight, mean and covariance of its share of the rows."""
    counts = np.maximum(expected.counts, _EMPTY)
    moves, moments = expected.sums / counts[:, None], expected.products / counts[:, None, None]
    if moments.shape[2] == 1:
        covariances = moments - moves[:, :, None] ** 2
    else:
        covariances = moments + moments.transpose(0, 2, 1) - moves[:, :, None] * moves[:, None, :]
    squares = diagonals(moments)
    diagonals(covariances)[:] = squares - moves**2 + floor + _ROUNDING * squares
    empty = expected.counts < _EMPTY
    moves[empty], covariances[empty] = 0, before.covariances[empty]
    return Gaussians(counts / counts.sum(), before.means + moves, covariances)


class MixtureModel(Model):
    """Gives a row to the Gaussian under which it is likeliest."""

    def __init__(self, points: Floats, gaussians: Gaussians) -> None:
        self.points, self.gaussians, self.centroids = points, gaussians, gaussians.means

    def labels(self, progress: Progress = silent) -> Labels:
        return self.assign(self.points, progress)

    def assign(self, points: Floats, progress: Progress = silent) -> Labels:
        if not len(points):
            return np.empty(0, np.uint8)
        return expect(Dataset(points, "euclidean"), self.gaussians, progress, moments=False).labels

    def memberships(self, points: Floats) -> Memberships:
        if not len(points):
            return Memberships(np.empty(0), np.empty(0, np.uint8))
        return expect(Dataset(points, "euclidean"), self.gaussians, silent, moments=False, memberships=True).memberships

    def covariances(self, basis: Floats) -> Floats:
        matrices = self.gaussians.covariances
        return basis @ (matrices * basis.T if matrices.shape[2] == 1 else matrices @ basis.T)
