"""One picture of the scene. It is made off the GUI thread, so its parts always belong together."""

from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.methods.method import Model
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ShownLabelsRequest
from kmeans_gui.model.session.state import Display, KeptRun, Rectangle
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.drawing.marks import blank_image, pixels_of
from kmeans_gui.ui.canvas.drawing.points import Emphasis, Points
from kmeans_gui.ui.canvas.drawing.regions import regions_image
from kmeans_gui.ui.canvas.drawing.strokes import MOST_LINKS, draw_ellipses, draw_lines, draw_links, draw_trails
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.colours import cluster_colours
from kmeans_gui.ui.look.theme import Theme


@dataclass(frozen=True, eq=False)
class Frame:
    setup: Setup
    features: Features
    plane: Plane
    viewport: Viewport
    points: Points
    fading: Points | None = None  # the colours that `points` is replacing
    row_labels: str | None = None
    tags: Tags = ()
    colours: tuple[QColor, ...] = ()
    labels: Labels | Ints | None = None  # k for a point that has not joined its cluster yet
    model: Model | None = None  # at the playhead, which may be part of the way along a move
    trails: Floats | None = None  # (steps, k, 2) on the plane, ending at the centroids
    pixels: np.ndarray = field(default_factory=lambda: np.empty(0))  # RGBA: the regions, lines, points and trails

    @property
    def centroids(self) -> Floats | None:
        return self.model.centroids if self.model else None

    @property
    def pixel_bounds(self) -> Rectangle:
        """What `pixels` cover: at a fractional screen scale, up to a device pixel more than the viewport."""
        (height, width, _), view = self.pixels.shape, self.viewport
        right, bottom = view.to_plane(width / self.points.ratio, height / self.points.ratio)
        return view.left, right, bottom, view.top


class FrameRequest(Request[Frame]):
    setup: Setup
    display: Display
    viewport: Viewport
    ratio: float
    theme: Theme
    emphasis: Emphasis = field(default_factory=Emphasis)
    run: KeptRun | None = None
    step: int | None = 0
    came_from: int | None = None
    blend: float = 1.0  # how much of the way from the half-step `came_from` to `step` is done
    dragging: bool = False
    keep = 0

    def lay_out(self, work: Work) -> Frame:
        """What the frame shows, with nothing drawn yet."""
        plane = PlaneRequest(self.setup, self.display.axes)
        points = Points(plane, self.viewport, self.ratio, self.theme, self.emphasis)
        frame = Frame(self.setup, work.get(FeaturesRequest(self.setup)), work.get(plane), self.viewport, points)
        frame = replace(frame, row_labels=self.display.row_labels)
        if self.run is None:
            return frame
        request = self.run.request
        # A start that was just placed is shown without waiting for its run.
        record = None if request.origin == "placed" and self.step == 0 and self.came_from is None else work.get(request)
        moment = moment_of(record, self.step) if record else Moment(0, 1)
        tags = tags_of(self.run, work)
        colours = cluster_colours(self.theme, tags, self.setup, frame.features, record or work.results.peek(request))
        earlier = moment if self.came_from is None else Moment(min(self.came_from, moment.last), moment.last)
        step = earlier.centroid_step + (moment.centroid_step - earlier.centroid_step) * self.blend
        model = request.model(work, step)
        marks = (
            [request.method.marks(record, at) for at in (*range(int(step) + 1), step)] if record else [model.centroids]
        )
        trails = frame.plane.project(np.array(marks))
        frame = replace(frame, tags=tags, colours=colours, model=model, trails=trails)
        if not len(frame.features.rows):
            return frame
        clusters = tuple((c.rgba(), tag.colour * self.theme.shapes) for c, tag in zip(colours, tags, strict=True))

        def points_at(when: Moment) -> Points:
            changed = when.is_assign and when.position > 1 and not when.at_end
            before = ShownLabelsRequest(request, when.label_step - 1) if changed else None
            labels = ShownLabelsRequest(request, when.shown_step)
            return replace(
                points, labels=labels, before=before, clusters=clusters, pale=when.position == 0 and not self.dragging
            )

        now, fading = points_at(moment), points_at(earlier)
        labels = work.get(ShownLabelsRequest(request, moment.shown_step))
        return replace(frame, points=now, fading=None if fading == now else fading, labels=labels)

    def _ground(self, frame: Frame) -> QImage:
        theme, viewport = self.theme, self.viewport
        all_joined = frame.labels is None or frame.labels.max() < len(frame.tags)
        if frame.model and self.display.regions and frame.plane.shows_everything and all_joined:
            return regions_image(frame.plane, frame.model, frame.colours, viewport, self.ratio, theme)
        image = blank_image(viewport.width, viewport.height, self.ratio, QImage.Format.Format_RGB32)
        image.fill(QColor(theme.surface))
        return image

    def _draw_marks(self, painter: QPainter, frame: Frame, work: Work, *, afresh: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.display.lines and frame.labels is not None and frame.trails is not None:
            draw_lines(painter, frame.plane, frame.labels, frame.trails[-1], frame.colours, self.viewport)
        if afresh:
            replace(frame.points, ratio=self.ratio).draw(painter, work)
        else:
            cross_fade = [(frame.fading, 1 - self.blend**3), (frame.points, self.blend)] if frame.fading else None
            for points, opacity in cross_fade or [(frame.points, 1)]:
                painter.setOpacity(opacity)
                painter.drawImage(0, 0, work.get(points))
            painter.setOpacity(1)
        model, plane = frame.model, frame.plane
        if model and frame.labels is not None and len(plane.x) <= MOST_LINKS and (edges := model.edges()) is not None:
            draw_links(painter, plane, edges, frame.labels, (*frame.colours, QColor(self.theme.text)), self.viewport)
        if model and frame.labels is not None and (covariances := model.covariances(plane.basis)) is not None:
            draw_ellipses(
                painter, plane.project(model.centroids), covariances, frame.colours, self.viewport, self.theme
            )
        if self.display.trails and frame.trails is not None:
            draw_trails(painter, frame.trails, frame.colours, self.viewport, self.theme)

    def draw(self, painter: QPainter, frame: Frame, work: Work) -> None:
        """Straight onto a painter, so that an SVG gets shapes in place of pixels."""
        painter.drawImage(0, 0, self._ground(frame))
        self._draw_marks(painter, frame, work, afresh=True)

    def compute(self, work: Work) -> Frame:
        frame = self.lay_out(work)
        with QPainter(image := self._ground(frame)) as painter:
            self._draw_marks(painter, frame, work, afresh=False)
        image.convertTo(QImage.Format.Format_RGBX8888)  # the byte order that `ImageItem` shows without a copy
        return replace(frame, pixels=pixels_of(image)[..., None].view(np.uint8).copy())
