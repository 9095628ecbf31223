"""The playback as an animated GIF."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.methods.run import Moment, moment_of
from kmeans_gui.model.session.export.tables import current_run, tags_of
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import PlaneRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.ui.canvas.axes import FIT_MARGIN, plot_area
from kmeans_gui.ui.canvas.drawing.overlays import draw_centroids
from kmeans_gui.ui.canvas.figure import draw_figure
from kmeans_gui.ui.canvas.frame import FrameRequest
from kmeans_gui.ui.canvas.viewport import Viewport
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.playback.player import EASING, HALF_STEP_MS, MOVING_SHARE

if TYPE_CHECKING:
    from PIL.Image import Image

WHOLE = QRect(0, 0, 880, 540)
CAPTION = QRect(0, 540, 880, 44)
FRAMES_A_MOVE = 8
EASED_HALF_STEPS = 24  # later ones move too little to be worth easing


def _pictures(scene: Scene, theme: Theme, work: Work) -> Iterator[tuple[QImage, float]]:
    """Each picture with the milliseconds that it stays."""
    run, area = current_run(scene), plot_area(WHOLE, theme)
    record, tags, zoom = work.get(run.request), tags_of(run, work), scene.view.zoom
    bounds = zoom or work.get(PlaneRequest(scene.setup, scene.display.axes)).bounds
    viewport = Viewport.showing(bounds, area.width(), area.height(), 0 if zoom else FIT_MARGIN)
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
                draw_figure(painter, WHOLE, frame, viewport, theme)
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
