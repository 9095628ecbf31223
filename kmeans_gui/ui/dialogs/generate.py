"""Making data from a seeded generator, with a preview."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QListWidget, QStackedLayout, QWidget

from kmeans_gui.model.limits import LARGEST_COUNT
from kmeans_gui.model.samples.generators import GENERATORS, Control, generate
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.tables.table import Table
from kmeans_gui.ui.canvas.thumbnails import table_thumbnail
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.look.theme import Theme
from kmeans_gui.ui.widgets.controls import spin, typed
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, form, label, row

PREVIEW = QSize(420, 300)


@dataclass(frozen=True)
class Recipe:
    key: str
    seed: int
    controls: tuple[tuple[str, float], ...]

    def table(self) -> Table:
        return generate(self.key, seed=self.seed, **dict(self.controls))


class _Preview(Request[QImage]):
    recipe: Recipe
    theme: Theme

    def compute(self, work: Work) -> QImage:
        return table_thumbnail(self.recipe.table(), self.theme, PREVIEW)


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Generate data", "Generate")
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("Kind of data")
        self.kinds.setProperty("role", "cards")
        self.kinds.setFixedWidth(150)
        self.fields: dict[str, dict[str, QDoubleSpinBox]] = {}
        forms = QStackedLayout()
        for key, generator in GENERATORS.items():
            self.kinds.addItem(generator.title)
            self.fields[key] = {control.key: self._field(control) for control in generator.controls}
            forms.addWidget(boxed(form(*((one.label, self.fields[key][one.key]) for one in generator.controls))))
        self.seed = spin("Seed", 0, LARGEST_COUNT, lambda _: self._refresh())
        self.summary, self.picture = label(role="muted", wrap=True), label()
        self.picture.setFixedSize(PREVIEW)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        controls = boxed(column(self.summary, forms, form(("Seed", self.seed)), STRETCH, spacing=12))
        controls.setFixedWidth(200)
        self.assemble(row(self.kinds, self.picture, controls, spacing=18))
        self._preview = self.watch(self._refresh)
        self.kinds.currentRowChanged.connect(forms.setCurrentIndex)
        self.kinds.currentRowChanged.connect(self._refresh)
        self.kinds.setCurrentRow(0)

    def _field(self, control: Control) -> QDoubleSpinBox:
        field = typed(QDoubleSpinBox(decimals=0 if control.whole else 2), control.label)
        field.setGroupSeparatorShown(True)
        field.setRange(control.low, control.high)
        span = control.high - control.low
        field.setSingleStep(100 if span > 1000 else 1 if control.whole or span > 5 else 0.05)
        field.setValue(control.default)
        field.valueChanged.connect(self._refresh)
        return field

    @property
    def recipe(self) -> Recipe:
        key = list(GENERATORS)[self.kinds.currentRow()]
        return Recipe(key, self.seed.value(), tuple((name, field.value()) for name, field in self.fields[key].items()))

    def _refresh(self) -> None:
        self._preview.want(_Preview(self.recipe, self.store.theme))
        self.summary.setText(self._preview.error or GENERATORS[self.recipe.key].summary)
        if self._preview.last:
            self.picture.setPixmap(QPixmap.fromImage(self._preview.last))
