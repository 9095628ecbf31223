"""The card for the point or the centroid under the pointer, true to the step that is on screen."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.methods.reasons import Standing, by_distance, standing
from kmeans_gui.model.session.narration import chance_text
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.model.words import counted, figure
from kmeans_gui.ui.canvas.drawing.cards import Card, Row
from kmeans_gui.ui.canvas.frame import Frame
from kmeans_gui.ui.canvas.thumbnails import tile_image
from kmeans_gui.ui.look.texts import cell_text

MOST_VALUES, MOST_NAMES, MOST_CLUSTERS = 5, 2, 5
ROUNDING = 1e-12  # figures that differ by a smaller share are the same


def _shown_columns(frame: Frame) -> list[str]:
    """Those on the axes come first."""
    on_axes = [axis.label for axis in frame.plane.axes if axis and axis.label in frame.setup.columns]
    return [] if frame.setup.table.tile else list(dict.fromkeys([*on_axes, *frame.setup.columns]))[:MOST_VALUES]


def _tile(frame: Frame, scaled: Floats) -> QImage | None:
    return tile_image(frame.setup, frame.features.to_units(scaled)) if frame.setup.table.tile else None


def _centroids(frame: Frame, work: Work) -> Floats:
    """(k, d). While the start is picked there is no model yet."""
    assert frame.run is not None
    return frame.model.centroids if frame.model else work.get(frame.run).history[0, : len(frame.tags)]


def _measure(frame: Frame, found: Standing) -> str:
    if found.measure == "probability":
        return "Probability"
    setup, columns = frame.setup, len(frame.setup.columns)
    words = "Manhattan distance" if setup.metric == "manhattan" else "Distance"
    words += " to nearest member" * (found.measure == "neighbour")
    words += f" in all {columns:,} columns" * (columns > 2)
    return words + ", scaled" * (setup.scaling != "none")


class PointCard(Request[Card]):
    """The row's values, how it stands to each cluster, and what follows from that."""

    frame: Frame
    point: int
    keep = 0

    def compute(self, work: Work) -> Card:
        frame, point, points = self.frame, self.point, self.frame.features.points
        at = np.array([frame.plane.x[point], frame.plane.y[point]])
        own = int(frame.labels[point]) if frame.labels is not None and frame.labels[point] < len(frame.tags) else None
        card = Card(frame, at, self._identity(own), tile=_tile(frame, points[point]))
        if not frame.tags:
            return card
        if frame.model:
            found = standing(frame.model, points, point, frame.setup.metric)
        else:
            found = by_distance(points[point], _centroids(frame, work), frame.setup.metric)
        order = [cluster for cluster in found.order.tolist() if np.isfinite(found.values[cluster])]
        pair = sorted(order, key=lambda cluster: cluster != own)[: 2 if frame.model else 1]
        listed = [cluster for place, cluster in enumerate(order) if place < MOST_CLUSTERS - 1 or cluster in pair]
        listed = order if len(order) <= MOST_CLUSTERS else listed
        rows = [Row(_measure(frame, found), begins=True)] if order else []
        rows += [self._standing(found, cluster, own, pair) for cluster in listed]
        rows += [Row(words, strong=True, begins=True) for words in [self._outlook(found, own, work)] if words]
        ways = [self._way(at, frame.plane.project(found.ends[cluster]), found) for cluster in pair]
        return replace(card, rows=card.rows + rows, ways=ways)

    def _name(self, point: int) -> str:
        return point_name(self.frame.setup.table, self.frame.row_labels, int(self.frame.features.rows[point]))

    def _identity(self, own: int | None) -> list[Row]:
        frame, table, row = self.frame, self.frame.setup.table, int(self.frame.features.rows[self.point])
        heading = self._name(self.point) if frame.row_labels else f"Row {row + 1:,}"
        names = [one for one in table.columns if (one.values is None or one.is_label) and one.name != frame.row_labels]
        columns = dict.fromkeys([*names[:MOST_NAMES], *map(table.column, _shown_columns(frame))])
        values = (Row(column.name, cell_text(column, row)[:200] or "missing") for column in columns)
        return [Row(heading, "" if own is None else frame.tags[own].title, strong=True), *values]

    def _standing(self, found: Standing, cluster: int, own: int | None, pair: list[int]) -> Row:
        words, value = self.frame.tags[cluster].title, float(found.values[cluster])
        if found.neighbours is not None:
            words += f": {self._name(found.neighbours[cluster])}"
        if cluster == found.order[0]:
            words += ", likeliest" if found.measure == "probability" else ", nearest"
        elif cluster in pair and cluster != own:
            words += ", runner-up"
        shown = chance_text(value) if found.measure == "probability" else figure(value)
        return Row(words, shown, cluster, strong=cluster == pair[0])

    def _outlook(self, found: Standing, own: int | None, work: Work) -> str:
        """What the figures do not say by themselves."""
        frame, best = self.frame, int(found.order[0])
        if frame.points.chances:
            return f"Chance of being picked next: {chance_text(work.get(frame.points.chances).chances[self.point])}"
        if found.measure == "neighbour":
            return "It has not joined a cluster yet" if own is None else "Chains of near points make a cluster"
        step, title = "expect step" if found.measure == "probability" else "assign", frame.tags[best].title
        if own is None:
            return f"It joins {title} at the first {step}"
        tied = np.isclose(found.values, found.values[best], rtol=ROUNDING, atol=0)
        if not tied[own]:
            return f"It goes to {title} at the next {step}"
        return "A tie goes to the lower number" if tied.sum() > 1 else ""

    def _way(self, start: Floats, end: Floats, found: Standing) -> Floats:
        """A Manhattan distance is a way along the axes."""
        setup, plane = self.frame.setup, self.frame.plane
        bends = setup.metric == "manhattan" and found.measure != "probability" and plane.shows_everything
        return np.array([start, (end[0], start[1]), end] if bends and not plane.is_strip else [start, end])


class CentroidCard(Request[Card]):
    """Its coordinates in the file's units, and how many points it has."""

    frame: Frame
    cluster: int
    keep = 0

    def compute(self, work: Work) -> Card:
        frame, cluster = self.frame, self.cluster
        assert frame.trails is not None
        centroid, size = _centroids(frame, work)[cluster], "no points yet"
        if frame.labels is not None:
            count = int(np.count_nonzero(frame.labels == cluster))
            size = f"{counted(count, 'point')} ({chance_text(count / len(frame.labels))})"
        values = dict(zip(frame.setup.columns, frame.features.values(centroid[None])[0], strict=True))
        rows = [Row(frame.tags[cluster].title, size, cluster, strong=True)]
        if not np.allclose(frame.plane.project(centroid), frame.trails[-1, cluster], rtol=ROUNDING, atol=0):
            rows.append(Row("It grew from here. Its centre is at"))
        for name in _shown_columns(frame):
            rows.append(Row(name, value if isinstance(value := values[name], str) else figure(value)))
        return Card(frame, frame.trails[-1, cluster], rows, tile=_tile(frame, centroid))
