"""Columns of few values, such as ratings, flags and coded categories. Their steps must not pass for groups."""

import numpy as np

from kmeans_gui.model.basics import Floats, Ints

REPEATS = 3  # values are levels when they occur this often on average


def variables(points: Floats) -> Ints:
    """(d,): a number for each column, shared by adjacent flags that are never set together: one coded category."""
    low, high = points.min(axis=0), points.max(axis=0)
    is_set = (points == high) & (low < high)
    is_flag = (is_set | (points == low)).all(axis=0)
    numbers, taken = np.arange(len(low)), is_set[:, 0]
    for column in range(1, len(low)):
        if is_flag[column - 1] and is_flag[column] and not (taken & is_set[:, column]).any():
            numbers[column], taken = numbers[column - 1], taken | is_set[:, column]
        else:
            taken = is_set[:, column]
    return numbers


def without_steps(points: Floats, rng: np.random.Generator) -> Floats:
    """`points` with each level spread evenly over the values that would round to it.

    Unordered categories have nothing between them, so their columns are replaced by independent noise.
    """
    smooth, numbers = points.copy(), variables(points)
    for column, is_category in zip(smooth.T, np.bincount(numbers)[numbers] > 1, strict=True):
        levels, level = np.unique(column, return_inverse=True)
        if is_category:
            column[:] = rng.normal(0, column.std(), len(column))
        elif 1 < len(levels) <= len(column) // REPEATS:
            padded = np.pad(levels, 1, "reflect", reflect_type="odd")
            edges = (padded[:-1] + padded[1:]) / 2
            column[:] = rng.uniform(edges[level], edges[level + 1])
    return smooth
