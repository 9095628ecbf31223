"""The distinct ends of many random starts, as thumbnails."""

from dataclasses import dataclass

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from kmeans_gui.model.clustering.assignment import assign
from kmeans_gui.model.session.fits import FeaturesOf, ManyStarts, PlaneOf, matched_tags
from kmeans_gui.model.session.legend import Markers, plain_tags
from kmeans_gui.model.session.results import Request, Work
from kmeans_gui.ui.colours import cluster_colours
from kmeans_gui.ui.theme import Theme
from kmeans_gui.ui.thumbnails import scatter_thumbnail, shown_points

THUMBNAIL = QSize(104, 66)


@dataclass(frozen=True)
class OutcomePictures(Request[tuple[QImage, ...]]):
    starts: ManyStarts
    axes: tuple[str, ...]
    on_screen: Markers  # whose colours the thumbnails follow
    theme: Theme

    def compute(self, work: Work) -> tuple[QImage, ...]:
        setup, outcomes = self.starts.first.setup, work.get(self.starts)
        features, plane = work.get(FeaturesOf(setup)), work.get(PlaneOf(setup, self.axes))
        points, best = features.points[shown_points(plane)], outcomes[0].trace
        like = self.on_screen
        if not like.tags:
            like = Markers.at(best.centroids, features, plain_tags(best.k))
        pictures: list[QImage] = []
        for trace in (outcome.trace for outcome in outcomes):
            work.progress(len(pictures) / len(outcomes))
            colours = cluster_colours(self.theme, matched_tags(trace, like, features), setup, features, trace)
            labels = assign(points, trace.centroids, setup.metric)
            pictures.append(scatter_thumbnail(plane, labels, colours, THUMBNAIL))
        return tuple(pictures)
