"""The test for borders of any shape: do far fewer neighbours reach across them than across a cut through a cluster?"""

from math import isqrt

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Mask, Metric, Progress
from kmeans_gui.model.geometry.neighbours import NEIGHBOURS, cut_share, nearest_neighbours
from kmeans_gui.model.geometry.sampling import rows_by_cluster

# Widths of borders. No cut through a cloud of noise is narrow, and a chance gap in a thin curve is seldom closed.
CLOSED, NARROW = 0.18, 0.3
_MOST_NEIGHBOURS = 24
_LUCKY = 0.1  # the quantile of a cluster's own cuts that its borders must beat, since a method seeks out sparse places
_DOUBT = 3  # edges added to each border, so that a gap among few rows proves nothing
_TINY = np.finfo(float).eps


class Graph:
    """An edge from each of `points`, (rows, d), to its nearest neighbours. `leading` are the same rows in few columns.

    An edge weighs more where rows are dense, and less the longer it is beside those round it: the local scaling of
    Zelnik-Manor and Perona (2004).
    """

    def __init__(self, points: Floats, leading: Floats, metric: Metric, progress: Progress) -> None:
        count = _neighbours(len(points), 2)
        self._leading, (self._ends, self._lengths) = leading, nearest_neighbours(points, count, metric, progress)

    def cut_share(self, labels: Labels) -> float:
        """The mean, over the clusters, of the share of their rows' nearest neighbours that are in another."""
        return cut_share(self._ends[:, :NEIGHBOURS], labels)

    def gap(self, labels: Labels) -> float:
        """The length of the shortest edge between clusters, or infinity."""
        return float(self._lengths[labels[self._ends] != labels[:, None]].min(initial=np.inf))

    def width(self, labels: Labels) -> float:
        """The weight of the edges across a border over that across the thinner of its two clusters, at its highest."""
        k = int(labels.max()) + 1
        clusters = rows_by_cluster(labels, k)
        if k < 2 or min(map(len, clusters)) < 2:
            return np.inf
        near = slice(_neighbours(len(labels), k))
        ends, lengths = self._ends[:, near], self._lengths[:, near]
        lengths = np.maximum(lengths / (lengths.max() or 1), _TINY)
        areas = lengths.mean(axis=1, keepdims=True) * lengths.mean(axis=1)[ends]
        weights = np.exp(-(lengths**2) / areas) / areas
        pairs = labels[:, None].astype(int) * k + labels[ends]
        across = np.bincount(pairs.ravel(), weights.ravel(), k * k).reshape(k, k) * (1 - np.eye(k))
        weight, count = self._thickness(clusters, ends, weights, labels[:, None] == labels[ends])
        widths = (across + across.T) / np.minimum.outer(weight, weight) + _DOUBT / np.minimum.outer(count, count)
        return float(widths.max())

    def _thickness(self, clusters: list[Ints], ends: Ints, weights: Floats, inner: Mask) -> Floats:
        """(2, k): the weight and the number of the `inner` edges across a lucky cut in each cluster's middle half."""
        # With a cluster's rows lined up along its longest axis, an edge crosses every cut between its two ends.
        place = np.argsort(np.concatenate([rows[_lengthwise(self._leading[rows])] for rows in clusters]))
        first, last = (pick(place[:, None], place[ends])[inner] for pick in (np.minimum, np.maximum))
        starting = [
            np.bincount(first, each, len(place)) - np.bincount(last, each, len(place))
            for each in (weights[inner], None)
        ]
        cuts, lucky = np.cumsum(starting, axis=1), []
        for size, end in zip(sizes := list(map(len, clusters)), np.cumsum(sizes), strict=True):
            middle = np.sort(cuts[:, end - size + size // 4 : end - size // 4])
            lucky.append(middle[:, int(_LUCKY * middle.shape[1])])
        return np.maximum(lucky, _TINY).T


def _neighbours(rows: int, k: int) -> int:
    """In a cluster of more rows, chance leaves wider gaps, which more neighbours reach across."""
    return int(np.clip(isqrt(rows // k // 2), NEIGHBOURS, _MOST_NEIGHBOURS))


def _lengthwise(points: Floats) -> Ints:
    centred = points - points.mean(axis=0)
    return np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])
