"""One picture of the scene. It is made off the GUI thread, so its parts always belong together."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from kmeans_gui.model.arrays import Floats, Labels
from kmeans_gui.model.data.features import Features, Setup
from kmeans_gui.model.data.projection import Plane
from kmeans_gui.model.data.rowsets import even_sample
from kmeans_gui.model.session.exports import tags_of
from kmeans_gui.model.session.fits import FeaturesOf, LabelsOf, PlaneOf, scaled_start
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.playback import Moment, moment_of
from kmeans_gui.model.session.results import Request, Work
from kmeans_gui.model.session.state import Display, Entry
from kmeans_gui.ui.canvas.axes import draw_grid
from kmeans_gui.ui.canvas.marks import blank_image
from kmeans_gui.ui.canvas.points import Emphasis, Points
from kmeans_gui.ui.canvas.regions import draw_regions
from kmeans_gui.ui.colours import cluster_colours
from kmeans_gui.ui.theme import Theme, faded
from kmeans_gui.ui.viewport import Viewport

MOST_LINES = 1200


@dataclass(frozen=True, eq=False)
class Frame:
    setup: Setup
    features: Features
    plane: Plane
    viewport: Viewport
    points: Points
    fading: Points | None = None  # the colours that `points` is replacing
    tags: Tags = ()
    colours: tuple[QColor, ...] = ()
    labels: Labels | None = None
    centroids: Floats | None = None  # (k, d), part of the way along a move
    trails: Floats | None = None  # (steps, k, 2) on the plane, ending at the centroids
    image: QImage | None = None  # everything under the centroids


@dataclass(frozen=True)
class FrameOf(Request[Frame]):
    setup: Setup
    display: Display
    viewport: Viewport
    ratio: float
    theme: Theme
    emphasis: Emphasis = field(default_factory=Emphasis)
    run: Entry | None = None
    step: int | None = 0
    came_from: int | None = None
    blend: float = 1.0
    keep = 0

    def lay_out(self, work: Work) -> Frame:
        """What the frame shows, with nothing drawn yet."""
        plane = PlaneOf(self.setup, self.display.axes)
        points = Points(plane, self.viewport, self.ratio, self.theme, self.emphasis)
        frame = Frame(self.setup, work.get(FeaturesOf(self.setup)), work.get(plane), self.viewport, points)
        if self.run is None:
            return frame
        fit = self.run.fit
        if fit.origin == "placed" and self.step == 0 and self.came_from is None:
            trace, moment = None, Moment(0, 1)
            history = scaled_start(fit.start, frame.features, self.setup.metric)[None]
        else:
            trace = work.get(fit)
            history, moment = trace.history, moment_of(trace, self.step)
        tags = tags_of(self.run, work)
        colours = cluster_colours(self.theme, tags, self.setup, frame.features, trace or work.results.peek(fit))
        earlier = moment if self.came_from is None else Moment(min(self.came_from, moment.last), moment.last)
        origin = history[earlier.centroid_step]
        centroids = origin + (history[moment.centroid_step] - origin) * self.blend
        behind = history[: min(earlier.centroid_step, moment.centroid_step) + 1]
        trails = frame.plane.project(np.concatenate([behind, centroids[None]]))
        frame = replace(frame, tags=tags, colours=colours, centroids=centroids, trails=trails)
        if not len(frame.features.rows):
            return frame
        clusters = tuple((c.rgba(), tag.colour * self.theme.shapes) for c, tag in zip(colours, tags, strict=True))

        def points_at(when: Moment) -> Points:
            changed = when.is_assign and when.position > 1 and not when.at_end
            before = LabelsOf(fit, when.label_step - 1) if changed else None
            labels = LabelsOf(fit, when.shown_step)
            return replace(points, labels=labels, before=before, clusters=clusters, pale=when.position == 0)

        now, fading = points_at(moment), points_at(earlier)
        labels = work.get(LabelsOf(fit, moment.shown_step))
        return replace(frame, points=now, fading=None if fading == now else fading, labels=labels)

    def draw_ground(self, painter: QPainter, frame: Frame) -> None:
        """What lies under the points."""
        painter.fillRect(0, 0, self.viewport.width + 1, self.viewport.height + 1, QColor(self.theme.surface))
        draw_grid(painter, frame.plane, self.viewport, self.theme)
        if frame.centroids is not None and self.display.regions and frame.plane.shows_everything:
            metric = self.setup.metric
            draw_regions(painter, frame.plane, frame.centroids, frame.colours, metric, self.viewport, self.theme)
        if self.display.lines:
            _draw_lines(painter, frame)

    def compute(self, work: Work) -> Frame:
        frame = self.lay_out(work)
        points = work.get(frame.points)
        fading = frame.fading and work.get(frame.fading)
        image = blank_image(self.viewport.width, self.viewport.height, self.ratio)
        with QPainter(image) as painter:
            self.draw_ground(painter, frame)
            if fading:
                painter.setOpacity(1 - self.blend**3)
                painter.drawImage(QPointF(), fading)
                painter.setOpacity(self.blend)
            painter.drawImage(QPointF(), points)
        return replace(frame, image=image)


def _draw_lines(painter: QPainter, frame: Frame) -> None:
    if frame.labels is None or frame.trails is None:
        return
    some = even_sample(len(frame.labels), MOST_LINES)
    starts = np.column_stack(frame.viewport.to_pixels(frame.plane.x[some], frame.plane.y[some]))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for cluster, colour in enumerate(frame.colours):
        end = frame.viewport.point(*frame.trails[-1, cluster])
        painter.setPen(QPen(faded(colour, 0.7 if len(some) < 80 else 0.3), 0))
        painter.drawLines([QLineF(QPointF(x, y), end) for x, y in starts[frame.labels[some] == cluster].tolist()])
