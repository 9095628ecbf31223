"""The playback as an animated GIF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.session.export.tables import current_run
from kmeans_gui.model.session.narration import cost_at, cost_name_at, narrate, subject_at
from kmeans_gui.model.session.requests.data import PlaneRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import Rectangle, Scene
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.axes import ScatterPlot
from kmeans_gui.ui.canvas.drawing import overlays
from kmeans_gui.ui.canvas.drawing.marks import blank_image
from kmeans_gui.ui.canvas.frame import FrameRequest
from kmeans_gui.ui.canvas.thumbnails import rgba_image
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.core.gui_thread import on_gui_thread
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.playback.player import EASING, HALF_STEP_MS, MOVING_SHARE

if TYPE_CHECKING:
    from PIL.Image import Image

WHOLE = QRect(0, 0, 880, 540)
CAPTION = QRect(0, 540, 880, 72)
FRAMES_A_MOVE = 8
EASED_HALF_STEPS = 24  # later ones move too little to be worth easing


def _axes(plane: Plane, zoom: Rectangle | None, theme: Theme) -> tuple[QImage, QRect, Viewport]:
    """The axes on a clear image, with their plot's area and viewport. Only the GUI thread may draw them."""
    plot, image = ScatterPlot(), blank_image(WHOLE.width(), WHOLE.height(), 1)
    plot.resize(WHOLE.size())
    plot.show_plane(plane, zoom, theme)
    with QPainter(image) as painter:
        plot.draw_figure(painter, 1)
    plot.deleteLater()
    return image, plot.area, plot.mapping


def _caption(scene: Scene, moment: Moment, picks: int | None, work: Work) -> tuple[str, str, str]:
    """The transport's heading, reading and sentence."""
    run, step = current_run(scene), moment.position
    reading = f"{cost_name_at(run.request, moment)} {number(cost_at(run.request, work, step, picks), 6)}"
    return subject_at(run.request, moment), reading, narrate(run, scene.display, work, step, picks)


def _draw_caption(painter: QPainter, area: QRect, caption: tuple[str, str, str], theme: Theme) -> None:
    heading, reading, sentence = caption
    box, align = QRect(area.left(), CAPTION.top(), area.width(), CAPTION.height()), Qt.AlignmentFlag
    painter.setFont(theme.font(14, bold=True))
    painter.setPen(QColor(theme.muted))
    painter.drawText(box, align.AlignLeft, heading.upper())
    painter.drawText(box, align.AlignRight, reading)
    box.setTop(box.top() + painter.fontMetrics().lineSpacing() + 2)
    painter.setFont(theme.font(16, bold=True))
    painter.setPen(QColor(theme.text))
    painter.drawText(box, Qt.TextFlag.TextWordWrap, sentence)


def _pictures(
    scene: Scene, places: Sequence[tuple[int, int | None]], theme: Theme, work: Work
) -> Iterator[tuple[QImage, float]]:
    """Each picture with the milliseconds that it stays. A place is a `View.step` and a `View.picks`."""
    run = current_run(scene)
    plane = work.get(PlaneRequest(scene.setup, scene.display.axes))
    axes, area, viewport = on_gui_thread(partial(_axes, plane, scene.view.zoom, theme), partial(work.progress, 0))
    last = moment_of(work.get(run.request), None).last
    for done, (position, picks) in enumerate(places):
        work.progress(done / len(places))
        still = FrameRequest(scene.setup, scene.display, viewport, 1.0, theme, run=run, step=position, picks=picks)
        caption = _caption(scene, Moment(position, last), picks, Work(work.results))
        eased = FRAMES_A_MOVE if 0 < position <= EASED_HALF_STEPS and position % 2 == 0 else 1
        for index in range(1, eased + 1):
            between = replace(still, came_from=position - 1, blend=EASING.valueForProgress(index / eased))
            frame = (still if index == eased else between).compute(Work(work.results))
            image = QImage(WHOLE.united(CAPTION).size(), QImage.Format.Format_RGB32)
            image.fill(QColor(theme.surface))
            with QPainter(image) as painter:
                _draw_caption(painter, area, caption, theme)
                painter.drawImage(area.topLeft(), rgba_image(frame.pixels))
                painter.drawImage(0, 0, axes)
                painter.translate(area.topLeft())
                overlays.begin(painter, viewport)
                overlays.draw_names(painter, frame, viewport, theme)
                overlays.draw_centroids(painter, frame, viewport, theme)
            rest = HALF_STEP_MS * (
                3 if position in (0, last) and picks is None else 1 if eased == 1 else 1 - MOVING_SHARE
            )
            yield image, (rest if index == eased else HALF_STEP_MS * MOVING_SHARE / eased) / scene.view.speed


def export_gif(path: Path, scene: Scene, work: Work, theme: Theme) -> None:
    from PIL import Image as pillow

    def converted(image: QImage) -> "Image":
        size = image.width(), image.height()
        return pillow.frombuffer("RGB", size, bytes(image.constBits()), "raw", "BGRX", 0, 1)

    request, theme = current_run(scene).request, replace(theme, scale=1.1)
    picks = [(0, count) for count in request.pick_stops]
    steps = [(position, None) for position in range(moment_of(work.get(request), None).last + 1)]
    # One palette for all, from the start and the first assignment: nothing flickers, and only changes are stored.
    opening = _pictures(scene, [*picks[:1], *steps[:2]], theme, Work(work.results, lambda _: work.progress(0)))
    sample = pillow.fromarray(np.vstack([np.asarray(converted(image)) for image, _ in opening]))
    palette = sample.quantize(255, pillow.Quantize.FASTOCTREE)

    def paletted(image: QImage, milliseconds: float) -> "Image":
        picture = converted(image).quantize(palette=palette, dither=pillow.Dither.NONE)
        picture.info["duration"] = max(round(milliseconds), 20)
        return picture

    frames = starmap(paletted, _pictures(scene, [*picks, *steps], theme, work))
    with replacing(path) as file:
        next(frames).save(file, "GIF", save_all=True, append_images=frames, loop=0)
