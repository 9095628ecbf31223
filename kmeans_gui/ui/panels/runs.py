"""The runs panel: every kept run, how it compares with the best, and the ends of many starts."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QKeyEvent
from PySide6.QtWidgets import QLayout, QListView

from kmeans_gui.model.basics import Mask
from kmeans_gui.model.methods.catalogue import final_model
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.model.session.ranking import excess_words, lowest_cost, settings_words
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.findings import DisagreementRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ORIGIN_NAMES, ManyStartsRequest, Outcome, matched_tags
from kmeans_gui.model.session.state import KeptRun
from kmeans_gui.model.words import counted
from kmeans_gui.ui.canvas.thumbnails import scatter_thumbnail, shown_points
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.colours import cluster_colours
from kmeans_gui.ui.look.keys import DELETE_KEYS
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.panels.panel import Panel, Place, Services, exploring
from kmeans_gui.ui.widgets.cards import Cards
from kmeans_gui.ui.widgets.controls import Choice, button, tool_button
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import boxed, column, label, row
from kmeans_gui.ui.widgets.sheet import Block, Text

THUMBNAIL = QSize(104, 66)


class OutcomePicturesRequest(Request[tuple[QImage, ...]]):
    """A thumbnail of each distinct end of the random starts."""

    starts: ManyStartsRequest
    axes: tuple[str, ...]
    on_screen: TaggedCentroids  # whose colours the thumbnails follow
    theme: Theme

    def compute(self, work: Work) -> tuple[QImage, ...]:
        setup, outcomes = self.starts.first.setup, work.get(self.starts)
        features, plane = work.get(FeaturesRequest(setup)), work.get(PlaneRequest(setup, self.axes))
        points, best = features.points[shown_points(plane)], outcomes[0].record
        like = self.on_screen
        if not like.tags:
            like = TaggedCentroids.at(best.centroids, features, plain_tags(best.k))
        pictures: list[QImage] = []
        for record in (outcome.record for outcome in outcomes):
            work.progress(len(pictures) / len(outcomes))
            colours = cluster_colours(self.theme, matched_tags(record, like, features), setup, features, record)
            labels = final_model(features.points, record).assign(points)
            pictures.append(scatter_thumbnail(plane, labels, colours, THUMBNAIL))
        return tuple(pictures)


class RunsPanel(Panel):
    key, title = "runs", "Runs"
    place = Place("tab", 70, exploring)

    def build(self, store: Store, services: Services) -> QLayout:
        self._outcomes: Watch[tuple[Outcome, ...]] = self.watch()
        self._pictures: Watch[tuple[QImage, ...]] = self.watch(preview=True)
        self._disagreement: Watch[Mask] = self.watch()
        self._listed: list[KeptRun] = []
        self.grid = Grid("Runs")
        self.grid.picked.connect(self._restore)
        self.grid.edited.connect(lambda at, name: store.edit("Name run", edits.name_run, self._listed[at].id, name))
        self.cards = Cards("Ends of the random starts", THUMBNAIL, THUMBNAIL + QSize(22, 46))
        self.cards.setFlow(QListView.Flow.LeftToRight)
        self.cards.setWrapping(False)
        self.cards.itemClicked.connect(self._show_outcome)
        self.cards.itemActivated.connect(self._show_outcome)
        self.tally = label(role="muted", wrap=True)
        close = button("Back to the runs", lambda: store.edit("Close the starts", edits.close_many_starts), "link")
        side = boxed(column(self.tally, close, None))
        side.setFixedWidth(124)
        self._starts = boxed(row(side, self.cards, grow=self.cards))
        self.compare = Choice(
            "Mark the points on which another run disagrees",
            lambda id: store.edit("Compare runs", edits.compare_with, id),
            letters=11,
        )
        self.difference = label(role="muted")
        starts, delete = services.actions["many_starts"], services.actions["delete_run"]
        self._tools = boxed(row(tool_button(starts, text=True), self.compare, tool_button(delete)))
        self.extras.addWidget(self._tools)
        return column(self.grid, self._starts, self.difference, spacing=2)

    def present(self, *, concealed: bool) -> None:
        """A slide shows the runs, and has no use for the buttons that manage them."""
        self._tools.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS and self.store.scene.current is not None:
            self.store.edit("Delete run", edits.delete_run, self.store.scene.current)
        else:
            event.ignore()

    def pictured(self) -> list[Block | Text]:
        if self.store.scene.many_starts:
            return [Text(self.tally.text(), 14, strong=True), self.cards.whole(self.store.theme)]
        return [self.grid.whole(self.store.theme)]

    def forget(self) -> None:
        super().forget()
        self._listed = []

    def _restore(self, spans: list[range]) -> None:
        if spans and (id := self._listed[spans[0].start].id) != self.store.scene.current:
            self.store.edit("Restore run", edits.restore_run, id)

    def _show_outcome(self) -> None:
        store, starts, outcomes = self.store, self.store.scene.many_starts, self._outcomes.value
        if starts and outcomes:
            outcome = outcomes[self.cards.currentRow()]
            store.results.put(starts.with_seed(outcome.seed), outcome.record)
            store.edit("Show an outcome", edits.show_run, self._ended_centroids(), starts.with_seed(outcome.seed))

    def _ended_centroids(self) -> TaggedCentroids:
        record, features = self.store.record.value, self.store.features.value
        if record and features:
            return TaggedCentroids.at(record.centroids, features, self.store.tags)
        return TaggedCentroids()

    def refresh(self) -> str | None:
        scene = self.store.scene
        self._refresh_comparison()
        self.grid.setVisible(scene.many_starts is None)
        self._starts.setVisible(scene.many_starts is not None)
        outcomes = self._outcomes.want(scene.many_starts)
        if scene.many_starts:
            return self._refresh_starts(outcomes)
        self._pictures.want(None)
        self._refresh_runs()
        return None if scene.runs else "Each run is kept here. Click on the canvas, or choose New start or Best fit."

    def _refresh_comparison(self) -> None:
        scene, request = self.store.scene, self.store.ended_run
        if self.differs("comparison", scene.runs, scene.current, scene.compared):
            others = {kept.id: f"vs {kept.title}" for kept in reversed(scene.runs) if kept.id != scene.current}
            self.compare.offer({None: "Compare with…" if scene.compared is None else "Stop comparing"} | others)
            self.compare.show_value(scene.compared if scene.compared in others else None)
            self.compare.setEnabled(bool(others) and scene.current is not None)
        other = scene.kept_run(scene.compared) if scene.compared != scene.current else None
        differing = self._disagreement.want(DisagreementRequest(request, other.request) if request and other else None)
        if other and differing is not None:
            self.difference.setText(
                f"{other.title} disagrees on {counted(int(np.count_nonzero(differing)), 'point')}, ringed."
            )
        self.difference.setVisible(differing is not None)

    def _refresh_starts(self, outcomes: tuple[Outcome, ...] | None) -> str | None:
        store, starts = self.store, self.store.scene.many_starts
        assert starts is not None
        if outcomes is None:
            self._pictures.want(None)
            return f"Running {starts.count} random starts…"
        if self.differs("outcomes", outcomes):
            best, cost = outcomes[0].record.cost, starts.first.method.cost_name
            captions = [f"{one.times} of {starts.count}\n{excess_words(one.record, best)}" for one in outcomes]
            self.cards.fill(captions, [f"{cost} {number(one.record.cost, 6)}. Click to show." for one in outcomes])
            self.tally.setText(
                f"{starts.count} starts on random rows with k = {starts.first.k} had {counted(len(outcomes), 'end')}."
            )
        pictures = self._pictures.want(
            OutcomePicturesRequest(starts, store.scene.display.axes, self._ended_centroids(), store.theme)
        )
        if pictures and self.differs("pictures", id(pictures), outcomes):
            self.cards.show_pictures(pictures)
        return None

    def _record_of(self, kept: KeptRun) -> RunRecord | None:
        """None for an unplayed start while previews are off, so that a class can guess its end first."""
        scene = self.store.scene
        secret = kept.id == scene.current and scene.view.placing and scene.view.step == 0 and not scene.display.ghosts
        return None if secret else self.store.results.peek(kept.request)

    def _refresh_runs(self) -> None:
        scene, results = self.store.scene, self.store.results
        listed = list(reversed(scene.runs))
        records, sweep_record = [self._record_of(kept) for kept in listed], results.peek(scene.sweep)
        lowest = scene.run and lowest_cost(scene, results, scene.run.request)
        if not self.differs("runs", scene.runs, scene.current, records, sweep_record, scene.setup, lowest):
            return
        self._listed, muted = listed, QColor(self.store.theme.muted)

        def cell(at: int, column: int) -> Cell:
            kept, record = listed[at], records[at]
            request, ink = kept.request, None if kept.request.setup == scene.setup else muted
            if column == 0:
                return Cell(kept.title, ink=ink, help="Double-click to name this run and keep it", editable=kept.name)
            start, settings = kept.how or ORIGIN_NAMES[request.origin], settings_words(request.setup, scene.setup)
            figures = ["–"] * 3
            if record:
                lowest = lowest_cost(scene, results, request)
                excess = excess_words(record, record.cost if lowest is None else lowest)
                figures = [str(record.iterations), number(record.cost, 6), excess]
            start = f"{request.method.title}: {start.lower()}" if request.method_name != "kmeans" else start
            words = [start, str(request.k), *figures, settings]
            return Cell(words[column - 1], ink=muted if column == len(words) else ink)

        above = Heading("Above best", True, "Against the best found for this method and k, under the same settings")
        costs = {kept.request.method.cost_name for kept in listed}
        cost = Heading(
            min(costs) if len(costs) == 1 and len(min(costs)) < 16 else "Cost", True, "; ".join(sorted(costs))
        )
        numbers = [Heading("k", True), Heading("Iterations", True), cost]
        name = Heading("Name", width=self.store.theme.px(120))
        headings = [name, Heading("Start"), *numbers, above, Heading("Other settings")]
        one_setup = all(kept.request.setup == scene.setup for kept in listed)
        self.grid.fill(headings[:-1] if one_setup else headings, len(listed), cell)
        self.grid.mark(next((at for at, kept in enumerate(listed) if kept.id == scene.current), None))
