"""From a table's ticked columns to the scaled points that are clustered."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Mask, Metric, Scaling
from kmeans_gui.model.engine.parallel import spans, spread
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.progress import Progress, silent
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
from kmeans_gui.model.tables.scaling import Feature, fit_feature
from kmeans_gui.model.tables.table import Column, Table

DOMINANT_SHARE = 0.9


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
    left_out: int  # rows with a missing value
    filled: Mask | None  # (rows used, columns): the missing cells, which hold their feature's fill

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

    @property
    def dominant(self) -> str | None:
        """A column that decides nearly everything."""
        deviations = np.array([feature.deviation for feature in self.each])
        if len(deviations) < 2 or not deviations.any():
            return None
        variances = (deviations / deviations.max()) ** 2
        return self.each[int(variances.argmax())].name if 1 / variances.sum() > DOMINANT_SHARE else None

    def to_units(self, scaled: Floats) -> Floats:
        """(rows, d) or (d,) in the scaled space, as (rows, columns) or (columns,) in the file's units."""
        table = np.atleast_2d(scaled)
        values = np.array([feature.to_units(table[:, part]) for feature, part in self._parts]).T
        return values if scaled.ndim == 2 else values[0]

    def from_units(self, values: Floats) -> Floats:
        """The way back from `to_units`."""
        columns = zip(self.each, np.atleast_2d(values).T, strict=True)
        scaled = np.hstack([feature.from_units(column) for feature, column in columns])
        return scaled if np.ndim(values) == 2 else scaled[0]

    def spread_to_units(self, centre: Floats, spread: Floats) -> Floats:
        """Standard deviations about a centre, both (d,) in the scaled space, as (columns,) in the file's units."""
        return np.array([feature.spread_to_units(centre[part], spread[part]) for feature, part in self._parts])


def present(column: Column, codes_are_missing: bool) -> Mask:
    """Which cells of a numeric column hold a number to cluster."""
    assert column.values is not None
    known = np.isfinite(column.values)
    if codes_are_missing and column.missing_code is not None:
        known &= column.values != column.missing_code
    return known


def _numeric_columns(setup: Setup) -> list[Column]:
    if not setup.columns:
        numeric = [f"{c.name} ({c.reason or 'unticked'})" for c in setup.table.columns if c.values is not None]
        if not numeric:
            raise KMeansError(f"{setup.table.name} has no column of numbers, and k-means needs one.")
        raise KMeansError(f"No column is chosen for clustering. Choose among: {', '.join(numeric[:6])}.")
    columns = [setup.table.column(name) for name in setup.columns]
    for column in columns:
        if column.values is None:
            raise KMeansError(f"The column {column.name!r} holds text. Choose columns of numbers.")
    return columns


def used_rows(setup: Setup) -> Mask:
    """The rows that become points: not erased, and with no gap unless gaps are filled."""
    used = ~as_mask(setup.erased, setup.table.n_rows)
    for name in () if setup.fill_missing else setup.columns:
        used &= present(setup.table.column(name), setup.codes_are_missing)
    return used


def build_features(setup: Setup, *, like: Features | None = None, progress: Progress = silent) -> Features:
    """The points of a setup. With `like`, they are scaled and filled as those features were."""
    columns = _numeric_columns(setup)
    kept = ~as_mask(setup.erased, setup.table.n_rows)
    used = used_rows(setup)
    known = [present(column, setup.codes_are_missing) if setup.fill_missing else used for column in columns]
    rows = np.flatnonzero(used)
    if kept.any() and not len(rows):
        raise KMeansError("Every row has a missing value. Leave out the emptiest columns, or fill the gaps.")

    def fit(index: int) -> Feature:
        progress(0.5 * index / len(columns))
        mask, name = used & known[index], columns[index].name
        values = np.asarray(columns[index].values)
        values = (values if mask.all() else values[mask]).astype(np.float64, copy=False)
        if len(rows) and not len(values):
            raise KMeansError(f"The column {name!r} is empty. Leave it out.")
        return fit_feature(name, values, setup.scaling, setup.fill_missing)

    each = like.each if like else tuple(spread(fit, range(len(columns))))
    points = np.empty((len(rows), sum(len(feature.dimensions) for feature in each)))
    gaps = setup.fill_missing and not all(mask[rows].all() for mask in known)
    filled = np.stack([~mask[rows] for mask in known], axis=1) if gaps else None

    def copy_block(span: tuple[int, int]) -> None:
        progress(0.5 + 0.5 * span[0] / len(rows))
        here = slice(*span)
        source = here if len(rows) == len(used) else rows[here]
        block = np.stack([np.asarray(column.values)[source] for column in columns], dtype=np.float64)
        if filled is not None:
            block = np.where(filled[here].T, [[feature.fill] for feature in each], block)
        points[here] = np.vstack([feature.from_units(values).T for feature, values in zip(each, block, strict=True)]).T

    spread(copy_block, spans(len(rows), max(2048, 131_072 // len(columns))))
    return Features(each, points, rows, int(np.count_nonzero(kept)) - len(rows), filled)
