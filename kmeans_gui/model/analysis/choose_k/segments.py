"""For rows with no natural groups: whether the columns go together, and how many segments are worth having."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.analysis.choose_k.discrete import variables
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.methods.run import Run

_MOST_COLUMNS = 200  # those that vary most are tested
_BEYOND_CHANCE = 3.2  # deviations: unrelated columns pass less than once in a thousand times
_CURVED = 0.4  # an even disc has a weaker correlation than this, and a ring or a V a stronger one
_MOST_SEGMENTS = 8
_SMALL, _LARGE = 0.04, 0.75  # shares of the rows: too few to act on, and too many to be told from the whole
_WORTHWHILE = 0.16  # the least part of the explained variation that the last segment must add


def columns_go_together(points: Floats) -> bool:
    """Whether the columns of `points`, (rows, d), are more alike in their ranks than shuffled ones would be."""
    spreads = points.std(axis=0)
    tested = np.argsort(-spreads)[: min(np.count_nonzero(spreads), _MOST_COLUMNS)]
    numbers = variables(points)[tested]
    pairs = numbers[:, None] < numbers
    if not pairs.any():
        return False
    ranks = np.column_stack([_centred_ranks(column) for column in points.T[tested]])
    # The distance from the middle rank shows ties that do not run one way.
    folded = np.column_stack([_centred_ranks(column) for column in np.abs(ranks).T])
    straight = (ranks.T @ ranks)[pairs]
    curved = np.concatenate([(folded.T @ folded)[pairs], (ranks.T @ folded)[pairs | pairs.T]])
    return _beyond_chance(straight, len(points)) or (
        _beyond_chance(curved, len(points)) and abs(curved).max() > _CURVED
    )


def _centred_ranks(values: Floats) -> Floats:
    """With mean 0 and length 1, so that the product of two is Spearman's correlation. Ties share a rank."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - (counts + len(values)) / 2)[level]
    return ranks / (np.linalg.norm(ranks) or 1)


def _beyond_chance(correlations: Floats, rows: int) -> bool:
    """Shuffled, the mean below is chi-squared over its count, whose cube root is near normal (Wilson and Hilferty)."""
    variance = 2 / (9 * len(correlations))
    return bool(np.cbrt((rows - 1) * np.mean(correlations**2)) > 1 - variance + _BEYOND_CHANCE * variance**0.5)


def count_small(run: Run) -> int:
    return int(np.count_nonzero(run.sizes < _SMALL * run.sizes.sum()))


def useful_segments(runs: Sequence[Run]) -> int:
    """The last k up to which each segment explains clearly more, among the fits with the most usable sizes.

    `runs` are the best fits for k = 1, 2, ...
    """
    total, fits = runs[0].sse, runs[1:_MOST_SEGMENTS]
    faults = {run.k: (run.sizes.max() > _LARGE * run.sizes.sum(), count_small(run) > 0) for run in fits}
    usable = [k for k in faults if faults[k] == min(faults.values())]
    dull = [run.k for run in fits if runs[run.k - 2].sse - run.sse < _WORTHWHILE * (total - run.sse)]
    return max((k for k in usable if k < min(dull, default=k + 1)), default=usable[0])
