"""What a plot shows, as a value: jobs draw with it off the GUI thread, where a `ViewBox` may not be used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from kmeans_gui.model.session.state import Rectangle


@dataclass(frozen=True)
class Viewport:
    """Both axes have one scale. Pixels count from the top left corner, and y grows upwards."""

    left: float
    top: float
    unit: float  # pixels to one unit of the plane
    width: int
    height: int

    @staticmethod
    def showing(bounds: Rectangle, width: int, height: int, margin: float = 0) -> Viewport:
        """The closest view that holds `bounds`, with `margin` pixels to spare on each side."""
        left, right, bottom, top = bounds
        width, height = max(width, 1), max(height, 1)
        size = max((right - left) / max(width - 2 * margin, 1), (top - bottom) / max(height - 2 * margin, 1))
        size = max(size or 2 / width, max(map(abs, bounds)) * 1e-15)
        return Viewport((left + right - width * size) / 2, (bottom + top + height * size) / 2, 1 / size, width, height)

    @property
    def bounds(self) -> Rectangle:
        return self.left, self.left + self.width / self.unit, self.top - self.height / self.unit, self.top

    @property
    def pixel_rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (x - self.left) * self.unit, (self.top - y) * self.unit

    def to_plane(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.left + x / self.unit, self.top - y / self.unit

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(float(x), float(y)))

    def rect(self, bounds: Rectangle) -> QRectF:
        left, right, bottom, top = bounds
        return QRectF(self.point(left, top), self.point(right, bottom))

    def kept_inside(self, at: QPointF) -> QPointF:
        return QPointF(min(max(at.x(), 0), self.width), min(max(at.y(), 0), self.height))
