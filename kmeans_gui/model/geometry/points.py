"""What counts as points to cluster, and how many clusters they can hold."""

from math import isfinite
from numbers import Integral
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.basics import Floats, KMeansError, Metric, silent
from kmeans_gui.model.engine.parallel import spans, spread
from kmeans_gui.model.limits import MAX_K, MAX_PIXELS, check_size

# Between these, the squared differences of the largest table neither overflow in their sum nor vanish.
LARGEST = 1e140
SMALLEST = 1e-130
_CELLS_AT_ONCE = 1 << 17


def as_points(points: ArrayLike) -> Floats:
    """`points` as a C-order float64 table, without a copy when it is one already."""
    table, magnitude = as_table(points, "points")
    if 0 < magnitude < SMALLEST:
        raise KMeansError(f"The points are all smaller than {SMALLEST:g}, too small to square. Scale the columns.")
    return table


def as_table(values: ArrayLike, name: str) -> tuple[Floats, float]:
    """A table of finite numbers, and the largest magnitude in it."""
    table = _numbers(values, name)
    cells = table.reshape(-1)

    def magnitude(span: tuple[int, int]) -> float:
        piece = cells[span[0] : span[1]]
        return max(piece.max(), -piece.min())

    magnitudes = spread(magnitude, spans(cells.size, _CELLS_AT_ONCE))
    if not all(map(isfinite, magnitudes)):
        row = int(np.isfinite(cells).argmin()) // table.shape[1]
        raise KMeansError(f"Row {row + 1:,} of the {name} holds NaN or infinity. Fill in or leave out such rows.")
    if (largest := float(max(magnitudes))) > LARGEST:
        raise KMeansError(f"The {name} hold numbers above {LARGEST:g}, too large to square. Scale the columns.")
    return table, largest


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        table = np.asarray(values)
    except (TypeError, ValueError):
        raise KMeansError(f"The rows of the {name} differ in length. Give every row the same columns.") from None
    if table.size == 0:
        raise KMeansError(f"There are no {name}. Give at least one row and one column.")
    if table.ndim != 2:
        raise KMeansError(f"The {name} are {table.ndim}-D, not a table. Give rows of columns, as in [[1, 2], [3, 4]].")
    check_size(*table.shape, max_rows=MAX_PIXELS)
    if np.ma.is_masked(values):
        raise KMeansError(f"The {name} hold masked values. Fill in or leave out such rows.")
    refusal = f"The {name} hold text or other values that are not real numbers. Leave out those columns."
    kind = table.dtype.kind
    if kind not in "biufO" or (kind == "O" and any(isinstance(cell, str | bytes) for cell in table.flat)):
        raise KMeansError(refusal)
    try:
        return np.require(table, np.float64, ["C", "A"])
    except (TypeError, ValueError, OverflowError):
        raise KMeansError(refusal) from None


def count_distinct(points: Floats, at_most: int) -> int:
    """The number of distinct rows, or `at_most` if there are that many."""
    if len(set(map(tuple, points[: 2 * at_most, :4].tolist()))) >= at_most:  # as a rule, with no kernel to compile
        return at_most
    from kmeans_gui.model.geometry.distinct_kernels import distinct_rows

    return len(distinct_rows(frozen(points), at_most, silent)[0])


def check_k(points: Floats, k: int) -> int:
    """`k` as an int, if `points` (rows, columns) have that many distinct rows and the limit allows it."""
    k = whole_number(k, "The number of clusters", 1)
    if k > MAX_K:
        raise KMeansError(f"k is {k:,} and the limit is {MAX_K}. Ask for fewer clusters.")
    if (distinct := count_distinct(points, k)) < k:
        rows = "1 distinct row" if distinct == 1 else f"{distinct} distinct rows"
        raise KMeansError(f"The data has only {rows}, too few for {k} clusters. Use k of {distinct} or less.")
    return k


def whole_number(value: int, name: str, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise KMeansError(f"{name} cannot be {value!r}. Give a whole number of {least} or more.")
    return int(value)


def cost_power(metric: Metric) -> int:
    """The p of the metric's p-norm. A row's cost is its distance to this power."""
    return 1 if is_manhattan(metric) else 2


def is_manhattan(metric: Metric) -> bool:
    if metric not in get_args(Metric):
        raise KMeansError(f"There is no distance called {metric!r}. Use euclidean or manhattan.")
    return metric == "manhattan"


def frozen(points: Floats) -> Floats:
    """A read-only view in C order: numba compiles anew for each layout, and for writable arrays."""
    view = np.ascontiguousarray(points, np.float64).view()
    view.flags.writeable = False
    return view


def too_close(k: int) -> KMeansError:
    return KMeansError(f"The rows differ too little to be told apart in {k} clusters. Scale the columns or lower k.")
