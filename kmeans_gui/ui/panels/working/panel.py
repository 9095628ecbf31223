"""The Working panel, which is the pseudocode beside the arithmetic at the playhead, and the pseudocode alone."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.methods.working.pseudocode import Pseudocode
from kmeans_gui.model.methods.working.table import Working
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.working import pseudocode_at, working_request
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.panels.working.cells import as_text
from kmeans_gui.ui.panels.working.code_view import PICTURE_WIDTH, CodeView, code_block
from kmeans_gui.ui.panels.working.table_view import IN_WINDOW, ON_SLIDE, TableView
from kmeans_gui.ui.panels.working.typesetting import working_block
from kmeans_gui.ui.widgets.controls import icon_button, tool_button
from kmeans_gui.ui.widgets.layouts import column
from kmeans_gui.ui.widgets.sheet import Block, Text

WIDE = 1.8  # width over height, from which the pseudocode stands beside the table and not above it
CODE_ACROSS, CODE_DOWN = 0.34, 0.38  # its share of the width, and its largest of the height
GAP = 16


def _pseudocode(store: Store, ordering: Watch[Ordering]) -> Pseudocode:
    scene = store.scene
    walk = ordering.want(None if scene.view.walk is None else OrderingRequest(scene.setup))
    return pseudocode_at(scene, store.record.value, len(walk.order) if walk else None)


class _Spread(QWidget):
    """The pseudocode and the table, side by side or one above the other, as suits the shape of the room."""

    def __init__(self, code: CodeView, table: TableView) -> None:
        super().__init__()
        self._code, self._table = code, table
        code.setParent(self)
        table.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 80)

    def arrange(self) -> None:
        width, height = self.width(), self.height()
        if width > WIDE * height:
            edge = round(width * CODE_ACROSS)
            self._code.setGeometry(0, 0, edge - GAP, height)
            self._table.setGeometry(edge, 0, width - edge, height)
        else:
            edge = self._code.height_within(width, round(height * CODE_DOWN)) + GAP
            self._code.setGeometry(0, 0, width, edge - GAP)
            self._table.setGeometry(0, edge, width, height - edge)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()


class WorkingPanel(Panel):
    key, title = "working", "Working"
    place = Place("tab", 110, on_request, wide=True)

    def build(self, store: Store, services: Services) -> QLayout:
        self._tasks = services.tasks
        self._working: Watch[Working] = self.watch(preview=True)
        self._ordering: Watch[Ordering] = self.watch()
        self.code, self.table = CodeView(store.theme, largest=IN_WINDOW[-1]), TableView(store.theme)
        self._spread = _Spread(self.code, self.table)
        self.table.copied.connect(self._copy)
        self.copy = icon_button("copy", "Copy this step, to paste into a spreadsheet", self._copy)
        export = QAction("Export the working", self, iconText="All steps", toolTip="Export the working of every step")
        export.setProperty("icon_name", "export")
        export.triggered.connect(lambda: services.exporter.working())
        self.export = tool_button(export, text=True)
        self.extras.addWidget(self.copy)
        self.extras.addWidget(self.export)
        return column(self._spread, margins=(0, 4, 0, 0))

    def present(self, *, concealed: bool) -> None:
        """A slide has larger type, and no use for the buttons."""
        self.code.largest = ON_SLIDE[-1]
        self.copy.hide()
        self.export.hide()
        self._spread.arrange()

    def refresh(self) -> str | None:
        store, scene = self.store, self.store.scene
        self.code.show_code(_pseudocode(store, self._ordering), store.theme)
        self._spread.arrange()
        walking = scene.view.walk is not None
        # The last step's table stays until the next arrives, so that playing does not flicker. Another run's may not.
        if self.differs("subject", scene.setup, walking or store.run_request):
            self._working.want(None)
        self._working.want(working_request(scene, store.tags) if walking or store.finished_request else None)
        working, advice = self._working.last, self._advice()
        if self.differs("table", working, advice, store.tags):
            colours = {tag.number: colour for tag, colour in zip(store.tags, store.colours, strict=False)}
            self.table.longest = len(features.rows) if (features := store.features.value) else 0
            self.table.show_working(working, colours, advice, store.theme)
        self.copy.setEnabled(working is not None)
        self.export.defaultAction().setEnabled(working is not None)
        return None

    def _advice(self) -> str:
        if self._working.last or self._working.stopped or self._working.error:
            return ""
        if self._working.busy or self.store.record.busy:
            return "Working it out…"
        if self.store.record.stopped:
            return "The run was cancelled. Choose Run it, over the canvas, to see its arithmetic."
        return "Place centroids or choose New start.\nThe arithmetic of each step appears here."

    def _copy(self) -> None:
        if (working := self.table.working) is None:
            return
        decimal = self.store.scene.setup.table.decimal

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._tasks.said.emit("Copied the working of this step.")

        self._tasks.run("Copying", lambda progress: as_text(working, decimal), copied)

    def pictured(self) -> Sequence[Block | Text]:
        theme, working = self.store.theme, self.table.working
        tables = [working_block(working, self.table.colours, theme, theme.px(PICTURE_WIDTH))] if working else []
        return [code_block(self.code.code, theme, tables[0].size.width() if tables else 0), *tables]


class PseudocodePanel(Panel):
    key, title = "pseudocode", "Pseudocode"
    place = Place("right", 70, on_request)

    def build(self, store: Store, services: Services) -> QLayout:
        self._ordering: Watch[Ordering] = self.watch()
        self.code = CodeView(store.theme, largest=26, centred=True)
        self.code.setMinimumSize(150, 110)
        return column(self.code)

    def refresh(self) -> str | None:
        self.code.show_code(_pseudocode(self.store, self._ordering), self.store.theme)
        return None

    def pictured(self) -> Sequence[Block | Text]:
        return [code_block(self.code.code, self.store.theme)]
