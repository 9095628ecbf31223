"""What lies at a place on the canvas. Places are in pixels from the plot area's top left corner."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from kmeans_gui.model.tables.feature import Centroid
from kmeans_gui.ui.canvas.drawing.overlays import centroid_radius
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.plot import Plot
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch

POINT_REACH = 8  # pixels from a point's centre
CENTROID_REACH = 4  # pixels from a centroid's edge


@dataclass(frozen=True)
class Picker:
    store: Store
    plot: Plot
    frames: Watch[Frame]

    def in_units(self, at: QPointF) -> Centroid | None:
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
        apart = [QLineF(at, place).length() for place in self.centroid_places()]
        reach = centroid_radius(len(apart), self.store.theme) + CENTROID_REACH
        return min((index for index, gap in enumerate(apart) if gap <= reach), key=apart.__getitem__, default=None)

    def point_at(self, at: QPointF) -> int | None:
        if self.frames.last is None:
            return None
        plane, mapping = self.frames.last.plane, self.plot.mapping
        (x, y), reach = mapping.to_plane(at.x(), at.y()), POINT_REACH / mapping.unit
        near = plane.within(x - reach, x + reach, y - reach, y + reach)
        return int(near[np.hypot(plane.x[near] - x, plane.y[near] - y).argmin()]) if len(near) else None
