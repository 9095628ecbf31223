"""Which subjects the user is working with: those that F11 shows, and that Add page takes."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from kmeans_gui.model.session.state import CANVAS, Scene
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.catalogue import SUBJECTS


def _natural_subjects(scene: Scene) -> tuple[str, ...]:
    table = scene.setup.table
    if scene.view.arrangement == "results":
        return "segments", CANVAS
    return ("picture",) if table.picture else (CANVAS, "picture") if table.tile else (CANVAS,)


class Attention(QObject):
    """A panel is in use once it has been asked for, focused or used for an edit. Until then, the page says."""

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self._regions: dict[str, list[QWidget]] = {}
        self._used: tuple[object, str] | None = None  # the occasion, and the subject
        self._edited: object = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focused)
        store.changed.connect(self._follow)
        store.replaced.connect(self.forget)

    @property
    def _occasion(self) -> object:
        session = self._store.session
        return session.index, session.page.subjects, _natural_subjects(session.scene)

    @property
    def subjects(self) -> tuple[str, ...]:
        page = self._store.session.page
        natural = _natural_subjects(page.scene)
        if self._used and self._used[0] == self._occasion:
            key = self._used[1]
            return natural if key != CANVAS and key in natural else tuple(dict.fromkeys((CANVAS, key)))
        # Other data that is tried on a page may be of another kind, such as a table in place of a photograph.
        if page.stored and _natural_subjects(page.stored) == natural:
            return tuple(key for key in page.subjects if key == CANVAS or key in SUBJECTS) or natural
        return natural

    def mind(self, key: str, *regions: QWidget) -> None:
        """Count the panel as used when the user acts in one of these widgets."""
        self._regions[key] = list(regions)

    def use(self, key: str) -> None:
        if key == CANVAS or key in SUBJECTS:
            self._used = self._occasion, key

    def forget(self) -> None:
        self._used = None

    def _focused(self, old: QWidget | None, new: QWidget | None) -> None:
        for key, regions in self._regions.items():
            if new and any(region.isAncestorOf(new) for region in regions):
                self.use(key)

    def _follow(self) -> None:
        """Buttons and charts take no focus, so what they change is put down to the panel under the mouse."""
        store = self._store
        if self._edited != (edited := (store.history.revision, store.scene.view.selection)):
            self._edited = edited
            for key, regions in self._regions.items():
                if any(region.isVisible() and region.underMouse() for region in regions):
                    self.use(key)
