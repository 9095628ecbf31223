"""The points as they are coloured and marked at one moment."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.findings import DisagreementRequest, ScoresRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ChancesRequest, ShownLabelsRequest
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
from kmeans_gui.ui.canvas.drawing.marks import Layer, Mark, blank_image, draw_layers
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme, faded, mixed

BUBBLE_SIZES = 12
LIKELIEST_SIZE = 1.8  # in ordinary points
BLENDS = 5  # steps from wholly in one cluster to half in another
FEW = 5  # so few selected points are hard to find without a ring


@dataclass(frozen=True)
class Emphasis:
    """What is picked out among the points, whatever the moment."""

    selection: RowSet = b""
    disagreement: DisagreementRequest | None = None
    scores: ScoresRequest | None = None
    bubbles: bool = False
    ring_above: float | None = None


def point_radius(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), [1, 2, 3, 4, 5, 6], [7, 4.6, 3.3, 2.2, 1.5, 1.1]))


def _size_steps(distances: Floats) -> np.ndarray:
    return (distances * ((BUBBLE_SIZES - 0.001) / (distances.max() or 1))).astype(np.uint16)


def _chance_marks(radius: float, theme: Theme) -> list[Mark]:
    """From no chance to the best one. A mark's area grows with the chance."""
    edge, line = faded(theme.surface, 0.75).rgba(), 0.7 if radius > 3 else 0
    return [
        Mark(
            radius * max(share * LIKELIEST_SIZE, 0.5), mixed(theme.faint, theme.text, 0.9 * share**2).rgba(), edge, line
        )
        for share in ((np.arange(BUBBLE_SIZES) + 0.5) / BUBBLE_SIZES).tolist()
    ]


class Points(Request[QImage]):
    plane: PlaneRequest
    viewport: Viewport
    ratio: float
    theme: Theme
    emphasis: Emphasis
    labels: ShownLabelsRequest | None = None
    before: ShownLabelsRequest | None = None  # points whose cluster differs from these are marked
    clusters: tuple[tuple[int, int], ...] = ()  # each one's ARGB and shape
    chances: ChancesRequest | None = None  # while the start is picked; the likelier, the larger and stronger
    keep = 3

    def layers(self, work: Work) -> list[Layer]:
        theme, emphasis = self.theme, self.emphasis
        rows = work.get(FeaturesRequest(self.plane.setup)).rows
        radius = point_radius(len(rows)) * theme.scale
        labels = work.get(self.labels) if self.labels else np.zeros(len(rows), np.uint8)
        clusters = (*self.clusters, (QColor(theme.point).rgba(), 0))  # the last is for points in no cluster
        ink, edge = QColor(theme.text).rgba(), faded(theme.surface, 0.75).rgba()

        def marks(opacity: float, size: float = radius) -> list[Mark]:
            line = 0.7 if size > 3 else 0
            return [Mark(size, faded(QColor(rgb), opacity).rgba(), edge, line, shape) for rgb, shape in clusters]

        def outlined(size: float, line: float) -> list[Mark]:
            return [replace(mark, outline=ink, line=line) for mark in marks(1, size)]

        def ring(colour: str, points: np.ndarray, gap: float = 3.5) -> Layer:
            mark = Mark(radius + gap * theme.scale, 0, QColor(colour).rgba(), min(gap / 2, 2) * theme.scale)
            return Layer([mark] * len(clusters), labels, points)

        selected = np.zeros(0, np.int64)
        if emphasis.selection:
            selected = np.flatnonzero(as_mask(emphasis.selection, self.plane.setup.table.n_rows)[rows])
        opacity = (0.22 if len(selected) else 0.9) * (1 if len(rows) < 20_000 else 0.8)
        scored = work.get(emphasis.scores).outliers if emphasis.scores else None
        if self.chances:
            costs, chances = work.get(self.chances)
            layers = [Layer(_chance_marks(radius, theme), _size_steps(np.sqrt(costs)))]
            if chances[likeliest := chances.argmax()] == 1:
                layers.append(
                    ring(theme.accent, np.array([likeliest]), radius * (LIKELIEST_SIZE - 1) / theme.scale + 4)
                )
        elif scored and emphasis.bubbles:
            sizes = np.linspace(radius * 0.55, radius * 3.6, BUBBLE_SIZES).tolist()
            bubbles = [mark for size in sizes for mark in marks(opacity * 0.62, size)]
            layers = [Layer(bubbles, _size_steps(scored.distances) * np.uint16(len(clusters)) + labels)]
        else:
            layers = [Layer(marks(opacity), labels)]
            model = self.labels.run.model(work, self.labels.step) if self.labels else None
            if model and (shares := model.memberships(work.get(FeaturesRequest(self.plane.setup)).points)):
                # A point takes its runner-up's colour as far as it belongs there.
                blends = ((1 - shares.probability).clip(0, 0.5) * 2 * BLENDS).round().astype(np.uint16)
                tints = [
                    replace(mark, line=0) for blend in range(BLENDS + 1) for mark in marks(opacity * blend / 2 / BLENDS)
                ]
                layers.append(
                    Layer(tints, blends * np.uint16(len(clusters)) + shares.runner_up, np.flatnonzero(blends))
                )
        thin = 1.4 if radius > 3 else 0.7
        if self.before:
            layers.append(Layer(outlined(radius * 1.25, thin), labels, np.flatnonzero(labels != work.get(self.before))))
        if len(selected):
            layers.append(Layer(outlined(radius * 1.1, thin * 0.7 if radius > 2 else 0), labels, selected))
        if 0 < len(selected) <= FEW:
            layers.append(ring(theme.accent, selected, 8))
        if emphasis.disagreement:
            layers.append(ring(theme.text, np.flatnonzero(work.get(emphasis.disagreement)), 1.8))
        if scored and emphasis.ring_above is not None:
            layers.append(ring(theme.alert, np.flatnonzero(scored.scores > emphasis.ring_above)))
        return layers

    def draw(self, painter: QPainter, work: Work, onto: QImage | None = None) -> None:
        plane = work.get(self.plane)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_layers(painter, self.layers(work), plane.x, plane.y, self.viewport, self.ratio, onto)

    def compute(self, work: Work) -> QImage:
        image = blank_image(self.viewport.width, self.viewport.height, self.ratio)
        with QPainter(image) as painter:
            self.draw(painter, work, image)
        return image
