"""The segments panel. It fits the suggested k by itself, so that a table opens on its result."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout

from kmeans_gui.model.basics import Labels
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.export.tables import scores_request
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.requests.findings import Scored
from kmeans_gui.model.session.requests.profiles import Profiles, ProfilesRequest
from kmeans_gui.model.session.requests.runs import LabelsRequest, SweepRecord
from kmeans_gui.model.tables import rowsets
from kmeans_gui.model.words import counted
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.panels.results.cards import Card, SegmentCards
from kmeans_gui.ui.panels.results.profile import ProfileGrid
from kmeans_gui.ui.widgets.controls import button, show_value, spin, tool_button
from kmeans_gui.ui.widgets.layouts import column, label, row
from kmeans_gui.ui.widgets.sheet import Block, Text


class SegmentsPanel(Panel):
    key, title = "segments", "Segments"
    place = Place("centre", 35, on_request, pinned=True)

    def build(self, store: Store, services: Services) -> QLayout:
        self._sweep: Watch[SweepRecord] = self.watch()
        self._profiles: Watch[Profiles] = self.watch()
        self._labels: Watch[Labels] = self.watch()
        self._checked: Watch[Scored] = self.watch()
        self.summary, self.cards, self.grid = label(role="strong", wrap=True), SegmentCards(store), ProfileGrid()
        self.cards.renamed.connect(
            lambda at, name: store.edit("Name cluster", edits.name_cluster, store.tags, at, name)
        )
        self.cards.itemSelectionChanged.connect(self._select)
        self.k = spin("Number of segments", 1, MAX_K, self._fit)
        self.k.setPrefix("k = ")
        self.keep_names = button("Keep these names", self._keep_names, "link")
        self.keep_names.setToolTip("Use the suggested names everywhere, and in exported rows")
        self.inside = button("Look inside", self._look_inside, "link")
        self.inside.setToolTip("Find segments among the rows of the chosen one")
        for key in "show_table", "show_outliers":
            self.extras.addWidget(tool_button(services.actions[key]))
        self.extras.addWidget(self.k)
        heading = row(self.summary, self.inside, self.keep_names, grow=self.summary)
        return column(heading, self.cards, self.grid, spacing=6, grow=self.grid)

    def pictured(self) -> list[Block | Text]:
        return [Text(self.summary.text(), 14, strong=True), self.cards.whole(), self.grid.whole(self.store.theme)]

    def _fit(self, k: int) -> None:
        self.store.edit(f"Find {counted(k, 'segment')}", edits.fit_segments, self.store.shown_centroids, k)

    def _fit_as_suggested(self) -> None:
        """It follows from the data alone, so it is no edit and no unsaved work."""
        scene, sweep = self.store.scene, self._sweep.value
        if scene.run is None and sweep and sweep.verdict and self._sweep.request == scene.sweep:
            fitted = edits.show_from_sweep(scene, TaggedCentroids(), sweep.verdict.suggested_k, sweep.verdict.method)
            self.store.browse(lambda session: session.with_scene(fitted))

    def _keep_names(self) -> None:
        if profiles := self._profiles.value:
            self.store.edit("Keep the suggested names", edits.name_clusters, self.store.tags, profiles.names)

    def _members(self) -> np.ndarray | None:
        """The table's rows in the chosen segment."""
        labels, features = self._labels.value, self.store.features.value
        if labels is None or features is None or not self.cards.selectedItems():
            return None
        return features.rows[labels == self.cards.currentRow()]

    def _select(self) -> None:
        if (rows := self._members()) is not None:
            self.store.look(selection=rowsets.pack(rows))

    def _look_inside(self) -> None:
        if (rows := self._members()) is not None:
            others = rowsets.pack_others(rows, self.store.scene.setup.table.n_rows)
            self.store.edit("Look inside", setup_edits.look_inside, self.store.tags[self.cards.currentRow()], others)

    def refresh(self) -> str | None:
        store, scene, request = self.store, self.store.scene, self.store.ended_run
        show_value(self.k, scene.controls.k)
        if self.no_points():
            self._release()
            return "There are no points to segment. Tick some columns, or remove a filter, in the Data panel."
        if self._sweep.want(None if scene.run else scene.sweep):
            QTimer.singleShot(0, self, self._fit_as_suggested)
        if store.record.stopped or store.record.error:
            return self.without_run("the segments")
        profiles = self._profiles.want(ProfilesRequest(request) if request else None)
        self._labels.want(LabelsRequest(request) if request else None)
        checked = self._checked.want(scores_request(scene, new_data=True) if request and scene.new_data else None)
        if profiles is None:
            return "Finding the segments…"
        selection, table = scene.view.selection, scene.setup.table
        if self.differs("cards", profiles, checked, store.tags):
            self._show_cards(profiles, checked)
        if self.differs("profile", profiles, inspected := rowsets.only_row(selection, table.n_rows), store.tags):
            self.grid.show_profiles(profiles, table, inspected, store.tags, store.colours, store.theme)
        if (members := self._members()) is not None and selection != rowsets.pack(members):
            self.cards.clearSelection()
        self.inside.setVisible(bool(self.cards.selectedItems()))
        self.keep_names.setVisible(not all(tag.name for tag in store.tags))
        return None

    def _show_cards(self, profiles: Profiles, checked: Scored | None) -> None:
        store, sizes = self.store, profiles.sizes
        beside = [f" · {size:,}" for size in sizes]
        verb = "explains" if len(sizes) == 1 else "explain"
        summary = f"{counted(len(sizes), 'segment')} {verb} {profiles.explained:.0%} of the variation."
        if checked:
            beside = [f" → {share:.0%}" for share in checked.sizes / max(checked.sizes.sum(), 1)]
            summary += f" Arrows lead to their shares in {checked.setup.table.name}."
        self.summary.setText(summary)
        shares = [f"{share:.0%}{more}" for share, more in zip(sizes / sizes.sum(), beside, strict=True)]
        names = [tag.name or name for tag, name in zip(store.tags, profiles.names, strict=True)]
        traits = (
            "\n".join(f"•\u00a0{line}".replace("(all ", "(all\u00a0") for line in own) for own in profiles.figures
        )
        self.cards.show_cards(list(map(Card, store.tags, store.colours, names, shares, traits)))
