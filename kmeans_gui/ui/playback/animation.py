"""The playback as an animated GIF."""

from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from PySide6.QtCore import QCoreApplication, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.session.export.tables import current_run, tags_of
from kmeans_gui.model.session.requests.data import PlaneRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import Rectangle, Scene
from kmeans_gui.model.tables.projection import Plane
from kmeans_gui.ui.canvas.axes import ScatterPlot
from kmeans_gui.ui.canvas.drawing.marks import blank_image
from kmeans_gui.ui.canvas.drawing.overlays import draw_centroids, draw_frame_overlays
from kmeans_gui.ui.canvas.frame import FrameRequest
from kmeans_gui.ui.canvas.thumbnails import rgba_image
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.playback.player import EASING, HALF_STEP_MS, MOVING_SHARE

if TYPE_CHECKING:
    from PIL.Image import Image

WHOLE = QRect(0, 0, 880, 540)
CAPTION = QRect(0, 540, 880, 44)
FRAMES_A_MOVE = 8
EASED_HALF_STEPS = 24  # later ones move too little to be worth easing


def _axes(plane: Plane, zoom: Rectangle | None, theme: Theme, work: Work) -> tuple[QImage, QRect, Viewport]:
    """The axes on a clear image, with their plot's area and viewport. Only the GUI thread may draw them."""
    drawn: Future[tuple[QImage, QRect, Viewport]] = Future()

    def draw() -> None:
        plot, image = ScatterPlot(), blank_image(WHOLE.width(), WHOLE.height(), 1)
        plot.resize(WHOLE.size())
        plot.show_plane(plane, zoom, theme)
        with QPainter(image) as painter:
            plot.draw_figure(painter, 1)
        drawn.set_result((image, plot.area, plot.mapping))
        plot.deleteLater()

    QTimer.singleShot(0, cast(QCoreApplication, QCoreApplication.instance()), draw)
    while not wait([drawn], 0.05).done:
        work.progress(0)  # raises when the export is cancelled, or the window closes
    return drawn.result()


def _pictures(scene: Scene, theme: Theme, work: Work) -> Iterator[tuple[QImage, float]]:
    """Each picture with the milliseconds that it stays."""
    run = current_run(scene)
    record, tags = work.get(run.request), tags_of(run, work)
    axes, area, viewport = _axes(work.get(PlaneRequest(scene.setup, scene.display.axes)), scene.view.zoom, theme, work)
    last = moment_of(record, None).last
    for position in range(last + 1):
        work.progress(position / (last + 1))
        still = FrameRequest(scene.setup, scene.display, viewport, 1.0, theme, run=run, step=position)
        eased = FRAMES_A_MOVE if 0 < position <= EASED_HALF_STEPS and position % 2 == 0 else 1
        for index in range(1, eased + 1):
            between = replace(still, came_from=position - 1, blend=EASING.valueForProgress(index / eased))
            frame = (still if index == eased else between).compute(Work(work.results))
            image = QImage(WHOLE.united(CAPTION).size(), QImage.Format.Format_RGB32)
            image.fill(QColor(theme.surface))
            with QPainter(image) as painter:
                painter.setFont(theme.font(17, bold=True))
                painter.setPen(QColor(theme.text))
                words = run.request.method.describe(record, Moment(position, last), [tag.number for tag in tags])
                painter.drawText(CAPTION.adjusted(area.left(), 0, 0, 0), Qt.AlignmentFlag.AlignCenter, words)
                painter.drawImage(area.topLeft(), rgba_image(frame.pixels))
                painter.drawImage(0, 0, axes)
                painter.translate(area.topLeft())
                draw_frame_overlays(painter, frame, viewport, theme)
                draw_centroids(painter, frame, viewport, theme)
            rest = HALF_STEP_MS * (3 if position in (0, last) else 1 if eased == 1 else 1 - MOVING_SHARE)
            yield image, (rest if index == eased else HALF_STEP_MS * MOVING_SHARE / eased) / scene.view.speed


def export_gif(path: Path, scene: Scene, work: Work, theme: Theme) -> None:
    from PIL import Image as pillow

    def converted(image: QImage) -> "Image":
        size = image.width(), image.height()
        return pillow.frombuffer("RGB", size, bytes(image.constBits()), "raw", "BGRX", 0, 1)

    # One palette for all, from the pale start and the first assignment: nothing flickers, and only changes are stored.
    pictures = _pictures(scene, replace(theme, scale=1.1), work)
    opening = list(islice(pictures, 2))
    both = pillow.fromarray(np.vstack([np.asarray(converted(image)) for image, _ in opening]))
    palette = both.quantize(255, pillow.Quantize.FASTOCTREE)

    def paletted(image: QImage, milliseconds: float) -> "Image":
        picture = converted(image).quantize(palette=palette, dither=pillow.Dither.NONE)
        picture.info["duration"] = max(round(milliseconds), 20)
        return picture

    frames = starmap(paletted, chain(opening, pictures))
    with replacing(path) as file:
        next(frames).save(file, "GIF", save_all=True, append_images=frames, loop=0)
