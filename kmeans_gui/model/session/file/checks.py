"""Whether the parts of a loaded session fit each other. Types are checked as it is decoded."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session.legend import Centroids, Tags
from kmeans_gui.model.session.requests.findings import OrderingRequest
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest, SweepRecord, SweepRequest
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.model.tables.features import Setup, used_rows

LARGEST_COUNT = 2**31 - 1


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} does not fit the rest")


def _is(array: Any, dtype: type, shape: tuple[int, ...]) -> bool:
    return bool(array.dtype == dtype and array.shape == shape and np.isfinite(array).all())


def _check_setup(setup: Setup) -> None:
    numeric = {column.name for column in setup.table.columns if column.values is not None}
    _require(len(numeric.intersection(setup.columns)) == len(setup.columns), "a choice of columns")


def _check_centroids(centroids: Centroids, k: int, setup: Setup) -> None:
    _require(len(centroids) == k and all(len(one) == len(setup.columns) for one in centroids), "a start")
    _require(any(None not in column for column in zip(*centroids, strict=True)), "a start")


def _check_tags(tags: Tags, k: int) -> None:
    _require(len(tags) == k and all(0 <= tag.colour < MAX_K and 0 < tag.number <= MAX_K for tag in tags), "a legend")


def _check_settings(k: int, seed: int, max_iter: int, epsilon: float, k_max: int | None) -> None:
    _require(1 <= k <= MAX_K and (k_max is None or 1 <= k_max <= MAX_K), "a value of k")
    _require(0 <= seed <= LARGEST_COUNT and 1 <= max_iter <= LARGEST_COUNT and epsilon >= 0, "a run's setting")


def _check_fit(fit: RunRequest) -> None:
    _check_setup(fit.setup)
    _check_settings(fit.k, fit.seed, fit.max_iter, fit.epsilon, fit.k_max)
    if fit.origin == "placed":
        _check_centroids(fit.start, fit.k, fit.setup)


def _check_scene(scene: Scene) -> None:
    _check_setup(scene.setup)
    controls, display, view = scene.controls, scene.display, scene.view
    _check_settings(controls.k, controls.seed, controls.max_iter, controls.epsilon, controls.k_max)
    for entry in scene.runs:
        _check_fit(entry.fit)
        _check_tags(entry.own_tags, entry.fit.k)
        if entry.before:
            _check_tags(entry.before.tags, len(entry.before.centroids))
            _check_centroids(entry.before.centroids, len(entry.before.tags), entry.fit.setup)
    _require(scene.current is None or (scene.run and scene.run.fit.setup == scene.setup), "the current run")
    if scene.many_starts:
        _check_fit(scene.many_starts.first)
        _require(1 <= scene.many_starts.count <= 1000, "a number of starts")
    names = {None, *(column.name for column in scene.setup.table.columns)}
    _require(display.known_labels in names and 0 <= display.contrast <= 1, "a display setting")
    _require(display.blocks is None or 1 <= display.blocks <= LARGEST_COUNT, "a number of blocks")
    _require(0 < view.speed <= 100 and min(view.step or 0, view.walk or 0) >= 0, "the playhead")
    for zoom in filter(None, (view.zoom, view.matrix_zoom)):
        _require(-1e150 < zoom[0] < zoom[1] < 1e150 and -1e150 < zoom[2] < zoom[3] < 1e150, "the zoom")


def _check_trace(trace: RunRecord, k: int, setup: Setup) -> None:
    steps = len(trace.costs)
    _require(steps and _is(trace.history, np.float64, (steps, k, len(setup.columns))), "a run's history")
    _require(_is(trace.costs, np.float64, (steps,)) and _is(trace.changed, np.int64, (steps,)), "a run's costs")
    _require(_is(trace.sizes, np.int64, (k,)) and trace.metric == setup.metric, "a run's result")
    _require(all(0 <= refill.cluster < k for refill in trace.refills), "a refilled cluster")


def _check_sweep(swept: SweepRecord, setup: Setup) -> None:
    for k, trace in enumerate(swept.traces, 1):
        _check_trace(trace, k, setup)
    verdict, ks = swept.verdict, {None, *range(1, len(swept.traces) + 1)}
    _require(verdict and {verdict.suggested_k, verdict.elbow} <= ks, "the verdict")
    for criterion in verdict.criteria if verdict else ():
        _require(len(criterion.ks) == len(criterion.values) and ks.issuperset(criterion.ks), "a criterion")
        _require(criterion.choice is None or criterion.choice in criterion.ks, "a criterion")


def _check_ordering(ordering: Ordering, setup: Setup) -> None:
    order, parents, rows = ordering.order, ordering.parents, int(np.count_nonzero(used_rows(setup)))
    n = len(order)
    _require(n and _is(order, np.int64, (n,)) and _is(parents, np.int64, (n,)), "the VAT order")
    _require(_is(ordering.joins, np.float64, (n,)) and (ordering.sampled or n == rows), "the VAT order")
    _require(order.min() >= 0 and order.max() < rows and len(np.unique(order)) == n, "the VAT order")
    _require(all(0 <= row < rows for row in ordering.farthest) and ordering.diameter >= 0, "the farthest pair")
    _require((parents < np.arange(n)).all() and (parents[1:] >= 0).all(), "the VAT tree")


def check_session(session: Session, results: Iterable[tuple[Any, Any]]) -> None:
    """Raises ValueError, naming the part, where a later step would trip over it."""
    _require(0 <= session.index < len(session.pages), "the current page")
    for scene in session.scenes():
        _check_scene(scene)
    asked = set(session.stored_requests())
    for request, value in results:
        _require(request in asked, "a stored result")
        if isinstance(request, RunRequest):
            _check_trace(value, request.k, request.setup)
        elif isinstance(request, SweepRequest):
            _check_sweep(value, request.setup)
        elif isinstance(request, OrderingRequest):
            _check_ordering(value, request.setup)
        elif isinstance(request, ManyStartsRequest):
            _require(value and all(0 <= outcome.seed <= LARGEST_COUNT for outcome in value), "a set of starts")
            for outcome in value:
                _check_trace(outcome.trace, request.first.k, request.first.setup)
