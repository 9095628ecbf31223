"""Turning the mouse, or the keyboard in its place, into clicks and drags for the current tool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from kmeans_gui.ui.canvas.tools import TOOLS, CentroidTool, Tool

if TYPE_CHECKING:
    from kmeans_gui.ui.canvas.canvas import Canvas

KEY_STEP = 14  # pixels


class Gestures:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._tools = {name: kind(canvas) for name, kind in TOOLS.items()}
        self._pressed: tuple[QPointF, Qt.MouseButton] | None = None
        self.dragging: Tool | None = None
        self.pointer: QPointF | None = None
        self.by_keyboard = False

    @property
    def tool(self) -> Tool:
        return self._tools[self._canvas.store.tool]

    @property
    def held(self) -> tuple[int, QPointF] | None:
        return self.dragging.held if isinstance(self.dragging, CentroidTool) else None

    def press(self, at: QPointF, button: Qt.MouseButton) -> None:
        if self._pressed is None and self._canvas.kept_inside(at) == at:
            self._pressed = at, button

    def move(self, at: QPointF) -> None:
        self.pointer = at
        if self._pressed is None:
            return
        start, button = self._pressed
        if self.dragging is None and (at - start).manhattanLength() >= QApplication.startDragDistance():
            self.dragging = self.tool if button == Qt.MouseButton.LeftButton else Tool(self._canvas)
            self.dragging.begin(start)
        if self.dragging:
            self.dragging.drag(at)

    def release(self, button: Qt.MouseButton) -> None:
        if self._pressed is None or self._pressed[1] != button:
            return
        (start, _), dragging = self._pressed, self.dragging
        self._pressed = self.dragging = None
        if dragging:
            dragging.end()
        elif button == Qt.MouseButton.LeftButton:
            self.tool.click(start)
        elif button == Qt.MouseButton.RightButton and (index := self._canvas.centroid_at(start)) is not None:
            self._canvas.remove_centroid(index)

    def abandon(self) -> None:
        """End a drag with no effect."""
        if self.dragging:
            self._pressed = self.dragging = None
            self._tools = {name: kind(self._canvas) for name, kind in TOOLS.items()}

    def crosshair(self) -> QPointF:
        viewport = self._canvas.viewport
        return self.pointer if self.pointer is not None else QPointF(viewport.width / 2, viewport.height / 2)

    def nudge(self, direction: QPointF, *, dragging: bool) -> None:
        self.by_keyboard = True
        if dragging:
            self.press(self.crosshair(), Qt.MouseButton.LeftButton)
        self.move(self._canvas.kept_inside(self.crosshair() + direction * KEY_STEP))

    def click_at_crosshair(self) -> None:
        self.by_keyboard, self.pointer = True, self.crosshair()
        self.press(self.pointer, Qt.MouseButton.LeftButton)
        self.release(Qt.MouseButton.LeftButton)
