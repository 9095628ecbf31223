"""The stated limits, and the refusal of what lies past them."""

from kmeans_gui.model.basics import KMeansError

MAX_ROWS = 10_000_000
MAX_PIXELS = 50_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 200_000_000
MAX_K = 256
MAX_WEIGHT = 100  # of a feature
MAX_LEVELS = 50  # of a category that is clustered
LARGEST_COUNT = 2**31 - 1  # of seeds and iterations, which Qt's spin boxes must hold


def check_size(rows: int, columns: int, *, max_rows: int = MAX_ROWS) -> None:
    sizes = (rows, max_rows, "rows"), (columns, MAX_COLUMNS, "columns"), (rows * columns, MAX_CELLS, "cells")
    for count, limit, what in sizes:
        if count > limit:
            raise KMeansError(f"The data has {count:,} {what} and the limit is {limit:,}. Use a part of it.")
