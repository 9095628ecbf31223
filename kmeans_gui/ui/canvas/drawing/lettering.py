"""Where the centroids' numbers and the names of points and clusters go, so that they hide nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import cos, radians, sin

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.model.session.narration import chance_text
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ChancesRequest
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.ui.canvas.drawing.points import LIKELIEST_SIZE, point_radius
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import Theme

FEW_POINTS = 30  # so few can be followed by eye: each is named, by its row if need be
MOST_NAMES = 250
# In pixels, at the theme's normal scale.
CELL = 2
LONGEST_NAME = 170
FARTHEST_TITLE = 260  # from its centroid
# In degrees, clockwise from the right, and best first. A number goes above, so that a name keeps its place.
NUMBER_SIDES = 270, 90, 180, 0
NAME_SIDES = 0, 180, 90, 45, 135, 315, 225, 270
SIDES_OF_A_LINE = 90, 270, 45, 135, 315, 225  # with one column, the trails run along the points


def centroid_radius(k: int, theme: Theme) -> float:
    """Of the cross that marks a centroid, and of the disc beside it that holds its number."""
    return (9.5 if k <= 20 else 8 if k <= 60 else 7) * theme.scale


def name_font(count: int, theme: Theme) -> QFont:
    return theme.font(13 if count <= FEW_POINTS else 11)


def title_font(theme: Theme) -> QFont:
    return theme.font(12, bold=True)


@dataclass(frozen=True)
class Name:
    owner: int  # a point or a cluster
    text: str
    box: QRectF  # in pixels from the owner


@dataclass(frozen=True, eq=False)
class Lettering:
    numbers: tuple[QPointF, ...] = ()  # the middle of each centroid's number, in pixels from the centroid
    names: tuple[Name, ...] = ()  # of points
    titles: tuple[Name, ...] = ()  # of clusters


def square(centre: QPointF, reach: float) -> QRectF:
    return QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach)


def beside(size: QSizeF, gaps: Iterable[float], sides: Iterable[int] = NAME_SIDES) -> Iterator[QRectF]:
    """Boxes of `size` round the origin: on each of `sides` at the first of `gaps` from it, then at the next."""
    for gap in gaps:
        for side in sides:
            across, down = cos(radians(side)), sin(radians(side))
            corner = QPointF(
                across * gap + (round(across) - 1) * size.width() / 2,
                down * gap + (round(down) - 1) * size.height() / 2,
            )
            yield QRectF(corner, size)


class Room:
    """Which parts of the plot are taken, on a grid."""

    def __init__(self, viewport: Viewport, radius: float) -> None:
        self._viewport, self._area = viewport, viewport.pixel_rect
        self._centres = np.zeros((viewport.height // CELL + 1, viewport.width // CELL + 1), bool)
        self._boxes, self._radius = np.zeros_like(self._centres), radius

    def add_points(self, x: Floats, y: Floats) -> None:
        """At `x` and `y` on the plane, each with the room's `radius`."""
        across, down = self._viewport.to_pixels(x, y)
        seen = (across >= 0) & (across <= self._area.width()) & (down >= 0) & (down <= self._area.height())
        self._centres[(down[seen] // CELL).astype(int), (across[seen] // CELL).astype(int)] = True

    def _cells(self, box: QRectF, reach: float = 0) -> tuple[slice, slice]:
        box = box.adjusted(-reach, -reach, reach, reach).intersected(self._area)
        down = slice(round(box.top() / CELL), round(box.bottom() / CELL))
        return down, slice(round(box.left() / CELL), round(box.right() / CELL))

    def take(self, box: QRectF) -> None:
        self._boxes[self._cells(box)] = True

    def hidden_by(self, box: QRectF) -> float:
        """How many places with points `box` would hide. Infinite on other lettering, or over the plot's edge."""
        if not self._area.contains(box) or self._boxes[self._cells(box)].any():
            return np.inf
        return int(np.count_nonzero(self._centres[self._cells(box, self._radius)]))

    def find(self, at: QPointF, boxes: Iterable[QRectF], *, may_hide: bool) -> QRectF | None:
        """Take the first of `boxes`, which count from `at`, that hides no point; or, if it may, that hides fewest."""
        best, fewest = None, np.inf if may_hide else 1
        for box in boxes:
            if (hidden := self.hidden_by(box.translated(at))) < fewest:
                best, fewest = box, hidden
            if not hidden:
                break
        if best:
            self.take(best.translated(at))
        return best


class LetteringRequest(Request[Lettering]):
    """Laid out for the places at which the centroids stop, so that nothing jumps about while they move."""

    plane: PlaneRequest
    viewport: Viewport
    theme: Theme
    row_labels: str | None
    centroids: tuple[tuple[Tag, tuple[float, ...]], ...]  # with their places on the plane
    chances: ChancesRequest | None

    def compute(self, work: Work) -> Lettering:
        plane, viewport, theme = work.get(self.plane), self.viewport, self.theme
        count, places = len(plane.x), [viewport.point(*at) for _, at in self.centroids]
        radius = point_radius(count) * theme.scale * (LIKELIEST_SIZE if self.chances else 1)
        reach = centroid_radius(len(places), theme)
        sides = list(beside(QSizeF(2 * reach, 2 * reach), [reach + CELL], NUMBER_SIDES))
        named = count <= FEW_POINTS or self.row_labels is not None
        numbers_only = not named and not any(tag.name for tag, _ in self.centroids)
        if numbers_only and self._are_clear(places, sides[0]):
            return Lettering((sides[0].center(),) * len(places))
        room = Room(viewport, radius)
        # Among many points every side hides some, and a number that changed sides at each step would distract.
        if count <= FEW_POINTS:
            room.add_points(plane.x, plane.y)
        for at in places:
            room.take(square(at, reach * 0.7))
        numbers = tuple((room.find(at, sides, may_hide=True) or sides[0]).center() for at in places)
        if numbers_only:
            return Lettering(numbers)
        room.add_points(plane.x[plane.sample], plane.y[plane.sample])
        names = tuple(self._names(room, max(radius, reach * 0.7) + 2 * CELL, work)) if named else ()
        return Lettering(numbers, names, tuple(self._titles(room, places, reach)))

    @staticmethod
    def _are_clear(places: list[QPointF], disc: QRectF) -> bool:
        """Whether each centroid has room for its number at `disc`. That is the usual case, and needs no search."""
        marks = [disc.united(square(QPointF(), disc.width() / 2)).translated(at) for at in places]
        inside = all(mark.top() >= 0 or mark.bottom() < 0 for mark in marks)
        return inside and not any(one.intersects(other) for one, other in combinations(marks, 2))

    def _names(self, room: Room, gap: float, work: Work) -> Iterator[Name]:
        """As many as have room. While the start is picked, each of a few points also tells its chance."""
        plane, setup, theme = work.get(self.plane), self.plane.setup, self.theme
        rows, seen = work.get(FeaturesRequest(setup)).rows, plane.within(*self.viewport.bounds)
        metrics, few = QFontMetricsF(name_font(len(rows), theme)), len(rows) <= FEW_POINTS
        for point in seen[sample_rows(len(seen), MOST_NAMES)].tolist():
            name = point_name(setup.table, self.row_labels, int(rows[point]))
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, LONGEST_NAME * theme.scale)
            if few and self.chances and (found := work.get(self.chances)).costs[point]:
                distance = found.costs[point] ** (0.5 if setup.metric == "euclidean" else 1)
                by_chance = self.chances.run.origin == "kmeans++"
                text += f": {chance_text(found.chances[point]) if by_chance else number(distance, 3)}"
            size = QSizeF(metrics.horizontalAdvance(text) + CELL, metrics.ascent() + CELL)
            at, gaps = self.viewport.point(plane.x[point], plane.y[point]), [gap, 2 * gap, 3.5 * gap] if few else [gap]
            if box := room.find(
                at, beside(size, gaps, NAME_SIDES if plane.axes[1] else SIDES_OF_A_LINE), may_hide=False
            ):
                yield Name(point, text, box)

    def _titles(self, room: Room, places: list[QPointF], reach: float) -> Iterator[Name]:
        """Each cluster's name, on the nearest empty ground."""
        theme, metrics = self.theme, QFontMetricsF(title_font(self.theme))
        for cluster, ((tag, _), at) in enumerate(zip(self.centroids, places, strict=True)):
            if tag.name and self.viewport.pixel_rect.contains(at):
                longest = min(2 * LONGEST_NAME * theme.scale, self.viewport.width / 2)
                text = metrics.elidedText(" ".join(tag.name.split()), Qt.TextElideMode.ElideRight, longest)
                size = QSizeF(metrics.horizontalAdvance(text) + theme.px(12), metrics.height() + theme.px(4))
                gaps = np.arange(1.5 * reach, FARTHEST_TITLE * theme.scale, 2 * reach).tolist()
                if box := room.find(at, beside(size, gaps), may_hide=True):
                    yield Name(cluster, text, box)
