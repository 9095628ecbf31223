"""The playback controls under the canvas."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QWidget

from kmeans_gui.model.basics import Floats
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.theme import faded, set_icon
from kmeans_gui.ui.playback.advice import Advice
from kmeans_gui.ui.playback.player import SPEEDS, Player
from kmeans_gui.ui.widgets.controls import Busy, Choice, action_button, button, tool_button
from kmeans_gui.ui.widgets.layouts import Line, column, label, row

INSET = 7
FLOOR = 0.12  # the height of the curve's lowest point, as a share of its highest


class Scrubber(QAbstractSlider):
    """A slider with the curve of what is played drawn along it."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Playhead")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._store = store
        self._curve: Floats | None = None
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumSize(80, 34)

    def show_position(self, position: int, last: int, curve: Floats | None) -> None:
        with QSignalBlocker(self):
            self.setRange(0, last)
            self.setValue(position)
        self._curve = curve
        self.setEnabled(curve is not None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round((event.position().x() - INSET) / (self.width() - 2 * INSET) * self.maximum()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, track = self._store.theme, QRectF(self.rect()).adjusted(INSET, 3, -INSET, -7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.border), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(track.bottomLeft(), track.bottomRight())
            if self._curve is None or not self.maximum():
                return
            # The highest value of each stretch, so that no spike is lost on a long curve.
            begins = np.unique(np.linspace(0, len(self._curve) - 1, 240).astype(int))
            rise = self._curve - self._curve.min()  # a cost may be below 0, or change little
            heights = FLOOR + (1 - FLOOR) * np.maximum.reduceat(rise, begins) / (rise.max() or 1)
            xs, ys = track.left() + begins / self.maximum() * track.width(), track.bottom() - heights * track.height()
            curve = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
            head = QPointF(track.left() + self.value() / self.maximum() * track.width(), track.bottom())
            for colour, left, right in (theme.faint, head.x(), self.width()), (theme.accent, 0, head.x()):
                painter.setClipRect(QRectF(left, 0, right - left, self.height()))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(colour, 0.16))
                painter.drawPolygon(QPolygonF([track.bottomLeft(), *curve, track.bottomRight()]))
                painter.setPen(QPen(QColor(colour), 1))
                painter.drawPolyline(QPolygonF(curve))
            painter.setClipping(False)
            painter.setPen(QPen(QColor(theme.accent), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(track.bottomLeft(), head)
            painter.setPen(QPen(QColor(theme.text if self.hasFocus() else theme.surface), 1.5))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(head, 6, 6)


class Transport(QWidget):
    def __init__(self, store: Store, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._store, self._player = store, player
        self.play = action_button(actions["play"], "Play", "primary")
        self.play.setIconSize(QSize(16, 16))
        self.scrubber = Scrubber(store)
        self.scrubber.valueChanged.connect(player.jump)
        speeds = {speed: f"{speed:g}×" for speed in SPEEDS}
        self.speed = Choice("Playback speed", lambda speed: store.look(speed=speed), speeds, letters=2)
        self.subject, self.sentence, self.reading = label(role="heading"), Line("strong"), label(role="muted")
        self.advice = Advice(store)
        self.busy = Busy(store.record.stop)
        self.leave_walk = button("Leave", lambda: store.look(walk=None), "link")
        self.leave_walk.setToolTip("Go back to playing k-means")
        back, on = ([tool_button(actions[key]) for key in keys] for keys in (("to_start", "back"), ("on", "to_end")))
        steps = row(*back, self.play, *on, spacing=3)
        controls = row(steps, self.scrubber, self.speed, tool_button(actions["loop"]), spacing=8, grow=self.scrubber)
        told = self.subject, self.sentence, self.advice, self.reading, self.busy, self.leave_walk
        words = row(*told, spacing=10, grow=self.sentence)
        self.setLayout(column(words, controls, spacing=2, margins=(14, 2, 12, 8)))
        self._shown: object = None
        store.changed.connect(self._refresh)
        player.measured.connect(self._refresh)
        player.ticked.connect(self._refresh_play)

    def _refresh_play(self) -> None:
        if self._shown != (now := (self._player.playing, self._store.theme)):
            self._shown = now
            self.play.setText("Pause" if self._player.playing else "Play")
            self.play.setFixedWidth(self._store.theme.px(86))
            self.sentence.setFixedHeight(self._store.theme.px(26))
            set_icon(self.play, "pause" if self._player.playing else "play", self._store.theme)

    def _refresh(self) -> None:
        line = self._player.timeline()
        self.subject.setText(line.subject.upper())
        self.subject.setVisible(bool(line.subject))
        self.sentence.setText(line.sentence)
        self.reading.setText(line.reading)
        self.scrubber.show_position(line.position, line.last, line.curve)
        self.speed.show_value(self._store.scene.view.speed)
        self.busy.follow(self._store.record)
        self.leave_walk.setVisible(self._player.walking)
        self._refresh_play()
