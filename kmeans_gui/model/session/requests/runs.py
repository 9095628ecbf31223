"""Requests for runs and their labels."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal, cast

import numpy as np

from kmeans_gui.model.analysis.choose_k.sweep import sweep
from kmeans_gui.model.analysis.choose_k.verdict import Verdict
from kmeans_gui.model.analysis.profiles.agreement import cross_table, match_clusters
from kmeans_gui.model.basics import Floats, Ints, Labels, Metric, part
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.methods.catalogue import final_model, method_for
from kmeans_gui.model.methods.method import Method, Model
from kmeans_gui.model.methods.run import MethodName, Run, RunRecord
from kmeans_gui.model.methods.seeding import (
    PICKED_IN_TURN,
    Chances,
    Pick,
    Seeding,
    chances_after,
    choose_start,
    picks_of,
)
from kmeans_gui.model.session.legend import TaggedCentroids, Tags, inherited_tags
from kmeans_gui.model.session.requests.data import FeaturesRequest, VatRequest, points_of
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.tables.feature import Centroids
from kmeans_gui.model.tables.features import Features, Setup

Origin = Literal["placed", "kmeans++", "random_rows", "random_positions", "farthest", "best", "sweep", "blocks"]
ORIGIN_NAMES: dict[Origin, str] = {
    "kmeans++": "k-means++",
    "random_rows": "Random rows",
    "random_positions": "Random positions",
    "farthest": "Farthest point",
    "placed": "Placed by hand",
    "best": "Best fit",
    "sweep": "From the elbow",
    "blocks": "The VAT blocks",
}
SAMPLE_CELLS = 20_000
SAME_END = 1e-4  # the excess cost within which two runs that stop short of one optimum lie
SAME_GROUP = 0.7  # the Jaccard index from which a name still fits


def _sample(points: Floats) -> Floats:
    """Enough rows for a quick, close answer."""
    most = max(3000, SAMPLE_CELLS // points.shape[1])
    return points if len(points) <= most else points[sample_rows(len(points), most)]


def scaled_centroids(start: Centroids, features: Features, metric: Metric) -> Floats:
    """Centroids in the scaled space. A coordinate that is not known yet takes its members' mean."""
    scaled = features.from_centroids(start)
    unknown = np.isnan(scaled)
    if unknown.any() and len(features.points):
        points, known = _sample(features.points), ~unknown.any(axis=0)
        labels = assign(np.ascontiguousarray(points[:, known]), scaled[:, known], metric)
        for index in range(len(scaled)):
            members = points[labels == index]
            scaled[index, unknown[index]] = (members if len(members) else points).mean(axis=0)[unknown[index]]
    return np.nan_to_num(scaled)


@dataclass(frozen=True, eq=False)
class SweepRecord:
    records: tuple[RunRecord, ...]  # for k = 1, 2, ...
    verdict: Verdict | None = None  # None while results are still arriving


class SweepRequest(Request[SweepRecord]):
    setup: Setup
    k_max: int | None = None
    seed: int = 0
    keep = 12

    def run_of(self, k: int, method_name: MethodName = "kmeans") -> RunRequest:
        """For k-means, the very run that the sweep scored. For another method, its best fit."""
        if method_name == "kmeans":
            return RunRequest(self.setup, "sweep", k, self.seed, k_max=self.k_max)
        return RunRequest(self.setup, "best", k, self.seed, method_name=method_name)

    def compute(self, work: Work) -> SweepRecord:
        so_far: list[RunRecord] = []

        def arrived(run: Run) -> None:
            so_far.append(run.record)
            work.publish(SweepRecord(tuple(so_far)))

        points, metric = points_of(self.setup, work), self.setup.metric
        found = sweep(points, self.k_max, seed=self.seed, metric=metric, progress=work.progress, on_run=arrived)
        return SweepRecord(tuple(found.runs[k].record for k in sorted(found.runs)), found.verdict)


class RunRequest(Request[RunRecord]):
    """One run, as it was asked for."""

    setup: Setup
    origin: Origin
    k: int
    seed: int = 0
    start: Centroids = field(default=(), hash=False)  # when placed; too long to hash at every look-up
    max_iter: int = 300
    epsilon: float = 0.0
    k_max: int | None = None  # of the sweep that it comes from
    method_name: MethodName = "kmeans"
    keep = 150

    @property
    def is_best(self) -> bool:
        return self.origin in ("best", "sweep")

    @property
    def method(self) -> Method:
        return method_for(self.setup.metric, self.method_name)

    @property
    def pick_stops(self) -> range:
        """The values that `View.picks` goes through before the start is whole."""
        return range(1, self.k if self.origin in PICKED_IN_TURN else 1)

    def picks_at(self, step: int | None, picks: int | None) -> int | None:
        """How many centroids a view with this `step` and `picks` shows, or None for all of them."""
        return picks if step == 0 and picks in self.pick_stops else None

    def compute(self, work: Work) -> RunRecord:
        points, method = points_of(self.setup, work), self.method
        if self.origin == "sweep":
            records = work.get(SweepRequest(self.setup, self.k_max, self.seed)).records
            if self.k <= len(records):
                return records[self.k - 1]
        if self.origin == "best" or self.origin == "sweep":
            return method.best_fit(points, self.k, seed=self.seed, progress=work.progress).record
        if self.origin == "blocks":
            return work.get(VatRequest(self.setup)).block_run(self.k, work.progress).record
        if self.origin == "placed":
            return self.run_from(self.scaled_start(work), points, work)
        start = choose_start(points, self.k, self.origin, seed=self.seed, metric=method.metric, progress=work.progress)
        return self.run_from(start, points, work)

    def scaled_start(self, work: Work) -> Floats:
        return work.get(StartRequest(self))

    def run_from(self, start: Floats, points: Floats, work: Work) -> RunRecord:
        progress = work.progress
        return self.method.run(points, start, max_iter=self.max_iter, epsilon=self.epsilon, progress=progress).record

    def model(self, work: Work, step: float = -1) -> Model:
        """What the run has learnt at `step`. -1 is the last, and a fraction lies between two steps."""
        points = work.get(FeaturesRequest(self.setup)).points
        if step == 0 and self.origin == "placed":  # with no wait for the run, so that a drag recolours at once
            return self.method.start_model(points, self.scaled_start(work))
        record = work.get(self)
        return self.method.model(points, record, record.iterations if step == -1 else step)


class StartRequest(Request[Floats]):
    """A placed start, (k, d), in the scaled space."""

    run: RunRequest

    def compute(self, work: Work) -> Floats:
        return scaled_centroids(self.run.start, work.get(FeaturesRequest(self.run.setup)), self.run.setup.metric)


class PicksRequest(Request[tuple[Pick, ...]]):
    """How each centroid of a start by k-means++ or farthest point was picked."""

    run: RunRequest

    def compute(self, work: Work) -> tuple[Pick, ...]:
        run, start = self.run, work.get(self.run).history[0]
        return picks_of(points_of(run.setup, work), start, cast(Seeding, run.origin), run.setup.metric, work.progress)


class ChancesRequest(Request[Chances]):
    """Each point's chance of being the next pick, once `picks` centroids of such a start are in place."""

    run: RunRequest
    picks: int

    def compute(self, work: Work) -> Chances:
        run, picked = self.run, work.get(self.run).history[0, : self.picks]
        points = points_of(run.setup, work)
        return chances_after(points, picked, cast(Seeding, run.origin), run.setup.metric, work.progress)


class LabelsRequest(Request[Labels]):
    """Each point's cluster at one step of a run; -1 is the last."""

    run: RunRequest
    step: int = -1
    keep = 6

    def compute(self, work: Work) -> Labels:
        return self.run.model(work, self.step).labels()


class ShownLabelsRequest(Request[Labels | Ints]):
    """The labels at a step as every view shows them: a point that has not joined its cluster yet has label k."""

    run: RunRequest
    step: int = -1

    def compute(self, work: Work) -> Labels | Ints:
        labels, waiting = work.get(LabelsRequest(self.run, self.step)), self.run.model(work, self.step).waiting()
        return labels if waiting is None or not waiting.any() else np.where(waiting, np.int64(self.run.k), labels)


class MovedCostRequest(Request[float]):
    """The cost once the centroids have moved to `step`, and before any point has changed cluster."""

    run: RunRequest
    step: int
    keep = 64

    def compute(self, work: Work) -> float:
        run, labels = self.run, work.get(LabelsRequest(self.run, self.step - 1))
        return run.method.moved_cost(points_of(run.setup, work), work.get(run), self.step, labels)


def matched_tags(record: RunRecord, before: TaggedCentroids, features: Features) -> Tags:
    """A run's tags, matched by overlap to the clusters that were on screen before it."""
    points = _sample(features.points)
    now = final_model(features.points, record).assign(points)
    then = assign(points, scaled_centroids(before.centroids, features, record.metric), record.metric)
    overlap = cross_table(now, then, record.k, len(before.tags))
    matches = match_clusters(overlap)
    shared = overlap[np.arange(record.k), matches]
    either = overlap.sum(axis=1) + overlap.sum(axis=0)[matches] - shared
    return inherited_tags(before.tags, matches, shared >= SAME_GROUP * either)


class TagsRequest(Request[Tags]):
    run: RunRequest
    before: TaggedCentroids
    keep = 150

    def compute(self, work: Work) -> Tags:
        return matched_tags(work.get(self.run), self.before, work.get(FeaturesRequest(self.run.setup)))


@dataclass(frozen=True, eq=False)
class Convergence:
    start: Floats
    centroids: Floats
    cost: float
    estimated: bool


class ConvergenceRequest(Request[Convergence]):
    """Where a placed start would converge, found on a sample when the data is large."""

    run: RunRequest

    def compute(self, work: Work) -> Convergence:
        points = points_of(self.run.setup, work)
        sample = _sample(points)
        start = self.run.scaled_start(work)
        record = self.run.run_from(start, sample, work)
        cost = record.cost if self.run.method.cost_is_mean else record.cost * len(points) / len(sample)
        return Convergence(start, record.centroids, cost, len(sample) < len(points))


@dataclass(frozen=True, eq=False)
class Outcome:
    seed: int  # of the first start that ended here
    times: int
    record: RunRecord


class ManyStartsRequest(Request[tuple[Outcome, ...]]):
    """The distinct ends of `count` starts like `first`, with the seeds that follow its own. Best first."""

    first: RunRequest
    count: int = 20
    keep = 12

    def with_seed(self, seed: int) -> RunRequest:
        return replace(self.first, seed=seed)

    def compute(self, work: Work) -> tuple[Outcome, ...]:
        found: list[Outcome] = []
        for index, seed in enumerate(range(self.first.seed, self.first.seed + self.count)):
            share = part(work.progress, index / self.count, (index + 1) / self.count)
            record = self.with_seed(seed).compute(Work(work.results, share))
            if (at := next((at for at, one in enumerate(found) if self._is_same(one.record, record)), None)) is None:
                found.append(Outcome(seed, 1, record))
            else:
                found[at] = replace(found[at], times=found[at].times + 1)
        return tuple(sorted(found, key=lambda outcome: outcome.record.cost))

    def _is_same(self, one: RunRecord, other: RunRecord) -> bool:
        """The same groups have the same sizes and cost, however they are numbered."""
        return (
            sorted(one.sizes) == sorted(other.sizes) and abs(self.first.method.excess(one.cost, other.cost)) < SAME_END
        )
