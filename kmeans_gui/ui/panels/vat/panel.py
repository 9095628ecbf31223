"""The VAT panel: the ordered dissimilarity matrix and its blocks."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLayout, QMenu, QSlider, QWidget

from kmeans_gui.model.analysis.vat.matrix import Vat
from kmeans_gui.model.basics import Ints, Labels, Progress
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.requests.data import Blocks, BlocksRequest, FeaturesRequest, VatRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.words import counted
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.panels.panel import Panel, Place, Services, exploring, has_pictures
from kmeans_gui.ui.panels.vat.matrix_image import MatrixImage, MatrixImageRequest
from kmeans_gui.ui.panels.vat.matrix_painting import MatrixMarks
from kmeans_gui.ui.panels.vat.matrix_view import MatrixView
from kmeans_gui.ui.widgets.controls import Segments, action_button, button, drafting_slider, show_value
from kmeans_gui.ui.widgets.layouts import boxed, column, label, row

MODES = {"given": "Given", "shuffled": "Shuffled", "vat": "VAT", "ivat": "iVAT"}


class VatPanel(Panel):
    key, title, live = "vat", "VAT", True
    place = Place("right", 60, lambda session: exploring(session) and not has_pictures(session))

    _concealed = False

    def build(self, store: Store, services: Services) -> QLayout:
        self._tasks = services.tasks
        self.vat: Watch[Vat] = self.watch()
        self.blocks: Watch[Blocks] = self.watch(preview=True)
        self._image: Watch[MatrixImage] = self.watch(preview=True, compiled=False)
        self._labels: Watch[Labels | Ints] = self.watch(preview=True)
        self.view = MatrixView(store)
        self.view.resized.connect(self.follow)
        self.view.selected.connect(self._select)
        self.modes = Segments(
            "Order of the matrix", lambda mode: store.edit("Change the matrix", edits.with_display, matrix=mode), MODES
        )
        self.extras.addWidget(self.modes)
        self.cut = self._slider("Number of blocks", lambda scene, value: edits.with_display(scene, blocks=value))
        self.contrast = self._slider("Contrast", lambda scene, value: edits.with_display(scene, contrast=value / 100))
        self.count, self.sample = label(role="muted"), label(role="muted", wrap=True)
        sliders = row(self.count, self.cut, label("Contrast", "muted"), self.contrast)
        self.walk = action_button(services.actions["walk"], "Play order")
        self.use, uses = button("Use blocks", lambda: None), QMenu(self)
        uses.addActions([services.actions[key] for key in ("start_from_blocks", "take_blocks")])
        self.use.setMenu(uses)
        self._controls = boxed(column(sliders, row(self.walk, self.use), spacing=5))
        return column(self.view, self.sample, self._controls, spacing=5, grow=self.view)

    def present(self, *, concealed: bool) -> None:
        """Gives the matrix all the room, for a slide. `concealed` leaves only its greys, for guessing at the data."""
        self._controls.hide()
        if self.extras.indexOf(self.use) < 0:
            self.extras.addWidget(self.use)
        self.use.setVisible(not concealed)
        self._concealed = concealed
        self.follow()

    @property
    def figure(self) -> QWidget:
        return self.view

    def forget(self) -> None:
        super().forget()
        self.view.matrix = None

    def _slider(self, name: str, change: Callable[[Scene, int], Scene]) -> QSlider:
        store = self.store
        return drafting_slider(name, 100, lambda value: store.draft(change, value), lambda: store.commit_draft(name))

    def refresh(self) -> str | None:
        store, scene, view = self.store, self.store.scene, self.view
        display, request = scene.display, VatRequest(scene.setup)
        if store.drafting and request != self.vat.request:
            view.dimmed = True
            if self.differs("view"):
                view.refresh()
            return self.empty.text() if self.is_empty else None
        if self.no_points():
            self._release()
            return "The distances between all rows appear here once there are points."
        vat = self.vat.want(request)
        mode = "vat" if scene.view.walk is not None and display.matrix in ("given", "shuffled") else display.matrix
        pixels = round(view.area.width() * view.devicePixelRatioF())
        self._image.want(
            MatrixImageRequest(scene.setup, mode, display.contrast, scene.view.matrix_zoom, pixels) if vat else None
        )
        self.blocks.want(BlocksRequest(scene.setup, display.blocks) if vat else None)
        self._labels.want(store.labels_at_playhead)
        self.modes.show_value(mode)
        show_value(self.contrast, round(display.contrast * 100))
        view.matrix = self._image.last or view.matrix
        view.dimmed = view.matrix is None or view.matrix.setup != scene.setup
        if self.vat.stopped or self.vat.error or view.matrix is None:
            return "Ordering the rows…"
        blocks = self.blocks.last
        # The strips keep their colours while the next step's labels are on their way, so that they do not flicker.
        due = self.differs("matrix", view.matrix, view.dimmed) or not self._labels.busy
        shown = view.matrix, view.dimmed, blocks, self._labels.value, store.tags, scene.view.selection, scene.view.walk
        if due and self.differs("marks", *shown, self._concealed):
            view.marks = MatrixMarks() if view.dimmed else self._marks(view.matrix, blocks)
            view.update()
        named = display.row_labels, view.marks.concealed
        if self.differs("view", view.matrix, view.marks.walk, view.dimmed, scene.view.matrix_zoom, named):
            view.refresh()
        if vat and blocks:
            with QSignalBlocker(self.cut):
                self.cut.setRange(1, max(vat.most_blocks, 1))
            show_value(self.cut, display.blocks or blocks.suggested)
            self.count.setText(counted(len(blocks.spans), "block"))
            self.count.setToolTip(f"Suggested: {blocks.suggested}. Blocks are a hint for k, not the verdict.")
            self.sample.setText(f"A sample of {len(vat.order):,} rows")
        self.sample.setVisible(bool(vat and vat.sampled and not self._concealed))
        return None

    def _marks(self, matrix: MatrixImage, blocks: Blocks | None) -> MatrixMarks:
        scene = self.store.scene
        selection, walk = scene.view.selection, scene.view.walk
        walk = None if walk is None else min(walk, len(matrix.rows) - 1)
        if self._concealed:
            return MatrixMarks(walk=walk, concealed=True)
        return MatrixMarks(
            self._labels.value if walk is None else None,
            (*self.store.colours, QColor(self.store.theme.point)),  # the last is for points that wait
            rowsets.as_mask(selection, scene.setup.table.n_rows)[matrix.rows] if selection else None,
            blocks.spans if blocks and matrix.mode in ("vat", "ivat") else (),
            walk,
        )

    def _select(self, begin: int, end: int) -> None:
        store, matrix, vat = self.store, self.view.matrix, self.vat.value
        if matrix is None or vat is None:
            return
        results = store.results

        def rows(progress: Progress) -> bytes:
            if begin == end or matrix.mode in ("given", "shuffled"):
                return rowsets.pack(matrix.rows[begin:end])
            return rowsets.pack(results.get(FeaturesRequest(matrix.setup), progress).rows[vat.rows_in(begin, end)])

        self._tasks.run(
            "Selecting", rows, lambda found: store.look(selection=found) if store.scene.setup == matrix.setup else None
        )
