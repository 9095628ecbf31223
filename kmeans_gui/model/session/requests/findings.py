"""Requests for what is said about a finished run."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kmeans_gui.model.analysis.outliers.far_values import Limit, fit_limits, with_far_values
from kmeans_gui.model.analysis.outliers.scores import DEFAULT_SCORE, Outliers, Score, outliers
from kmeans_gui.model.analysis.profiles.agreement import adjusted_rand, cross_table, match_clusters
from kmeans_gui.model.analysis.profiles.silhouette import Silhouettes, silhouettes
from kmeans_gui.model.analysis.profiles.stability import stability
from kmeans_gui.model.basics import Floats, Ints, KMeansError, Labels, Mask
from kmeans_gui.model.geometry.sampling import cluster_sizes
from kmeans_gui.model.session.requests.data import FeaturesRequest, points_of
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest
from kmeans_gui.model.tables.features import Features, Setup, build_features
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.model.words import counted, listed

MOST_KNOWN_LABELS = 1000
_COMMON_SHARE, _COMMON_ROWS, _JUDGED_ROWS = 0.1, 20, 5000  # a value is common in such a share, and so many rows


class StabilityRequest(Request[Floats]):
    run: RunRequest
    keep = 12

    def compute(self, work: Work) -> Floats:
        return stability(points_of(self.run.setup, work), work.get(self.run), progress=work.progress)


class SilhouettesRequest(Request[Silhouettes]):
    run: RunRequest

    def compute(self, work: Work) -> Silhouettes:
        points, labels = points_of(self.run.setup, work), work.get(LabelsRequest(self.run))
        return silhouettes(points, labels, metric=self.run.setup.metric, progress=work.progress)


@dataclass(frozen=True, eq=False)
class Agreement:
    counts: Ints  # (clusters, known labels)
    labels: tuple[str, ...]
    adjusted_rand: float


class AgreementRequest(Request[Agreement]):
    """How a run's clusters match the known labels in a column."""

    run: RunRequest
    column: str

    def compute(self, work: Work) -> Agreement:
        codes, words = self.run.setup.table.column(self.column).categories
        if not 0 < len(words) <= MOST_KNOWN_LABELS:
            raise KMeansError(f"{self.column} has {len(words):,} different values. Choose a column of categories.")
        rows = work.get(FeaturesRequest(self.run.setup)).rows
        counts = cross_table(work.get(LabelsRequest(self.run)), codes[rows], self.run.k, len(words))
        return Agreement(counts, words, adjusted_rand(counts))


def labels_by(other: RunRequest, run: RunRequest, work: Work) -> Ints:
    """The cluster in `other` of each point of `run`, or -1 for a row that `other` leaves out."""
    theirs = np.full(max(run.setup.table.n_rows, other.setup.table.n_rows), -1)
    theirs[work.get(FeaturesRequest(other.setup)).rows] = work.get(LabelsRequest(other))
    return theirs[work.get(FeaturesRequest(run.setup)).rows]


class DisagreementRequest(Request[Mask]):
    """The points of `fit` that `other` puts in another cluster, once their clusters are matched."""

    run: RunRequest
    other: RunRequest

    def compute(self, work: Work) -> Mask:
        theirs, ours = labels_by(self.other, self.run, work), work.get(LabelsRequest(self.run))
        matches = match_clusters(cross_table(ours, theirs, self.run.k, self.other.k))
        return (theirs >= 0) & (matches[ours] != theirs)


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows of a table with their clusters and outlier scores."""

    setup: Setup
    features: Features
    labels: Labels
    outliers: Outliers
    limits: tuple[Limit | None, ...] = ()  # of the fitted table's columns, for the default score
    fitted: Features | None = None  # for a checked table, those of the table that it is judged against

    @cached_property
    def not_scored(self) -> str:
        """Why a checked table has more rows than scores. A gap in a filter's column counts as a gap."""
        table, codes = self.setup.table, self.setup.codes_are_missing
        fails = np.zeros(table.n_rows, bool)
        for condition in self.setup.conditions:
            column = table.column(condition.column)
            fails |= ~condition.is_met(table, codes) & (column.values is None or present(column, codes))
        filtered = int(np.count_nonzero(fails))
        counts = {"filtered out": filtered, "with gaps": table.n_rows - len(self.features.rows) - filtered}
        return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)

    @cached_property
    def sizes(self) -> Ints:
        return cluster_sizes(self.labels, len(self.outliers.norm.model.centroids))

    def odd_column(self, point: int) -> Column:
        """The column that adds most to its score."""
        return self.setup.table.column(self.setup.columns[self.features.owners[self.outliers.columns[point]]])

    def is_combination(self, point: int) -> bool:
        """Whether the value that adds most to a score is a common one, and so odd only with the rest of its row."""
        usual, column = (self.fitted or self.features).points, self.outliers.columns[point]
        alike = usual[:: len(usual) // _JUDGED_ROWS + 1, column] == self.features.points[point, column]
        return bool(alike.sum() >= max(_COMMON_SHARE * len(alike), _COMMON_ROWS))


class ScoresRequest(Request[Scored]):
    """Scores for the run's own rows or, with `table`, for new data under the same scaling and centroids."""

    run: RunRequest
    method: Score = DEFAULT_SCORE
    table: Table | None = None

    def compute(self, work: Work) -> Scored:
        record, setup = work.get(self.run), self.run.setup
        if self.table is None:
            own = work.get(FeaturesRequest(setup))
            found = outliers(
                own.points, record, method=self.method, filled=own.filled_dimensions, progress=work.progress
            )
            limits = fit_limits(setup, own) if self.method == DEFAULT_SCORE else ()
            found = with_far_values(found, limits, setup, own)
            return Scored(setup, own, work.get(LabelsRequest(self.run)), found, limits)
        from kmeans_gui.model.files.matching import matched_setup  # It loads polars.

        setup = matched_setup(setup, self.table)
        fitted = work.get(replace(self, table=None))
        new = build_features(setup, like=fitted.features, progress=work.progress)
        labels = self.run.model(work).assign(new.points)
        found = fitted.outliers.judge(new.points, new.filled_dimensions)
        scored = Scored(setup, new, labels, with_far_values(found, fitted.limits, setup, new), fitted=fitted.features)
        if len(new.rows) + new.left_out == setup.table.n_rows:
            return scored
        filters = listed([condition.words for condition in setup.conditions])
        note = f"Of {counted(setup.table.n_rows, 'row')}, not scored under {filters}: {scored.not_scored}."
        return replace(scored, setup=replace(setup, table=replace(setup.table, notes=(note, *setup.table.notes))))
