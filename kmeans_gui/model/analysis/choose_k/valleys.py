"""Whether the rows thin out between neighbouring clusters, or k-means has only cut one cloud into parts."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.arrays import Floats, Labels
from kmeans_gui.model.geometry.pairs import pairwise
from kmeans_gui.model.geometry.sampling import rows_by_cluster

SOLID = 0.7  # the level from which a border is a cut and no valley
_PLACES = np.array([0, 1, 0.35, 0.5, 0.65])  # on the way from one centre to the other
_REACH = 0.2


@dataclass(frozen=True)
class Border:
    between: int  # rows in the emptiest stretch between two centres
    within: int  # rows in as long a stretch about the emptier centre

    @property
    def level(self) -> float:
        """Near 0 for a gap, and about 1 or more for a cut through one cloud."""
        return (self.between + 0.5) / (self.within + 0.5)

    @property
    def is_valley(self) -> bool:
        """Low, and by more than two deviations of the counts."""
        return self.level < SOLID and (self.within - self.between) ** 2 > 4 * (self.within + self.between)


def borders(points: Floats, labels: Labels) -> list[Border]:
    """The k - 1 highest borders that link the k clusters, highest first."""
    clusters = [points[rows] for rows in rows_by_cluster(labels, int(labels.max()) + 1) if len(rows)]
    if len(clusters) < 2:
        return []
    centres = np.array([rows.mean(axis=0) for rows in clusters])
    nearest = np.sort(np.argpartition(pairwise(points, centres, "euclidean"), 1, axis=1)[:, :2], axis=1)
    pairs = [divmod(code, len(centres)) for code in np.unique(nearest @ [len(centres), 1]).tolist()]
    found = {(one, other): _border(clusters[one], clusters[other]) for one, other in pairs}
    group, links = np.arange(len(clusters)), []
    for one, other in sorted(found, key=lambda pair: -found[pair].level):
        if group[one] != group[other]:
            group[group == group[other]] = group[one]
            links.append(found[one, other])
    return links + [Border(0, min(map(len, clusters)))] * (len(clusters) - 1 - len(links))  # these touch nowhere


def mostly_cuts(links: list[Border]) -> bool:
    return bool(links) and bool(np.median([border.level for border in links]) >= SOLID)


def count_valleys(links: list[Border]) -> int:
    return sum(border.is_valley for border in links)


def _border(one: Floats, other: Floats) -> Border:
    start = one.mean(axis=0)
    way = other.mean(axis=0) - start
    along = (np.vstack([one, other]) - start) @ way / max(way @ way, np.finfo(float).tiny)
    counts = np.count_nonzero(np.abs(along - _PLACES[:, None]) <= _REACH, axis=1)
    return Border(int(counts[2:].min()), int(counts[:2].min()))
