"""Where the panels sit, and which of them are in sight."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QLayout, QMainWindow, QMenu, QStackedWidget, QTabBar, QToolButton, QWidget

from kmeans_gui.model.session.state import CANVAS
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.catalogue import PANELS
from kmeans_gui.ui.panels.panel import Panel, Services
from kmeans_gui.ui.shell.attention import Attention
from kmeans_gui.ui.widgets.controls import icon_button
from kmeans_gui.ui.widgets.layouts import STRETCH, boxed, column, label, row

TABBED = tuple(kind.key for kind in PANELS if kind.place.area == "tab")
CENTRE = next(kind.key for kind in PANELS if kind.place.area == "centre")
Area = Qt.DockWidgetArea
AREAS = {"left": Area.LeftDockWidgetArea, "right": Area.RightDockWidgetArea, "tab": Area.BottomDockWidgetArea}
NONE = ("none",)  # stands for no panels at all, since no names means the usual ones
LEFT_WIDTH, WIDE_LEFT_WIDTH = 244, 290  # pixels
RIGHT_SHARE, WIDE_RIGHT_SHARE = 0.245, 0.31  # of the window's width
TAB_SHARE, TALL_TAB_SHARE, WIDE_TAB_SHARE = 0.29, 0.35, 0.40  # of its height


class _Header(QWidget):
    """Its controls squeeze in a narrow dock, where they would otherwise push the window past the screen."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(autoFillBackground=True)
        self.setLayout(layout)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())


class Docks(QObject):
    """The store's view says which panels are in sight, and is told when the user changes that."""

    def __init__(
        self, window: QMainWindow, stage: QWidget, store: Store, services: Services, menu_for: Callable[[Panel], QMenu]
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._menu_for = window, store, menu_for
        self.panels: dict[str, Panel] = {kind.key: kind(store, services) for kind in PANELS}
        self.attention = Attention(self, store)
        self._slide: QWidget | None = None  # has the place of the stage and the panels
        self._arranging = False
        self._page: object = None
        self._sized_for: object = None
        window.setCorner(Qt.Corner.BottomLeftCorner, AREAS["left"])
        window.setCorner(Qt.Corner.BottomRightCorner, AREAS["right"])
        window.setDockOptions(QMainWindow.DockOption(0))
        # The stage is in the middle of Explore, and at the top right of Results.
        self._stage, self._middle, self._corner = stage, column(spacing=0), column()
        self._centre = boxed(
            column(_Header(self._header(self.panels[CENTRE])), self.panels[CENTRE], spacing=0, grow=self.panels[CENTRE])
        )
        self._middle.addWidget(self._centre)
        self._middle.addWidget(stage)
        window.setCentralWidget(boxed(self._middle))
        self._map = self._dock("Map", row(), boxed(self._corner), AREAS["right"])
        sides = (panel for panel in self.panels.values() if panel.place.area in ("left", "right"))
        self._docks = {one.key: self._dock(one.title, self._header(one), one, AREAS[one.place.area]) for one in sides}
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Details")
        self._bottom = self._bottom_dock()
        for key, dock in self._docks.items():
            if self.panels[key].place.area == "right":
                self.attention.mind(key, dock)
        store.changed.connect(self._follow)

    def _controls(self, panel: Panel) -> QLayout:
        export = icon_button("export", f"Export or copy the {panel.title} panel", lambda: None)
        export.setMenu(self._menu_for(panel))
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if not panel.exportable:
            export.hide()
        return row(STRETCH, panel.busy, panel.extras, export, spacing=4)

    def _dock(self, title: str, header: QLayout, body: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        may = QDockWidget.DockWidgetFeature
        dock = QDockWidget(title, self._window, features=may.DockWidgetMovable | may.DockWidgetFloatable)
        dock.setTitleBarWidget(_Header(header))
        dock.setWidget(body)
        self._window.addDockWidget(area, dock)
        return dock

    def _header(self, panel: Panel) -> QLayout:
        heading = label(panel.title.upper(), "heading")
        heading.setMinimumHeight(26)
        return row(heading, self._controls(panel), margins=(12, 5, 8, 3))

    def _bottom_dock(self) -> QDockWidget:
        bodies, controls = QStackedWidget(), [boxed(self._controls(self.panels[key])) for key in TABBED]
        for key, control in zip(TABBED, controls, strict=True):
            self.tabs.addTab(self.panels[key].title)
            bodies.addWidget(self.panels[key])
            self.attention.mind(key, self.panels[key], control)

        def turn(index: int) -> None:
            for at, control in enumerate(controls):
                control.setVisible(at == index)
            bodies.setCurrentIndex(index)
            self._report()

        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.currentChanged.connect(turn)
        self.tabs.tabBarClicked.connect(lambda index: self.attention.use(TABBED[index] if index >= 0 else CANVAS))
        header = row(self.tabs, STRETCH, *controls, spacing=0, margins=(4, 3, 8, 2))
        for control in controls[1:]:
            control.hide()
        return self._dock("Details", header, bodies, AREAS["tab"])

    @property
    def in_sight(self) -> tuple[str, ...]:
        if self._slide:
            return self.attention.subjects
        keys = [key for key, dock in self._docks.items() if not dock.isHidden()]
        return (*keys, *([] if self._bottom.isHidden() else [TABBED[self.tabs.currentIndex()]])) or NONE

    @property
    def in_use(self) -> tuple[str, ...]:
        """The subjects that the user is working with, of those in sight."""
        in_sight = CANVAS, *self.in_sight, *[CENTRE] * self._in_results
        return tuple(key for key in self.attention.subjects if key in in_sight) or (CANVAS,)

    @property
    def usual(self) -> list[str]:
        return [key for key, panel in self.panels.items() if panel.place.usual(self._store.session)]

    @property
    def _in_results(self) -> bool:
        return self._store.scene.view.arrangement == "results"

    def show(self, keys: Sequence[str]) -> None:
        """Show these panels and hide the rest. Of several tabs, the first comes to the front."""
        if self._slide:
            return
        self._arranging = True
        shown = {key: key in (self.usual if self.panels[key].place.pinned else keys) for key in self._docks}
        self._centre.setVisible(self._in_results and not self._centre.isHidden())
        self._map.setVisible(self._in_results)
        # Hide before showing: old and new together might not fit, and the window would grow.
        for key in sorted(shown, key=shown.__getitem__):
            self._docks[key].setVisible(shown[key])
        if (
            self._stage.parentWidget()
            is not (home := self._corner if self._in_results else self._middle).parentWidget()
        ):
            home.addWidget(self._stage)
            QTimer.singleShot(0, self._stage, self._stage.setFocus)
        self._centre.setVisible(self._in_results)
        self._stage.show()
        tab = next((key for key in keys if key in TABBED), None)
        if tab:
            self.tabs.setCurrentIndex(TABBED.index(tab))
        self._bottom.setVisible(tab is not None)
        self._arranging = False
        self._report()

    def cover(self, slide: QWidget, *, keep_note: bool) -> None:
        """Give a slide the whole window, or all of it but the lesson's note. The view's panels stay as they are."""
        if self._slide is None:
            self._slide = slide
            self._middle.removeWidget(self._stage)
            self._middle.addWidget(slide)
        for dock in self._centre, self._map, self._bottom, *self._docks.values():
            dock.setVisible(keep_note and dock is self._docks["lesson"])
        if self._sized_for != (shape := (slide, keep_note)):
            self._sized_for = shape
            self.fit()
        slide.show()

    def uncover(self) -> None:
        self._slide, self._sized_for = None, None
        self.show(self._store.scene.view.panels or self.usual)

    def reveal(self, key: str) -> None:
        """On a slide, the panel becomes a subject until the page is turned."""
        if self._slide and key in self.in_sight:
            return
        self.attention.use(key)
        self._store.publish() if self._slide else self.show([key, *self.in_sight])

    def toggle(self, key: str) -> None:
        if key not in self.in_sight:
            self.reveal(key)
        elif self._slide:
            self.attention.use(CANVAS)
            self._store.publish()
        else:
            self.show([one for one in self.in_sight if one != key])

    def reset(self) -> None:
        homes = {dock: self.panels[key].place.area for key, dock in self._docks.items()}
        for dock, area in {self._map: "right", **homes, self._bottom: "tab"}.items():
            dock.setFloating(False)
            self._window.addDockWidget(AREAS[area], dock)
        self._sized_for = None
        self.show(self.usual)

    def _report(self) -> None:
        if not (self._arranging or self._slide):
            self._size()
            if self._store.scene.view.panels != self.in_sight:
                self._store.look(panels=self.in_sight)

    def _follow(self) -> None:
        """Another document or page brings its own panels. Undo in an ordinary session leaves them alone."""
        session, wanted = self._store.session, self._store.scene.view.panels
        page = self._store.history, session.is_lesson, self._in_results
        if self._arranging:
            return
        if page != self._page or not wanted or (session.is_lesson and wanted != self.in_sight):
            self._page = page
            self.show(wanted or self.usual)
        else:
            self._report()

    def _side(self, area: str) -> list[Panel]:
        return [panel for key, panel in self.panels.items() if panel.place.area == area and key in self.in_sight]

    @property
    def _tab_share(self) -> float:
        """In a lesson, any tab but Runs is the page's subject."""
        if any(panel.place.wide for panel in self._side("tab")):
            return WIDE_TAB_SHARE
        return TALL_TAB_SHARE if "lesson" in self.in_sight and "runs" not in self.in_sight else TAB_SHARE

    def _size(self) -> None:
        """Widths suit what is shown. They are set again only when that changes, so the user's own stay."""
        shape = (
            self._side("right"),
            self._bottom.isHidden(),
            "lesson" in self.in_sight,
            self._tab_share,
            self._in_results,
        )
        if shape != self._sized_for:
            self._sized_for = shape
            QTimer.singleShot(0, self, self.fit)
            self.fit()

    def fit(self) -> None:
        if self._slide:
            self._window.resizeDocks([self._docks["lesson"]], [WIDE_LEFT_WIDTH], Qt.Orientation.Horizontal)
            return
        window, left, right = self._window, self._side("left"), self._side("right")
        wide_left, wide_right = (any(panel.place.wide for panel in side) for side in (left, right))
        wide_right |= self._in_results or ("lesson" in self.in_sight and len(right) == 1)
        stacked = [self._map] * self._in_results + [self._docks[panel.key] for panel in right]
        widths = [WIDE_LEFT_WIDTH if wide_left else LEFT_WIDTH] * len(left)
        widths += [round(window.width() * (WIDE_RIGHT_SHARE if wide_right else RIGHT_SHARE))] * len(stacked)
        window.resizeDocks([*(self._docks[panel.key] for panel in left), *stacked], widths, Qt.Orientation.Horizontal)
        heights = [round(window.height() * self._tab_share)]
        heights += [window.height() // len(stacked) for _ in stacked]
        window.resizeDocks([self._bottom, *stacked], heights, Qt.Orientation.Vertical)
