"""The controls that panels and dialogs are made of."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.widgets.layouts import label, row

Control = TypeVar("Control", bound=QWidget)
Options = Mapping[Any, str]  # each value, with its words
Chooser = Callable[[Any], object]
Field = TypeVar("Field", bound=QAbstractSpinBox)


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
    """A drop-down of values. `on_choose` is called only for the user's own choice."""

    def __init__(self, name: str, on_choose: Chooser, options: Options | None = None, *, letters: int = 6) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=letters)
        _named(self, name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: dict[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda _: on_choose(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Options) -> None:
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

    def __init__(self, name: str, on_choose: Chooser, options: Options) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._on_choose = on_choose
        self.setProperty("role", "segments")
        self.buttons: dict[Any, QToolButton] = {}
        self._row = row(spacing=0, margins=(1, 1, 1, 1))
        self.setLayout(self._row)
        self.offer(options)

    def offer(self, options: Options) -> None:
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
        self._on_choose(value)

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
    made.setMaximum(high)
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
        self.setLayout(row(self._label, *self.buttons, spacing=2, grow=self._label, margins=(9, 5, 5, 5)))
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


class Busy(QWidget):
    """A slim progress bar with a way to cancel. Hidden while nothing runs."""

    def __init__(self, on_cancel: Callable[[], object]) -> None:
        super().__init__()
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(64)
        self.cancel = icon_button("close", "Cancel", on_cancel)
        self.setLayout(row(self._bar, self.cancel, spacing=2))
        self.hide()

    def follow(self, *watches: Watch[Any]) -> None:
        shares = [watch.done for watch in watches if watch.done is not None]
        self.setVisible(bool(shares))
        self._bar.setValue(round(100 * min(shares, default=0)))
