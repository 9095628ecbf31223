"""The gallery of samples."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.samples.shipped import SAMPLES, Sample, load_sample
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.ui.canvas.thumbnails import table_thumbnail
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.widgets.cards import Cards
from kmeans_gui.ui.widgets.layouts import column, label

PICTURE = QSize(180, 120)
CELL = QSize(208, 160)


class SamplePicturesRequest(Request[tuple[QImage, ...]]):
    theme: Theme

    def compute(self, work: Work) -> tuple[QImage, ...]:
        return tuple(table_thumbnail(load_sample(key), self.theme, PICTURE) for key in SAMPLES)


class GalleryDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Samples", "Open")
        self.cards = Cards("Samples", PICTURE, CELL)
        self.cards.fill([sample.title for sample in SAMPLES.values()], [sample.summary for sample in SAMPLES.values()])
        self.cards.setMinimumSize(4 * CELL.width() + 44, 2 * CELL.height() + 16)
        self.summary, self.credit = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.cards.currentRowChanged.connect(self._describe)
        self.cards.itemDoubleClicked.connect(self.accept)
        self.cards.setCurrentRow(0)
        self.assemble(column(self.cards, self.summary, self.credit, grow=self.cards))
        self._pictures = self.watch(self._show_pictures)
        self._show_pictures()

    @property
    def sample(self) -> Sample:
        return list(SAMPLES.values())[self.cards.currentRow()]

    def _show_pictures(self) -> None:
        self.cards.show_pictures(self._pictures.want(SamplePicturesRequest(self.store.theme)) or ())

    def _describe(self) -> None:
        self.summary.setText(self.sample.summary)
        self.credit.setText(f"{self.sample.credit}. Licence: {self.sample.licence}.")
