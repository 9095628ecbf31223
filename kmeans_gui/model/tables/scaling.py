"""A feature: one column's way to the scaled space, and back to the file's units."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kmeans_gui.model.arrays import Floats, Scaling
from kmeans_gui.model.errors import KMeansError


class Feature(Protocol):
    """A column becomes w dimensions. Nothing outside a feature may assume that w is 1, or that the way is affine."""

    @property
    def name(self) -> str: ...

    @property
    def dimensions(self) -> tuple[str, ...]:
        """The name of each of the w dimensions, for axes and descriptions."""

    @property
    def fill(self) -> float:
        """What stands in for a missing cell, in the file's units."""

    @property
    def deviation(self) -> float:
        """The standard deviation that it has in the scaled space."""

    def from_units(self, values: Floats) -> Floats:
        """(rows,) in the file's units, as (rows, w) in the scaled space. NaN stays NaN."""

    def to_units(self, scaled: Floats) -> Floats:
        """(rows, w) in the scaled space, as (rows,) in the file's units."""

    def spread_to_units(self, centre: Floats, spread: Floats) -> float:
        """A standard deviation about a centre, both (w,) in the scaled space, in the file's units."""


@dataclass(frozen=True)
class LinearFeature:
    """A column that is shifted and stretched."""

    name: str
    offset: float = 0.0
    scale: float = 1.0
    fill: float = 0.0
    deviation: float = 0.0

    @property
    def dimensions(self) -> tuple[str, ...]:
        return (self.name,)

    def from_units(self, values: Floats) -> Floats:
        return ((values - self.offset) / self.scale)[:, None]

    def to_units(self, scaled: Floats) -> Floats:
        return scaled[:, 0] * self.scale + self.offset

    def spread_to_units(self, centre: Floats, spread: Floats) -> float:
        return float(spread[0] * self.scale)


def fit_feature(name: str, values: Floats, scaling: Scaling, fill_missing: bool) -> Feature:
    """The feature of a column whose known cells are `values`, (rows,)."""
    if not len(values):
        return LinearFeature(name)
    low, high = float(values.min()), float(values.max())
    if low == high:
        return LinearFeature(name, 0.0 if scaling == "none" else low, fill=low)
    # Measured in units of the largest value, so that the squares neither overflow nor vanish.
    unit = max(-low, high)
    shrunk = values / unit
    mean, deviation = float(shrunk.mean()) * unit, float(shrunk.std()) * unit
    if not np.isfinite(high - low) or deviation == 0:
        raise KMeansError(f"The numbers in {name!r} are too large or too small to scale. Change its unit.")
    offset, scale = {"zscore": (mean, deviation), "minmax": (low, high - low), "none": (0.0, 1.0)}[scaling]
    return LinearFeature(name, offset, scale, float(np.median(values)) if fill_missing else mean, deviation / scale)
