"""The one place that holds the session. Gestures send it edits; everything on screen reads from it."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.methods.run import Moment, RunRecord, moment_of
from kmeans_gui.model.session import edits, pages
from kmeans_gui.model.session.history import History
from kmeans_gui.model.session.legend import TaggedCentroids, Tags
from kmeans_gui.model.session.names import names_request
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest, ShownLabelsRequest
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.model.tables.features import Features
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.core.jobs import Jobs
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.colours import cluster_colours
from kmeans_gui.ui.look.theme import Theme


class Store(QObject):
    changed = Signal()  # the session, a shared result or the theme
    interrupted = Signal()  # the scene changed under whatever gesture is going on
    replaced = Signal()  # by another document

    def __init__(self, session: Session, jobs: Jobs, theme: Theme) -> None:
        super().__init__()
        self.jobs, self.theme = jobs, theme
        self.results = Results()
        self.history = History(session)
        self.saved_revision: object = self.history.revision
        self.path: Path | None = None  # where Save writes
        self.inputs: set[Path] = set()  # files that no export may overwrite
        self.name = session.scene.setup.table.name
        self.problem = ""  # the last refusal; it goes with the next edit
        self._tool = "centroids"
        self._draft: Session | None = None
        self.presenting = False
        self.revealed = False  # the page's answer is on show
        self._page: object = self.history, session.index
        self._shipped: Session | None = None  # the document as it was opened, if it is a lesson of the program's
        self.features: Watch[Features] = self.watch(self.publish, compiled=False)
        self.plane: Watch[Plane] = self.watch(self.publish, compiled=False)
        self.record: Watch[RunRecord] = self.watch(self.publish)
        self._matched_tags: Watch[Tags] = self.watch(self.publish)
        self._named_tags: Watch[Tags] = self.watch(self.publish)
        jobs.warmed.connect(self.publish)

    def watch(self, on_change: Callable[[], None], **options: bool) -> Watch[Any]:
        return Watch(self.jobs, lambda: self.results, on_change, **options)

    @property
    def session(self) -> Session:
        return self._draft or self.history.session

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def exploring(self) -> bool:
        return self.scene.view.arrangement == "explore"

    @property
    def tool(self) -> str:
        """In Results a click inspects a row, and never changes the clusters."""
        return self._tool if self.exploring else "select"

    @property
    def drafting(self) -> bool:
        return self._draft is not None

    @property
    def modified(self) -> bool:
        """What is tried in a shipped lesson is no unsaved work, but what is written in it is."""
        if self.is_shipped and self._shipped:
            return pages.reset_all(self.history.session).pages != self._shipped.pages
        return self.history.revision is not self.saved_revision

    @property
    def is_shipped(self) -> bool:
        return self._shipped is not None and self.path is None

    @property
    def answer_is_hidden(self) -> bool:
        return bool(self.session.page.answer) and not self.revealed

    @property
    def run_request(self) -> RunRequest | None:
        return run.request if (run := self.scene.run) else None

    @property
    def finished_request(self) -> RunRequest | None:
        """The current run once its result is here, unless a gesture is changing it."""
        settled = self.scene.run is self.history.session.scene.run
        return self.run_request if self.record.value and settled else None

    @property
    def ended_run(self) -> RunRequest | None:
        """The current run while the playhead is at its end. What describes the end would contradict an earlier step."""
        return self.finished_request if self.moment and self.moment.at_end else None

    @property
    def moment(self) -> Moment | None:
        return moment_of(self.record.value, self.scene.view.step) if self.record.value else None

    @property
    def picks(self) -> int | None:
        """How many centroids are on screen while the start plays pick by pick."""
        request, view = self.run_request, self.scene.view
        return request.picks_at(view.step, view.picks) if request else None

    @property
    def labels_at_playhead(self) -> ShownLabelsRequest | None:
        """None before the first assign, when the points have no cluster yet."""
        request, moment = self.finished_request, self.moment
        return ShownLabelsRequest(request, moment.shown_step) if request and moment and moment.position else None

    @property
    def tags(self) -> Tags:
        run = self.scene.run
        return self._matched_tags.value or (run.own_tags if run else ())

    @property
    def colours(self) -> tuple[QColor, ...]:
        return cluster_colours(self.theme, self.tags, self.scene.setup, self.features.value, self.record.value)

    @cached_property
    def shown_centroids(self) -> TaggedCentroids:
        """The centroids at the playhead, in the file's units. Cached until the next `publish`."""
        request, record, features, moment = self.run_request, self.record.value, self.features.value, self.moment
        if request is None:
            return TaggedCentroids()
        as_placed = (
            request.origin == "placed" and self.scene.view.step == 0 and all(None not in c for c in request.start)
        )
        if record and features and moment and not as_placed:
            marks = request.method.marks(record, moment.centroid_step)
            return TaggedCentroids.at(marks[: self.picks], features, self.tags[: self.picks])
        return TaggedCentroids(request.start, self.tags) if request.start else TaggedCentroids()

    def publish(self) -> None:
        """Ask for the results that the scene needs, and tell every view to refresh."""
        scene = self.scene
        run = scene.run
        if self._page != (page := (self.history, self.session.index)):
            self._page, self.revealed = page, False
            self._tool = "centroids" if scene.setup.table.n_rows else "paint"
        for watch in self.features, self.plane, self.record:
            watch.preview = self.drafting
        self.features.want(FeaturesRequest(scene.setup))
        self.plane.want(PlaneRequest(scene.setup, scene.display.axes))
        # A start that is being dragged is run once, on release.
        self.record.want(run.request if run and not (self.drafting and scene.view.step == 0) else None)
        self._matched_tags.want(run.matching if run and self.record.value else None)
        self._inherit_names()
        self.__dict__.pop("shown_centroids", None)
        self.changed.emit()

    def _inherit_names(self) -> None:
        """They follow from the runs that are kept, so writing them down is no edit."""
        run, stored = self.scene.run, self.session.page.stored
        is_ready = run and self.record.value and (self._matched_tags.value or not run.matching) and not self.drafting
        is_wanted = is_ready and not (stored and run in stored.runs)  # a page stays as its author left it
        tags = self._named_tags.want(names_request(self.scene, self.tags) if is_wanted else None)
        if tags and any(tag.name for tag in tags):
            self.history.look(self.session.with_scene(edits.inherit_names(self.scene, tags)))
            self._matched_tags.want(None)

    def refuse(self, problem: str) -> None:
        """Show `problem` over the canvas until the next edit; "" clears it."""
        self.problem = problem
        self.changed.emit()

    def _interrupt(self) -> None:
        self._draft, self.problem = None, ""
        self.interrupted.emit()

    def edit_session(self, label: str, change: Callable[[Session], Session]) -> None:
        self._interrupt()
        try:
            self.history.commit(change(self.history.session), label)
        except KMeansError as error:
            self.problem = str(error)
        self._settle()

    def edit(self, label: str, change: Callable[..., Scene], *args: Any, **keywords: Any) -> None:
        """Commit `change(scene, *args)` as one undo step."""
        self.edit_session(label, lambda session: session.with_scene(change(session.scene, *args, **keywords)))

    def draft(self, change: Callable[..., Scene], *args: Any, **keywords: Any) -> None:
        """Show `change(scene, *args)` for the length of a gesture. Each draft starts from the committed scene."""
        committed = self.history.session
        try:
            self._draft = committed.with_scene(change(committed.scene, *args, **keywords))
        except KMeansError as error:
            self.problem = str(error)
        self.publish()

    def commit_draft(self, label: str) -> None:
        if draft := self._draft:
            self.edit_session(label, lambda _: draft)

    def drop_draft(self) -> None:
        self._interrupt()
        self.publish()

    def look(self, **view: Any) -> None:
        """Change the view: no undo step, and no modified mark."""
        if self._draft:
            self._draft = self._draft.with_scene(edits.with_view(self._draft.scene, **view))
        self.history.look(self.history.session.with_scene(edits.with_view(self.history.session.scene, **view)))
        self.publish()

    def browse(self, change: Callable[[Session], Session]) -> None:
        """As `look`, for the whole session."""
        self._interrupt()
        self.history.look(change(self.history.session))
        self.publish()

    def undo(self) -> None:
        if not self.drafting:
            self.history.undo()
        self._interrupt()
        self._settle()

    def redo(self) -> None:
        self._interrupt()
        self.history.redo()
        self._settle()

    def _settle(self) -> None:
        self.results.pin(self.session.stored_requests())
        self.publish()

    def replace(
        self,
        session: Session,
        results: Results,
        name: str,
        path: Path | None = None,
        *,
        modified: bool = False,
        shipped: bool = False,
    ) -> None:
        """Take another document."""
        self._interrupt()
        self.results, self.history = results, History(session)
        self.saved_revision = None if modified else self.history.revision
        self.name, self.path = name, path
        self._shipped = pages.reset_all(session) if shipped else None
        for watch in self.features, self.plane, self.record:
            watch.want(None)
        self.replaced.emit()
        self._settle()

    def reveal(self, revealed: bool) -> None:
        """Show or hide the page's answer. A page turn hides it."""
        self.revealed = revealed
        self.publish()

    def set_tool(self, tool: str) -> None:
        self._tool = tool
        self.drop_draft()
