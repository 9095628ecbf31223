"""A page as a slide: its one or two subjects fill the screen beside its words."""

from PySide6.QtCore import QMargins, QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session.state import CANVAS
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.theme import retint
from kmeans_gui.ui.panels.panel import Services
from kmeans_gui.ui.shell.attention import Attention
from kmeans_gui.ui.shell.pager import Pager
from kmeans_gui.ui.shell.stage import Stage
from kmeans_gui.ui.slides.footer import Footer
from kmeans_gui.ui.slides.pair import Pair
from kmeans_gui.ui.slides.script import Script
from kmeans_gui.ui.slides.subject import PLAYED, PanelSubject

TABLES = "runs", "clusters", "outliers", "table"  # beside a note, one of these goes under the other subject
# Otherwise, of two subjects the one that comes first here gets the full height, and the other goes under the note.
NEEDS_HEIGHT = "vat", "picture", "working", "elbow", "segments", *TABLES, CANVAS
# Shares of the slide's width or height.
NOTE_WIDTH = 0.31  # beside one subject, or two that are stacked
NOTE_HEIGHT = 0.43  # at most, above a subject
BANNER_HEIGHT = 0.27  # at most, above two scenes
MAIN_WIDTH = {CANVAS: 0.62, "vat": 0.54}
USUAL_MAIN_WIDTH = 0.52
TABLE_HEIGHTS = 0.28, 0.55  # the least and the most for a table that is shown whole
LIST_HEIGHT = 0.40
MARGIN, GAP, TRANSPORT_HEIGHT = 22, 14, 84  # pixels at the theme's scale of 1


def _cut_left(room: QRect, width: float, gap: int) -> tuple[QRect, QRect]:
    return QRect(room.x(), room.y(), round(width), room.height()), room.adjusted(round(width) + gap, 0, 0, 0)


def _cut_top(room: QRect, height: float, gap: int) -> tuple[QRect, QRect]:
    return QRect(room.x(), room.y(), room.width(), round(height)), room.adjusted(0, round(height) + gap, 0, 0)


class Slide(QWidget):
    """It borrows the window's stage, so that every key and tool works as it does there.

    Outside F11 it shows only a page's two scenes, as the window has the note.
    """

    def __init__(
        self, parent: QWidget, store: Store, stage: Stage, services: Services, pager: Pager, attention: Attention
    ) -> None:
        super().__init__(parent, autoFillBackground=True)
        self._store, self._stage, self._services, self._attention = store, stage, services, attention
        self.script = Script(self, store, services.actions["next_page"])
        self.pair = Pair(self, store, services.actions)
        self.footer = Footer(self, store, services.actions, pager, attention)
        self.panels: dict[str, PanelSubject] = {}  # those made so far, by key
        self._subjects: tuple[str, ...] = ()  # none for two scenes
        self._plays = False
        self._showing: object = None
        self.script.outdated.connect(self._place, Qt.ConnectionType.QueuedConnection)
        retint(self, store.theme)

    def refresh(self) -> None:
        store, stage, page = self._store, self._stage, self._store.session.page
        self._subjects = () if page.beside else self._attention.subjects
        self._plays = self._needs_transport()
        if stage.parentWidget() is not self:
            stage.setParent(self)
        has_canvas = CANVAS in self._subjects
        # An author who chose the axes may ask the class to change them.
        axes = has_canvas and (page.stored is None or bool(page.stored.display.axes))
        stage.present(canvas=has_canvas, transport=self._plays, axes=axes)
        for key in self._subjects:
            if key != CANVAS and key not in self.panels:
                self.panels[key] = PanelSubject(self, key, store, self._services)
                self.panels[key].refilled.connect(self._place, Qt.ConnectionType.QueuedConnection)
        for panel in self.panels.values():
            panel.conceal(store.answer_is_hidden)
        self.pair.refresh() if page.beside else self.pair.clear()
        self.footer.refresh()
        self._place()
        shown: dict[QWidget, bool] = {
            **{panel: key in self._subjects for key, panel in self.panels.items()},
            stage: has_canvas or self._plays,
            self.pair: page.beside is not None,
            self.script: store.presenting and store.session.is_lesson,
            self.footer: store.presenting,
        }
        for part, visible in shown.items():
            part.setVisible(visible)
        stage.notices.lay_over(stage.canvas if has_canvas else self)
        # Qt hands the focus of a hidden widget to the next button, which Space would then press.
        if self._showing != (showing := (store.session.index, store.name, self._subjects, store.presenting)):
            self._showing = showing
            (stage.canvas if has_canvas else self).setFocus()

    def put_away(self) -> None:
        """Give the stage its usual look back, and stop all work."""
        self.pair.clear()
        self._stage.stop_presenting()
        self._stage.notices.lay_over(self._stage.canvas)
        self._showing = None
        self.hide()

    def _needs_transport(self) -> bool:
        store = self._store
        view, request = store.scene.view, store.run_request
        if not (store.exploring and set(self._subjects).intersection(PLAYED)):
            return False
        if view.walk is not None or (CANVAS in self._subjects and not store.session.is_lesson):
            return True
        return request is not None and not (store.session.page.still and request.is_best and view.step is None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        px, subjects = self._store.theme.px, self._subjects
        gap, room = px(GAP), self.rect().marginsRemoved(QMargins(px(4), px(8), px(4), px(4)))
        if not self._store.presenting or self.isHidden():
            self.pair.setGeometry(room)
            return
        is_lesson = self._store.session.is_lesson
        tables = [key for key in subjects if key in TABLES and is_lesson]
        if not is_lesson:
            room = self._place_words(room, 0)
        if not subjects and len(self.pair.sides) == 1:
            rest = self._place_words(room, room.height() * BANNER_HEIGHT, across=True)
            if self.pair.is_race:  # its controls share the footer's line
                rest.setBottom(room.bottom())
                self.footer.resize(round(room.width() * NOTE_WIDTH), self.footer.height())
            self.pair.setGeometry(rest)
        elif len(subjects) == 2 and not tables:
            main = next((key for key in NEEDS_HEIGHT if key in subjects), subjects[0])
            side, room = _cut_left(room, room.width() * (1 - MAIN_WIDTH.get(main, USUAL_MAIN_WIDTH)), 0)
            side = self._place_words(side, side.height() * NOTE_HEIGHT) if is_lesson else side
            self._place_subjects({key: room if key == main else side for key in subjects})
        else:
            if is_lesson:
                side, room = _cut_left(room, room.width() * NOTE_WIDTH, 0)
                self._place_words(side, side.height())
            self.pair.setGeometry(room)
            height = self._table_height(self.panels[tables[-1]], room) if tables else 0
            above, below = _cut_top(room, room.height() - height - gap // 2, gap // 2)
            stacked = len(subjects) == 2
            self._place_subjects(
                {key: (below if key == tables[-1] else above) if stacked else room for key in subjects}
            )

    def _table_height(self, table: PanelSubject, room: QRect) -> float:
        needed, (least, most) = table.fit_table(room.width()), (share * room.height() for share in TABLE_HEIGHTS)
        return room.height() * LIST_HEIGHT if needed is None else min(max(needed, least), most)

    def _place_words(self, room: QRect, most: float, *, across: bool = False) -> QRect:
        """Put the words, no taller than `most`, at the top of `room` and the footer at its foot. Returns the rest."""
        px = self._store.theme.px
        room, foot = _cut_top(room, room.height() - self.footer.sizeHint().height(), 0)
        self.footer.setGeometry(foot.adjusted(px(8), 0, -px(8), 0))
        if not most:
            return room
        words = _cut_top(room, min(most, room.height()), 0)[0].adjusted(px(MARGIN), px(GAP), -px(GAP), -px(4))
        words.setHeight(self.script.fit(words.size(), across=across))
        self.script.setGeometry(words)
        return _cut_top(room, words.bottom() - room.top(), px(10))[1]

    def _place_subjects(self, rooms: dict[str, QRect]) -> None:
        if self._plays and CANVAS not in rooms:  # the stage is then only the transport
            first = next(iter(rooms))
            height = self._store.theme.px(TRANSPORT_HEIGHT)
            rooms[first], rooms[CANVAS] = _cut_top(rooms[first], rooms[first].height() - height, 0)
        for key, room in rooms.items():
            (self._stage if key == CANVAS else self.panels[key]).setGeometry(room)
