"""From a table's ticked columns to the scaled points that are clustered."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, KMeansError, Mask, Metric, Progress, Scaling, part, silent
from kmeans_gui.model.engine.parallel import spans, spread
from kmeans_gui.model.limits import MAX_PIXELS, check_size
from kmeans_gui.model.tables.categories import fit_category, is_category, refuse_free_text, unseen_values
from kmeans_gui.model.tables.feature import Centroids, Feature, Treatment
from kmeans_gui.model.tables.filters import Condition, Exclusion
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
from kmeans_gui.model.tables.scaling import fit_numbers, present
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.model.words import counted, listed

SCALING_NAMES = {"auto": "Automatic", "zscore": "z-score", "minmax": "0 to 1", "none": "None"}
DOMINANT_SHARE = 0.9
_ROUNDING = 1e-12  # deviations
LEAST_ANSWERED = 1 / 3  # of the features; a row that skipped more categories than that leaves is left out


@dataclass(frozen=True)
class Setup:
    """All that decides the points and their distances. Costs compare only within one setup."""

    table: Table
    columns: tuple[str, ...]
    scaling: Scaling
    metric: Metric = "euclidean"
    fill_missing: bool = False
    codes_are_missing: bool = True
    erased: RowSet = b""
    treatments: tuple[Treatment, ...] = ()
    conditions: tuple[Condition, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()

    @property
    def columns_read(self) -> set[str]:
        """Those that are clustered or filtered on."""
        return {*self.columns, *(condition.column for condition in self.conditions)}

    def treatment(self, column: str) -> Treatment:
        return next((one for one in self.treatments if one.column == column), Treatment(column))

    def has_rows_of(self, other: "Setup") -> bool:
        return self.table is other.table and self.erased == other.erased


def default_setup(table: Table) -> Setup:
    return Setup(table, tuple(column.name for column in table.columns if column.suggested), table.scaling)


@dataclass(frozen=True, eq=False)
class Features:
    """A setup's features, and the points that they make of its rows."""

    each: tuple[Feature, ...]  # one for each column of the setup
    points: Floats  # (rows used, d), scaled
    rows: Ints  # each point's row in the table
    left_out: int  # chosen rows with too much missing
    filled: Mask | None  # (rows used, columns): the missing cells, which hold their feature's fill
    unseen: tuple[str, ...] = ()  # for a second table, a sentence on each category that has values new to it

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        return tuple(name for feature in self.each for name in feature.dimensions)

    @cached_property
    def _parts(self) -> list[tuple[Feature, slice]]:
        ends = accumulate(len(feature.dimensions) for feature in self.each)
        return [(one, slice(end - len(one.dimensions), end)) for one, end in zip(self.each, ends, strict=True)]

    @cached_property
    def owners(self) -> Ints:
        """(d,): the feature to which each dimension belongs."""
        return np.repeat(np.arange(len(self.each)), [len(feature.dimensions) for feature in self.each])

    @cached_property
    def _deviations(self) -> Floats:
        return np.array([feature.deviation for feature in self.each])

    def point_of(self, row: int) -> int | None:
        """The point that a row of the table became, or None if it is left out."""
        point = int(np.searchsorted(self.rows, row))
        return point if point < len(self.rows) and self.rows[point] == row else None

    @property
    def dominant(self) -> str | None:
        """A column that decides nearly everything."""
        deviations = self._deviations
        if len(deviations) < 2 or not deviations.any():
            return None
        variances = (deviations / deviations.max()) ** 2
        return self.each[int(variances.argmax())].name if 1 / variances.sum() > DOMINANT_SHARE else None

    def to_units(self, scaled: Floats) -> Floats:
        """(rows, d) or (d,) in the scaled space, as (rows, columns) or (columns,) in the file's units."""
        table = np.atleast_2d(scaled)
        values = np.array([feature.to_units(table[:, own]) for feature, own in self._parts]).T
        return values if scaled.ndim == 2 else values[0]

    def from_units(self, values: Floats) -> Floats:
        """The way back from `to_units`."""
        columns = zip(self.each, np.atleast_2d(values).T, strict=True)
        scaled = np.hstack([feature.from_units(column) for feature, column in columns])
        return scaled if np.ndim(values) == 2 else scaled[0]

    def to_centroids(self, scaled: Floats) -> Centroids:
        """(k, d) in the scaled space, as a session keeps them."""
        return tuple(zip(*(feature.to_coordinates(scaled[:, own]) for feature, own in self._parts), strict=True))

    def from_centroids(self, centroids: Centroids) -> Floats:
        """The way back, with NaN for what is not known."""
        columns = zip(self.each, zip(*centroids, strict=True), strict=True)
        return np.hstack([feature.from_coordinates(column) for feature, column in columns])

    def values(self, scaled: Floats) -> list[list[float | str]]:
        """(k, d) in the scaled space, as a number or a category's value for each column."""
        units, nudged = self.to_units(scaled), self.to_units(scaled + _ROUNDING * self._deviations[self.owners])
        rows = np.where(np.abs(units) < np.abs(nudged - units), 0.0, units).tolist()  # 0, and not 5.4e-20
        return [[feature.value(number) for feature, number in zip(self.each, row, strict=True)] for row in rows]

    @property
    def filled_dimensions(self) -> Mask | None:
        """`filled` as (rows used, d)."""
        return None if self.filled is None else self.filled[:, self.owners]

    def spread_to_units(self, centre: Floats, spread: Floats) -> Floats:
        """Standard deviations about a centre, both (d,) in the scaled space, as (columns,) in the file's units."""
        return np.array([feature.spread_to_units(centre[own], spread[own]) for feature, own in self._parts])


def chosen_rows(setup: Setup) -> Mask:
    """The rows that are not erased, left out by hand or filtered out."""
    chosen = ~as_mask(setup.erased, setup.table.n_rows)
    for exclusion in setup.exclusions:
        chosen &= ~as_mask(exclusion.rows, setup.table.n_rows)
    for condition in setup.conditions:
        chosen &= condition.is_met(setup.table, setup.codes_are_missing)
    return chosen


def _columns(setup: Setup) -> list[Column]:
    if not setup.columns:
        usable = [f"{c.name} ({c.reason or 'unticked'})" for c in setup.table.columns if c.values is not None]
        if not usable:
            raise KMeansError(f"{setup.table.name} has no column of numbers. Choose some categories to cluster.")
        raise KMeansError(f"No column is chosen for clustering. Choose among: {listed(usable, 6)}.")
    return [setup.table.column(name) for name in setup.columns]


def _used_rows(setup: Setup, chosen: Mask, columns: list[Column], categories: list[bool]) -> Mask:
    """A missing number drops its row unless gaps are filled. A skipped question does not, unless most are skipped."""
    used, skipped = chosen.copy(), np.zeros(len(chosen) if any(categories) else 0, np.int16)
    for column, category in zip(columns, categories, strict=True):
        if category:
            skipped += column.categories[0] < 0
        elif not setup.fill_missing and column.values is not None:
            used &= present(column, setup.codes_are_missing)
    return used & (len(columns) - skipped >= LEAST_ANSWERED * len(columns)) if any(categories) else used


def fit_features(setup: Setup, progress: Progress = silent) -> tuple[tuple[Feature, ...], Mask]:
    """Each column's feature, and the rows that become points."""
    columns, chosen = _columns(setup), chosen_rows(setup)
    treatments = [setup.treatment(column.name) for column in columns]
    categories = list(map(is_category, columns, treatments))
    for column in compress(columns, categories):
        refuse_free_text(column)
    used = _used_rows(setup, chosen, columns, categories)
    if chosen.any() and not used.any() and not setup.table.is_sheet:  # whose first row may be half typed
        raise KMeansError("Every row has a missing value. Leave out the emptiest columns, or fill the gaps.")
    if (setup.conditions or setup.exclusions) and not chosen.any():
        raise KMeansError("The filters leave no row. Remove one.")

    def fit(index: int) -> Feature:
        progress(index / len(columns))
        column, treatment = columns[index], treatments[index]
        if categories[index]:
            return fit_category(column, used, treatment, setup.scaling)
        mask = used & present(column, setup.codes_are_missing) if setup.fill_missing else used
        values = np.asarray(column.values)
        values = (values if mask.all() else values[mask]).astype(np.float64, copy=False)
        if used.any() and not len(values):
            raise KMeansError(f"The column {column.name!r} is empty. Leave it out.")
        return fit_numbers(values, treatment, setup.scaling, setup.fill_missing)

    return tuple(spread(fit, range(len(columns)))), used


def _unseen_notes(each: tuple[Feature, ...], columns: list[Column], rows: Ints) -> Iterator[str]:
    for feature, column in zip(each, columns, strict=True):
        count, values = unseen_values(feature, column, rows) if feature.levels else (0, [])
        if count:
            names = listed([f'"{value}"' for value in values], 5)
            yield f"{column.name} has an unseen value in {counted(count, 'row')}, taken as skipped: {names}."


def build_features(setup: Setup, *, like: Features | None = None, progress: Progress = silent) -> Features:
    """The points of a setup. With `like`, they are scaled and filled as those features were."""
    columns, chosen = _columns(setup), chosen_rows(setup)
    if like:
        each, used = like.each, _used_rows(setup, chosen, columns, [bool(one.levels) for one in like.each])
    else:
        each, used = fit_features(setup, part(progress, 0, 0.5))
    rows, width = np.flatnonzero(used), sum(len(feature.dimensions) for feature in each)
    check_size(len(rows), width, max_rows=MAX_PIXELS)
    values, known = zip(
        *(one.read(c, setup.codes_are_missing) for one, c in zip(each, columns, strict=True)), strict=True
    )
    gaps = not all((mask | ~used).all() for mask in known)
    filled = np.stack([~mask[rows] for mask in known], axis=1) if gaps else None
    points = np.empty((len(rows), width))

    def copy_block(span: tuple[int, int]) -> None:
        progress(0.5 + 0.5 * span[0] / len(rows))
        here = slice(*span)
        source = here if len(rows) == len(used) else rows[here]
        block = np.stack([column[source] for column in values], dtype=np.float64)
        if filled is not None:
            block = np.where(filled[here].T, [[feature.fill] for feature in each], block)
        points[here] = np.vstack([feature.from_units(column).T for feature, column in zip(each, block, strict=True)]).T

    spread(copy_block, spans(len(rows), max(2048, 131_072 // width)))
    unseen = tuple(_unseen_notes(each, columns, rows)) if like else ()
    return Features(each, points, rows, int(np.count_nonzero(chosen)) - len(rows), filled, unseen)
