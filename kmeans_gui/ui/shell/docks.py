"""Where the panels sit, and which of them are in sight."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QMenu, QStackedLayout, QTabBar, QToolButton, QWidget

from kmeans_gui.model.session.state import Session
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.panel import Panel
from kmeans_gui.ui.widgets.controls import icon_button
from kmeans_gui.ui.widgets.labels import label
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, row

Area = Qt.DockWidgetArea
AREAS = {
    "lesson": Area.LeftDockWidgetArea,
    "data": Area.LeftDockWidgetArea,
    "start": Area.LeftDockWidgetArea,
    "picture": Area.RightDockWidgetArea,
    "elbow": Area.RightDockWidgetArea,
    "vat": Area.RightDockWidgetArea,
}
TABBED = ("runs", "clusters", "outliers", "table")
NOT_PRESENTED = ("data", "start", "table")
NONE = ("none",)  # stands for no panels at all, since no names means the usual ones


def usual_panels(session: Session) -> tuple[str, ...]:
    table = session.scene.setup.table
    right = ("picture", "elbow") if table.picture or table.tile else ("elbow", "vat")
    return *(() if session.is_lesson else ("data",)), "start", *right, "runs"


class _Header(QWidget):
    """Its controls squeeze in a narrow dock, where they would otherwise push the window past the screen."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setLayout(layout)
        self.setAutoFillBackground(True)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())


class Docks(QObject):
    """The store's view says which panels are in sight, and is told when the user changes that."""

    def __init__(
        self, window: QMainWindow, store: Store, panels: Sequence[Panel], menu_for: Callable[[Panel], QMenu]
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._menu_for = window, store, menu_for
        self.panels = {panel.key: panel for panel in panels}
        self._arranging = False
        self._page: object = None
        self._sized_for: object = None
        for corner, area in (Qt.Corner.BottomLeftCorner, AREAS["data"]), (Qt.Corner.BottomRightCorner, AREAS["vat"]):
            window.setCorner(corner, area)
        window.setDockOptions(QMainWindow.DockOption(0))
        self._docks = {key: self._side_dock(self.panels[key], area) for key, area in AREAS.items()}
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._bottom = self._bottom_dock()
        store.changed.connect(self._follow)

    def _controls(self, panel: Panel) -> QLayout:
        export = icon_button("export", f"Export or copy the {panel.title} panel", lambda: None)
        export.setMenu(self._menu_for(panel))
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        export.setVisible(panel.exportable)
        return row(STRETCH, panel.busy, panel.extras, export, spacing=4)

    def _dock(self, title: str, header: QLayout, body: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetFloatable
        )
        dock.setTitleBarWidget(_Header(header))
        dock.setWidget(body)
        self._window.addDockWidget(area, dock)
        return dock

    def _side_dock(self, panel: Panel, area: Qt.DockWidgetArea) -> QDockWidget:
        heading = label(panel.title.upper(), "heading")
        heading.setMinimumHeight(26)
        header = row(heading, self._controls(panel))
        header.setContentsMargins(12, 5, 8, 3)
        return self._dock(panel.title, header, panel, area)

    def _bottom_dock(self) -> QDockWidget:
        bodies, controls = QStackedLayout(), [boxed(self._controls(self.panels[key])) for key in TABBED]
        for key in TABBED:
            self.tabs.addTab(self.panels[key].title)
            bodies.addWidget(self.panels[key])

        def turn(index: int) -> None:
            for at, control in enumerate(controls):
                control.setVisible(at == index)
            bodies.setCurrentIndex(index)
            self._report()

        self.tabs.setAccessibleName("Results")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(turn)
        header = row(self.tabs, STRETCH, *controls, spacing=0)
        header.setContentsMargins(4, 3, 8, 2)
        for control in controls[1:]:
            control.hide()
        return self._dock("Results", header, boxed(bodies), Area.BottomDockWidgetArea)

    @property
    def in_sight(self) -> tuple[str, ...]:
        keys = [key for key, dock in self._docks.items() if not dock.isHidden()]
        return (*keys, *([] if self._bottom.isHidden() else [TABBED[self.tabs.currentIndex()]])) or NONE

    def show(self, keys: Sequence[str]) -> None:
        self._arranging = True
        shown = {key: self._store.session.is_lesson if key == "lesson" else key in keys for key in self._docks}
        # Those that go, go first: all together might not fit, and the window would grow.
        for key in sorted(shown, key=shown.__getitem__):
            self._docks[key].setVisible(shown[key])
        tab = next((key for key in keys if key in TABBED), None)
        if tab:
            self.tabs.setTabVisible(TABBED.index(tab), True)
            self.tabs.setCurrentIndex(TABBED.index(tab))
        self._bottom.setVisible(tab is not None)
        self._arranging = False
        self._report()

    def reveal(self, key: str) -> None:
        self.show([key, *self.in_sight])

    def toggle(self, key: str) -> None:
        self.show([one for one in self.in_sight if one != key] if key in self.in_sight else [key, *self.in_sight])

    def reset(self) -> None:
        for dock, area in (
            *((self._docks[key], area) for key, area in AREAS.items()),
            (self._bottom, Area.BottomDockWidgetArea),
        ):
            dock.setFloating(False)
            self._window.addDockWidget(area, dock)
        self._sized_for = None
        self.show(usual_panels(self._store.session))

    def _report(self) -> None:
        if not self._arranging:
            self._size()
            if self._store.scene.view.panels != self.in_sight:
                self._store.look(panels=self.in_sight)

    def _follow(self) -> None:
        """Another document or page brings its own panels. Undo in an ordinary session leaves them alone."""
        session, wanted = self._store.session, self._store.scene.view.panels
        page = self._store.history, session.is_lesson
        if self._arranging:
            return
        if page != self._page or not wanted or (session.is_lesson and wanted != self.in_sight):
            self._page = page
            self.show(wanted or usual_panels(session))
        else:
            self._report()

    def _size(self) -> None:
        """Widths suit what is shown. They are set again only when that changes, so the user's own stay."""
        keys, theme = self.in_sight, self._store.theme
        right = [key for key in keys if AREAS.get(key) == Area.RightDockWidgetArea]
        shape = (
            "lesson" in keys,
            tuple(right),
            self._bottom.isHidden(),
            "lesson" in keys and "runs" in keys,
            theme.scale,
        )
        for index, key in enumerate(TABBED):
            self.tabs.setTabVisible(index, theme.scale == 1 or key in keys or self._bottom.isHidden())
        if shape != self._sized_for:
            self._sized_for = shape
            QTimer.singleShot(0, self, self.fit)
            self.fit()

    def fit(self) -> None:
        window, keys, theme = self._window, self.in_sight, self._store.theme
        left = [self._docks[key] for key in keys if AREAS.get(key) == Area.LeftDockWidgetArea]
        right = [self._docks[key] for key in keys if AREAS.get(key) == Area.RightDockWidgetArea]
        featured = "picture" in keys or ("lesson" in keys and len(right) == 1)
        widths = [theme.px(290 if "lesson" in keys else 244)] * len(left)
        widths += [round(window.width() * (0.31 if featured else 0.245))] * len(right)
        window.resizeDocks([*left, *right], widths, Qt.Orientation.Horizontal)
        heights = [
            round(window.height() * (0.35 if "lesson" in keys and "runs" not in keys else 0.29)),
            *(window.height() // max(len(right), 1) for _ in right),
        ]
        window.resizeDocks([self._bottom, *right], heights, Qt.Orientation.Vertical)
