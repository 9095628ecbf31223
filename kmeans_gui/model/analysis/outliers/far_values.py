"""Values far beyond all the rest of their column, as a typing slip is.

They are judged in the file's units, since a log or the pulling in of far values hides them in the scaled space.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kmeans_gui.model.analysis.outliers.scores import Outliers
from kmeans_gui.model.basics import Floats
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.scaling import LEAST_ROWS, TAIL

_JUDGED_ROWS = 20_000
_FEW = 3  # so many values may be far in however small a table, if they differ: slips are seldom alike
_LEAST_LEAP = 4  # times the distance from the median of the farthest other value
_TAIL_POWER = 1.5  # the largest value of a power law makes such a leap in 1 column of 10 ** this


class Limit(NamedTuple):
    median: float
    reach: float  # from the median; a value beyond it is far


def _limit(values: Floats) -> Limit | None:
    """None where too few of `values` differ from the usual one to tell what is far."""
    sample = values[sample_rows(len(values), _JUDGED_ROWS)]
    sample = sample[~np.isnan(sample)]
    median = float(np.median(sample)) if len(sample) else 0.0
    apart = np.sort(np.abs(sample[sample != median] - median))[::-1]
    if len(apart) < LEAST_ROWS:
        return None
    rank = max(round(TAIL * len(apart)), _FEW if len(set(apart[:_FEW])) == _FEW else 1)
    edge, inner = apart[rank], apart[min(10 * rank, len(apart) // 2)]
    leap = max(_LEAST_LEAP, (edge / inner) ** _TAIL_POWER)  # a long tail makes long steps by itself
    distances = np.abs(values - median)
    tail = np.sort(distances[distances >= edge])
    ends = np.flatnonzero(tail[1:] > leap * tail[:-1])
    return Limit(median, float(leap * tail[ends[0] if len(ends) else -1]))


def _numbers(setup: Setup, features: Features) -> Iterator[Floats]:
    """Each feature's column, for the points, with NaN in its gaps. A category has no numbers."""
    for index, (feature, name) in enumerate(zip(features.each, setup.columns, strict=True)):
        cells = None if feature.levels else setup.table.column(name).values
        if cells is None:
            yield np.empty(0)
            continue
        values = (cells if len(cells) == len(features.rows) else cells[features.rows]).astype(np.float64, copy=False)
        yield values if features.filled is None else np.where(features.filled[:, index], np.nan, values)


@np.errstate(over="ignore")
def fit_limits(setup: Setup, features: Features) -> tuple[Limit | None, ...]:
    """One for each feature."""
    return tuple(map(_limit, _numbers(setup, features)))


@np.errstate(over="ignore")
def with_far_values(found: Outliers, limits: Sequence[Limit | None], setup: Setup, features: Features) -> Outliers:
    """`found`, in which a row with a value r times as far out as its limit scores at least 1 + ln r."""
    scores, columns = found.scores, found.columns
    for index, (limit, values) in enumerate(zip(limits, _numbers(setup, features), strict=False)):
        if limit and len(far := np.flatnonzero(np.abs(values - limit.median) > limit.reach)):
            if scores is found.scores:
                scores, columns = scores.copy(), columns.copy()
            own = 1 + np.log(np.nan_to_num(np.abs(values[far] - limit.median) / limit.reach))
            columns[far[own > scores[far]]] = np.searchsorted(features.owners, index)
            scores[far] = np.maximum(scores[far], own)
    if scores is found.scores:
        return found
    return replace(found, scores=scores, columns=columns, ranking=np.argsort(-scores))
