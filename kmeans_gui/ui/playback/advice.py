"""The line that says a run ended in a worse optimum, and offers the better one."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.ranking import excess_words
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.widgets.controls import Notice

WORTH_SAYING = 0.005  # how far above the best a run must end


class Advice(Notice):
    def __init__(self, store: Store) -> None:
        super().__init__(wrap=False)
        self._store = store
        self._best: Watch[RunRecord] = store.watch(self._refresh)
        self.setToolTip("Another start ends at a lower cost")
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Fixed)
        if layout := self.layout():
            layout.setContentsMargins(8, 1, 3, 1)
        store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        store = self._store
        request, record = store.ended_run, store.record.value
        ended = (
            record and edits.takes_start(store.scene) and record.stop == "converged" and store.scene.view.walk is None
        )
        better = edits.best_fit_request(store.scene, request.k) if request and ended and not request.is_best else None
        best = self._best.want(better)
        if best and record and request and request.method.excess(record.cost, best.cost) > WORTH_SAYING:
            show = partial(store.edit, "Best fit", edits.show_run, store.shown_centroids, better)
            self.say(f"A worse optimum, {excess_words(record, best.cost)}", {"Show best": show})
        else:
            self.say("")
