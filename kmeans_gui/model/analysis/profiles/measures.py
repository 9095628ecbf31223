"""Any column, clustered or not, as figures for each cluster beside those for all rows."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kmeans_gui.model.analysis.profiles.agreement import cross_table
from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.words import figure

MOST_LINES = 160  # of a profile; the columns that differ most are kept
MOST_LEVELS = 8


@dataclass(frozen=True, eq=False)
class Measure:
    """A column's mean or, for one `level` of a category, its share of the rows that have a value."""

    column: str
    level: str | None
    overall: float
    clusters: Floats  # (k,); NaN for a cluster in which no row has a value
    deviation: float  # among all rows
    contrasts: Floats  # (k,): how far each cluster lies from `overall`, in deviations
    rows: int  # that have a value or, for a level, this value
    answered: Ints  # (k,): the rows of each cluster that have a value
    is_share: bool = True  # so too is the mean of a column of 0 and 1
    parts: Floats | None = None  # (k,): each cluster's part of the column's total, where no number is negative
    leaning: Ints | None = None  # (k,), for a mean: each cluster's rows above `overall` less those below it
    unit: str = ""

    @property
    def title(self) -> str:
        colon = "" if self.column.endswith(("?", ":")) else ":"
        return self.column if self.level is None else f"{self.column}{colon} {self.level}"

    def text(self, value: float) -> str:
        """One of its figures, to as many digits as tell the clusters apart."""
        if self.is_share and value == value:
            return f"{value:.1%}" if 0 < self.overall < 0.02 else f"{value:.0%}"
        return _with_unit(figure(value, self.deviation), self.unit)

    def is_typical(self, cluster: int) -> bool:
        """Whether a cluster's contrast holds for most of its rows, and is not the work of a few far ones."""
        return self.is_share or self.leaning is None or bool(self.leaning[cluster] * self.contrasts[cluster] > 0)


def _with_unit(number: str, unit: str) -> str:
    if not (number and unit):
        return number
    if unicodedata.category(unit[-1]) == "Sc":  # a sign of money
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit == "%" else f"{number} {unit}"


def _contrasts(clusters: Floats, overall: float, deviation: float) -> Floats:
    return np.nan_to_num((clusters - overall) / deviation) if deviation else np.zeros(len(clusters))


def mean_measure(name: str, values: Floats, labels: Labels, k: int) -> Measure:
    """`values` and `labels`, both (rows,), are those of at least one row, with none missing."""
    low, high = float(values.min()), float(values.max())
    unit = max(-low, high) or 1.0  # so that sums cannot overflow
    shrunk = values / unit
    sums, counts = np.bincount(labels, shrunk, k), np.bincount(labels, minlength=k)
    clusters = np.where(counts, sums / np.maximum(counts, 1) * unit, np.nan)
    overall, deviation = float(sums.sum() / len(values) * unit), float(shrunk.std() * unit) if low < high else 0.0
    is_flag = (low, high) == (0, 1) and bool(((values == 0) | (values == 1)).all())
    parts = sums / sums.sum() if low >= 0 < high else None
    contrasts = _contrasts(clusters, overall, deviation)
    leaning = np.bincount(labels, np.sign(shrunk - overall / unit), k).astype(np.int64)
    return Measure(name, None, overall, clusters, deviation, contrasts, len(values), counts, is_flag, parts, leaning)


def share_measures(name: str, levels: tuple[str, ...], places: Ints, labels: Labels, k: int) -> Iterator[Measure]:
    """One for each of `levels`. `places`, (rows,), are among those, or -1 where a row has no value."""
    counts = cross_table(labels, places, k, len(levels))
    answered = counts.sum(axis=1)
    for level, own in zip(levels, counts.T, strict=True):
        overall = float(own.sum() / max(answered.sum(), 1))
        clusters = np.where(answered, own / np.maximum(answered, 1), np.nan)
        deviation = (overall * (1 - overall)) ** 0.5
        contrasts, parts = _contrasts(clusters, overall, deviation), own / max(own.sum(), 1)
        yield Measure(name, level, overall, clusters, deviation, contrasts, int(own.sum()), answered, True, parts)


def by_column(measures: Sequence[Measure]) -> list[tuple[str, list[Measure]]]:
    """Each column with its lines. Of two values one says all, and of many the commonest are kept."""
    columns = []
    for name, own in groupby(measures, lambda one: one.column):
        lines = list(own)
        common = sorted(lines, key=lambda one: -one.rows)[:MOST_LEVELS]
        both = len(lines) == 2 and np.isclose(lines[0].overall + lines[1].overall, 1)
        columns.append((name, lines[1:] if both else [one for one in lines if one in common]))
    ranked = sorted(columns, key=lambda column: -max(np.abs(one.contrasts).max() for one in column[1]))
    room = np.cumsum([len(lines) for _, lines in ranked]) <= MOST_LINES
    kept = {name for (name, _), fits in zip(ranked, room, strict=True) if fits}
    return [column for column in columns if column[0] in kept]
