"""Distances between rows."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Metric, Progress
from kmeans_gui.model.engine.parallel import spans, spread, spread_reporting
from kmeans_gui.model.geometry.points import frozen, is_manhattan

PIECE_WORK = 30_000_000  # pairs times columns: a few milliseconds


def pairwise(down: Floats, across: Floats, metric: Metric) -> Floats:
    """(down, across): the distance, not squared, from each row of `down` to each row of `across`."""
    from kmeans_gui.model.geometry.pair_kernels import fill_matrix, tiled

    down, manhattan, matrix = frozen(down), is_manhattan(metric), np.empty((len(down), len(across)))
    if matrix.size:
        tiles = tiled(across)
        pieces = [slice(*span) for span in spans(len(down), max(PIECE_WORK // tiles.size, 16))]
        spread(lambda rows: fill_matrix(down[rows], tiles, manhattan, matrix[rows]), pieces)
    return matrix


def distances_from(point: Floats, points: Floats, metric: Metric) -> Floats:
    """(rows,): the distance from `point`, (d,), to each of `points`."""
    return pairwise(points, point[None], metric)[:, 0]


def nearest_rows(queries: Floats, points: Floats, metric: Metric, progress: Progress) -> Ints:
    """(queries,): the row of `points` nearest to each of `queries`, found by measuring every pair."""
    from kmeans_gui.model.geometry.pair_kernels import find_nearest, padded, tiled

    points, manhattan, found = frozen(points), is_manhattan(metric), np.empty(len(queries), np.int64)

    def search(span: tuple[int, int]) -> None:
        begin, end = span
        costs, nearest = np.full(padded(end - begin), np.inf), np.zeros(padded(end - begin))
        find_nearest(points, tiled(queries[begin:end]), manhattan, costs, nearest)
        found[begin:end] = nearest[: end - begin]

    spread_reporting(search, spans(len(queries), int(np.clip(PIECE_WORK // points.size, 32, 4096))), progress)
    return found


def farthest_pair(points: Floats, metric: Metric, progress: Progress) -> tuple[int, int, float]:
    """The two rows that lie farthest apart, the earlier first, and their distance."""
    from kmeans_gui.model.engine.vector_kernels import padded
    from kmeans_gui.model.geometry.pair_kernels import find_farthest, tiled

    radii = distances_from((points.min(axis=0) + points.max(axis=0)) / 2, points, metric)
    outermost = np.argsort(-radii, kind="stable")
    ranked, radii = frozen(points[outermost]), radii[outermost]
    known = distances_from(ranked[0], ranked, metric).max() * (1 - 1e-9)

    def farthest_from(span: tuple[int, int]) -> Floats:
        # Two rows are no farther apart than the sum of their radii, which rules out most pairs.
        begin, end = span
        partners = ranked[begin : np.count_nonzero(radii >= known - radii[begin])]
        found = np.zeros(padded(end - begin))
        find_farthest(partners, tiled(ranked[begin:end]), is_manhattan(metric), found)
        return found[: end - begin]

    pieces = spans(int(np.count_nonzero(radii >= known / 2)), padded(max(PIECE_WORK // points.size, 1)))
    one = int(outermost[np.concatenate(spread_reporting(farthest_from, pieces, progress)).argmax()])
    return pair_with_farthest(one, points, metric)


def pair_with_farthest(one: int, points: Floats, metric: Metric) -> tuple[int, int, float]:
    """Row `one` and the row farthest from it, the earlier first, and their distance."""
    apart = distances_from(points[one], points, metric)
    other = int(apart.argmax())
    return min(one, other), max(one, other), float(apart[other])
