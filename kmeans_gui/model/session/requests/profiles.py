"""A run's clusters described by every column of the table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from kmeans_gui.model.analysis.profiles.clusters import explained_share, profiles
from kmeans_gui.model.analysis.profiles.measures import Measure, mean_measure, share_measures
from kmeans_gui.model.analysis.profiles.naming import descriptions, figures, suggested_names
from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.parallel import spread_reporting
from kmeans_gui.model.limits import MAX_LEVELS
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest
from kmeans_gui.model.tables.answers import usual_order
from kmeans_gui.model.tables.categories import levels_of, places_among
from kmeans_gui.model.tables.feature import Feature
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import MIXED, Column


@dataclass(frozen=True, eq=False)
class Profiles:
    sizes: Ints  # (k,)
    centres: list[list[float | str]]  # k of them, with a number or a category's value for each feature
    spreads: Floats  # (k, features), in the file's units; NaN for a category
    typical_rows: list[int | None]  # of the table; None for an empty cluster
    explained: float  # the share of the scaled variance that lies between the clusters
    measures: tuple[Measure, ...]  # every mean and share there is, in the table's order
    clustered: tuple[Measure, ...]  # those worth showing, of the features
    outcomes: tuple[Measure, ...]  # and of the other columns
    amounts: tuple[Measure, ...]  # the features that are compared by ratio, whose sum means something

    @cached_property
    def names(self) -> list[str]:
        return suggested_names(self.clustered, len(self.sizes))

    @cached_property
    def descriptions(self) -> list[str]:
        found = descriptions(self.clustered, len(self.sizes))
        return [words if size else "no rows" for words, size in zip(found, self.sizes, strict=True)]

    @cached_property
    def figures(self) -> list[list[str]]:
        return figures(self.clustered, len(self.sizes))

    def categories(self) -> dict[str, list[Measure]]:
        """The shares of each category's values, by its column."""
        shares = (measure for measure in self.measures if measure.level is not None)
        return {column: list(own) for column, own in groupby(shares, lambda measure: measure.column)}


def _measures(
    column: Column, feature: Feature | None, setup: Setup, features: Features, labels: Labels, k: int
) -> Iterator[Measure]:
    rows = features.rows if len(features.rows) < len(column) else slice(None)
    if column.values is not None and (known := present(column, setup.codes_are_missing)[rows]).any():
        values = column.values[rows].astype(np.float64, copy=False)
        mean = mean_measure(column.name, *((values, labels) if known.all() else (values[known], labels[known])), k)
        yield replace(mean, unit=column.unit or "") if column.reason != MIXED else mean
    levels = feature.levels if feature else ()
    if not levels and column.is_label and len(column.categories[1]) <= MAX_LEVELS:
        levels = levels_of(column, rows)
        ordered = usual_order(levels) or ()
        levels = (*ordered, *(level for level in levels if level not in ordered))
    if levels:
        yield from share_measures(column.name, levels, places_among(column, levels)[rows], labels, k)


def _worth_showing(own: list[Measure], column: Column, feature: Feature | None) -> list[Measure]:
    """A column is shown as a mean or as shares, not both. The mean of an identifier or a date says nothing."""
    means, shares = ([one for one in own if (one.level is None) == is_mean] for is_mean in (True, False))
    if feature:
        return shares if feature.levels else means
    if means and (means[0].is_share or column.is_measurement):
        return means if means[0].deviation else []
    return shares if len(shares) > 1 else []


class ProfilesRequest(Request[Profiles]):
    run: RunRequest

    def compute(self, work: Work) -> Profiles:
        setup, k = self.run.setup, self.run.k
        features, labels = work.get(FeaturesRequest(setup)), work.get(LabelsRequest(self.run))
        record = work.get(self.run)
        scaled = profiles(features.points, record, progress=work.progress)
        sizes, contrasts = np.array([one.size for one in scaled]), np.array([one.contrast for one in scaled])
        by_name = {feature.name: feature for feature in features.each}
        scaled_contrasts = dict(zip(features.dimensions, contrasts.T, strict=True))

        def measure(column: Column) -> tuple[list[Measure], list[Measure]]:
            feature = by_name.get(column.name)
            own = list(_measures(column, feature, setup, features, labels, k))
            if feature and not feature.levels and own:  # as it was clustered: an amount, by ratio
                contrasts = scaled_contrasts[column.name]  # but never against the means that are shown
                own[0] = replace(own[0], contrasts=np.where(contrasts * own[0].contrasts > 0, contrasts, 0.0))
            return own, _worth_showing(own, column, feature)

        found = spread_reporting(measure, setup.table.columns, work.progress)
        shown = [one for _, worthy in found for one in worthy]
        logged = {feature.name for feature in features.each if feature.transform == "log"}
        return Profiles(
            sizes,
            features.values(record.centroids),
            np.array([features.spread_to_units(one.centre, one.spread) for one in scaled]),
            [None if one.typical_row is None else int(features.rows[one.typical_row]) for one in scaled],
            explained_share(scaled),
            tuple(one for own, _ in found for one in own),
            tuple(one for one in shown if one.column in by_name),
            tuple(one for one in shown if one.column not in by_name),
            tuple(one for one in shown if one.column in logged and one.parts is not None),
        )
