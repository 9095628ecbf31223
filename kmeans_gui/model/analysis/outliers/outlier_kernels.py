"""Scoring rows against centres and their rims."""

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Labels, Mask
from kmeans_gui.model.engine.compiled import kernel, lean_kernel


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
    rims: Floats,
    apart: Floats,
    manhattan: bool,
    scores: Floats,
    columns: Ints,
) -> None:
    """Each row's least distance in rims, and the column that adds most to it. Filled cells add nothing.

    `filled` may be one row for all. Other centres than a row's own are tried if `apart` has their distances.
    """
    for row in range(len(points)):
        point, skipped = points[row], filled[row if len(filled) > 1 else 0]
        own = home = np.int64(labels[row])
        distance = _distance(point, skipped, centres[own], manhattan)
        score, gaps = distance / rims[own], 0
        for column in range(len(point)):
            gaps += skipped[column]
        for other in range(len(apart)):
            # The triangle inequality rules out most centres, for a row that has all its cells.
            if other != own and (gaps or apart[own, other] - distance < score * rims[other]):
                rival = _distance(point, skipped, centres[other], manhattan) / rims[other]
                if rival < score:
                    score, home = rival, np.int64(other)
        largest, oddest = -1.0, 0
        for column in range(len(point)):
            off = -1.0 if skipped[column] else abs(point[column] - centres[home, column])
            oddest = column if off > largest else oddest
            largest = off if off > largest else largest
        scores[row], columns[row] = score, oddest
