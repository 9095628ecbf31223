"""Tells clicks from drags, and hands each to a tool. Places are in pixels from the plot area's top left corner."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class Tool:
    """What one click or one drag does. Each gesture gets a new tool, so none has state to reset."""

    def click(self, at: QPointF) -> None: ...

    def right_click(self, at: QPointF) -> None: ...

    def begin(self, at: QPointF) -> bool:
        """Whether the tool takes a drag that starts at `at`. One that it leaves pans the plot."""
        return False

    def drag(self, at: QPointF) -> None: ...

    def end(self) -> None: ...

    def draw(self, painter: QPainter, pointer: QPointF) -> None: ...


PAN = Tool()  # stands for a drag that no tool took


class Gestures:
    def __init__(self, new_tool: Callable[[], Tool], pan: Callable[[QPointF], None]) -> None:
        self._new_tool, self._pan = new_tool, pan
        self._pressed: tuple[QPointF, Qt.MouseButton] | None = None
        self.dragging: Tool | None = None
        self.pointer: QPointF | None = None

    def press(self, at: QPointF, button: Qt.MouseButton = LEFT) -> None:
        self._pressed = self._pressed or (at, button)

    def move(self, at: QPointF) -> None:
        last, self.pointer = at if self.pointer is None else self.pointer, at
        if self._pressed and self.dragging is None:
            last, button = self._pressed
            if (at - last).manhattanLength() >= QApplication.startDragDistance():
                tool = self._new_tool()
                self.dragging = tool if button == LEFT and tool.begin(last) else PAN
        if self.dragging is PAN:
            self._pan(at - last)
        elif self.dragging:
            self.dragging.drag(at)

    def release(self, button: Qt.MouseButton = LEFT) -> None:
        if self._pressed is None or self._pressed[1] != button:
            return
        start, dragged = self._pressed[0], self.dragging
        self.finish()
        if not dragged and button == LEFT:
            self._new_tool().click(start)
        elif not dragged and button == RIGHT:
            self._new_tool().right_click(start)

    def finish(self) -> None:
        """End a drag where it is, and forget a press that would have become a click."""
        dragging, self._pressed, self.dragging = self.dragging, None, None
        if dragging:
            dragging.end()

    def abandon(self) -> None:
        """End a drag with no effect."""
        if self.dragging:
            self._pressed = self.dragging = None
