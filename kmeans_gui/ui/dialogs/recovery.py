"""The list of unsaved work that earlier windows left behind."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialogButtonBox, QHeaderView, QWidget

from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Button, Dialog
from kmeans_gui.ui.widgets.controls import Notice, button
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import column, label


class RecoveryDialog(Dialog):
    """`listing` gives the name and time of each entry. `discard` deletes one, or returns why it cannot."""

    def __init__(
        self,
        parent: QWidget,
        store: Store,
        listing: Callable[[], Sequence[tuple[str, str]]],
        discard: Callable[[int], str],
    ) -> None:
        super().__init__(parent, store, "Unsaved work", "Restore")
        self._listing, self._discard = listing, discard
        self.chosen: int | None = None
        self.problem, self.grid = Notice(), Grid("Unsaved work")
        self.discard = button("Discard", self._discard_chosen)
        self.buttons.addButton(self.discard, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(Button.Cancel).setText("Later")
        self.grid.picked.connect(lambda spans: self._choose(spans[0].start if spans else None))
        self.grid.doubleClicked.connect(self.ok.click)
        advice = label("Choose the work to restore or discard. The rest is kept, and offered again.", wrap=True)
        self.assemble(column(advice, self.problem, self.grid, spacing=10, grow=self.grid))
        self.resize(540, 300)
        self._fill()

    def _choose(self, row: int | None) -> None:
        self.chosen = row
        self.ok.setEnabled(row is not None)
        self.discard.setEnabled(row is not None)

    def _fill(self) -> None:
        """Leaves nothing chosen, so that the second click of a double-click cannot discard another entry."""
        lines = self._listing()
        self.grid.fill([Heading("Document"), Heading("Last edit")], len(lines), lambda at, side: Cell(lines[at][side]))
        self.grid.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.grid.mark(None)
        self._choose(None)

    def _discard_chosen(self) -> None:
        if self.chosen is not None:
            self.problem.say(self._discard(self.chosen))
            self._fill()
            if not self.grid.rows:
                self.reject()
