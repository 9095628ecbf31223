"""The centroids of a start, typed as coordinates or as the names of points."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from kmeans_gui.model.session import cell_edits
from kmeans_gui.model.words import listed
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Dialog
from kmeans_gui.ui.widgets.controls import Notice
from kmeans_gui.ui.widgets.layouts import column, label


class CentroidsDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, store, "Type the centroids", "Start from these")
        self._shown, self.problem = store.shown_centroids, Notice()
        self.text = QPlainTextEdit("\n".join(map(cell_edits.centroid_text, self._shown.centroids)))
        self.text.setAccessibleName("Centroids, one on each line")
        self.text.setTabChangesFocus(True)
        self.text.selectAll()
        heading = label(f"One centroid on each line: its {listed(store.scene.setup.columns, 6)}.", wrap=True)
        advice = label(cell_edits.centroid_examples(store.scene), "muted")
        self.assemble(column(heading, self.text, advice, self.problem, grow=self.text, spacing=8))
        for keys in "Ctrl+Return", "Ctrl+Enter":  # Enter alone begins a line
            QShortcut(QKeySequence(keys), self, self.accept)
        self.text.setFocus()

    def accept(self) -> None:
        text = self.text.toPlainText()
        self.apply("Type centroids", lambda scene: cell_edits.type_centroids(scene, self._shown, text), self.problem)
