"""A feature: one column's way to the scaled space, and back to the file's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Mask
from kmeans_gui.model.tables.table import Column

Transform = Literal["auto", "linear", "log", "ordered", "unordered"]
# A centroid's place in one column, in the file's terms, so that it outlives a change of scaling: a number, or each
# category's share. None stands for "the mean of its members".
Coordinate = float | tuple[tuple[str, float], ...] | None
Centroid = tuple[Coordinate, ...]
Centroids = tuple[Centroid, ...]


@dataclass(frozen=True)
class Treatment:
    """The user's own choices for one column."""

    column: str
    transform: Transform = "auto"
    weight: float = 1.0  # its differences count so many times
    order: tuple[str, ...] = ()  # of its answers, from low to high; none for the usual order


class Feature(Protocol):
    """A column becomes w dimensions. Nothing outside a feature may assume that w is 1, or that the way is affine.

    Its units are the column's numbers or, for a category, places among its `levels`.
    """

    name: str
    deviation: float  # the standard deviation that it has in the scaled space
    fill: float  # what stands in for a missing cell, in its units
    levels: tuple[str, ...]  # a category's values; none for a column of numbers

    @property
    def dimensions(self) -> tuple[str, ...]:
        """The name of each of the w dimensions, for axes and descriptions."""
        return (self.name,)

    @property
    def transform(self) -> str:
        """A word for what is done to it beyond a shift and a stretch, or none."""

    def read(self, column: Column, codes_are_missing: bool) -> tuple[NDArray[Any], Mask]:
        """Every row of `column` in its units, and which of them are known."""

    def from_units(self, values: Floats) -> Floats:
        """(rows,) in its units, as (rows, w) in the scaled space."""

    def to_units(self, scaled: Floats) -> Floats:
        """(rows, w) in the scaled space, as (rows,) in its units."""

    def spread_to_units(self, centre: Floats, spread: Floats) -> float:
        """A standard deviation about a centre, both (w,) in the scaled space, in its units."""

    def value(self, number: float) -> float | str:
        """A number in its units as the file would have it: a category's is its nearest level."""
        return self.levels[min(max(round(number), 0), len(self.levels) - 1)] if self.levels else float(number)

    def to_coordinates(self, scaled: Floats) -> Sequence[Coordinate]:
        """The coordinates of (k, w) centroids in the scaled space."""
        return self.to_units(scaled).tolist()

    def from_coordinates(self, coordinates: Sequence[Coordinate]) -> Floats:
        """The way back, with NaN for a coordinate that is not known."""
        numbers = np.array([None if isinstance(one, tuple) else one for one in coordinates], np.float64)
        return np.where(np.isnan(numbers)[:, None], np.nan, self.from_units(numbers))
