"""The frozen session. It holds what was asked for; results are kept beside it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal

from kmeans_gui.model.analysis.outliers.scores import DEFAULT_SCORE, Score
from kmeans_gui.model.files.pictures import count_colours
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.methods.seeding import Seeding
from kmeans_gui.model.session.legend import TaggedCentroids, Tags, plain_tags
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Request
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest, SweepRequest, TagsRequest
from kmeans_gui.model.tables.feature import Treatment
from kmeans_gui.model.tables.features import Setup, default_setup
from kmeans_gui.model.tables.pixel_sample import stretch, unsampled
from kmeans_gui.model.tables.rowsets import RowSet
from kmeans_gui.model.tables.table import Table

Matrix = Literal["given", "shuffled", "vat", "ivat"]
# What a run has from one on rows or columns that were since left out. A shared copy must not give those away.
Inherited = Literal["nothing", "colours", "start"]
Rectangle = tuple[float, float, float, float]  # left, right, bottom, top
CANVAS = "canvas"  # the one subject of a page that is no panel


@dataclass(frozen=True)
class Controls:
    """What the next run and the sweep will use."""

    k: int = 3
    seeding: Seeding = "kmeans++"
    seed: int = 0
    max_iter: int = 300
    epsilon: float = 0.0
    k_max: int | None = None  # None: 10, widened when the answer lies beyond
    method_name: MethodName = "kmeans"
    shelved: tuple[Treatment, ...] = ()  # of columns that have since been unticked


@dataclass(frozen=True)
class Display:
    axes: tuple[str, ...] = ()  # two column names, or none for the default view
    regions: bool = True
    trails: bool = True
    lines: bool = False
    ghosts: bool = True
    bubbles: bool = False
    rings: bool = False  # round flagged outliers
    known_labels: str | None = None
    row_labels: str | None = None  # the column whose cells name the points on the canvas
    criterion: str | None = None  # the curve beside the elbow
    matrix: Matrix = "vat"
    contrast: float = 0.5
    blocks: int | None = None  # None: as many as suggested
    outlier_method: Score = DEFAULT_SCORE
    threshold: float | None = None  # None: the score's own
    top: float | None = None  # flag the oddest rows instead: so many of them or, below 1, this share


@dataclass(frozen=True)
class View:
    """Where the user is looking. Changing it makes no undo step and is no unsaved work."""

    step: int | None = 0  # half-steps into the current run; None is its end
    walk: int | None = None  # rows placed by the VAT walk; None while the transport plays the run
    picks: int | None = None  # centroids picked so far while the start plays; None once it is whole
    placing: bool = False  # the current run has not been played yet, so the next placement replaces it
    speed: float = 1.0
    loop: bool = False
    zoom: Rectangle | None = None
    matrix_zoom: Rectangle | None = None
    selection: RowSet = b""
    cluster_view: Literal["summary", "profile", "silhouette", "labels"] = "summary"
    arrangement: Literal["explore", "results"] = "explore"
    panels: tuple[str, ...] = ()  # those in sight; none for the usual ones


@dataclass(frozen=True)
class KeptRun:
    """A kept run."""

    id: int
    request: RunRequest
    tags: Tags = ()  # none while they are still to be matched to `before`
    before: TaggedCentroids | None = None
    name: str = ""
    how: str = ""  # how its start came about, where the origin does not say
    inherited: Inherited = "nothing"

    @property
    def matching(self) -> TagsRequest | None:
        return TagsRequest(self.request, self.before) if self.before and not self.tags else None

    @property
    def own_tags(self) -> Tags:
        return self.tags or plain_tags(self.request.k)

    @property
    def cluster_names(self) -> frozenset[str]:
        return frozenset(tag.name for tag in self.tags if tag.name)

    @property
    def has_names(self) -> bool:
        return bool(self.name or self.cluster_names)

    @property
    def title(self) -> str:
        return self.name or f"Run {self.id}"


@dataclass(frozen=True)
class Scene:
    """All that a page shows."""

    setup: Setup
    controls: Controls = Controls()
    display: Display = Display()
    view: View = View()
    runs: tuple[KeptRun, ...] = ()
    current: int | None = None  # an entry's id
    compared: int | None = None
    many_starts: ManyStartsRequest | None = None
    new_data: Table | None = None  # a second table, checked against the current run

    def kept_run(self, id: int | None) -> KeptRun | None:
        return next((kept for kept in self.runs if kept.id == id), None)

    @property
    def run(self) -> KeptRun | None:
        return self.kept_run(self.current)

    def runs_under(self, setup: Setup) -> list[KeptRun]:
        """The latest first."""
        return [kept for kept in reversed(self.runs) if kept.request.setup == setup]

    def first_run_on(self, setup: Setup) -> float:
        """The id of the first run on its rows, which is greater for rows that came about later."""
        return min((kept.id for kept in self.runs if kept.request.setup.has_rows_of(setup)), default=inf)

    @property
    def run_on_later_rows(self) -> KeptRun | None:
        """The way back to cells and rows that were changed after those on screen."""
        others = [kept for kept in reversed(self.runs) if not kept.request.setup.has_rows_of(self.setup)]
        latest = max(others, key=lambda kept: self.first_run_on(kept.request.setup), default=None)
        return latest if latest and self.first_run_on(latest.request.setup) > self.first_run_on(self.setup) else None

    @property
    def sweep(self) -> SweepRequest:
        return SweepRequest(self.setup, self.controls.k_max)

    def stored_requests(self) -> Iterator[Request[Any]]:
        """The requests whose results are saved with the session."""
        yield from (kept.request for kept in self.runs)
        yield self.sweep
        yield OrderingRequest(self.setup)
        if self.many_starts:
            yield self.many_starts


@dataclass(frozen=True)
class Page:
    scene: Scene
    title: str = ""
    note: str = ""  # Markdown
    stored: Scene | None = None  # what the page was made to show; `scene` is then a draft of it
    subjects: tuple[str, ...] = (CANVAS,)  # what fills its slide: one or two of the canvas and the panels, by key
    beside: Scene | None = None  # shown next to `scene`, with the same subjects
    crossed: bool = False  # the second subjects of `scene` and `beside` have changed places
    answer: str = ""  # Markdown, hidden until it is asked for
    still: bool = False  # its run is shown as a result, with no playback controls until it is played


@dataclass(frozen=True)
class Session:
    pages: tuple[Page, ...]
    index: int = 0
    for_readers: bool = False  # a shared lesson, which shows no author's hints

    @property
    def page(self) -> Page:
        return self.pages[self.index]

    @property
    def scene(self) -> Scene:
        return self.page.scene

    @property
    def is_lesson(self) -> bool:
        return self.page.stored is not None

    def with_page(self, page: Page) -> Session:
        return replace(self, pages=(*self.pages[: self.index], page, *self.pages[self.index + 1 :]))

    def with_scene(self, scene: Scene) -> Session:
        return self.with_page(replace(self.page, scene=scene))

    def with_each_scene(self, change: Callable[[Scene], Scene]) -> Session:
        def changed(page: Page) -> Page:
            stored, beside = (scene and change(scene) for scene in (page.stored, page.beside))
            return replace(page, scene=change(page.scene), stored=stored, beside=beside)

        return replace(self, pages=tuple(map(changed, self.pages)))

    def scenes(self) -> Iterator[Scene]:
        for page in self.pages:
            yield from filter(None, (page.scene, page.stored, page.beside))

    def stored_requests(self) -> list[Request[Any]]:
        return list(dict.fromkeys(request for scene in self.scenes() for request in scene.stored_requests()))


PICTURE_COLOURS = 8


def new_scene(table: Table, *, is_users: bool = False) -> Scene:
    """A table with no centroids. A picture comes clustered, since its colours are the point of opening it."""
    labels = [column.name for column in table.columns if column.is_label]
    scene = Scene(default_setup(table), display=Display(known_labels=labels[0] if table.tile and labels else None))
    if table.picture is None:
        return scene
    if is_users and stretch(table) > 1:
        scene = replace(scene, setup=replace(scene.setup, exclusions=(unsampled(table),)))
    k = count_colours(table, PICTURE_COLOURS)
    kept = KeptRun(1, RunRequest(scene.setup, "best", k))
    return replace(scene, controls=Controls(k=k), view=View(step=None), runs=(kept,), current=1)


def new_session(table: Table, *, is_users: bool = False) -> Session:
    """A user's own table opens in Results if it has more features than the canvas can show."""
    scene = new_scene(table, is_users=is_users)
    if is_users and len(scene.setup.columns) > 2 and not (table.picture or table.tile):
        scene = replace(scene, view=View(step=None, arrangement="results"))
    return Session((Page(scene),))
