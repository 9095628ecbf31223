"""Which subjects the user is working with: those that F11 shows, and that Add page takes."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session.pages import natural_subjects
from kmeans_gui.model.session.state import CANVAS
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.catalogue import SUBJECTS


class Attention(QObject):
    """A panel is in use once it has been asked for or clicked in. Until then, the page says."""

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self._regions: dict[str, list[QWidget]] = {}
        self._used: tuple[object, str] | None = None  # the occasion, and the subject
        store.replaced.connect(self.forget)

    @property
    def _occasion(self) -> object:
        session = self._store.session
        return session.index, session.page.subjects, natural_subjects(session.scene)

    @property
    def subjects(self) -> tuple[str, ...]:
        page = self._store.session.page
        natural = natural_subjects(page.scene)
        if self._used and self._used[0] == self._occasion:
            key = self._used[1]
            return natural if key != CANVAS and key in natural else tuple(dict.fromkeys((CANVAS, key)))
        # Other data that is tried on a page may be of another kind, such as a table in place of a photograph.
        if page.stored and natural_subjects(page.stored) == natural:
            return tuple(key for key in page.subjects if key == CANVAS or key in SUBJECTS) or natural
        return natural

    def mind(self, key: str, *regions: QWidget) -> None:
        """Count the panel as used when the user clicks in one of these widgets."""
        self._regions[key] = list(regions)

    def use(self, key: str) -> None:
        if key == CANVAS or key in SUBJECTS:
            self._used = self._occasion, key

    def forget(self) -> None:
        self._used = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For the window's handle, which sees every click. Buttons and charts take no focus to go by."""
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            at = event.globalPosition().toPoint()
            for key, regions in self._regions.items():
                if any(one.isVisible() and one.rect().contains(one.mapFromGlobal(at)) for one in regions):
                    self.use(key)
        return False
