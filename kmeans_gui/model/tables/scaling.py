"""Columns of numbers as features: shifted and stretched, after a log or with far values pulled in where needed."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, KMeansError, Mask, Scaling
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.feature import Feature, Treatment
from kmeans_gui.model.tables.table import Column

LEAST_ROWS = 20  # fewer say too little about a column's shape
TAIL = 0.01  # the share at each end that has no say in a column's shape
LOG_GAIN = 0.3  # how much likelier a log must make each row under one Gaussian, as a log-likelihood
LOG_RATIO = 10  # and how many times its low values its high ones must be
NEAR_ZERO = 0.05  # the quantile of the positive values below which a log turns linear, so that 0 has a place
RARE_FLAG = 0.2  # a flag that is set in fewer rows is scaled as if it were set in this share of them
MOST_GROUPS = 3  # along one column, in judging its shape
_JUDGED_ROWS, _LLOYD_STEPS = 50_000, 10
_FINEST = 1e-6  # of the deviation; a group is taken to be no narrower
_LARGEST_LOG = 300  # a centroid in the file's units stops at about 1e130, so that it can still be squared


def present(column: Column, codes_are_missing: bool) -> Mask:
    """Which cells of a numeric column hold a number to cluster."""
    assert column.values is not None
    known = np.isfinite(column.values)
    if codes_are_missing and column.missing_code is not None:
        known &= column.values != column.missing_code
    return known


def _log(values: Floats, unit: float) -> Floats:
    """The log of values far above `unit`. It is linear near 0 and mirrored below, so every number has one."""
    return np.sign(values) * np.log1p(np.abs(values) / unit)


def _unlog(logs: Floats, unit: float) -> Floats:
    return np.sign(logs) * np.expm1(np.minimum(np.abs(logs), _LARGEST_LOG)) * unit


@dataclass(frozen=True)
class NumberFeature(Feature):
    name: str
    offset: float = 0.0
    scale: float = 1.0
    fill: float = 0.0
    deviation: float = 0.0
    log_unit: float | None = None
    usual: tuple[float, float] | None = None  # the scaled range beyond which distances grow only as their log
    levels: tuple[str, ...] = ()

    @property
    def transform(self) -> str:
        return "log" if self.log_unit else "damped" if self.usual else ""

    def read(self, column: Column, codes_are_missing: bool) -> tuple[NDArray[Any], Mask]:
        if column.values is None:
            raise KMeansError(f"The column {column.name!r} holds text where numbers were clustered. Check the file.")
        return column.values, present(column, codes_are_missing)

    def from_units(self, values: Floats) -> Floats:
        scaled = ((_log(values, self.log_unit) if self.log_unit else values) - self.offset) / self.scale
        if self.usual:
            within = scaled.clip(*self.usual)
            scaled = within + _log(scaled - within, self.deviation) * self.deviation
        return scaled[:, None]

    def to_units(self, scaled: Floats) -> Floats:
        values = scaled[:, 0]
        if self.usual:
            within = values.clip(*self.usual)
            values = within + _unlog((values - within) / self.deviation, self.deviation)
        values = values * self.scale + self.offset
        return _unlog(values, self.log_unit) if self.log_unit else values

    def spread_to_units(self, centre: Floats, spread: Floats) -> float:
        if not self.transform:
            return float(spread[0] * self.scale)
        low, high = self.to_units(np.array([centre - spread, centre + spread]))
        return float(high - low) / 2


def _bulk(values: Floats) -> tuple[float, float]:
    """The range of the values, less a tail of at least one row at each end."""
    ranked = np.sort(values[sample_rows(len(values), _JUDGED_ROWS)])
    tail = max(round(TAIL * len(ranked)), 1)
    return float(ranked[tail]), float(ranked[-1 - tail])


def _log_unit(values: Floats) -> float:
    sizes = np.abs(values[sample_rows(len(values), _JUDGED_ROWS)])
    return float(np.quantile(sizes[sizes > 0], NEAR_ZERO)) if sizes.any() else 1.0


def _likelihood(ranked: Floats, groups: int) -> float:
    """The log-likelihood of a row, less a constant, under so many equally wide Gaussians that k-means finds."""
    sums, centres = np.concatenate([[0], ranked.cumsum()]), np.linspace(ranked[0], ranked[-1], groups)
    for _ in range(_LLOYD_STEPS):
        ends = np.unique([0, *np.searchsorted(ranked, (centres[1:] + centres[:-1]) / 2), len(ranked)])
        centres = np.diff(sums[ends]) / (sizes := np.diff(ends))
    shares, deviation = sizes / len(ranked), (ranked - centres.repeat(sizes)).std()
    return float(shares @ np.log(shares) - np.log(max(deviation, _FINEST * ranked.std())))


def _is_compared_by_ratio(values: Floats) -> bool:
    """Whether they are amounts over an order of magnitude that a log fits clearly better, as in Box and Cox (1964).

    Groups of unequal size look skewed too, so the log must also be no worse when a few groups are allowed.
    """
    low, high = _bulk(values)
    if not 0 <= low < high:
        return False
    bulk = np.sort(values[sample_rows(len(values), _JUDGED_ROWS)]).clip(low, high) / high
    shifted = bulk + _log_unit(bulk)
    logs = np.log(shifted)
    if shifted[-1] < LOG_RATIO * shifted[0] or np.log(bulk.std() / logs.std()) - logs.mean() <= LOG_GAIN:
        return False
    plain, logged = (max(_likelihood(one, groups) for groups in range(1, MOST_GROUPS + 1)) for one in (bulk, logs))
    return bool(logged - logs.mean() >= plain)


def _without_far(values: Floats) -> Floats:
    """A value is far if its gap to the bulk is wider than the bulk itself."""
    low, high = _bulk(values)
    far = np.abs(values - (low + high) / 2) > 1.5 * (high - low)
    return values[~far] if low < high and far.any() else values


def _mean_and_deviation(name: str, values: Floats, low: float, high: float) -> tuple[float, float]:
    # Measured in units of the largest value, so that the squares neither overflow nor vanish.
    unit = max(-low, high)
    shrunk = values / unit
    mean, deviation = float(shrunk.mean()) * unit, float(shrunk.std()) * unit
    if not np.isfinite(high - low) or deviation == 0:
        raise KMeansError(f"The numbers in {name!r} are too large or too small to scale. Change its unit.")
    return mean, deviation


def fit_numbers(values: Floats, treatment: Treatment, scaling: Scaling, fill_missing: bool) -> NumberFeature:
    """The feature of a column whose known cells are `values`, (rows,)."""
    name = treatment.column
    if not len(values) or (low := float(values.min())) == (high := float(values.max())):
        only = float(values[0]) if len(values) else 0.0
        return NumberFeature(name, 0.0 if scaling == "none" else only, fill=only)
    feature = NumberFeature(name, fill=float(np.median(values)) if fill_missing else 0.0)
    automatic = scaling == "auto" and treatment.transform == "auto" and len(values) >= LEAST_ROWS
    if treatment.transform == "log" or (automatic and _is_compared_by_ratio(values)):
        feature = replace(feature, log_unit=_log_unit(values))
        values = feature.from_units(values)[:, 0]
    usual = _without_far(values) if automatic and np.isfinite(high - low) else values
    low, high = (float(usual.min()), float(usual.max())) if automatic or feature.log_unit else (low, high)
    mean, deviation = _mean_and_deviation(name, usual, low, high)
    offset, scale = {"minmax": (low, high - low), "none": (0.0, 1.0)}.get(scaling, (mean, deviation))
    if automatic and ((usual == low) | (usual == high)).all():
        # As a z-score, a rare flag would outweigh every other column and get a cluster of its own.
        scale = max(scale, (high - low) * (RARE_FLAG * (1 - RARE_FLAG)) ** 0.5)
    scale /= treatment.weight
    span = ((low - offset) / scale, (high - offset) / scale) if len(usual) < len(values) else None
    return replace(feature, offset=offset, scale=scale, deviation=deviation / scale, usual=span)
