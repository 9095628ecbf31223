"""The main window: a workspace with its commands and panels, which takes dropped files and closes safely."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QShowEvent
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from kmeans_gui.ui.core.start_up import start_up
from kmeans_gui.ui.documents.autosave import Autosave
from kmeans_gui.ui.look.texts import menu_text
from kmeans_gui.ui.look.theme import RESOURCES
from kmeans_gui.ui.panels.panel import Services
from kmeans_gui.ui.shell.commands import Commands
from kmeans_gui.ui.shell.docks import Docks
from kmeans_gui.ui.shell.focus import KeyGuard, finish_typing
from kmeans_gui.ui.shell.menus import MENUS, figure_menu
from kmeans_gui.ui.shell.stage import Stage
from kmeans_gui.ui.shell.workspace import Workspace
from kmeans_gui.ui.widgets.controls import Segments, tool_button
from kmeans_gui.ui.widgets.layouts import STRETCH, row

USUAL_SIZE = QSize(1440, 880)
TITLE_BAR = 48


class Window(Workspace):
    closed = Signal()

    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        self._closing = False
        self.commands = commands = Commands(self, MENUS)
        store, self.services = self.store, Services(commands.actions, self.tasks, self.exporter)
        self.stage = Stage(store, self.player, self.tasks, commands.actions)
        self.docks = Docks(
            self, self.stage, store, self.services, lambda panel: commands.changing_menu(figure_menu(panel), panel)
        )
        self.autosave = Autosave(self.documents, self.stage.notices.offer)
        self.arrangement = Segments("Arrangement", self.arrange, {"explore": "Explore", "results": "Results"})
        report = tool_button(commands.actions["export_report"], text=True)
        self._corner = self._place_corner(row(STRETCH, self.arrangement, report, margins=(0, 1, 8, 1)))
        KeyGuard(self)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(USUAL_SIZE.boundedTo(room))
        if room.height() < USUAL_SIZE.height() + TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        store.changed.connect(self._refresh)
        store.replaced.connect(self.stage.canvas.setFocus)
        self.tasks.changed.connect(self._close_when_idle)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.stage.canvas.setFocus()
        self._restyle()
        if path:
            self.sources.open(path)

    def _place_corner(self, controls: QLayout) -> QWidget:
        """A Mac's menu bar is not in the window and shows no corner widget, so there they get a bar of their own."""
        corner = QWidget(self.menuBar())
        corner.setLayout(controls)
        if not self.menuBar().isNativeMenuBar():
            self.menuBar().setCornerWidget(corner)
            return corner
        bar = self.addToolBar("Arrangement")
        bar.setMovable(False)
        bar.addWidget(corner)
        return bar

    def begin(self) -> None:
        """What can wait until the window is up."""
        start_up(self.store)
        self.autosave.offer_recovery()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self.docks.attention)

    def createPopupMenu(self) -> QMenu:
        return QMenu(self)

    def _refresh(self) -> None:
        store, actions = self.store, self.commands.actions
        self.setWindowTitle(f"{store.name.replace('[*]', '[*][*]')}[*] – K-Means Lab")
        self.setWindowModified(store.modified)
        self.commands.sync()
        self._corner.setVisible(not self.presenting)
        self.arrangement.show_value(store.scene.view.arrangement)
        for key, label in ("undo", store.history.undo_label), ("redo", store.history.redo_label):
            actions[key].setText(f"&{key.capitalize()}: {menu_text(label)}" if label else f"&{key.capitalize()}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.sources.open(next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.jobs.closed:
            finish_typing()
            self._closing, self.store.problem = True, ""
            self._close_when_idle()
        event.setAccepted(self.jobs.closed)

    def _close_when_idle(self) -> None:
        """A save or an export that is under way finishes first; if it fails, the window stays to say so."""
        if self._closing and not self.tasks.current:
            self._closing = False
            if not self.store.problem:
                self.documents.after_asking(self.shut_down)

    def shut_down(self, *, keep_unsaved: bool = False) -> None:
        if self.jobs.closed:
            return
        self.hide()
        self.player.stop()
        if self.slide:
            self.slide.pair.clear()
        self.jobs.close()
        self.autosave.close(keep=keep_unsaved)
        self.closed.emit()
