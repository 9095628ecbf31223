"""The playback controls under the canvas."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QLabel, QSizePolicy, QWidget

from kmeans_gui.model.basics import Floats
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.look.theme import faded, set_icon
from kmeans_gui.ui.playback.advice import Advice
from kmeans_gui.ui.playback.player import SPEEDS, Player, Timeline
from kmeans_gui.ui.widgets.controls import Busy, Choice, action_button, button, tool_button
from kmeans_gui.ui.widgets.layouts import column, label, row

INSET = 7
SENTENCE_LETTERS = 14  # the least width of the narration
FLOOR = 0.12  # the height of the curve's lowest point, as a share of its highest


class Scrubber(QAbstractSlider):
    """A slider with the curve of what is played drawn along it, after a dot for each pick of the start."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setAccessibleName("Playhead")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._store = store
        self._curve: Floats | None = None
        self._start = 0
        self._shown: object = None
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumSize(80, 34)

    def show_position(self, line: Timeline) -> None:
        shown = line.position, line.last, line.curve is not None and line.curve.tobytes(), self._store.theme
        if shown == self._shown:
            return
        self._shown = shown
        with QSignalBlocker(self):
            self.setRange(0, line.last)
            self.setValue(line.position)
        self._curve, self._start = line.curve, line.start
        self.setEnabled(line.curve is not None)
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
            stride = track.width() / self.maximum()
            xs, ys = track.left() + (self._start + begins) * stride, track.bottom() - heights * track.height()
            curve = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
            head = QPointF(track.left() + self.value() * stride, track.bottom())
            picks = [QPointF(track.left() + pick * stride, track.bottom() - 10) for pick in range(self._start)]
            for colour, left, right in (theme.faint, head.x(), self.width()), (theme.accent, 0, head.x()):
                painter.setClipRect(QRectF(left, 0, right - left, self.height()))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(colour, 0.16))
                painter.drawPolygon(QPolygonF([QPointF(xs[0], track.bottom()), *curve, track.bottomRight()]))
                painter.setPen(QPen(QColor(colour), 1))
                painter.drawPolyline(QPolygonF(curve))
                painter.setPen(QPen(QColor(colour), min(stride / 2, 4), c=Qt.PenCapStyle.RoundCap))
                painter.drawPoints(QPolygonF(picks))
            painter.setClipping(False)
            painter.setPen(QPen(QColor(theme.accent), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(track.bottomLeft(), head)
            painter.setPen(QPen(QColor(theme.text if self.hasFocus() else theme.surface), 1.5))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(head, 6, 6)


class Sentence(QLabel):
    """The narration, which wraps and is never cut short.

    It has two lines from the outset, and gives back no more that it took until its width changes: the canvas would
    otherwise change size at each step.
    """

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "strong")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fitted_to: object = None

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._fit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        metrics, row = self.fontMetrics(), self.parentWidget()
        if row is None or not self.isVisible():
            return
        self.setMinimumWidth(SENTENCE_LETTERS * metrics.averageCharWidth())
        needed = metrics.boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, self.text()).height()
        fitted_to = row.width(), metrics.height()
        kept = self.height() if self._fitted_to == fitted_to else 0
        self._fitted_to = fitted_to
        self.setFixedHeight(max(needed, 2 * metrics.lineSpacing(), kept))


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
        self.subject, self.sentence, self.reading = label(role="heading"), Sentence(), label(role="muted")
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
            set_icon(self.play, "pause" if self._player.playing else "play", self._store.theme)

    def _refresh(self) -> None:
        line = self._player.timeline()
        self.subject.setText(line.subject.upper())
        self.subject.setVisible(bool(line.subject))
        self.sentence.setText(line.sentence)
        self.reading.setText(line.reading)
        self.scrubber.show_position(line)
        self.speed.show_value(self._store.scene.view.speed)
        self.busy.follow(self._store.record)
        self.leave_walk.setVisible(self._player.walking)
        self._refresh_play()
