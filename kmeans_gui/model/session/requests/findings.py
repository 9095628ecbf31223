"""Requests for what is said about a finished run."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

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
from kmeans_gui.model.tables.table import Table

MOST_KNOWN_LABELS = 1000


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


class DisagreementRequest(Request[Mask]):
    """The points of `fit` that `other` puts in another cluster, once their clusters are matched."""

    run: RunRequest
    other: RunRequest

    def compute(self, work: Work) -> Mask:
        theirs = np.full(max(self.run.setup.table.n_rows, self.other.setup.table.n_rows), -1)
        theirs[work.get(FeaturesRequest(self.other.setup)).rows] = work.get(LabelsRequest(self.other))
        theirs = theirs[work.get(FeaturesRequest(self.run.setup)).rows]
        ours = work.get(LabelsRequest(self.run))
        matches = match_clusters(cross_table(ours, theirs, self.run.k, self.other.k))
        return (theirs >= 0) & (matches[ours] != theirs)


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows of a table with their clusters and outlier scores."""

    setup: Setup
    features: Features
    labels: Labels
    outliers: Outliers

    @cached_property
    def sizes(self) -> Ints:
        return cluster_sizes(self.labels, len(self.outliers.norm.model.centroids))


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
            return Scored(setup, own, work.get(LabelsRequest(self.run)), found)
        from kmeans_gui.model.files.matching import matched_setup  # It loads polars.

        setup = matched_setup(setup, self.table)
        fitted = work.get(replace(self, table=None))
        new = build_features(setup, like=fitted.features, progress=work.progress)
        labels = self.run.model(work).assign(new.points)
        return Scored(setup, new, labels, fitted.outliers.judge(new.points, new.filled_dimensions))
