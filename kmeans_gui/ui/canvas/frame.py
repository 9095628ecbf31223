"""One picture of the scene. It is made off the GUI thread, so its parts always belong together."""

from dataclasses import dataclass, field, replace
from functools import partial
from operator import call

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.parallel import spread
from kmeans_gui.model.methods.method import Model
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ChancesRequest, RunRequest, ShownLabelsRequest
from kmeans_gui.model.session.state import Display, KeptRun, Rectangle
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.drawing.lettering import FEW_POINTS, Lettering, LetteringRequest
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
    run: RunRequest | None = None
    moment: Moment | None = None
    tags: Tags = ()
    colours: tuple[QColor, ...] = ()
    labels: Labels | Ints | None = None  # None before the first assign; k for a point that has not joined yet
    model: Model | None = None  # at the playhead, which may be part of the way along a move
    trails: Floats | None = None  # (steps, k, 2) on the plane, ending at the centroids
    lettering: Lettering = field(default_factory=Lettering)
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
    picks: int | None = None
    came_from: int | None = None  # a half-step; below 0, so many picks before the start is whole
    blend: float = 1.0  # how much of the way from `came_from` is done
    dragging: bool = False
    keep = 0

    def lay_out(self, work: Work) -> Frame:
        """What the frame shows, with nothing drawn yet."""
        plane = PlaneRequest(self.setup, self.display.axes)
        points = Points(plane, self.viewport, self.ratio, self.theme, self.emphasis)
        frame = Frame(self.setup, work.get(FeaturesRequest(self.setup)), work.get(plane), self.viewport, points)
        frame = replace(frame, row_labels=self.display.row_labels)
        frame, stops = self._with_run(frame, self.run, work) if self.run else (frame, np.empty((0, 2)))
        marks = tuple(zip(frame.tags, map(tuple, stops.tolist()), strict=True))
        lettering = LetteringRequest(plane, self.viewport, self.theme, frame.row_labels, marks, frame.points.chances)
        return replace(frame, lettering=work.get(lettering))

    def _with_run(self, frame: Frame, run: KeptRun, work: Work) -> tuple[Frame, Floats]:
        """Also gives the places, (k, 2), at which the centroids stop once the easing is over."""
        request, picks = run.request, run.request.picks_at(self.step, self.picks)
        # A start that was just placed is shown without waiting for its run.
        record = None if request.origin == "placed" and self.step == 0 and self.came_from is None else work.get(request)
        moment = moment_of(record, self.step) if record else Moment(0, 1)
        tags = tags_of(run, work)[:picks]
        colours = cluster_colours(self.theme, tags, self.setup, frame.features, record or work.results.peek(request))
        position = picks - request.k if picks else moment.position
        came_from = position if self.came_from is None else min(self.came_from, moment.last)
        step = (earlier := max(came_from, 0) // 2) + (moment.centroid_step - earlier) * self.blend
        model = request.model(work, step)
        steps = *range(int(step) + 1), step, moment.centroid_step
        marks = [request.method.marks(record, at) if record else model.centroids for at in steps]
        trails = frame.plane.project(np.array(marks)[:, :picks])
        frame = replace(frame, run=request, moment=moment, tags=tags, colours=colours[:picks], trails=trails[:-1])
        if picks is None:
            frame = replace(frame, model=model)
        if not len(frame.features.rows):
            return frame, trails[-1]
        now, fading = (self._points_at(frame, request, Moment(at, moment.last)) for at in (position, came_from))
        labels = work.get(now.labels) if now.labels else None
        return replace(frame, points=now, fading=None if fading == now else fading, labels=labels), trails[-1]

    def _points_at(self, frame: Frame, run: RunRequest, when: Moment) -> Points:
        if when.position < 0:
            return replace(frame.points, chances=ChancesRequest(run, run.k + when.position))
        if when.position == 0 and not self.dragging:  # grey until the first assign, but a drag shows its effect
            return frame.points
        changed = when.is_assign and when.position > 1 and not when.at_end
        before = ShownLabelsRequest(run, when.label_step - 1) if changed else None
        looks = zip(frame.colours, frame.tags, strict=True)
        clusters = tuple((colour.rgba(), tag.colour * self.theme.shapes) for colour, tag in looks)
        return replace(frame.points, labels=ShownLabelsRequest(run, when.shown_step), before=before, clusters=clusters)

    def _ground(self, frame: Frame) -> QImage:
        theme, viewport, model = self.theme, self.viewport, frame.model
        waiting = model.waiting() if model else None
        if model and self.display.regions and frame.plane.shows_everything and (waiting is None or not waiting.any()):
            return regions_image(frame.plane, model, frame.colours, viewport, self.ratio, theme)
        image = blank_image(viewport.width, viewport.height, self.ratio, QImage.Format.Format_RGB32)
        image.fill(QColor(theme.surface))
        return image

    def _draw_marks(self, painter: QPainter, frame: Frame, work: Work, *, afresh: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.display.lines and frame.labels is not None and frame.trails is not None:
            draw_lines(painter, frame.plane, frame.labels, frame.trails[-1], frame.colours, self.viewport)
        trails, few = frame.trails if self.display.trails else None, len(frame.plane.x) <= FEW_POINTS
        if trails is not None and few:  # under them, as a trail often starts on a point
            draw_trails(painter, trails, frame.colours, self.viewport, self.theme)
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
        if model and len(plane.x) and (covariances := model.covariances(plane.basis)) is not None:
            draw_ellipses(
                painter, plane.project(model.centroids), covariances, frame.colours, self.viewport, self.theme
            )
        if trails is not None and not few:
            draw_trails(painter, trails, frame.colours, self.viewport, self.theme)

    def draw(self, painter: QPainter, frame: Frame, work: Work) -> None:
        """Straight onto a painter, so that an SVG gets shapes in place of pixels."""
        painter.drawImage(0, 0, self._ground(frame))
        self._draw_marks(painter, frame, work, afresh=True)

    def compute(self, work: Work) -> Frame:
        frame = self.lay_out(work)
        # Stamping leaves the GIL free, so the ground is made meanwhile on another core.
        parts = [partial(work.get, frame.points), partial(self._ground, frame)]
        with QPainter(image := spread(call, parts)[1]) as painter:
            self._draw_marks(painter, frame, work, afresh=False)
        image.convertTo(QImage.Format.Format_RGBX8888)  # the byte order that `ImageItem` shows without a copy
        return replace(frame, pixels=pixels_of(image)[..., None].view(np.uint8).copy())
