"""Two scenes side by side, whose runs play together."""

from collections.abc import Mapping
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from kmeans_gui.model.session.pages import Exhibit, exhibits
from kmeans_gui.model.words import counted
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.theme import retint, set_icon
from kmeans_gui.ui.playback.player import Player
from kmeans_gui.ui.slides.subject import Subject
from kmeans_gui.ui.widgets.controls import action_button, tool_button
from kmeans_gui.ui.widgets.layouts import STRETCH, Line, boxed, column, row


class _Side(QWidget):
    """One exhibit under its caption, with how far its run has come."""

    def __init__(self, parent: QWidget, exhibit: Exhibit, store: Store) -> None:
        super().__init__(parent)
        self.subject = Subject(self, exhibit.scene, exhibit.subject, store.results, store.jobs, store.theme)
        self.caption, self.progress = Line("title"), Line("strong")
        self._narrated = False
        self.progress.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        words = self._words = row(self.caption, self.progress, margins=(12, 0, 12, 0))
        words.setStretch(0, 2)
        self.setLayout(column(words, self.subject, spacing=2, grow=self.subject))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.subject.store.changed.connect(self._narrate)
        self.subject.player.measured.connect(self._narrate)

    def show_exhibit(self, exhibit: Exhibit, *, concealed: bool, narrated: bool) -> None:
        self._narrated = narrated
        self._words.setStretch(1, 3 if narrated else 1)
        self.caption.setText(exhibit.caption)
        self.subject.show_scene(exhibit.scene, concealed=concealed)

    def _narrate(self) -> None:
        store = self.subject.store
        if self._narrated and (record := store.record.value) and (moment := store.moment):
            count = counted(record.iterations, "iteration")
            reached = count if moment.at_end else f"Iteration {(moment.position + 1) // 2}"
            reading = self.subject.player.timeline().reading
            self.progress.setText(f"{reached} · {reading}" if moment.position else "The start")
        else:
            self.progress.setText(store.features.error or store.record.error)


class Pair(QWidget):
    """It answers to the playback commands as a `Player` does. Until the page's answer is shown, nothing plays."""

    def __init__(self, parent: QWidget, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__(parent)
        self._store = store
        self.sides: list[list[_Side]] = []
        self.is_race = False  # one subject, and runs to play
        self._built_for: object = None
        self._shown: object = None
        self._asked: object = None  # the page whose question is on show
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        self._play = action_button(actions["play"], "Play both", "primary")
        back, on = ([tool_button(actions[key]) for key in keys] for keys in (("to_start", "back"), ("on", "to_end")))
        self.controls = boxed(row(STRETCH, *back, self._play, *on, STRETCH, spacing=3))
        keeps_room = self.controls.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.controls.setSizePolicy(keeps_room)
        self.setLayout(column(self._grid, self.controls, grow=self._grid))
        retint(self, store.theme)

    @property
    def _players(self) -> list[Player]:
        everyone = (side.subject.player for side in chain(*self.sides))
        return [] if self._store.answer_is_hidden else [player for player in everyone if player.store.scene.run]

    def refresh(self) -> None:
        store, page = self._store, self._store.session.page
        rows, concealed = exhibits(page, store.revealed), store.answer_is_hidden
        if self._built_for != (kinds := ([exhibited[0].subject for exhibited in rows], store.results, store.theme)):
            self._build(rows)
            self._built_for = kinds
        if self._shown == (rows, concealed):
            return
        just_revealed = store.revealed and self._asked == page
        self._shown, self._asked = (rows, concealed), page if concealed else None
        self.is_race = len(rows) == 1 and any(exhibit.scene.run for exhibit in rows[0])
        self.controls.setMaximumHeight(self.controls.sizeHint().height() * self.is_race)
        self.controls.setVisible(self.is_race and not concealed)
        # One method's costs and iterations say nothing about another's.
        methods = {one.scene.run.request.method.title for one in rows[0] if one.scene.run}
        narrated = self.is_race and not concealed and len(methods) == 1
        for side, exhibit in zip(chain(*self.sides), chain(*rows), strict=True):
            side.show_exhibit(exhibit, concealed=concealed, narrated=narrated)
        for player in self._players if just_revealed and self.is_race else ():
            player.store.look(step=0, picks=None, speed=page.scene.view.speed)
            player.toggle()
        self._show_playing()

    def _build(self, rows: list[list[Exhibit]]) -> None:
        self.clear()
        for down, exhibited in enumerate(rows):
            self.sides.append([_Side(self, exhibit, self._store) for exhibit in exhibited])
            for across, side in enumerate(self.sides[-1]):
                side.subject.player.ticked.connect(self._show_playing)
                self._grid.addWidget(side, down, across)
                side.show()

    def clear(self) -> None:
        for side in chain(*self.sides):
            side.subject.dispose()
            side.hide()
            side.deleteLater()
        self.sides = []
        self._built_for = self._shown = self._asked = None

    def _show_playing(self) -> None:
        if self._play.text() != (text := "Pause both" if self.playing else "Play both"):
            self._play.setText(text)
            set_icon(self._play, "pause" if self.playing else "play", self._store.theme)

    @property
    def available(self) -> bool:
        return bool(self._players)

    @property
    def playing(self) -> bool:
        return any(player.playing for player in self._players)

    def toggle(self) -> None:
        """The run that has ended waits for the other; when both have, they start again."""
        under_way = [one for one in self._players if not (one.store.moment and one.store.moment.at_end)]
        for player in [one for one in self._players if one.playing] or under_way or self._players:
            player.toggle()

    def step(self, by: int) -> None:
        """Going back, the shorter run waits at its end until the longer is level with it."""
        to = max((player.timeline().position for player in self._players), default=0) + by
        for player in self._players:
            player.pause()
            player.seek(to, eased=True)

    def jump(self, position: int) -> None:
        for player in self._players:
            player.jump(position)

    def finish(self) -> None:
        for player in self._players:
            player.finish()

    def change_speed(self, factor: float) -> None:
        for player in self._players:
            player.change_speed(factor)
