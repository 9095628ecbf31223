"""The parts of the main window that commands act on, and its look."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMainWindow

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.first_sample import first_session
from kmeans_gui.ui.core.awaiting import Awaiting
from kmeans_gui.ui.core.jobs import Jobs
from kmeans_gui.ui.core.preferences import Preferences
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.documents.documents import Documents
from kmeans_gui.ui.documents.exporting import Exporter
from kmeans_gui.ui.documents.sources import Sources
from kmeans_gui.ui.look.theme import apply_theme, retint
from kmeans_gui.ui.panels.panel import Panel, Services
from kmeans_gui.ui.playback.player import Player
from kmeans_gui.ui.shell.docks import Docks
from kmeans_gui.ui.shell.pager import Pager
from kmeans_gui.ui.shell.stage import Stage

if TYPE_CHECKING:
    from kmeans_gui.ui.slides.pair import Pair
    from kmeans_gui.ui.slides.slide import Slide

PRESENTING_SCALES = (1.2, 2.0)  # the least and the most
HEIGHT_AT_SCALE_1 = 700  # of the screen, in pixels


class Workspace(QMainWindow):
    """Every command takes one of these. It knows no command: `Window` adds them."""

    # Their buttons are made from the commands, so `Window` builds them.
    stage: Stage
    docks: Docks
    services: Services

    def __init__(self) -> None:
        preferences = Preferences()
        apply_theme(preferences.theme, style_sheet=False)  # first, as a window takes the font that there is then
        super().__init__()
        self.preferences = preferences
        self.slide: Slide | None = None  # made when it is first needed
        self.jobs = Jobs()
        store = self.store = Store(first_session(), self.jobs, self.preferences.theme)
        self.player, self.tasks = Player(store), Tasks(store)
        self.awaiting = Awaiting(store, self.tasks.said.emit)
        self.documents = Documents(self, store, self.tasks, self.preferences)
        self.sources, self.exporter = Sources(self.documents), Exporter(self.documents, self.player)
        self.pager = Pager(self.documents)
        store.changed.connect(self._follow_page)

    @property
    def presenting(self) -> bool:
        return self.store.presenting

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

    def arrange(self, arrangement: str) -> None:
        """Results shows only the end of a run."""
        if arrangement != self.store.scene.view.arrangement:
            self.store.drop_draft()
            self.store.look(arrangement=arrangement, panels=(), step=None, walk=None, placing=False)

    def add_page(self) -> None:
        subjects = self.docks.in_use
        self.store.edit_session("Add page", lambda session: pages.add_page(session, subjects))
        self.docks.attention.forget()

    @property
    def playback(self) -> "Player | Pair":
        """What the playback commands act on."""
        return self.slide.pair if self.slide and self.store.session.page.beside else self.player

    def panel(self, key: str) -> Panel:
        """The panel as the user sees it: a slide has panels of its own."""
        on_slide = self.slide.panels.get(key) if self.slide and self.presenting else None
        return on_slide.panel if on_slide else self.docks.panels[key]

    def toggle_presenting(self) -> None:
        self.store.presenting = not self.presenting
        if self.store.session.is_lesson:
            self.docks.attention.forget()
        self.menuBar().setVisible(not self.presenting)
        self._restyle()
        windowed = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(windowed | Qt.WindowState.WindowFullScreen if self.presenting else windowed)
        self.stage.canvas.setFocus()
        QTimer.singleShot(150, self, self.docks.fit)

    def _follow_page(self) -> None:
        """A slide takes the place of the panels while presenting, and for a page with two scenes."""
        if self.presenting or self.store.session.page.beside:
            if self.slide is None:
                from kmeans_gui.ui.slides.slide import Slide

                self.slide = Slide(self, self.store, self.stage, self.services, self.pager, self.docks.attention)
            self.docks.cover(self.slide, keep_note=not self.presenting)
            self.slide.refresh()
        elif self.slide and not self.slide.isHidden():
            self.slide.put_away()
            self.docks.uncover()
