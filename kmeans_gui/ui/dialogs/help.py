"""The Help menu's dialogs."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.core.preferences import log_path, make_state_folder
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.dialog import Button, Dialog
from kmeans_gui.ui.dialogs.messages import tell
from kmeans_gui.ui.look.keys import with_key_names
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import column

LOG_LINES = 16
GESTURES = (
    ("Click", "Place a centroid"),
    ("Drag", "Move a centroid; elsewhere, pan"),
    ("Right-click", "Remove a centroid"),
    ("Wheel or pinch", "Zoom the canvas or the VAT matrix"),
    ("Two-finger scroll", "Pan"),
    ("Shift+arrows", "Move the crosshair on the canvas"),
    ("Enter", "Click at the crosshair"),
    ("Ctrl+Shift+arrows", "Drag from the crosshair"),
    ("Ctrl+arrows", "Pan the canvas or the VAT matrix"),
    ("Z, Shift+Z", "Zoom the VAT matrix, once Tab has reached it"),
    ("1 to 9", "Select a VAT block, once Tab has reached the matrix"),
    ("Enter, in the table", "Sort by the current column"),
    ("F2", "Name the run or the cluster in a list"),
)


class KeysDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, actions: Iterable[QAction]) -> None:
        super().__init__(parent, store, "Keys and gestures", "Close")
        self.buttons.button(Button.Cancel).hide()
        native = QKeySequence.SequenceFormat.NativeText
        keys = [
            (one.shortcut().toString(native), one.text().replace("&", ""))
            for one in actions
            if not one.shortcut().isEmpty()
        ]
        gestures = [(with_key_names(gesture), effect) for gesture, effect in GESTURES]
        lines, self.grid = [*gestures, *keys], Grid("Keys and gestures")
        self.grid.fill([Heading("Key"), Heading("What it does")], len(lines), lambda at, side: Cell(lines[at][side]))
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.assemble(column(self.grid))
        self.resize(540, 560)


def show_log(parent: QWidget) -> None:
    path = log_path()
    try:
        make_state_folder()
        with path.open("a+", encoding="utf-8", errors="replace") as file:  # for writing too, to see that it can be kept
            file.seek(0)
            latest = "".join(file.readlines()[-LOG_LINES:]).rstrip() or "There have been none."
        words = f"Unexpected errors are written to {path}\n\n{latest}"
    except OSError as error:
        words = f"No log can be kept in {path.parent}: {error.strerror}.\n\nStart from a terminal to see errors there."
    tell(parent, "Log", words)


def show_about(parent: QWidget) -> None:
    words = (
        "K-Means Lab\n\nSee k-means work, and trust what it finds. It never touches the network.\n\n"
        "Built on Qt for Python (LGPL), pyqtgraph, NumPy, Numba and Polars. The typeface is Inter (SIL Open Font "
        "License). The samples' credits are under Data > Samples."
    )
    tell(parent, "About K-Means Lab", words)
