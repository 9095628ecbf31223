"""The pseudocode and the arithmetic of the VAT walk."""

from collections.abc import Callable

import numpy as np

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.geometry.pairs import nearest_rows
from kmeans_gui.model.geometry.points import cost_power
from kmeans_gui.model.methods.working.pseudocode import Line, Pseudocode
from kmeans_gui.model.methods.working.table import Field, Total, Working, Worksheet
from kmeans_gui.model.words import counted

_STEP_WORK = 50_000_000  # listed points times placed points times dimensions: some hundredths of a second
_LINES = (
    Line("find the two points that are farthest apart", stage="start"),
    Line("place one of them first", stage="start"),
    Line("repeat"),
    Line("measure each other point to its nearest placed one", "D(x) ← the least d(x, placed)", 1, "place"),
    Line("place the nearest next", "the x with the least D(x)", 1, "place"),
    Line("until every point is placed", stage="end"),
)


def walk_pseudocode(position: int, length: int | None) -> Pseudocode:
    """At `position` of a walk over `length` points, if their number is known."""
    at_end = length is not None and position >= length - 1
    return Pseudocode("VAT ordering", _LINES, "start" if position == 0 else "end" if at_end else "place")


def walk_sentence(ordering: Ordering, name: Callable[[int], str], position: int) -> str:
    """What Prim's walk did at `position`. `name` gives that of a point."""
    if position == 0:
        first, other = map(name, ordering.farthest)
        return f"{first} and {other} are farthest apart: start at {first}"
    point, parent = (name(ordering.order[at]) for at in (position, ordering.parents[position]))
    return f"{point} is nearest: {ordering.joins[position]:.3g} from {parent}"


def walk_step(sheet: Worksheet, ordering: Ordering, position: int) -> Working:
    """The points that could have been placed at `position`, nearest first, with the one that was marked."""
    order, notes = ordering.order, _sample_notes(ordering)
    if position == 0:
        fields = sheet.point_fields(np.array(ordering.farthest))
        return Working("Start", None, "the farthest pair", fields, Total("Distance", ordering.diameter), notes)
    placed, count = sheet.points[order[:position]], len(order) - position
    waiting = order[position:][: min(sheet.most_rows, max(_STEP_WORK // placed.size, 1))]
    nearest = nearest_rows(sheet.points[waiting], placed, ordering.metric, sheet.progress)
    nearest[0] = ordering.parents[position]  # of equally near ones, that which the walk took
    distances = np.linalg.norm(sheet.points[waiting] - placed[nearest], cost_power(ordering.metric), axis=1)
    rising = np.r_[0, 1 + np.argsort(distances[1:], kind="stable")]
    fields = [
        *sheet.point_fields(waiting[rising]),
        sheet.names("Nearest placed", order[nearest[rising]]),
        Field("Distance", distances[rising], marked=rising == 0),
    ]
    if len(waiting) < count:
        notes.append(f"Listed: the next {len(waiting):,} of the {count:,} points still to place.")
    return Working(f"Place {position + 1:,} of {len(order):,}", None, "the points still to place", fields, notes=notes)


def whole_walk(sheet: Worksheet, ordering: Ordering) -> Working:
    """Each point in the walk's order, with the placed point that it was nearest to."""
    order = ordering.order
    fields = [
        Field("Place", np.arange(1.0, len(order) + 1)),
        *sheet.point_fields(order),
        Field("Nearest placed", ["", *map(sheet.name, order[ordering.parents[1:]])], "text"),
        Field("Distance", np.r_[np.nan, ordering.joins[1:]]),
    ]
    return Working("VAT ordering", None, "the points as placed", fields, notes=_sample_notes(ordering))


def _sample_notes(ordering: Ordering) -> list[str]:
    return [f"The walk is over a sample of {counted(len(ordering.order), 'point')}."] * ordering.sampled
