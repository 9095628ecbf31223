"""The picture panel: a photograph in its k colours, or each centroid as a small image."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from kmeans_gui.model.session.requests.recolouring import recoloured
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.ui.canvas.drawing.overlays import draw_centroid
from kmeans_gui.ui.canvas.thumbnails import original_picture, rgba_image, tile_image
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.panels.panel import Panel, Place, Services, has_pictures
from kmeans_gui.ui.widgets.controls import check, tool_button
from kmeans_gui.ui.widgets.layouts import column

GAP = 4


class PictureRequest(Request[QImage]):
    setup: Setup
    request: RunRequest | None
    step: int | None
    stride: int

    def compute(self, work: Work) -> QImage:
        if self.request is None:
            return original_picture(self.setup.table, self.stride)
        return rgba_image(recoloured(self.request, self.step, work, stride=self.stride))


class Gallery(QWidget):
    """One image, or a grid of them with each cluster's badge, as large as they fit."""

    resized = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(accessibleName="The clusters as pictures", minimumSize=QSize(150, 110))
        self._store = store
        self.images: list[QImage] = []

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, store = len(self.images), self._store
        if not count:
            return

        def cell(across: int) -> QSizeF:
            room = QSizeF(self.width() / across, self.height() / ceil(count / across))
            return QSizeF(self.images[0].size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)

        across = max(range(1, count + 1), key=lambda across: cell(across).width())
        size, badges = cell(across), list(zip(store.tags, store.colours, strict=True))
        corner = QPointF(self.width() - across * size.width(), self.height() - ceil(count / across) * size.height()) / 2
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            for index, image in enumerate(self.images):
                place = QRectF(corner + QPointF(index % across * size.width(), index // across * size.height()), size)
                painter.drawImage(place.adjusted(0, 0, -GAP, -GAP) if count > 1 else place, image)
                if store.scene.setup.table.tile and index < len(badges) and size.width() > 44:
                    draw_centroid(painter, place.topLeft() + QPointF(12, 12), *badges[index], 7.5, store.theme)


class PicturePanel(Panel):
    key, title = "picture", "Picture"
    place = Place("right", 40, has_pictures, wide=True)

    def build(self, store: Store, services: Services) -> QLayout:
        self._picture: Watch[QImage] = self.watch(preview=True)
        self._page: object = None
        self.gallery = Gallery(store)
        self.gallery.resized.connect(self.follow)
        self.original = check("Original", lambda _: self.follow())
        self._save = tool_button(services.actions["save_picture"])
        self.extras.addWidget(self.original)
        self.extras.addWidget(self._save)
        return column(self.gallery)

    def refresh(self) -> str | None:
        store, setup = self.store, self.store.scene.setup
        picture, features, moment = setup.table.picture, store.features.value, store.moment
        if self._page != (page := (store.name, store.session.index)):
            self._page = page
            self.original.setChecked(False)  # else the next page would speak of colours that it does not show
        self.original.setVisible(picture is not None)
        self._save.setVisible(picture is not None)
        if picture:
            shrink = max(picture.width / self.gallery.width(), picture.height / self.gallery.height())
            stride = max(int(shrink / self.devicePixelRatioF()), 1)
            shown = None if self.original.isChecked() or store.picks is not None else store.finished_request
            self._picture.want(PictureRequest(setup, shown, store.scene.view.step, stride))
            if self.differs("images", id(self._picture.last)):
                self._show([self._picture.last] if self._picture.last else [])
            return None
        self._picture.want(None)
        if not setup.table.tile:
            return "Open a picture, or the digits sample, to see its clusters as pictures."
        if not (store.record.value and features and moment):
            return self.without_run("each centroid as an image")
        if self.differs("images", store.record.value, moment.centroid_step, store.tags, store.picks):
            centroids = features.to_units(np.asarray(store.record.value.history[moment.centroid_step]))
            self._show([tile_image(setup, centroid) for centroid in centroids[: store.picks]])
        return None

    def _show(self, images: list[QImage]) -> None:
        self.gallery.images = images
        self.gallery.update()
