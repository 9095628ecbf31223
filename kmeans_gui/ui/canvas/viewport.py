"""What a plot shows, as a value: jobs draw with it off the GUI thread, where a `ViewBox` may not be used."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from kmeans_gui.model.session.state import Rectangle


@dataclass(frozen=True)
class Viewport:
    """Pixels count from the top left corner, and y grows upwards."""

    left: float
    top: float
    unit: float  # pixels to one unit of the plane, across
    width: int
    height: int
    stretch: float = 1.0  # how many times as long a unit is upwards

    @staticmethod
    def showing(bounds: Rectangle, width: int, height: int, margin: float = 0, *, equal: bool = True) -> Viewport:
        """The closest view that holds `bounds`, with `margin` pixels to spare. If `equal`, the axes share a scale."""
        left, right, bottom, top = bounds
        width, height = max(width, 1), max(height, 1)
        sizes = (right - left) / max(width - 2 * margin, 1), (top - bottom) / max(height - 2 * margin, 1)
        finest, shared = max(map(abs, bounds)) * 1e-15, max(sizes) or 2 / width
        across, up = (max(shared if equal or not size else size, finest) for size in sizes)
        corner = (left + right - width * across) / 2, (bottom + top + height * up) / 2
        return Viewport(*corner, 1 / across, width, height, across / up)

    @property
    def unit_up(self) -> float:
        return self.unit * self.stretch

    @property
    def bounds(self) -> Rectangle:
        return self.around(0, self.width, 0, self.height)

    def around(self, left: float, right: float, top: float, bottom: float, reach: float = 0) -> Rectangle:
        """The part of the plane that lies within `reach` of a box of pixels."""
        (x0, y1), (x1, y0) = self.to_plane(left - reach, top - reach), self.to_plane(right + reach, bottom + reach)
        return x0, x1, y0, y1

    @property
    def pixel_rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (x - self.left) * self.unit, (self.top - y) * self.unit_up

    def to_plane(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.left + x / self.unit, self.top - y / self.unit_up

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(float(x), float(y)))

    def rect(self, bounds: Rectangle) -> QRectF:
        left, right, bottom, top = bounds
        return QRectF(self.point(left, top), self.point(right, bottom))

    def kept_inside(self, at: QPointF) -> QPointF:
        return QPointF(min(max(at.x(), 0), self.width), min(max(at.y(), 0), self.height))
