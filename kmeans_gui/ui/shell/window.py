"""The main window: it builds the parts and joins them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QMenu

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.state import Scene, new_session
from kmeans_gui.ui.core.awaiting import Awaiting
from kmeans_gui.ui.core.jobs import Jobs
from kmeans_gui.ui.core.preferences import Preferences
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.dialogs.page import PageDialog
from kmeans_gui.ui.documents.autosave import Autosave
from kmeans_gui.ui.documents.documents import Documents
from kmeans_gui.ui.documents.exporting import Exporter
from kmeans_gui.ui.documents.sources import Sources
from kmeans_gui.ui.look.texts import menu_text
from kmeans_gui.ui.look.theme import RESOURCES, apply_theme, retint
from kmeans_gui.ui.panels.clusters import ClustersPanel
from kmeans_gui.ui.panels.data import DataPanel
from kmeans_gui.ui.panels.elbow import ElbowPanel
from kmeans_gui.ui.panels.lesson import LessonPanel
from kmeans_gui.ui.panels.outliers import OutliersPanel
from kmeans_gui.ui.panels.panel import Panel
from kmeans_gui.ui.panels.picture import PicturePanel
from kmeans_gui.ui.panels.runs import RunsPanel
from kmeans_gui.ui.panels.start import StartPanel
from kmeans_gui.ui.panels.table import TablePanel
from kmeans_gui.ui.panels.vat.panel import VatPanel
from kmeans_gui.ui.playback.player import Player
from kmeans_gui.ui.shell.commands import Commands, Submenu, changing_menu
from kmeans_gui.ui.shell.docks import NOT_PRESENTED, Docks
from kmeans_gui.ui.shell.focus import KeyGuard, finish_typing
from kmeans_gui.ui.shell.menus import figure_commands, menus
from kmeans_gui.ui.shell.stage import Stage

USUAL_SIZE = QSize(1440, 880)
TITLE_BAR = 48
PRESENTING_SCALES = (1.2, 2.0)
HEIGHT_AT_SCALE_1 = 700


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.presenting = False
        self._before_presenting: tuple[str, ...] = ()
        self._closing = False
        apply_theme(self.preferences.theme)
        self.jobs = Jobs()
        store = self.store = Store(new_session(generate("blobs")), self.jobs, self.preferences.theme)
        self.player, self.tasks = Player(store), Tasks(store)
        self.awaiting = Awaiting(store, self.tasks.said.emit)
        self.documents = Documents(self, store, self.tasks, self.preferences)
        self.sources, self.exporter = Sources(self.documents), Exporter(self.documents, self.player)
        self.commands = Commands(self, menus(self))
        actions = self.commands.actions
        self.stage: Stage = Stage(store, self.player, self.tasks, actions)
        self.setCentralWidget(self.stage)
        with_actions = (kind(store, actions) for kind in (LessonPanel, PicturePanel, RunsPanel, OutliersPanel))
        table = TablePanel(store, actions)
        table.export_asked.connect(self.exporter.rows)
        panels = [
            DataPanel(store),
            StartPanel(store, actions),
            ElbowPanel(store),
            VatPanel(store, self.tasks, actions),
            ClustersPanel(store),
        ]
        self.docks: Docks = Docks(self, store, [*panels, *with_actions, table], self._figure_menu)
        self.autosave = Autosave(self.documents, self.stage.notices.offer)
        for menu in self.commands.menus:
            self.menuBar().addMenu(menu)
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

    def begin(self) -> None:
        """What can wait until the window is up."""
        self.jobs.warm_up()
        self.autosave.offer_recovery()

    def createPopupMenu(self) -> QMenu:
        return QMenu(self)

    def _figure_menu(self, panel: Panel) -> QMenu:
        return changing_menu(Submenu("", lambda: figure_commands(self, panel.figure, f"{panel.title} panel")), panel)

    def _refresh(self) -> None:
        store, actions = self.store, self.commands.actions
        self.setWindowTitle(f"{store.name.replace('[*]', '[*][*]')}[*] – K-Means Lab")
        self.setWindowModified(store.modified)
        self.commands.sync()
        for key, label in ("undo", store.history.undo_label), ("redo", store.history.redo_label):
            actions[key].setText(f"&{key.capitalize()}: {menu_text(label)}" if label else f"&{key.capitalize()}")

    def _restyle(self) -> None:
        scale = min(max(self.screen().size().height() / HEIGHT_AT_SCALE_1, PRESENTING_SCALES[0]), PRESENTING_SCALES[1])
        theme = replace(self.preferences.theme, shapes=self.preferences.shapes, scale=scale if self.presenting else 1.0)
        self.store.theme = theme
        apply_theme(theme)
        retint(self, theme)
        self.store.publish()

    def prefer(self, key: str, value: object) -> None:
        self.preferences.set(key, value)
        self._restyle()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.menuBar().setVisible(not self.presenting)
        self.stage.toolbar.setVisible(not self.presenting)
        if not self.store.session.is_lesson and self.presenting:
            self._before_presenting = self.docks.in_sight
            self.docks.show([key for key in self.docks.in_sight if key not in NOT_PRESENTED])
        elif not self.store.session.is_lesson and self._before_presenting:
            self.docks.show(self._before_presenting)
        self._restyle()
        windowed = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(windowed | Qt.WindowState.WindowFullScreen if self.presenting else windowed)
        self.stage.canvas.setFocus()
        QTimer.singleShot(150, self, self.docks.fit)

    def escape(self) -> None:
        """Back out of the innermost thing."""
        store, canvas = self.store, self.stage.canvas
        if canvas.gestures.dragging:
            store.drop_draft()
        elif self.tasks.current and self.tasks.current[1].done is not None:
            self.tasks.cancel()
        elif store.record.busy:
            store.record.stop()
        elif store.scene.view.selection or store.problem:
            store.problem = ""
            store.look(selection=b"")
        elif self.presenting:
            self.toggle_presenting()
        canvas.put_crosshair_away()
        canvas.setFocus()

    def edit_centroids(self, label: str, change: Callable[[Scene, TaggedCentroids], Scene]) -> None:
        self.stage.canvas.setFocus()
        self.store.edit(label, change, self.store.shown_centroids)

    def write_page(self) -> None:
        PageDialog(self, self.store).ask()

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
        self.jobs.close()
        self.autosave.close(keep=keep_unsaved)
        self.closed.emit()
