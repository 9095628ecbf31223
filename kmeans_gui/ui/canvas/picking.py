"""What lies at a place on the canvas. Places are in pixels from the plot area's top left corner."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QGuiApplication

from kmeans_gui.model.tables.feature import Centroid
from kmeans_gui.ui.canvas.drawing.lettering import centroid_radius
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.plot import Plot
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch

POINT_REACH = 8  # pixels from a point's centre
MOST_TO_SNAP_TO = 60  # points in view; among more, a centroid would jump from one to the next
CENTROID_REACH = 1  # pixels from a centroid's edge


@dataclass(frozen=True)
class Picker:
    store: Store
    plot: Plot
    frames: Watch[Frame]

    def snap(self, at: QPointF) -> tuple[QPointF, Centroid] | None:
        """The place and the coordinates of the point that a centroid at `at` snaps to. With Shift, there is none."""
        frame, mapping = self.frames.last, self.plot.mapping
        if frame is None or frame.setup != self.store.scene.setup:
            return None
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            return None
        plane, features = frame.plane, frame.features
        in_view = len(plane.x) if self.store.scene.view.zoom is None else len(plane.within(*mapping.bounds))
        if in_view > MOST_TO_SNAP_TO or (point := self.point_at(at)) is None:
            return None
        return mapping.point(plane.x[point], plane.y[point]), features.to_centroids(features.points[[point]])[0]

    def in_units(self, at: QPointF) -> Centroid | None:
        """The centroid that belongs at `at`."""
        if snapped := self.snap(at):
            return snapped[1]
        plane, features = self.store.plane.value, self.store.features.value
        if plane is None or features is None:
            return None
        return features.to_centroids(plane.lift(*self.plot.mapping.to_plane(at.x(), at.y()))[None])[0]

    def centroid_places(self) -> list[QPointF]:
        plane, features, tagged = self.store.plane.value, self.store.features.value, self.store.shown_centroids
        if plane is None or features is None or not tagged.tags:
            return []
        return [self.plot.mapping.point(*at) for at in plane.project(features.from_centroids(tagged.centroids))]

    def centroid_at(self, at: QPointF) -> int | None:
        """By its cross or by its number."""
        places, frame = self.centroid_places(), self.frames.last
        numbers = zip(places, frame.lettering.numbers if frame else (), strict=False)
        spots = [*enumerate(places), *enumerate(place + aside for place, aside in numbers)]
        gap, index = min(((QLineF(at, spot).length(), index) for index, spot in spots), default=(np.inf, 0))
        return index if gap <= centroid_radius(len(places), self.store.theme) + CENTROID_REACH else None

    def point_at(self, at: QPointF) -> int | None:
        if self.frames.last is None:
            return None
        plane, mapping = self.frames.last.plane, self.plot.mapping
        near = plane.within(*mapping.around(at.x(), at.x(), at.y(), at.y(), POINT_REACH))
        across, down = mapping.to_pixels(plane.x[near], plane.y[near])
        return int(near[np.hypot(across - at.x(), down - at.y()).argmin()]) if len(near) else None
