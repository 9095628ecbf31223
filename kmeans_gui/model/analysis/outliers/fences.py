"""Where the ordinary rows of a group end."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.arrays import Floats, Mask, Metric
from kmeans_gui.model.geometry.pairs import pairwise


@dataclass(frozen=True, eq=False)
class Group:
    centre: Floats
    rim: float  # the distance from the centre within which its ordinary rows lie; 0 if all are the same


def fit_group(members: Floats, filled: Mask, centre: Floats, metric: Metric) -> Group:
    """The group about `centre`, which is moved back where far rows have dragged it."""
    for attempt in range(3):
        offsets = np.where(filled, 0, members - centre)
        distances = np.linalg.norm(offsets, 1 if metric == "manhattan" else 2, axis=1)
        rim = _rim(distances)
        ordinary = distances <= rim
        if ordinary.all() or attempt == 2:
            break
        centre = centre + offsets[ordinary].sum(axis=0) / np.maximum((~filled[ordinary]).sum(axis=0), 1)
    return Group(centre, rim if rim > 1e-13 * np.abs(centre).max() else 0.0)


def _rim(distances: Floats) -> float:
    # For a Gaussian of any dimension and shape, about the same multiple of this width leads to the far tail.
    median, quartile, decile, tail = np.quantile(distances, (0.5, 0.75, 0.9, 0.98))
    # The part of a Gaussian that is left when k is too large has a longer tail.
    width = np.clip((tail - median) / 1.75, decile - median, 1.35 * (decile - median))
    if len(distances) >= 30 and quartile > median * (1 + 1e-9):
        width = min(width, 4 * (quartile - median))  # holds when more than a tenth of the rows are odd
    if width <= 1e-9 * median:  # nearly all rows are equally far, as duplicates are
        width = max(distances.std(), 0.1 * median)
    return float(median + (2.8 + 8 / np.sqrt(len(distances))) * width)


def find_crowds(points: Floats, filled: Mask, reach: float, least: float, metric: Metric) -> list[Group]:
    """Groups of more than `least` of `points` that lie within `reach` of one of them."""
    near, crowds = pairwise(points, points, metric) <= reach, []
    while (counts := near.sum(axis=1)).max() > least:
        rows = near[counts.argmax()].copy()
        crowds.append(fit_group(points[rows], filled[rows], points[rows].mean(axis=0), metric))
        rows |= pairwise(crowds[-1].centre[None], points, metric)[0] <= crowds[-1].rim
        near[rows] = near[:, rows] = False
    return crowds
