"""The discreet line at the foot of a slide."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session.pages import has_draft
from kmeans_gui.model.session.state import CANVAS
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.panels.catalogue import subject_titles
from kmeans_gui.ui.shell.attention import Attention
from kmeans_gui.ui.shell.pager import Pager
from kmeans_gui.ui.widgets.controls import Choice, icon_button, tool_button
from kmeans_gui.ui.widgets.layouts import Line, boxed, label, row


class Footer(QWidget):
    """A lesson's page count and the way on. An ordinary session has the choice of its subject instead."""

    def __init__(
        self, parent: QWidget, store: Store, actions: Mapping[str, QAction], pager: Pager, attention: Attention
    ) -> None:
        super().__init__(parent)
        self._store, self._pager, self._attention, self._actions = store, pager, attention, actions
        self.count, self.remark = label(role="muted"), Line("muted")
        self.previous, self.next = (tool_button(actions[key]) for key in ("previous_page", "next_page"))
        self._turning = boxed(row(self.previous, self.count, self.next, spacing=4))
        self.subject = Choice("What to show", self._choose, subject_titles(), letters=9)
        self.reset = tool_button(actions["reset_page"])
        self.leave = icon_button("close", "Stop presenting (Esc)", actions["present"].trigger)
        parts = self.leave, self._turning, self.subject, self.remark, self.reset
        self.setLayout(row(*parts, spacing=8, grow=self.remark))

    def _choose(self, key: str) -> None:
        self._attention.use(key)
        self._store.publish()

    def refresh(self) -> None:
        session, lesson = self._store.session, self._pager.next_lesson
        self._turning.setVisible(session.is_lesson)
        self.subject.setVisible(not session.is_lesson)
        self.subject.show_value(next((key for key in self._attention.subjects if key != CANVAS), CANVAS))
        self.count.setText(f"{session.index + 1} / {len(session.pages)}")
        # With the toolbar out of sight, nothing else says that a click would erase or paint.
        tool = self._store.tool if self._store.exploring else "centroids"
        armed = f"{self._actions[f'tool_{tool}'].iconText()}. C puts the tool back." if tool != "centroids" else ""
        self.remark.setText(armed or (f"Next: {lesson[0]}" if lesson else ""))
        self.reset.setVisible(has_draft(session.page))
