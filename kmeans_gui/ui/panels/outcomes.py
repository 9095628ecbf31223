"""The distinct ends of many random starts, as thumbnails."""

from dataclasses import dataclass

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from kmeans_gui.model.methods.catalogue import final_model
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import FeaturesRequest, ManyStartsRequest, PlaneRequest, matched_tags
from kmeans_gui.ui.canvas.thumbnails import scatter_thumbnail, shown_points
from kmeans_gui.ui.look.colours import cluster_colours
from kmeans_gui.ui.look.theme import Theme

THUMBNAIL = QSize(104, 66)


@dataclass(frozen=True)
class OutcomePicturesRequest(Request[tuple[QImage, ...]]):
    starts: ManyStartsRequest
    axes: tuple[str, ...]
    on_screen: TaggedCentroids  # whose colours the thumbnails follow
    theme: Theme

    def compute(self, work: Work) -> tuple[QImage, ...]:
        setup, outcomes = self.starts.first.setup, work.get(self.starts)
        features, plane = work.get(FeaturesRequest(setup)), work.get(PlaneRequest(setup, self.axes))
        points, best = features.points[shown_points(plane)], outcomes[0].record
        like = self.on_screen
        if not like.tags:
            like = TaggedCentroids.at(best.centroids, features, plain_tags(best.k))
        pictures: list[QImage] = []
        for record in (outcome.record for outcome in outcomes):
            work.progress(len(pictures) / len(outcomes))
            colours = cluster_colours(self.theme, matched_tags(record, like, features), setup, features, record)
            labels = final_model(features.points, record).assign(points)
            pictures.append(scatter_thumbnail(plane, labels, colours, THUMBNAIL))
        return tuple(pictures)
