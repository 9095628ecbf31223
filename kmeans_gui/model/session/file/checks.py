"""Whether the parts of a loaded session fit each other. Types and ranges are checked as it is decoded."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.methods.run import RunRecord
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
        require(treatment.column in setup.columns, "a column's treatment is wrong")
    require(all(condition.column in names for condition in setup.conditions), "a filter is wrong")


def _check_centroids(centroids: Centroids, k: int, setup: Setup) -> None:
    require(len(centroids) == k and all(len(one) == len(setup.columns) for one in centroids), "a start is wrong")
    require(any(None not in column for column in zip(*centroids, strict=True)), "a start is wrong")


def _check_request(request: RunRequest) -> None:
    _check_setup(request.setup)
    require(request.is_best or request.method.takes_start != (request.origin == "blocks"), "a run's start is wrong")
    require(request.origin != "sweep" or request.method_name == "kmeans", "a run's method is wrong")
    if request.origin == "placed":
        _check_centroids(request.start, request.k, request.setup)


def _check_scene(scene: Scene) -> None:
    _check_setup(scene.setup)
    display, view = scene.display, scene.view
    for kept in scene.runs:
        _check_request(kept.request)
        require(len(kept.own_tags) == kept.request.k, "a legend is wrong")
        if kept.before:
            _check_centroids(kept.before.centroids, len(kept.before.tags), kept.request.setup)
    require(scene.current is None or (scene.run and scene.run.request.setup == scene.setup), "the current run is wrong")
    if scene.many_starts:
        _check_request(scene.many_starts.first)
    names = {None, *(column.name for column in scene.setup.table.columns)}
    require({display.known_labels, display.row_labels} <= names, "a display setting is wrong")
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
    for page in session.pages:
        require(len(set(page.subjects)) == len(page.subjects), "a page's subjects are wrong")
        require(page.stored or not page.beside, "a page's second scene is wrong")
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
            require(value, "a set of starts is wrong")
            for outcome in value:
                _check_record(outcome.record, request.first, shape_of(request.first.setup))
