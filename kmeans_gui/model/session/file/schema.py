"""The stored form of a session. These classes, and those in `tables.py`, are the file format.

Each is paired with the live class whose attributes it stores. When one of those is renamed, keep its key in the file
with `new_name: kind = field(name="old_name")`. A default says what a file without that key means.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field
from numpy import ndarray

from kmeans_gui.model.analysis.choose_k import verdict
from kmeans_gui.model.analysis.vat import matrix
from kmeans_gui.model.limits import LARGEST_COUNT, MAX_K, MAX_WEIGHT
from kmeans_gui.model.methods import run
from kmeans_gui.model.session import legend, state
from kmeans_gui.model.session.requests import data, runs
from kmeans_gui.model.tables import feature, features, filters
from kmeans_gui.model.tables.table import Table

Kind = TypeVar("Kind", bound=type)
_STORED: dict[type, Any] = {}
_LIVE: dict[type, type] = {}


class Stored(Struct, forbid_unknown_fields=True):
    """A field that this release does not know comes from a later one, and must not be dropped."""


class TableLink:
    """Stands for a table, which the file holds once and refers to by its place."""

    def __init__(self, table: Table) -> None:
        self.table = table


def _stores(live: type) -> Callable[[Kind], Kind]:
    def pair(stored: Kind) -> Kind:
        _STORED[live], _LIVE[stored] = stored, live
        return stored

    return pair


def translated(value: Any) -> Any:
    """A live object in its stored form, or a stored one as a live object, with all that it holds."""
    kind = type(value)
    if kind in (Table, TableLink):
        return TableLink(value) if kind is Table else value.table
    if other := _STORED.get(kind) or _LIVE.get(kind):
        names = _STORED.get(kind, kind).__struct_fields__
        return other(**{name: translated(getattr(value, name)) for name in names})
    return tuple(map(translated, value)) if kind is tuple else value


K = Annotated[int, Meta(ge=1, le=MAX_K)]
Count = Annotated[int, Meta(ge=0, le=LARGEST_COUNT)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST_COUNT)]
Amount = Annotated[float, Meta(ge=0)]
Metric = Literal["euclidean", "manhattan"]
Method = Literal["kmeans", "mixture", "linkage"]
Seeding = Literal["kmeans++", "random_rows", "random_positions", "farthest"]
Centroids = tuple[tuple[float | tuple[tuple[str, float], ...] | None, ...], ...]
Rectangle = tuple[float, float, float, float]


@_stores(feature.Treatment)
class Treatment(Stored):
    column: str
    transform: Literal["auto", "linear", "log", "ordered", "unordered"]
    weight: Annotated[float, Meta(gt=0, le=MAX_WEIGHT)]
    order: tuple[str, ...]


@_stores(filters.Condition)
class Condition(Stored):
    column: str
    comparison: Literal["=", "!=", "<", "<=", ">", ">="]
    value: float | str


@_stores(filters.Exclusion)
class Exclusion(Stored):
    words: str
    rows: bytes


@_stores(features.Setup)
class Setup(Stored):
    table: TableLink
    columns: tuple[str, ...]
    scaling: Literal["auto", "zscore", "minmax", "none"]
    metric: Metric
    fill_missing: bool
    codes_are_missing: bool
    erased: bytes
    treatments: tuple[Treatment, ...] = ()
    conditions: tuple[Condition, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()


@_stores(runs.RunRequest)
class RunRequest(Stored):
    setup: Setup
    origin: Literal[Seeding, "placed", "best", "sweep", "blocks"]
    k: K
    seed: Count
    start: Centroids
    max_iter: Positive
    epsilon: Amount
    k_max: K | None
    method_name: Method = "kmeans"


@_stores(runs.SweepRequest)
class SweepRequest(Stored):
    setup: Setup
    k_max: K | None
    seed: Count


@_stores(data.OrderingRequest)
class OrderingRequest(Stored):
    setup: Setup


@_stores(runs.ManyStartsRequest)
class ManyStartsRequest(Stored):
    first: RunRequest
    count: Annotated[int, Meta(ge=1, le=1000)]


@_stores(legend.Tag)
class Tag(Stored):
    number: K
    colour: Annotated[int, Meta(ge=0, lt=MAX_K)]
    name: str


@_stores(legend.TaggedCentroids)
class TaggedCentroids(Stored):
    centroids: Centroids
    tags: tuple[Tag, ...]


@_stores(state.KeptRun)
class KeptRun(Stored):
    id: int
    request: RunRequest
    tags: tuple[Tag, ...]
    before: TaggedCentroids | None
    name: str
    how: str = ""
    inherited: Literal["nothing", "colours", "start"] = "nothing"


@_stores(state.Controls)
class Controls(Stored):
    k: K
    seeding: Seeding
    seed: Count
    max_iter: Positive
    epsilon: Amount
    k_max: K | None
    method_name: Method = "kmeans"
    shelved: tuple[Treatment, ...] = ()


@_stores(state.Display)
class Display(Stored):
    axes: tuple[str, ...]
    regions: bool
    trails: bool
    lines: bool
    ghosts: bool
    bubbles: bool
    rings: bool
    known_labels: str | None
    criterion: str | None
    matrix: Literal["given", "shuffled", "vat", "ivat"]
    contrast: Annotated[float, Meta(ge=0, le=1)]
    blocks: Positive | None
    outlier_method: Literal["neighbours", "relative", "distance"]
    threshold: float | None
    top: Amount | None = None
    row_labels: str | None = None


@_stores(state.View)
class View(Stored):
    step: Count | None
    walk: Count | None
    placing: bool
    speed: Annotated[float, Meta(gt=0, le=100)]
    loop: bool
    zoom: Rectangle | None
    matrix_zoom: Rectangle | None
    selection: bytes
    cluster_view: Literal["summary", "profile", "silhouette", "labels"]
    panels: tuple[str, ...]
    arrangement: Literal["explore", "results"] = "explore"
    picks: Count | None = None


@_stores(state.Scene)
class Scene(Stored):
    setup: Setup
    controls: Controls
    display: Display
    view: View
    runs: tuple[KeptRun, ...]
    current: int | None
    compared: int | None
    many_starts: ManyStartsRequest | None
    new_data: TableLink | None


@_stores(state.Page)
class Page(Stored):
    scene: Scene
    title: str
    note: str
    stored: Scene | None
    subjects: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)] = ("canvas",)
    beside: Scene | None = None
    crossed: bool = False
    answer: str = ""
    still: bool = False


@_stores(state.Session)
class Session(Stored):
    pages: tuple[Page, ...]
    index: int
    for_readers: bool = False


@_stores(run.Refill)
class Refill(Stored):
    step: int
    cluster: int
    row: int


@_stores(run.RunRecord)
class RunRecord(Stored):
    history: ndarray
    costs: ndarray
    changed: ndarray
    sizes: ndarray
    stop: Literal["converged", "epsilon", "max_iter"]
    metric: Metric
    refills: tuple[Refill, ...]
    polished: bool
    method: Method = "kmeans"
    parameters: dict[str, ndarray] = field(default_factory=dict)


@_stores(verdict.Criterion)
class Criterion(Stored):
    name: str
    ks: tuple[int, ...]
    values: tuple[float, ...]
    choice: int | None
    sample_size: int | None
    higher_is_better: bool


@_stores(verdict.Caveat)
class Caveat(Stored):
    kind: Literal["strays", "stray_clusters", "small_segments", "short_range"]
    count: int


@_stores(verdict.Verdict)
class Verdict(Stored):
    status: Literal["clusters", "shapes", "continuum", "none", "too_few_rows"]
    suggested_k: int
    method: Method
    elbow: int | None
    criteria: tuple[Criterion, ...]
    explained: float | None = None
    caveats: tuple[Caveat, ...] = ()
    stored_sentence: str = ""


@_stores(runs.SweepRecord)
class SweepRecord(Stored):
    records: tuple[RunRecord, ...]
    verdict: Verdict | None


@_stores(matrix.Ordering)
class Ordering(Stored):
    order: ndarray
    joins: ndarray
    parents: ndarray
    farthest: tuple[int, int]
    diameter: float
    sampled: bool
    metric: Metric


@_stores(runs.Outcome)
class Outcome(Stored):
    seed: Count
    times: int
    record: RunRecord


class Document(Stored):
    """All of `session.json` but its tables. A table is written as its place among those, and an array as its number."""

    format: str
    version: int
    session: Session
    runs: tuple[tuple[RunRequest, RunRecord], ...]
    sweeps: tuple[tuple[SweepRequest, SweepRecord], ...]
    orderings: tuple[tuple[OrderingRequest, Ordering], ...]
    many_starts: tuple[tuple[ManyStartsRequest, tuple[Outcome, ...]], ...]
