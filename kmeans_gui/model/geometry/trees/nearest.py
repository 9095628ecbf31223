"""Finding the nearest of a fixed set of rows, again and again."""

from kmeans_gui.model.arrays import Floats, Ints, Metric
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.geometry.pairs import nearest_rows
from kmeans_gui.model.progress import Progress, silent


class RowIndex:
    """An exact index of `points`, (rows, d)."""

    def __init__(self, points: Floats, metric: Metric, progress: Progress = silent) -> None:
        self._points, self._metric = points, metric

    def nearest(self, queries: Floats, progress: Progress = silent) -> Ints:
        """(queries,): a nearest row for each of `queries`, (queries, d)."""
        if queries.shape[1:] != self._points.shape[1:]:  # kernels do not check their bounds
            raise KMeansError(f"The new rows do not fit the points. Give rows of {self._points.shape[1]} columns.")
        return nearest_rows(queries, self._points, self._metric, progress)
