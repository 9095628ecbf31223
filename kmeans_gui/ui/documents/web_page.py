"""Recording a lesson or a run for its web page. A job plays each page on widgets of its own, which are never shown."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QTransform
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.session import pages
from kmeans_gui.model.session.export.film import Album, Film, Lettering, stop_order
from kmeans_gui.model.session.export.handout import Recording, Slide, Stop, handout_page
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import CANVAS, Page, Scene, Session
from kmeans_gui.ui.canvas.drawing.marks import blank_image, pixels_of
from kmeans_gui.ui.core.gui_thread import on_gui_thread, post
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.documents.figures import SHARPNESS, bare_svg, begin_image
from kmeans_gui.ui.look.theme import LIGHT, Theme, dress
from kmeans_gui.ui.playback.player import Timeline
from kmeans_gui.ui.slides.subject import PLAYED, Subject
from kmeans_gui.ui.widgets.sheet import Sheet

Value = TypeVar("Value")
SIZE = QSize(600, 460)  # of a picture: its text can still be read when that is the width of a phone
LARGEST_TABLE = QSize(800, 520)  # a wider one could not be read, and a taller one would not fit its printed page
WORKING = "working", "pseudocode"
TELLING = "vat", "elbow"  # these say how many groups there are, which they leave out until a page's answer is shown
TEXT_SCALE = 1.15
PAGE_BYTES = 4_200_000  # shared among the playbacks; with the last picture of each and the notes, that is under 5 MB
STILL_WEIGHT = 0.1  # a still's share of them, against a playback's
LEAST_BYTES = 150_000  # for each playback of a very long lesson
POLL = 0.005  # seconds


def run_page(scene: Scene) -> Page:
    """The slide for a run outside a lesson: the canvas, and the panel in use that follows the playhead."""
    table, view = scene.setup.table, scene.view
    beside = {"vat": view.walk is not None, "picture": table.picture or table.tile, "working": "working" in view.panels}
    subjects = (CANVAS, *(key for key, used in beside.items() if used))
    return Page(scene, scene.run.name if scene.run else "", subjects=subjects[:2])


def _is_played(scene: Scene, subject: str) -> bool:
    if scene.view.walk is not None:
        return subject in (CANVAS, "vat", *WORKING)
    return scene.run is not None and subject in PLAYED


def _weight(page: Page) -> float:
    """Its claim on the bytes of the web page."""
    if page.still:
        return STILL_WEIGHT
    scenes = filter(None, (page.scene, page.beside))
    return sum(1 if _is_played(scene, subject) else STILL_WEIGHT for scene in scenes for subject in page.subjects)


def _figure(subject: Subject) -> QWidget:
    """A table's picture has no controls, and is cut where it is large. The working fits itself to its slide."""
    figure = subject.figure
    if isinstance(figure, Sheet):
        figure.resize(figure.size().boundedTo(LARGEST_TABLE))
        return subject.view if subject.key in WORKING else figure
    return figure


def _letterings(drawing: bytes, size: QSize, scale: float) -> Iterator[Lettering]:
    """The text in sight in an SVG that Qt wrote, where each group states its whole transform."""
    for group in ElementTree.fromstring(drawing).iter():
        for text in group.findall("{*}text"):
            matrix = group.attrib["transform"]
            placed = QTransform(*map(float, matrix.removeprefix("matrix(").removesuffix(")").split(",")))
            x, y, height = (round(float(text.attrib[name]), 1) for name in ("x", "y", "font-size"))
            if (words := text.text or "").strip() and QRectF(QPointF(), size).contains(placed.map(QPointF(x, y))):
                font = LIGHT.font(height, bold=int(text.attrib["font-weight"]) > 500)
                width = round(QFontMetricsF(font).horizontalAdvance(words), 1)
                yield Lettering(words, f"scale({scale:.3g}) {matrix}", x, y, height, width)


def _stop(line: Timeline) -> Stop:
    height = 0.0 if line.curve is None else float(line.curve[max(line.position - line.start, 0)])
    return Stop(line.position, line.subject, line.sentence, line.reading, height if np.isfinite(height) else 0.0)


class _Recorder:
    """Lives on a job's thread, and reaches its widgets through `_gui`, a short call at a time."""

    def __init__(self, window: QWidget, store: Store, work: Work, shown: Sequence[Page]) -> None:
        self._window, self._jobs, self._work = window, store.jobs, work
        self._theme: Theme = replace(LIGHT, scale=TEXT_SCALE, shapes=store.theme.shapes)
        self._subjects: list[Subject] = []
        self._pages_left, self._pages = len(shown), len(shown)
        weights = [_weight(page) for page in shown]
        self._shares = [PAGE_BYTES * weight / sum(weights) for weight in weights]
        self.album = Album()
        self._done = 0.0

    def _gui(self, call: Callable[[], Value]) -> Value:
        return on_gui_thread(call, lambda: self._work.progress(self._done))

    def _open(self, scene: Scene, key: str, concealed: bool) -> None:
        subject = Subject(self._window, scene, key, self._work.results, self._jobs, self._theme, concealed=concealed)
        self._subjects.append(subject)
        dress(subject, self._theme)
        subject.show_off_screen(SIZE)

    def _close(self) -> None:
        while self._subjects and not self._jobs.closed:  # a closed window has taken its widgets with it
            self._subjects.pop().dispose()

    def _settle(self) -> None:
        def settled() -> bool:
            store = self._subjects[0].store
            if error := store.features.error or store.plane.error or store.record.error:
                raise KMeansError(f"Page {self._pages - self._pages_left + 1} cannot be drawn. {error}")
            return all(subject.settled for subject in self._subjects)

        # Twice, as a result may change the layout, which then asks for another.
        while not (self._gui(settled) and self._gui(settled)):
            time.sleep(POLL)

    def _shoot(self, subject: Subject, film: Film | None, position: int, *, played: bool = True) -> Film:
        """Adds a shot to `film`, or begins one. A still is only as tall as its figure."""

        def begin() -> tuple[str, QSize, Callable[[], QImage], bytes]:
            figure = _figure(subject)
            return figure.accessibleName(), figure.size(), begin_image(figure, self._theme), bare_svg(figure)

        name, size, finish, drawing = self._gui(begin)
        room = size.expandedTo(QSize(SIZE.width(), SIZE.height() if played else 0))
        film = film or Film(self.album, name or subject.key, room.width(), room.height())
        shrink = min(film.width / size.width(), film.height / size.height(), 1)  # a table may grow as the run goes on
        image = blank_image(film.width, film.height, SHARPNESS, QImage.Format.Format_RGBX8888)
        image.fill(QColor(self._theme.surface))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(shrink, shrink)
            painter.drawImage(0, 0, finish())
        film.add(position, pixels_of(image)[..., None].view(np.uint8), list(_letterings(drawing, size, shrink)))
        return film

    def _play(self, recording: Recording, played: Sequence[int], opening: Timeline, budget: float) -> None:
        """Adds the other stops, the most needed first, until `budget` bytes are spent."""
        order, subjects = stop_order(opening.position, opening.last), self._subjects
        before = self.album.size
        for count, position in enumerate(order[1:], 1):
            spent = (self.album.size - before) / budget
            if spent > 1 and position not in (0, opening.last):
                return
            share = min(max(count / len(order), spent), 1)
            self._done = max(self._done, 1 - (self._pages_left - share) / self._pages)
            for index in played:
                self._gui(partial(subjects[index].player.seek, position))
            self._settle()
            recording.stops.append(_stop(self._gui(subjects[played[0]].player.timeline)))
            for index in played:
                self._shoot(subjects[index], recording.films[index], position)

    def _record(self, scene: Scene, keys: Sequence[str], title: str, budget: float, concealed: bool) -> Recording:
        """With no budget it is a still."""
        played = [index for index, key in enumerate(keys) if budget and _is_played(scene, key)]
        try:
            for key in keys:
                self._gui(partial(self._open, scene, key, concealed))
            self._settle()
            line = self._gui(self._subjects[0].player.timeline)
            films = [
                self._shoot(one, None, line.position, played=at in played) for at, one in enumerate(self._subjects)
            ]
            recording = Recording(title, films)
            if played and line.last:
                recording.stops.append(_stop(line))
                self._play(recording, played, line, budget)
        finally:
            post(self._close)
        return recording

    def slide(self, page: Page) -> Slide:
        # Few pages need their whole share, so each may take twice its own if that leaves the later ones half of theirs.
        own, *later = self._shares[-self._pages_left :]
        budget = max(min(2 * own, PAGE_BYTES - self.album.size - sum(later) / 2), LEAST_BYTES)

        def side_by_side(budget: float, *, concealed: bool) -> list[Recording]:
            return [
                self._record(one.scene, [one.subject], one.caption, 0 if below else budget / len(row), concealed)
                for below, row in enumerate(pages.exhibits(page, not concealed))
                for one in row
            ]

        if page.beside is None:
            tells = page.answer and set(TELLING).intersection(page.subjects)
            asked = [self._record(page.scene, page.subjects, "", 0, True)] if tells else []
            recordings = [self._record(page.scene, page.subjects, "", 0 if page.still else budget, False)]
        else:
            asked = side_by_side(0, concealed=True) if page.answer else []
            recordings = side_by_side(budget, concealed=False)
        self._pages_left -= 1
        self._done = 1 - self._pages_left / self._pages
        return Slide(page.title, page.note, page.answer, recordings, asked)


def export_web_page(path: Path, title: str, session: Session, window: QWidget, store: Store, work: Work) -> None:
    """For a job's thread. A lesson gives all its pages, and any other session its current run."""
    shown = session.pages if session.is_lesson else (run_page(session.scene),)
    recorder = _Recorder(window, store, work, shown)
    page = handout_page(title, [recorder.slide(page) for page in shown], recorder.album)
    work.progress(1)
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
