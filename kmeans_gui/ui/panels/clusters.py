"""The clusters panel: what each cluster is like, in words, numbers and pictures."""

from functools import cached_property
from itertools import chain, islice

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QLayout, QStackedWidget

from kmeans_gui.model.analysis.profiles.measures import Measure, by_column
from kmeans_gui.model.analysis.profiles.silhouette import Silhouettes
from kmeans_gui.model.basics import Floats, Labels
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.model.session.requests.findings import (
    Agreement,
    AgreementRequest,
    SilhouettesRequest,
    StabilityRequest,
)
from kmeans_gui.model.session.requests.profiles import Profiles, ProfilesRequest
from kmeans_gui.model.session.requests.runs import LabelsRequest, RunRequest
from kmeans_gui.model.tables import rowsets
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.core.watch import Watch
from kmeans_gui.ui.look.texts import number
from kmeans_gui.ui.look.theme import mixed
from kmeans_gui.ui.panels.charts.silhouette import SilhouetteChart
from kmeans_gui.ui.panels.panel import Panel, Place, Services, on_request
from kmeans_gui.ui.panels.results.profile import measure_cell
from kmeans_gui.ui.widgets.controls import Segments
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading
from kmeans_gui.ui.widgets.layouts import column, label
from kmeans_gui.ui.widgets.sheet import Block, Text

MOST_CATEGORIES = 12
VIEWS = {"summary": "Summary", "profile": "Profile", "silhouette": "Silhouette", "labels": "Labels"}


class ClustersPanel(Panel):
    key, title = "clusters", "Clusters"
    place = Place("tab", 80, on_request)

    def build(self, store: Store, services: Services) -> QLayout:
        self._profiles: Watch[Profiles] = self.watch()
        self._stability: Watch[Floats] = self.watch()
        self._silhouettes: Watch[Silhouettes] = self.watch()
        self._agreement: Watch[Agreement] = self.watch()
        self._labels: Watch[Labels] = self.watch()
        self.views = Segments("What to show of the clusters", lambda view: store.look(cluster_view=view), VIEWS)
        self.extras.addWidget(self.views)
        self.grid, self.caption = Grid("Clusters"), label(role="muted")
        self.grid.edited.connect(lambda at, name: store.edit("Name cluster", edits.name_cluster, store.tags, at, name))
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.picked.connect(self._select)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.grid)
        return column(self._stack, self.caption, spacing=2, grow=self._stack)

    @cached_property
    def chart(self) -> SilhouetteChart:
        self._stack.addWidget(chart := SilhouetteChart())
        return chart

    def pictured(self) -> list[Block | Text]:
        if self._stack.currentWidget() is not self.grid:
            return []
        return [self.grid.whole(self.store.theme), Text(self.caption.text())]

    def _select(self, spans: list[range]) -> None:
        labels, features = self._labels.value, self.store.features.value
        if spans and labels is not None and features:
            self.store.look(selection=rowsets.pack(features.rows[np.isin(labels, list(chain(*spans)))]))

    def refresh(self) -> str | None:
        store, request = self.store, self.store.ended_run
        view, known = store.scene.view.cluster_view, store.scene.display.known_labels
        self.views.show_value(view)
        if request is None:
            return self.without_run("what sets each cluster apart")
        if not store.scene.view.selection:
            self.grid.mark(None)
        labels = self._labels.want(LabelsRequest(request))
        profiles = self._profiles.want(ProfilesRequest(request) if view in ("summary", "profile") else None)
        stability = self._stability.want(StabilityRequest(request) if view == "summary" and profiles else None)
        silhouettes = self._silhouettes.want(
            SilhouettesRequest(request) if view == "silhouette" and request.k > 1 else None
        )
        agreement = self._agreement.want(AgreementRequest(request, known) if view == "labels" and known else None)
        if view == "labels" and not known:
            return "Choose a column under Labels in the Data panel to compare the clusters with it."
        if view == "silhouette" and request.k == 1:
            return "A silhouette needs at least two clusters."
        if labels is None or not (profiles or silhouettes or agreement):
            return "Describing the clusters…"
        if self.differs(
            "clusters", view, profiles, stability, self._stability.busy, silhouettes, agreement, store.tags
        ):
            self.caption.setText("")
            self._stack.setCurrentWidget(self.chart if silhouettes else self.grid)
            if silhouettes:
                self.chart.show_values(silhouettes, labels, store.tags, store.colours, store.theme)
            elif agreement:
                self._show_agreement(agreement)
            elif profiles and view == "profile":
                self._show_profile(profiles)
            elif profiles:
                self._show_summary(request, profiles, stability)
            self.caption.setVisible(bool(self.caption.text()))
        return None

    def _name_cells(self) -> list[Cell]:
        def named(tag: Tag, colour: QColor) -> Cell:
            words = f"{tag.number}  {tag.name}" if tag.name else tag.title
            return Cell(words, colour, help="Double-click to name", editable=tag.name)

        return list(map(named, self.store.tags, self.store.colours))

    def _show_summary(self, request: RunRequest, profiles: Profiles, stability: Floats | None) -> None:
        names, categories = self._name_cells(), dict(islice(profiles.categories().items(), MOST_CATEGORIES))
        unknown, columns = "…" if self._stability.busy else "–", request.setup.columns
        numeric = [at for at, value in enumerate(profiles.centres[0]) if not isinstance(value, str)]
        headings = [
            Heading("Name"),
            Heading("Size", True),
            Heading("Sets it apart"),
            Heading("Stability", True, "How often the cluster comes back when the rows are resampled"),
            Heading("Typical row", False, "The row nearest to the centre"),
            *(Heading(name, help=f"The value of {name} that is most over-represented") for name in categories),
            *(Heading(columns[at], True, f"{columns[at]}: centre ± spread") for at in numeric),
        ]
        naming = next((one for one in request.setup.table.columns if one.values is None and not one.is_label), None)

        def typical(row: int | None) -> str:
            return "" if row is None else f"{row + 1:,}" + (f": {naming.text(row)}" if naming else "")

        def marked(levels: list[Measure], at: int) -> str:
            level = max(levels, key=lambda level: level.contrasts[at])
            return f"{level.level}: {level.text(level.clusters[at])} (all {level.text(level.overall)})"

        def cell(at: int, column: int) -> Cell:
            size = profiles.sizes[at]
            fixed = [
                f"{size:,} ({size / profiles.sizes.sum():.0%})",
                profiles.descriptions[at],
                unknown if stability is None else f"{stability[at]:.0%}",
                typical(profiles.typical_rows[at]),
                *(marked(levels, at) if size else "" for levels in categories.values()),
            ]
            if column <= len(fixed):
                return Cell(fixed[column - 1]) if column else names[at]
            feature = numeric[column - len(fixed) - 1]
            centre, spread = float(profiles.centres[at][feature]), profiles.spreads[at, feature]
            return Cell(f"{number(centre)} ± {number(spread, 2)}" if size else "")

        self.grid.fill(headings, request.k, cell)

    def _show_profile(self, profiles: Profiles) -> None:
        names, theme = self._name_cells(), self.store.theme
        lines = [one for some in (profiles.clustered, profiles.outcomes) for _, own in by_column(some) for one in own]

        def cell(at: int, column: int) -> Cell:
            if at == len(names):
                return Cell(lines[column - 1].text(lines[column - 1].overall) if column else "All rows")
            return measure_cell(lines[column - 1], at, theme) if column else names[at]

        self.grid.fill([Heading("Name"), *(Heading(one.title, True) for one in lines)], len(names) + 1, cell)
        self.caption.setText("Means and shares in the file's units: red above all rows, blue below.")

    def _show_agreement(self, agreement: Agreement) -> None:
        names, theme, counts = self._name_cells(), self.store.theme, agreement.counts
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

        def cell(at: int, column: int) -> Cell:
            if column == 0:
                return names[at]
            count, share = counts[at, column - 1], float(shares[at, column - 1])
            ink, fill = None if count else QColor(theme.faint), mixed(theme.surface, theme.accent, share)
            return Cell(f"{count:,}", fill=fill, ink=ink, help=f"{share:.0%} of the cluster")

        self.grid.fill([Heading("Name"), *(Heading(name, True) for name in agreement.labels)], len(counts), cell)
        self.caption.setText(f"Adjusted Rand index {agreement.adjusted_rand:z.2f}: 1 is a perfect match, 0 is chance.")
