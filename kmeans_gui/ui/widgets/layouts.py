"""Labels, rows, columns and forms, each in a line of code. A label shows its text as typed, never as HTML."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QLabel, QLayout, QSizePolicy, QWidget

from kmeans_gui.ui.look.texts import tip

STRETCH = None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setMinimumWidth(40 * wrap)
    made.setProperty("role", role)
    return made


class Line(QLabel):
    """One line that is cut short, with the whole in its tooltip, instead of widening the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(self.text()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), shown)


def _box(
    direction: QBoxLayout.Direction,
    *parts: QWidget | QLayout | None,
    spacing: int = 6,
    grow: object = None,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> QBoxLayout:
    """`grow` is the part that takes the spare room. `margins` are left, top, right and bottom."""
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


row, column = partial(_box, QBoxLayout.Direction.LeftToRight), partial(_box, QBoxLayout.Direction.TopToBottom)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    growth = QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow
    layout = QFormLayout(fieldGrowthPolicy=growth, horizontalSpacing=8, verticalSpacing=6)
    layout.setContentsMargins(0, 0, 0, 0)
    for text, field in rows:
        layout.addRow(label(text, "muted"), field)
    return layout
