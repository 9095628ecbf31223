"""Categories as features. An ordered one is a single dimension; an unordered one has a dimension for each value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, KMeansError, Mask, Scaling
from kmeans_gui.model.limits import MAX_LEVELS
from kmeans_gui.model.tables.answers import folded, usual_order
from kmeans_gui.model.tables.feature import Coordinate, Feature, Transform, Treatment
from kmeans_gui.model.tables.scaling import RARE_FLAG
from kmeans_gui.model.tables.table import DATES, Column

_FIRST_ROWS = 5000  # enough to refuse most free text without reading all of it
_LEAST_VARIANCE = RARE_FLAG * (1 - RARE_FLAG)


def places_among(column: Column, levels: Sequence[str]) -> Ints:
    """Each row's place among `levels`, or -1."""
    codes, words = column.categories
    places = {folded(level): place for place, level in enumerate(levels)}
    return np.array([*(places.get(folded(word), -1) for word in words), -1])[codes]


@dataclass(frozen=True, eq=False)
class _Category(Feature):
    """A missing or unseen value counts as the mean of all rows, which is 0 in the scaled space."""

    name: str
    levels: tuple[str, ...]
    mean: Floats  # (w,): of the rows before scaling
    scale: float
    deviation: float
    fill: float = np.nan

    def read(self, column: Column, codes_are_missing: bool) -> tuple[Ints, Mask]:
        places = places_among(column, self.levels)
        return places, places >= 0

    def spread_to_units(self, centre: Floats, spread: Floats) -> float:
        return np.nan


class OrderedFeature(_Category):
    @property
    def transform(self) -> str:
        return "ordered" if len(self.levels) > 2 else "binary"

    def from_units(self, values: Floats) -> Floats:
        return np.nan_to_num((values[:, None] - self.mean) / self.scale)

    def to_units(self, scaled: Floats) -> Floats:
        return (scaled * self.scale + self.mean)[:, 0]


class UnorderedFeature(_Category):
    @property
    def transform(self) -> str:
        return "unordered"

    @property
    def dimensions(self) -> tuple[str, ...]:
        return tuple(f"{self.name}: {level}" for level in self.levels)

    def from_units(self, values: Floats) -> Floats:
        shares = values[:, None] == np.arange(len(self.levels))
        return (shares - self.mean) * (np.isfinite(values)[:, None] / self.scale)

    def to_units(self, scaled: Floats) -> Floats:
        return (scaled * self.scale + self.mean).argmax(axis=1).astype(np.float64)

    def to_coordinates(self, scaled: Floats) -> Sequence[Coordinate]:
        return [tuple(zip(self.levels, shares, strict=True)) for shares in (scaled * self.scale + self.mean).tolist()]

    def from_coordinates(self, coordinates: Sequence[Coordinate]) -> Floats:
        known = (dict(one) if isinstance(one, tuple) else None for one in coordinates)
        shares = [[one.get(level, 0.0) if one else np.nan for level in self.levels] for one in known]
        return (np.array(shares) - self.mean) / self.scale


def is_category(column: Column, treatment: Treatment) -> bool:
    return column.values is None or treatment.transform in ("ordered", "unordered") or bool(treatment.order)


def transforms_for(column: Column) -> tuple[Transform, ...]:
    return ("auto", "ordered", "unordered") if column.values is None else get_args(Transform)


def _too_many(column: Column) -> KMeansError:
    if column.reason == DATES and column.values is None:
        return KMeansError(
            f"The column {column.name!r} holds dates or times, which cannot be clustered. "
            "Leave it out, or add a column of numbers to the file, such as the days since each date."
        )
    return KMeansError(
        f"The column {column.name!r} has more than {MAX_LEVELS} different values, too many for a category. "
        "Leave it out, or group its values first."
    )


def refuse_free_text(column: Column) -> None:
    """From the first rows alone, since listing the values of a million names takes a while."""
    if len(column) > _FIRST_ROWS and len(column.picked(slice(_FIRST_ROWS)).categories[1]) > _FIRST_ROWS / 2:
        raise _too_many(column)


def levels_of(column: Column, rows: Mask | Ints | slice) -> tuple[str, ...]:
    """The values that `rows` have, sorted, each in its commonest spelling. Too many are refused."""
    codes, words = column.categories
    counts = np.bincount(codes[rows] + 1, minlength=len(words) + 1)[1:]
    spellings = {folded(words[code]): code for code in np.argsort(counts, kind="stable") if counts[code]}
    if len(spellings) > MAX_LEVELS:
        raise _too_many(column)
    return tuple(words[code] for code in sorted(spellings.values()))


def _order(levels: tuple[str, ...], treatment: Treatment) -> tuple[str, ...] | None:
    """From low to high, or None for an unordered category. Two values need no order to be one dimension."""
    if treatment.transform == "unordered":
        return None
    there = set(map(folded, levels))
    own = tuple(level for level in treatment.order if folded(level) in there)
    return own or usual_order(levels) or (levels if treatment.transform == "ordered" or len(levels) <= 2 else None)


def answers_in_order(column: Column, treatment: Treatment) -> tuple[str, ...]:
    """From low to high, or none where the column is no ordered category."""
    if not is_category(column, treatment) or treatment.transform in ("linear", "log"):
        return ()
    refuse_free_text(column)
    return _order(levels_of(column, slice(None)), treatment) or ()


def fit_category(column: Column, rows: Mask, treatment: Treatment, scaling: Scaling) -> Feature:
    """The feature of `column` on `rows`. Under z-scores its variance is 1 in all, so that it counts as one column."""
    levels = levels_of(column, rows)
    if not levels:
        raise KMeansError(f"The column {column.name!r} is empty. Leave it out.")
    order = _order(levels, treatment)
    levels = order or levels
    counts = np.bincount(places_among(column, levels)[rows] + 1, minlength=len(levels) + 1)[1:]
    shares, steps = counts / counts.sum(), np.arange(len(levels))
    if order:
        mean = np.array([shares @ steps])
        variance, least, width = shares @ (steps - mean) ** 2, _LEAST_VARIANCE, max(len(levels) - 1.0, 1.0)
    else:
        mean, variance, least, width = shares, 1 - shares @ shares, 2 * _LEAST_VARIANCE, 2**0.5
    scales = {"minmax": width, "none": 1.0 if order else width}
    scale = float(scales.get(scaling, max(variance, least) ** 0.5)) / treatment.weight
    return (OrderedFeature if order else UnorderedFeature)(column.name, levels, mean, scale, variance**0.5 / scale)


def unseen_values(feature: Feature, column: Column, rows: Ints) -> tuple[int, list[str]]:
    """How many of `rows` have a value that is none of the feature's levels, and those values."""
    codes, words = column.categories
    unseen = codes[rows][(codes[rows] >= 0) & (places_among(column, feature.levels)[rows] < 0)]
    return len(unseen), [words[code] for code in np.unique(unseen)]
