"""The pseudocode and the arithmetic of the starts that are picked one centroid at a time."""

import numpy as np

from kmeans_gui.model.basics import Floats, Metric
from kmeans_gui.model.geometry.assignment import assign
from kmeans_gui.model.geometry.points import is_manhattan
from kmeans_gui.model.methods.working.pseudocode import Line, Pseudocode
from kmeans_gui.model.methods.working.table import Clusters, Field, Total, Working, Worksheet, numeral, written_sum


def seeding_pseudocode(seeding: str, title: str, metric: Metric, picked: int) -> Pseudocode:
    """With `picked` centroids in place. The lit lines made the last pick, and measure for the next."""
    weight = "D(x)" if is_manhattan(metric) else "D(x)²"
    first, later = ("now", "") if picked == 1 else ("", "now")
    if seeding == "farthest":
        pick = Line("pick the farthest point", "the x with the greatest D(x)", 1, later)
    else:
        pick = Line("pick a point at random, far ones more likely", f"chance of x = {weight} / ∑ {weight}", 1, later)
    lines = (
        Line("pick the first centroid at random from the points", stage=first),
        Line("repeat"),
        Line("measure each point to its nearest centroid", "D(x) ← the least d(x, c_j)", 1, "now"),
        pick,
        Line("until there are k centroids"),
    )
    return Pseudocode(title, lines, "now")


def picking(
    sheet: Worksheet, clusters: Clusters, picked: Floats, metric: Metric, costs: Floats, chances: Floats
) -> Working:
    """Each listed point's distance to the nearest of `picked`, (count, d), and its chance of being picked next.

    `costs` and `chances` are (rows,).
    """
    listed, squared = sheet.listed, not is_manhattan(metric)
    own = costs[listed]
    fields = [
        *sheet.point_fields(listed),
        clusters.field(assign(sheet.points[listed], picked, metric), "Nearest"),
        Field("Distance to nearest", np.sqrt(own) if squared else own, short="D"),
        *[Field("Distance to nearest squared", own, short="D²")] * squared,
        Field("Chance", chances[listed], "share", marked=chances[listed] == 1),
    ]
    terms = written_sum(len(own), lambda at: numeral(own[at])) if len(own) == len(costs) else ""
    total = Total("Sum of D²" if squared else "Sum of D", float(costs.sum()), terms)
    return Working(f"Pick {len(picked) + 1}", None, "each point's chance", fields, total, sheet.listing_notes)
