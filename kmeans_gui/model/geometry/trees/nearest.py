"""Finding the nearest of a fixed set of rows, again and again."""

from functools import partial

from kmeans_gui.model.basics import Floats, Ints, KMeansError, Metric, Progress, silent
from kmeans_gui.model.geometry.pairs import nearest_rows
from kmeans_gui.model.geometry.trees.spanning import FEW_COLUMNS

_FEW_ROWS = 1_000  # measuring every pair is as quick as a k-d tree for these


class RowIndex:
    """An exact index of `points`, (rows, d)."""

    def __init__(self, points: Floats, metric: Metric, progress: Progress = silent) -> None:
        self._columns = points.shape[1]
        if len(points) <= _FEW_ROWS or self._columns > FEW_COLUMNS:
            self._search = partial(nearest_rows, points=points, metric=metric)
        else:
            from kmeans_gui.model.geometry.trees import kd_tree

            self._search = partial(kd_tree.nearest_rows, kd_tree.kd_tree(points, progress), metric=metric)

    def nearest(self, queries: Floats, progress: Progress = silent) -> Ints:
        """(queries,): a nearest row for each of `queries`, (queries, d)."""
        if queries.shape[1:] != (self._columns,):  # kernels do not check their bounds
            raise KMeansError(f"The new rows do not fit the points. Give rows of {self._columns} columns.")
        return self._search(queries, progress=progress)
