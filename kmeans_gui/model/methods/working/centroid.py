"""The pseudocode and the arithmetic of k-means and k-medians."""

from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Metric, part
from kmeans_gui.model.geometry.assignment import assign, centres, cluster_totals, row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.geometry.pairs import nearest_rows, pairwise
from kmeans_gui.model.geometry.sampling import rows_by_cluster
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.methods.working.pseudocode import Line
from kmeans_gui.model.methods.working.table import (
    MOST_TERMS,
    Clusters,
    Field,
    Total,
    Working,
    Worksheet,
    numeral,
    start_working,
    written,
    written_mean,
    written_sum,
)

_ROUNDING = 1e-13  # of a coordinate
_MOST_IN_ORDER = 9  # values that are all written out round their median
_WHY_MEDIAN = "With Manhattan distance a centroid goes to the median, which costs least. Many books use the mean."


def lloyd_lines(metric: Metric, centre_name: str) -> tuple[Line, ...]:
    centre = "median of C_j, by column" if metric == "manhattan" else "(sum of C_j) / |C_j|"
    return (
        Line("choose k starting centroids", "c_1, …, c_k", 0, "start"),
        Line("repeat"),
        Line("assign each point to its nearest centroid", "C_j ← {x : d(x, c_j) is least}", 1, "assign"),
        Line(f"move each centroid to the {centre_name} of its points", f"c_j ← {centre}", 1, "move"),
        Line("until the centroids stop moving", stage="end"),
    )


def starting(sheet: Worksheet, clusters: Clusters, record: RunRecord) -> Working:
    """Each centroid's coordinates, and the point nearest to it."""
    start = record.history[0]
    nearest = nearest_rows(start, sheet.points, record.metric, sheet.progress)
    # A coordinate that went to the file's units and back may have lost its last digit.
    on_point = np.isclose(sheet.points[nearest], start, rtol=0, atol=_ROUNDING * np.abs(start).max()).all(axis=1)
    names = [sheet.name(point) if is_on else "" for point, is_on in zip(nearest, on_point, strict=True)]
    return start_working(sheet, clusters, start, *[Field("Point", names, "text", "On point")] * bool(on_point.any()))


def assigning(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int, cost_name: str) -> Working:
    """Each listed point's distance to each centroid of `step`, with the least marked."""
    centroids, data = record.history[step], Dataset(sheet.points[sheet.listed], record.metric)
    distances, labels = pairwise(data.points, centroids, data.metric), assign(data.points, centroids, data.metric)
    costs = row_costs(data, centroids, labels)
    fields = sheet.point_fields(sheet.listed)
    for index, number in enumerate(clusters.numbers):
        place, own = sheet.place(centroids[index]), labels == index
        fields.append(
            Field(f"Distance to {number}", distances[:, index], short="To", detail=place, cluster=number, marked=own)
        )
    fields.append(clusters.field(labels))
    if step:
        fields += clusters.changes(labels, assign(data.points, record.history[step - 1], data.metric))
    if data.manhattan:
        fields.append(Field("Least distance", costs, short="Least", detail="distance"))
    else:
        fields.append(Field("Least distance squared", costs, short="Least", detail="squared"))
    terms = written_sum(data.rows, lambda at: numeral(costs[at])) if data.rows == len(sheet.points) else ""
    tied = np.count_nonzero(distances == distances.min(axis=1, keepdims=True)) > data.rows
    notes = [*sheet.listing_notes, *["A tie goes to the lower number."] * bool(tied)]
    total = Total(cost_name, float(record.costs[step]), terms)
    is_last = step == record.iterations
    about = "a last check, which counts as no iteration" if is_last else "distance to each centroid"
    return Working("Assign", step + 1, about, fields, total, notes, is_last=is_last)


def moving(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int, cost_name: str) -> Working:
    """Each coordinate of each centroid of `step`, from the points that its cluster had before the move."""
    data, k, before = Dataset(sheet.points, record.metric), record.k, clusters.labels(step - 1)
    labels, notes = _members(sheet, clusters, record, step)
    members, found = rows_by_cluster(labels, k), centres(data, labels, k, part(sheet.progress, 0, 0.3))
    found[np.abs(found) < _ROUNDING * np.abs(data.points[:MOST_TERMS]).max(axis=0)] = 0  # and not 5.4e-20
    own, dimensions, cut = sheet.centre_rows(k)
    counts, values = np.array([len(rows) for rows in members], float)[own], found[own, dimensions]
    names = [written(len(rows), lambda at, rows=rows: sheet.name(rows[at]), ", ") for rows in members]  # type: ignore[misc]
    terms = []
    for done, (cluster, dimension) in enumerate(zip(own, dimensions, strict=True)):
        sheet.progress(0.3 + 0.6 * done / len(own))
        terms.append((_in_order if data.manhattan else _added)(data.points[:, dimension], members[cluster]))
    if data.manhattan:
        notes = [_WHY_MEDIAN, *notes]
        arithmetic = [
            Field("Values in order", terms, "text"),
            Field("Count", counts),
            Field("Median", values, "value", is_result=True),
        ]
    else:
        arithmetic = [
            Field("Written out", list(map(written_mean, terms, counts)), "text"),
            Field("Sum", values * counts, "value", sign="="),
            Field("Count", counts, sign="/"),
            Field("Mean", values, "value", sign="=", is_result=True),
        ]
    fields = [
        clusters.field(own, by_group=True),
        Field("Points", [names[cluster] for cluster in own], "text", by_group=True, optional=True),
        sheet.dimension_field(dimensions),
        *arithmetic,
        *sheet.unscaled_fields(found, own, dimensions),
    ]
    _, errors = cluster_totals(data, before, row_costs(data, record.history[step], before), k)
    total = Total(cost_name, float(errors.sum()), written_sum(k, lambda at: numeral(errors[at])))
    about = "the median of each cluster" if data.manhattan else "the mean of each cluster"
    return Working("Move", step, about, fields, total, [*notes, *cut], len(own) // k)


def _members(sheet: Worksheet, clusters: Clusters, record: RunRecord, step: int) -> tuple[Labels, Sequence[str]]:
    """The labels from which the centroids of `step` came, and why, where they are not those of the step before."""
    if record.polished and step == record.iterations:
        return clusters.labels(step), ["Single points first changed cluster where that lowered the cost."]
    labels, notes = clusters.labels(step - 1).copy(), []
    for refill in record.refills:
        if refill.step == step:
            labels[refill.row] = refill.cluster
            notes.append(f"Cluster {clusters.numbers[refill.cluster]} was empty, and took {sheet.name(refill.row)}.")
    return labels, notes


def _added(column: Floats, rows: Ints) -> str:
    return written_sum(len(rows), lambda at: numeral(column[rows[at]]))


def _in_order(column: Floats, rows: Ints) -> str:
    """The values of `rows`, rising. Of many, only the ends and the middle."""
    values = np.sort(column[rows])
    if len(values) <= _MOST_IN_ORDER:
        return ", ".join(map(numeral, values))
    middle = ", ".join(map(numeral, values[(len(values) - 1) // 2 : len(values) // 2 + 1]))
    return f"{numeral(values[0])}, …, {middle}, …, {numeral(values[-1])}"
