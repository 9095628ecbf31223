"""From a table's ticked columns to the scaled points that are clustered."""

from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints, Mask, Metric, Scaling
from kmeans_gui.model.engine.parallel import spans, spread
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.progress import Progress, silent
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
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

    @property
    def cost_name(self) -> str:
        return "SSE" if self.metric == "euclidean" else "Total distance"


def default_setup(table: Table) -> Setup:
    return Setup(table, tuple(column.name for column in table.columns if column.suggested), table.scaling)


@dataclass(frozen=True, eq=False)
class Features:
    points: Floats  # (rows used, columns), scaled
    rows: Ints  # each point's row in the table
    offset: Floats
    scale: Floats
    left_out: int  # rows with a missing value
    filled: Mask | None  # the cells of `points` that hold a median in place of a missing value
    medians: Floats | None
    dominant: str | None  # an unscaled column that decides nearly everything

    def to_units(self, scaled: Floats) -> Floats:
        return scaled * self.scale + self.offset

    def from_units(self, values: Floats) -> Floats:
        return (values - self.offset) / self.scale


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


def _offset_scale_spread(values: Floats, scaling: Scaling) -> tuple[float, float, float]:
    if not len(values):
        return 0.0, 1.0, 0.0
    low, high = float(values.min()), float(values.max())
    if low == high:
        return (0.0 if scaling == "none" else low), 1.0, 0.0
    # Measured in units of the largest value, so that the squares neither overflow nor vanish.
    unit = max(-low, high)
    shrunk = values / unit
    mean, deviation = float(shrunk.mean()) * unit, float(shrunk.std()) * unit
    if not np.isfinite(high - low) or deviation == 0:
        raise KMeansError("A column's numbers are too large or too small to scale. Change its unit.")
    offset, scale = {"zscore": (mean, deviation), "minmax": (low, high - low), "none": (0.0, 1.0)}[scaling]
    return offset, scale, deviation / scale


def build_features(setup: Setup, *, like: Features | None = None, progress: Progress = silent) -> Features:
    """The points of a setup. With `like`, they are scaled and filled as those features were."""
    columns = _numeric_columns(setup)
    kept = ~as_mask(setup.erased, setup.table.n_rows)
    used = used_rows(setup)
    known = [present(column, setup.codes_are_missing) if setup.fill_missing else used for column in columns]
    rows = np.flatnonzero(used)
    if kept.any() and not len(rows):
        raise KMeansError("Every row has a missing value. Leave out the emptiest columns, or fill the gaps.")

    def measure(index: int) -> tuple[float, float, float, float]:
        progress(0.5 * index / len(columns))
        mask = used & known[index]
        values = np.asarray(columns[index].values)
        values = (values if mask.all() else values[mask]).astype(np.float64, copy=False)
        if len(rows) and not len(values):
            raise KMeansError(f"The column {columns[index].name!r} is empty. Leave it out.")
        median = float(np.median(values)) if setup.fill_missing and len(values) else 0.0
        return *_offset_scale_spread(values, setup.scaling), median

    if like is None:
        offset, scale, deviation, medians = np.array(spread(measure, range(len(columns)))).T.copy()
    else:
        offset, scale, deviation = like.offset, like.scale, np.zeros(0)
        medians = like.offset if like.medians is None else like.medians
    points = np.empty((len(rows), len(columns)))
    gaps = setup.fill_missing and not all(mask[rows].all() for mask in known)
    filled = np.stack([~mask[rows] for mask in known], axis=1) if gaps else None

    def copy_block(span: tuple[int, int]) -> None:
        progress(0.5 + 0.5 * span[0] / len(rows))
        here = slice(*span)
        source = here if len(rows) == len(used) else rows[here]
        block = np.stack([np.asarray(column.values)[source] for column in columns], dtype=np.float64)
        if filled is not None:
            block = np.where(filled[here].T, medians[:, None], block)
        block -= offset[:, None]
        block /= scale[:, None]
        points[here] = block.T

    spread(copy_block, spans(len(rows), max(2048, 131_072 // len(columns))))
    left_out = int(np.count_nonzero(kept)) - len(rows)
    medians_used = medians if setup.fill_missing else None
    return Features(points, rows, offset, scale, left_out, filled, medians_used, _dominant(setup, deviation))


def _dominant(setup: Setup, deviation: Floats) -> str | None:
    if setup.scaling != "none" or len(deviation) < 2 or not deviation.any():
        return None
    variance = (deviation / deviation.max()) ** 2
    return setup.columns[int(variance.argmax())] if 1 / variance.sum() > DOMINANT_SHARE else None


def matched_setup(setup: Setup, table: Table) -> Setup:
    """`setup` for a second table, whose columns are matched by name, whatever their order, case or padding."""
    names = {column.name for column in table.columns}
    loose = {name.strip().casefold(): name for name in names}
    found = [name if name in names else loose.get(name.strip().casefold()) for name in setup.columns]
    if missing := [name for name, match in zip(setup.columns, found, strict=True) if match is None]:
        raise KMeansError(f"{table.name} lacks the clustered columns {', '.join(missing[:8])}. Add or rename them.")
    # A short file may hold too few markers for them to be recognised on their own.
    missing_codes = {
        match: setup.table.column(name).missing_code for name, match in zip(setup.columns, found, strict=True)
    }
    columns = [
        c if missing_codes.get(c.name) is None else replace(c, missing_code=missing_codes[c.name])
        for c in table.columns
    ]
    return replace(setup, table=table.with_columns(columns), columns=tuple(filter(None, found)), erased=b"")
