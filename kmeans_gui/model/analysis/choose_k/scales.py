"""Columns that take few values, such as ratings. Their steps must not pass for clusters."""

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.geometry.pairs import pairwise

_MOST_LEVELS = 32


def _step(levels: Floats) -> float:
    return float(np.diff(levels).min(initial=np.ptp(levels)))


def _is_scale(levels: Floats, rows: int) -> bool:
    return len(levels) <= min(_MOST_LEVELS, rows // 3)


def blurred(points: Floats, rng: np.random.Generator) -> Floats | None:
    """If every column is a scale of few levels, `points` with each cell spread evenly over its step."""
    return spread_out(points, rng) if all(_is_scale(np.unique(column), len(points)) for column in points.T) else None


def spread_out(points: Floats, rng: np.random.Generator) -> Floats:
    """`points` with each cell of a scale spread evenly over its step, and the other columns as they are."""
    steps = [_step(levels) if _is_scale(levels, len(points)) else 0 for levels in map(np.unique, points.T)]
    return points + rng.uniform(-0.5, 0.5, points.shape) * steps


def stand_apart(values: Floats) -> bool:
    """Whether a few distinct rows are all far from each other, and more than every combination of some levels."""
    apart = pairwise(values, values, "euclidean")[np.triu_indices(len(values), 1)]
    scales = [levels for levels in map(np.unique, values.T) if len(levels) > 1]
    combinations = sum(np.log1p(np.ptp(levels) / _step(levels)) for levels in scales)
    return len(values) == 2 or (apart.min() >= apart.max() / 5 and np.log(len(values) / 0.8) < combinations)
