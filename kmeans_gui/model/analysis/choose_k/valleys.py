"""The test for straight borders: do the rows thin out on the way from one cluster's centre to the next?"""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats, Labels
from kmeans_gui.model.geometry.assignment import centres_of
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.sampling import rows_by_cluster

_CENTRES, _BETWEEN = (0, 1), (0.35, 0.5, 0.65)  # where rows are counted, as shares of the way
_REACH = 0.2  # how far to each side, likewise
_VALLEY = 0.7  # the rows between two equal Gaussians fall to this share when they are three deviations apart
_DEEP_VALLEY = 0.6  # and this is deeper than the false valley in the side view of a bent band
_ONE_BEYOND_CHANCE, _ALL_BEYOND_CHANCE = 1.65, 3.5  # deviations


class Borders(NamedTuple):
    """The k - 1 most crowded borders that link k clusters. In one cloud, a border is as crowded as a centre."""

    between: Floats  # (k - 1,): rows in the emptiest stretch between two centres
    within: Floats  # (k - 1,): rows in as long a stretch about the emptier centre

    def mostly_valleys(self) -> bool:
        """Whether half the borders are valleys, and all of them together are emptier than chance allows."""
        beyond_chance = self._shortfalls.sum() > _ALL_BEYOND_CHANCE * len(self.within) ** 0.5
        return bool(beyond_chance and np.mean(self.between < _VALLEY * self.within) >= 0.5)

    def all_valleys(self, level: float = _DEEP_VALLEY) -> bool:
        """Whether each border by itself is below `level`, and emptier than chance allows."""
        deep = (self.between < level * self.within) & (self._shortfalls > _ONE_BEYOND_CHANCE)
        return self.mostly_valleys() and bool(deep.all())

    @property
    def _shortfalls(self) -> Floats:
        """By how many deviations each border is emptier than its centres: the signed root of the G statistic."""
        counts = np.array(self)
        g = 2 * (counts * np.log(np.maximum(counts, 1) / np.maximum(counts.mean(axis=0), 0.5))).sum(axis=0)
        return np.sign(self.within - self.between) * np.sqrt(g.clip(0))


def borders(points: Floats, labels: Labels) -> Borders:
    """The borders between the clusters of `points`, (rows, d)."""
    clusters = [points[rows] for rows in rows_by_cluster(labels, int(labels.max()) + 1) if len(rows)]
    centres, links = np.array([rows.mean(axis=0) for rows in clusters]), []
    if (k := len(clusters)) > 1:
        nearest = np.sort(np.argpartition(pairwise(points, centres, "euclidean"), 1, axis=1)[:, :2], axis=1)
        pairs = [divmod(code, k) for code in np.unique(nearest @ [k, 1]).tolist()]
        counts = {(one, other): _counts(clusters[one], clusters[other]) for one, other in pairs}
        group = np.arange(k)
        for one, other in sorted(pairs, key=lambda pair: (counts[pair][1] + 1) / (counts[pair][0] + 1)):
            if group[one] != group[other]:
                group[group == group[other]] = group[one]
                links.append(counts[one, other])
        links += [(0, min(map(len, clusters)))] * (k - 1 - len(links))  # these touch nowhere
    return Borders(*np.reshape(links, (-1, 2)).T)


def parts_ovals(points: Floats, labels: Labels) -> bool:
    """Whether valleys part all the clusters of `points`, (rows, d), once their common stretch is taken out."""
    offsets = points - centres_of(points, labels, int(labels.max()) + 1)[labels]
    variances, axes = np.linalg.eigh(offsets.T @ offsets)
    return borders(points @ axes / np.sqrt(np.maximum(variances, np.finfo(float).eps)), labels).all_valleys(_VALLEY)


def _counts(one: Floats, other: Floats) -> tuple[int, int]:
    start = one.mean(axis=0)
    way = other.mean(axis=0) - start
    along = (np.vstack([one, other]) - start) @ way / max(way @ way, np.finfo(float).tiny)
    counts = np.count_nonzero(np.abs(along - np.array(_CENTRES + _BETWEEN)[:, None]) <= _REACH, axis=1)
    return int(counts[2:].min()), int(counts[:2].min())
