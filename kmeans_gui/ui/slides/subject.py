"""One subject of a slide: a panel under its own controls, or any scene's picture apart from the document."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol, cast, runtime_checkable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import CANVAS, Page, Scene, Session
from kmeans_gui.ui.canvas.canvas import Canvas
from kmeans_gui.ui.core.jobs import Jobs
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.theme import Theme, retint
from kmeans_gui.ui.panels.catalogue import SUBJECTS
from kmeans_gui.ui.panels.panel import Panel, Services
from kmeans_gui.ui.playback.player import Player
from kmeans_gui.ui.widgets.grid import Grid
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, row

PLAYED = CANVAS, "vat", "picture", "working", "pseudocode", "clusters"  # the subjects that follow the playhead
TABLE_TYPE, TABLE_SLACK = (12, 16), 24  # pixels at the theme's scale of 1: the least and the most; spare width
FEW_ROWS, MOST_ROWS = 8, 12  # so many are set in larger type; so many are all shown


@runtime_checkable
class Presentable(Protocol):
    """A panel that has another look on a slide."""

    def present(self, *, concealed: bool) -> None:
        """Leave the room to the picture. While `concealed`, show nothing that gives an answer away."""


class PanelSubject(QWidget):
    """A panel of the slide's own, under the controls that its dock has in its header."""

    refilled = Signal()  # a table in it has other rows or columns

    def __init__(self, parent: QWidget, key: str, store: Store, services: Services) -> None:
        super().__init__(parent)
        self.panel: Panel = SUBJECTS[key](store, services)
        self.controls = boxed(row(STRETCH, self.panel.busy, self.panel.extras, margins=(12, 0, 12, 2)))
        self.setLayout(column(self.controls, self.panel, spacing=0, grow=self.panel))
        self.panel.prepare()
        self._concealed: bool | None = None
        self.conceal(False)
        self._grids = self.panel.findChildren(Grid)
        for grid in self._grids:
            grid.model().modelReset.connect(self.refilled)
        retint(self, store.theme)

    def fit_table(self, width: int) -> int | None:
        """Set its table in the largest type that suits `width`. Returns the height needed, or None for a long list."""
        grid = next((grid for grid in self._grids if grid.isVisibleTo(self) and grid.rows), None)
        if grid is None:
            return 0
        px, header, now = self.panel.store.theme.px, grid.horizontalHeader(), grid.font().pixelSize()
        room = width - (self.width() - grid.width()) - px(TABLE_SLACK)
        most = TABLE_TYPE[1] if grid.rows <= FEW_ROWS else TABLE_TYPE[0]
        size = max(min(now * room // max(header.length(), 1), px(most)), px(TABLE_TYPE[0]))
        if size != now:
            grid.setStyleSheet(f"QTableView, QHeaderView::section {{ font-size: {size}px; }}")
            grid.verticalHeader().setDefaultSectionSize(grid.verticalHeader().defaultSectionSize() * size // now)
            for at in range(header.count()):
                header.resizeSection(at, header.sectionSize(at) * size // now)
        if grid.rows > MOST_ROWS:
            return None
        return self.height() - grid.height() + header.sizeHint().height() + grid.verticalHeader().length() + px(8)

    def conceal(self, concealed: bool) -> None:
        if concealed != self._concealed and isinstance(self.panel, Presentable):
            self._concealed = concealed
            self.panel.present(concealed=concealed)


class _SceneStore(Store):
    """Shows one scene from the document's results, and knows every watch on it."""

    arrived = Signal()

    def __init__(self, scene: Scene, results: Results, jobs: Jobs, theme: Theme) -> None:
        self.watches: list[Watch[Any]] = []
        # As a lesson's page, which has no hints for a first click.
        super().__init__(Session((Page(scene, stored=scene),)), jobs, theme)
        self.results = results

    def watch(self, on_change: Callable[[], None], **options: bool) -> Watch[Any]:
        def changed() -> None:
            if self.watches:
                on_change()
                self.arrived.emit()

        self.watches.append(super().watch(changed, **options))
        return self.watches[-1]

    def publish(self) -> None:
        if self.watches:
            super().publish()

    def close(self) -> None:
        while self.watches:
            self.watches.pop().want(None)


class Subject(QWidget):
    """The canvas or a panel, on a scene that need not be the document's. It is for looking at, and takes no input."""

    progressed = Signal()  # a result has arrived

    def __init__(
        self,
        parent: QWidget,
        scene: Scene,
        key: str,
        results: Results,
        jobs: Jobs,
        theme: Theme,
        *,
        concealed: bool = False,
    ) -> None:
        super().__init__(parent)
        self.key = key if key in SUBJECTS else CANVAS
        self.store = store = _SceneStore(scene, results, jobs, theme)
        self.player = Player(store)
        self.view: Canvas | PanelSubject
        if self.key == CANVAS:
            self.view = Canvas(store, self.player)
            self.view.setMinimumSize(1, 1)
        else:
            # No control can be reached, so none needs a command or the exporter behind it.
            services = Services(defaultdict(lambda: QAction(self)), Tasks(store), cast(Any, None))
            self.view = PanelSubject(self, self.key, store, services)
            self.view.controls.hide()
        self.setLayout(column(self.view))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for child in self.findChildren(QWidget):
            child.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        store.arrived.connect(self.progressed)
        self.show_scene(scene, concealed=concealed)

    @property
    def figure(self) -> QWidget:
        """What a picture of it shows."""
        return self.view.panel.figure if isinstance(self.view, PanelSubject) else self.view

    @property
    def settled(self) -> bool:
        """Whether every result that it shows has arrived."""
        return not any(watch.busy for watch in self.store.watches)

    def show_scene(self, scene: Scene, *, concealed: bool = False) -> None:
        if isinstance(self.view, PanelSubject):
            self.view.conceal(concealed)
        self.player.pause()
        self.store.browse(lambda session: session.with_scene(scene))

    def show_off_screen(self, size: QSize) -> None:
        """Lay it out at `size` and start its work, with nothing on the screen."""
        if not self.isWindow():
            self.setWindowFlag(Qt.WindowType.Tool)
            self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setFixedSize(size)
        self.show()

    def dispose(self) -> None:
        """Cancel its work and delete it."""
        self.hide()
        self.player.stop()
        self.store.close()
        self.deleteLater()
