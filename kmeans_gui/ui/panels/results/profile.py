"""The profile as a table: a line for each column's mean or share, beside that of all rows."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from kmeans_gui.model.analysis.profiles.measures import Measure, by_column
from kmeans_gui.model.analysis.profiles.naming import STRONG
from kmeans_gui.model.session.legend import Tags
from kmeans_gui.model.session.requests.profiles import Profiles
from kmeans_gui.model.tables.answers import folded
from kmeans_gui.model.tables.table import Table
from kmeans_gui.ui.look.texts import cell_text
from kmeans_gui.ui.look.theme import Theme, mixed
from kmeans_gui.ui.widgets.grid import Cell, Grid, Heading

HIGH, LOW = "#D6604D", "#4393C3"
LEAST_TITLE, LEAST_FIGURE, WIDEST_FIGURE = 170, 48, 104  # pixels


class _Line(NamedTuple):
    title: str
    measure: Measure | None = None  # None for the title of a section or of a category
    is_total: bool = False  # it shows the clusters' parts of the column's sum
    is_section: bool = False


def measure_cell(measure: Measure, cluster: int, theme: Theme) -> Cell:
    contrast = float(measure.contrasts[cluster])
    fill = mixed(theme.surface, HIGH if contrast > 0 else LOW, min(abs(contrast) / STRONG, 1))
    part = "" if measure.parts is None else f"\n{measure.parts[cluster]:.0%} of the total is in it"
    return Cell(measure.text(measure.clusters[cluster]), fill=fill, help=f"{contrast:+.2f} standard deviations{part}")


def _lines(profiles: Profiles) -> list[_Line]:
    lines = []
    sections = {"CLUSTERED": profiles.clustered, "NOT CLUSTERED": profiles.outcomes, "SHARE OF TOTAL": profiles.amounts}
    for title, measures in sections.items():
        lines += [_Line(title, is_section=True)] * bool(measures)
        for name, own in by_column(measures):
            if len(own) > 1:
                lines += [_Line(name), *(_Line(f"     {one.level}", one) for one in own)]
            else:
                lines.append(_Line(own[0].title, own[0], measures is profiles.amounts))
    return lines


def _of_row(measure: Measure, table: Table, row: int) -> str:
    column = table.column(measure.column)
    return (
        cell_text(column, row) if measure.level is None else "✓" * (folded(column.text(row)) == folded(measure.level))
    )


class ProfileGrid(Grid):
    def __init__(self) -> None:
        super().__init__("Profile of the segments")
        self._needed: list[int] = []
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)

    def show_profiles(
        self, profiles: Profiles, table: Table, row: int | None, tags: Tags, colours: Sequence[QColor], theme: Theme
    ) -> None:
        """`row` is one of the table's to show beside the clusters."""
        lines, muted = _lines(profiles), QColor(theme.muted)

        def cell(at: int, column: int) -> Cell:
            line, cluster = lines[at], column - 2
            if line.is_section:
                return Cell("" if column else line.title, fill=QColor(theme.raised), ink=muted)
            if column == 0 or (measure := line.measure) is None:
                return Cell("" if column else line.title)
            if column == 1:
                return Cell("100%" if line.is_total else measure.text(measure.overall), ink=muted)
            if row is not None and cluster == len(tags):
                return Cell("" if line.is_total else _of_row(measure, table, row), fill=QColor(theme.accent_soft))
            if line.is_total and measure.parts is not None:
                return Cell(f"{measure.parts[cluster]:.0%}")
            return measure_cell(measure, cluster, theme)

        own = (Heading(str(tag.number), True, tag.title, swatch=ink) for tag, ink in zip(tags, colours, strict=True))
        inspected = [] if row is None else [Heading(f"Row {row + 1:,}", True)]
        self.fill([Heading("Profile"), Heading("All", True), *own, *inspected], len(lines), cell)
        self._needed = [self.columnWidth(at) for at in range(self.model().columnCount())]
        self._share_out()

    def _share_out(self) -> None:
        """Spare room goes to the figures as far as that looks well, and then to the titles."""
        if len(self._needed) > 1 and len(self._needed) == self.model().columnCount():
            room, (titles, *figures) = self.viewport().width(), self._needed
            each = min((room - max(titles, LEAST_TITLE)) // len(figures), WIDEST_FIGURE)
            figures = [max(width, each, LEAST_FIGURE) for width in figures]
            for at, width in enumerate([max(room - sum(figures), LEAST_TITLE), *figures]):
                self.setColumnWidth(at, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()
