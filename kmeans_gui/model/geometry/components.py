"""Principal components."""

from typing import NamedTuple

import numpy as np

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.geometry.sampling import sample_rows

_SAMPLE_CELLS, _LEAST_SAMPLE_ROWS = 400_000, 2000
# Subspace iteration follows this many more axes than are wanted, for this many rounds.
_SPARE_AXES, _ROUNDS = 14, 12
_FLAT = 1e-14  # a share of the variance that is only rounding


class Components(NamedTuple):
    centre: Floats  # (d,)
    axes: Floats  # (count, d): unit vectors, the one of most variance first
    shares: Floats  # (count,): of the whole variance


def principal_components(points: Floats, count: int) -> Components:
    """Up to `count` leading axes of `points`, (rows, d). On a large table they come from a sample."""
    columns = points.shape[1]
    sample = points[sample_rows(len(points), max(_SAMPLE_CELLS // columns, _LEAST_SAMPLE_ROWS))]
    centre = sample.mean(axis=0)
    sample = sample - centre
    sample /= np.abs(sample).max() or 1.0
    space = None
    if columns > count + _SPARE_AXES:  # far cheaper than a full decomposition
        space = np.random.default_rng(0).normal(size=(columns, count + _SPARE_AXES))
        for _ in range(_ROUNDS):
            space = np.linalg.qr(sample.T @ (sample @ space))[0]
    _, lengths, axes = np.linalg.svd(sample if space is None else sample @ space, full_matrices=len(sample) == 1)
    axes = axes[:count] if space is None else axes[:count] @ space.T
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    return Components(centre, axes, np.resize(lengths, len(axes)) ** 2 / ((sample**2).sum() or 1.0))


def leading_components(points: Floats, count: int) -> Floats:
    """(rows, up to `count`): the rows along their leading axes, at any scale. Flat axes are left out."""
    centre, axes, shares = principal_components(points, max(count, 1))
    centred = points - centre
    centred /= np.abs(centred).max() or 1.0
    return centred @ axes[: max(int(np.count_nonzero(shares > _FLAT)), 1)].T
