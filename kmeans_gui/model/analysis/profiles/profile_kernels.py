"""One pass over the rows for all that a profile needs."""

from kmeans_gui.model.basics import Floats, Ints, Labels
from kmeans_gui.model.engine.compiled import lean_kernel


@lean_kernel
def add_offsets(points: Floats, centroids: Floats, labels: Labels, sums: Floats, squares: Floats) -> None:
    """Adds each row's offset from its centroid, and the square of that, to its cluster's totals."""
    for row in range(len(points)):
        cluster = labels[row]
        for column in range(points.shape[1]):
            off = points[row, column] - centroids[cluster, column]
            sums[cluster, column] += off
            squares[cluster, column] += off * off


@lean_kernel
def find_cheapest(costs: Floats, labels: Labels, rows: Ints) -> None:
    """Each cluster's first row of least cost. `rows` starts as -1."""
    for row in range(len(costs)):
        if rows[labels[row]] < 0 or costs[row] < costs[rows[labels[row]]]:
            rows[labels[row]] = row
