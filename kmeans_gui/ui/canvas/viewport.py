"""A window on a plane, with one scale for both axes, and the mapping between it and pixels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from kmeans_gui.model.session.state import Rectangle


@dataclass(frozen=True)
class Viewport:
    """Pixels count from the top left corner, and y grows upwards."""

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

    def to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (x - self.left) * self.unit, (self.top - y) * self.unit

    def to_plane(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.left + x / self.unit, self.top - y / self.unit

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(float(x), float(y)))

    def rect(self, bounds: Rectangle) -> QRectF:
        left, right, bottom, top = bounds
        return QRectF(self.point(left, top), self.point(right, bottom))

    def panned(self, by: QPointF) -> Viewport:
        return replace(self, left=self.left - by.x() / self.unit, top=self.top + by.y() / self.unit)

    def zoomed(self, factor: float, about: QPointF) -> Viewport:
        x, y = self.to_plane(about.x(), about.y())
        unit = self.unit * factor
        return replace(self, left=x - about.x() / unit, top=y + about.y() / unit, unit=unit)
