"""The middle of the window: the tools, the canvas and the transport."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session import edits
from kmeans_gui.ui.canvas.canvas import Canvas
from kmeans_gui.ui.canvas.tools import TOOLS
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.tasks import Tasks
from kmeans_gui.ui.playback.player import Player
from kmeans_gui.ui.playback.transport import Transport
from kmeans_gui.ui.shell.notices import Notices
from kmeans_gui.ui.widgets.controls import Choice, tool_button
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, label, row

COMPONENTS = None


class AxisPicker(QWidget):
    """Which two columns the canvas shows. It appears when there are more than two."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: object = None
        self._dimensions: tuple[str, ...] = ()
        self.across = Choice("Horizontal axis", partial(self._choose, 0), letters=11)
        self.up = Choice("Vertical axis", partial(self._choose, 1), letters=11)
        for choice in self.across, self.up:
            choice.setMinimumWidth(64)
        self.setLayout(row(label("x", "muted"), self.across, label("y", "muted"), self.up, spacing=5))
        store.changed.connect(self._refresh)

    @property
    def needed(self) -> bool:
        return len(self._dimensions) > 2

    def _axes(self) -> list[str]:
        axes = [name for name in self._store.scene.display.axes if name in self._dimensions]
        return axes if len(axes) == 2 else []

    def _choose(self, axis: int, name: str | None) -> None:
        axes = self._axes()
        if name is COMPONENTS:
            axes = []
        else:
            others = [*axes[1 - axis : 2 - axis], *axes, *self._dimensions]
            other = next(column for column in others if column != name)
            axes = [name, other] if axis == 0 else [other, name]
        self._store.edit("Change axes", edits.change_axes, tuple(axes))

    def _refresh(self) -> None:
        features = self._store.features.value
        columns = self._dimensions = features.dimensions if features else self._dimensions
        if self._shown != (now := (columns, self._store.scene.display.axes)):
            self._shown = now
            self.setVisible(self.needed)
            for index, choice in enumerate((self.across, self.up)):
                choice.offer({COMPONENTS: f"PC {index + 1}"} | {name: name for name in columns})
                choice.show_value(self._axes()[index] if self._axes() else COMPONENTS)


class Stage(QWidget):
    def __init__(self, store: Store, player: Player, tasks: Tasks, actions: Mapping[str, QAction]) -> None:
        super().__init__(autoFillBackground=True)
        self.canvas = Canvas(store, player)
        self.setFocusProxy(self.canvas)
        self.notices = Notices(self.canvas, store, tasks)
        self.transport = Transport(store, player, actions)
        self.axes = AxisPicker(store)
        self._tools = [tool_button(actions[f"tool_{name}"], text=name == "centroids") for name in TOOLS]
        shown = [tool_button(actions[key]) for key in ("regions", "trails", "lines", "ghosts")]
        fit = tool_button(actions["fit"])
        bar = row(*self._tools, STRETCH, self.axes, STRETCH, *shown, fit, spacing=2, margins=(10, 7, 10, 5))
        self.toolbar = boxed(bar)
        self.setLayout(column(self.toolbar, self.canvas, self.transport, spacing=0, grow=self.canvas))
        self._store, self._for_exploring, self._fit = store, [*self._tools, *shown], fit
        self._on_slide: dict[QWidget, bool] = {}  # the parts that a slide wants; empty in the window
        store.changed.connect(self._refresh)

    def present(self, *, canvas: bool, transport: bool, axes: bool) -> None:
        """Show only these parts. The tools are left to their keys."""
        self._on_slide = {self.canvas: canvas, self.transport: transport, self.toolbar: axes}
        self._refresh()

    def stop_presenting(self) -> None:
        self._on_slide = {}
        self._refresh()

    def _refresh(self) -> None:
        exploring, on_slide = self._store.exploring, self._on_slide
        for control in self._for_exploring:
            control.setVisible(exploring and not on_slide)
        self._fit.setVisible(not on_slide)
        self.toolbar.setVisible(not on_slide or (on_slide[self.toolbar] and self.axes.needed))
        self.canvas.setVisible(on_slide.get(self.canvas, True))
        # Commands give the canvas the focus, and Enter would then click where no one can see. A focus proxy is no
        # cure: PySide makes the proxy a child of the widget, and hangs on the cycle.
        self.canvas.setEnabled(not self.canvas.isHidden())
        self.transport.setVisible(on_slide.get(self.transport, exploring))
