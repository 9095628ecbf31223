"""Small parts that panels and dialogs are made of. All of them show text as it was typed."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from kmeans_gui.model.data.table import Column

STRETCH = None
Control = TypeVar("Control", bound=QWidget)
Field = TypeVar("Field", bound=QAbstractSpinBox)


def number(value: float, figures: int = 4) -> str:
    """Short enough for a cell, and never in powers of ten at everyday sizes."""
    if value != value:
        return ""
    return f"{value:,.0f}" if 10 ** (figures - 1) <= abs(value) < 1e12 else f"{value:,.{figures}g}"


def cell_text(column: Column, row: int) -> str:
    """As it was typed; a generated number, which nobody typed, without its long tail."""
    if column.cells is None and column.values is not None and abs(value := float(column.values[row])) < 1e5:
        return f"{value:.6g}"
    return column.text(row)


def tip(text: str) -> str:
    """Qt takes a tooltip for HTML whenever it looks like some."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(40)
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


def _fill(layout: QBoxLayout, parts: Iterable[QWidget | QLayout | None], spacing: int, grow: object) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: QWidget | QLayout | None, spacing: int = 6, grow: object = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def column(*parts: QWidget | QLayout | None, spacing: int = 6, grow: object = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def boxed(layout: QLayout, *margins: int) -> QWidget:
    widget = QWidget()
    if margins:
        layout.setContentsMargins(*margins)
    widget.setLayout(layout)
    return widget


def _named(control: Control, name: str = "") -> Control:
    """Reached by Tab but not taken by a click, so that Space still plays afterwards."""
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    control.setAccessibleName(name)
    control.setToolTip(name)
    return control


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = _named(QPushButton(text, autoDefault=False))
    made.setProperty("role", role)
    made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction, text: str, role: str = "") -> QPushButton:
    made = button(text, action.trigger, role)
    made.setToolTip(action.toolTip())
    made.setProperty("icon_name", action.property("icon_name"))
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def tool_button(action: QAction, *, text: bool = False) -> QToolButton:
    made = _named(QToolButton(), action.iconText())
    made.setIconSize(QSize(18, 18))
    made.setDefaultAction(action)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def icon_button(icon_name: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = _named(QToolButton(), name)
    made.setIconSize(QSize(15, 15))
    made.setProperty("icon_name", icon_name)
    made.clicked.connect(lambda: on_click())
    return made


class Choice(QComboBox):
    """A drop-down of values. `chosen` fires only for the user's own choice."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, *, letters: int = 6) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=letters)
        _named(self, name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: dict[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda _: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, which cuts a long text off in the middle of a letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, self.width() - 29
        )
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 28, 420))
        super().showPopup()


class Segments(QFrame):
    """A row of buttons of which one is down."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.setProperty("role", "segments")
        self.setAccessibleName(name)
        self.buttons: dict[Any, QToolButton] = {}
        self._row = row(spacing=0)
        self._row.setContentsMargins(1, 1, 1, 1)
        self.setLayout(self._row)
        self.offer(options)

    def offer(self, options: Mapping[Any, str]) -> None:
        for value in self.buttons.keys() - options.keys():
            self.buttons[value].hide()
        for value, text in options.items():
            if value not in self.buttons:
                segment = self.buttons[value] = _named(QToolButton())
                segment.setCheckable(True)
                segment.setProperty("role", "segment")
                segment.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
                segment.clicked.connect(lambda _=False, value=value: self._choose(value))
                self._row.addWidget(segment)
            self.buttons[value].setText(text)
            self.buttons[value].show()

    def _choose(self, value: Any) -> None:
        self.show_value(value)
        self.chosen.emit(value)

    def show_value(self, value: Any) -> None:
        for key, segment in self.buttons.items():
            segment.setChecked(key == value)


def typed(field: Field, name: str) -> Field:
    """A number field that reports its value when it is entered, not at each digit."""
    _named(field, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    field.setKeyboardTracking(False)
    field.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
    return field


def spin(name: str, low: int, high: int, on_change: Callable[[int], object]) -> QSpinBox:
    made = typed(QSpinBox(minimum=low, maximum=high), name)
    made.valueChanged.connect(on_change)
    return made


def drafting_slider(name: str, high: int, draft: Callable[[int], object], commit: Callable[[], object]) -> QSlider:
    """A drag drafts each value and commits the last; a key or a click commits at once."""

    def moved(value: int) -> None:
        draft(value)
        if not made.isSliderDown():
            commit()

    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(0, high)
    made.valueChanged.connect(moved)
    made.sliderReleased.connect(commit)
    return _named(made, name)


def show_value(control: QSpinBox | QDoubleSpinBox | QSlider, value: Any) -> None:
    """Set a control without it reporting a change, and without disturbing what is being typed in it."""
    if control.value() != value:
        with QSignalBlocker(control):
            control.setValue(value)


class Notice(QFrame):
    """A line that says what is wrong or worth knowing, with what can be done about it. Hidden when empty."""

    def __init__(self, role: str = "problem", *, wrap: bool = True) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._label = label(wrap=wrap)
        self._label.setMinimumWidth(40)
        self._remedies: dict[str, Callable[[], object]] = {}
        self.buttons = [button("", lambda index=index: self._apply(index), "link") for index in range(2)]  # type: ignore[misc]
        layout = row(self._label, *self.buttons, spacing=2, grow=self._label)
        layout.setContentsMargins(9, 5, 5, 5)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return self._label.text()

    def _apply(self, index: int) -> None:
        list(self._remedies.values())[index]()

    def say(self, text: str, remedies: Mapping[str, Callable[[], object]] | None = None) -> None:
        before, self._remedies = (self.text, list(self._remedies)), dict(remedies or {})
        if before == (text, list(self._remedies)):
            return
        self._label.setText(text)
        for remedy, name in zip(self.buttons, [*self._remedies, "", ""], strict=False):
            remedy.setText(name)
            remedy.setVisible(bool(name))
        self.setVisible(bool(text))


def check(text: str, on_click: Callable[[bool], object]) -> QCheckBox:
    made = _named(QCheckBox(text))
    made.clicked.connect(lambda: on_click(made.isChecked()))
    return made


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(8)
    layout.setVerticalSpacing(6)
    for text, field in rows:
        layout.addRow(label(text, "muted"), field)
    return layout
