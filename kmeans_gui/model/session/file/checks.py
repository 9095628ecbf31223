"""Whether the parts of a loaded session fit each other. Types are checked as it is decoded."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.limits import LARGEST_COUNT, MAX_K, MAX_WEIGHT
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest, SweepRecord, SweepRequest
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.model.tables.feature import Centroids
from kmeans_gui.model.tables.features import Setup, fit_features


def require(holds: object, fault: str) -> None:
    if not holds:
        raise KMeansError(f"it is damaged ({fault}). Open another copy")


def _is(array: Any, dtype: type, shape: tuple[int, ...]) -> bool:
    return bool(array.dtype == dtype and array.shape == shape and np.isfinite(array).all())


def _check_setup(setup: Setup) -> None:
    names = {column.name for column in setup.table.columns}
    require(len(names.intersection(setup.columns)) == len(setup.columns), "a choice of columns is wrong")
    for treatment in setup.treatments:
        require(treatment.column in setup.columns and 0 < treatment.weight <= MAX_WEIGHT, "a column's weight is wrong")
    require(all(condition.column in names for condition in setup.conditions), "a filter is wrong")


def _check_centroids(centroids: Centroids, k: int, setup: Setup) -> None:
    require(len(centroids) == k and all(len(one) == len(setup.columns) for one in centroids), "a start is wrong")
    require(any(None not in column for column in zip(*centroids, strict=True)), "a start is wrong")


def _check_tags(tags: Tags, k: int) -> None:
    require(
        len(tags) == k and all(0 <= tag.colour < MAX_K and 0 < tag.number <= MAX_K for tag in tags), "a legend is wrong"
    )


def _check_settings(k: int, seed: int, max_iter: int, epsilon: float, k_max: int | None) -> None:
    require(1 <= k <= MAX_K and (k_max is None or 1 <= k_max <= MAX_K), "a value of k is wrong")
    require(0 <= seed <= LARGEST_COUNT and 1 <= max_iter <= LARGEST_COUNT and epsilon >= 0, "a run's setting is wrong")


def _check_request(request: RunRequest) -> None:
    _check_setup(request.setup)
    _check_settings(request.k, request.seed, request.max_iter, request.epsilon, request.k_max)
    require(request.is_best or request.method.takes_start != (request.origin == "blocks"), "a run's start is wrong")
    require(request.origin != "sweep" or request.method_name == "kmeans", "a run's method is wrong")
    if request.origin == "placed":
        _check_centroids(request.start, request.k, request.setup)


def _check_scene(scene: Scene) -> None:
    _check_setup(scene.setup)
    controls, display, view = scene.controls, scene.display, scene.view
    _check_settings(controls.k, controls.seed, controls.max_iter, controls.epsilon, controls.k_max)
    for kept in scene.runs:
        _check_request(kept.request)
        _check_tags(kept.own_tags, kept.request.k)
        if kept.before:
            _check_tags(kept.before.tags, len(kept.before.centroids))
            _check_centroids(kept.before.centroids, len(kept.before.tags), kept.request.setup)
    require(scene.current is None or (scene.run and scene.run.request.setup == scene.setup), "the current run is wrong")
    if scene.many_starts:
        _check_request(scene.many_starts.first)
        require(1 <= scene.many_starts.count <= 1000, "a number of starts is wrong")
    names = {None, *(column.name for column in scene.setup.table.columns)}
    require(
        {display.known_labels, display.row_labels} <= names and 0 <= display.contrast <= 1 and (display.top or 0) >= 0,
        "a display setting is wrong",
    )
    require(display.blocks is None or 1 <= display.blocks <= LARGEST_COUNT, "a number of blocks is wrong")
    require(0 < view.speed <= 100 and min(view.step or 0, view.walk or 0) >= 0, "the playhead is wrong")
    for zoom in filter(None, (view.zoom, view.matrix_zoom)):
        require(-1e150 < zoom[0] < zoom[1] < 1e150 and -1e150 < zoom[2] < zoom[3] < 1e150, "the zoom is wrong")


def _shape(setup: Setup) -> tuple[int, int]:
    """That of the setup's points."""
    each, used = fit_features(setup)
    return int(np.count_nonzero(used)), sum(len(feature.dimensions) for feature in each)


def _check_record(record: RunRecord, request: RunRequest, shape: tuple[int, int]) -> None:
    steps, k, setup = len(record.costs), request.k, request.setup
    require(steps and _is(record.history, np.float64, (steps, k, shape[1])), "a run's history is wrong")
    require(
        _is(record.costs, np.float64, (steps,)) and _is(record.changed, np.int64, (steps,)), "a run's cost is wrong"
    )
    require(_is(record.sizes, np.int64, (k,)) and record.metric == setup.metric, "a run's result is wrong")
    require(all(0 <= refill.cluster < k for refill in record.refills), "a refilled cluster is wrong")
    require(record.method == request.method_name, "a run's method is wrong")
    require(request.method.fits(record, shape[0]), "a run's model is wrong")


def _check_sweep(sweep_record: SweepRecord, setup: Setup, shape: tuple[int, int]) -> None:
    for k, record in enumerate(sweep_record.records, 1):
        _check_record(record, RunRequest(setup, "sweep", k), shape)
    verdict, ks = sweep_record.verdict, {None, *range(1, len(sweep_record.records) + 1)}
    require(verdict and {verdict.suggested_k, verdict.elbow} <= ks, "the verdict is wrong")
    for criterion in verdict.criteria if verdict else ():
        require(len(criterion.ks) == len(criterion.values) and ks.issuperset(criterion.ks), "a criterion is wrong")
        require(criterion.choice is None or criterion.choice in criterion.ks, "a criterion is wrong")


def _check_ordering(ordering: Ordering, rows: int) -> None:
    order, parents = ordering.order, ordering.parents
    n = len(order)
    require(n and _is(order, np.int64, (n,)) and _is(parents, np.int64, (n,)), "the VAT order is wrong")
    require(_is(ordering.joins, np.float64, (n,)) and (ordering.sampled or n == rows), "the VAT order is wrong")
    require(order.min() >= 0 and order.max() < rows and len(np.unique(order)) == n, "the VAT order is wrong")
    require(all(0 <= row < rows for row in ordering.farthest) and ordering.diameter >= 0, "the farthest pair is wrong")
    require((parents < np.arange(n)).all() and (parents[1:] >= 0).all(), "the VAT tree is wrong")


def check_session(session: Session, results: Iterable[tuple[Any, Any]]) -> None:
    """Refuses the session, naming the part, where a later step would trip over it."""
    require(0 <= session.index < len(session.pages), "the current page is wrong")
    for scene in session.scenes():
        _check_scene(scene)
    asked, shape_of = set(session.stored_requests()), cache(_shape)
    for request, value in results:
        require(request in asked, "a stored result is wrong")
        if isinstance(request, RunRequest):
            _check_record(value, request, shape_of(request.setup))
        elif isinstance(request, SweepRequest):
            _check_sweep(value, request.setup, shape_of(request.setup))
        elif isinstance(request, OrderingRequest):
            _check_ordering(value, shape_of(request.setup)[0])
        elif isinstance(request, ManyStartsRequest):
            require(value and all(0 <= outcome.seed <= LARGEST_COUNT for outcome in value), "a set of starts is wrong")
            for outcome in value:
                _check_record(outcome.record, request.first, shape_of(request.first.setup))
