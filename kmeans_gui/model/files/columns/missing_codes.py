"""Far-off numbers, such as -999, that stand for "missing"."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kmeans_gui.model.arrays import Floats

_NINES = re.compile(r"-9+\.9+|-?9{2,}(?:\.9+)?|-9|-32768|-?32767|-999\.25|-?(?:1|9\.9+)e\+\d\d")
_ROUND = re.compile(r"-[1-9]0{2,}|-(\d)\1+")


def _apartness(values: Floats, extreme: float) -> tuple[int, float, bool]:
    """How often the extreme occurs, its gap in deviations of the rest, and whether it alone is negative."""
    rest = values[(values != extreme) & ~np.isnan(values)]
    count = int(np.count_nonzero(values == extreme))
    if len(rest) < 3:
        return count, 0.0, False
    low, high = float(rest.min()), float(rest.max())
    gap = max(low - extreme, extreme - high) / rest.std() if high > low else 0.0
    return count, float(gap), extreme < 0 <= low


def find_markers(columns: Sequence[Floats], extremes: Sequence[tuple[float, float]]) -> list[float | None]:
    """Each column's marker. A lone far value is left alone: it may be the outlier that the user is looking for."""
    suspects = [
        {
            value: _apartness(values, value)
            for value in pair
            if _NINES.fullmatch(f"{value:g}") or _ROUND.fullmatch(f"{value:g}")
        }
        for values, pair in zip(columns, extremes, strict=True)
    ]
    far_columns: Counter[float] = Counter()
    far_cells: Counter[float] = Counter()
    for column in suspects:
        for value, (count, gap, alone) in column.items():
            if gap > 3 or (alone and count > 2 and value <= -99):
                far_columns[value] += 1
                far_cells[value] += count

    def is_marker(value: float) -> bool:
        columns, cells = far_columns[value], far_cells[value]
        if not _NINES.fullmatch(f"{value:g}"):
            return columns > 1 and cells > 2 * columns
        if value <= -99:
            return columns > 0
        return (columns > 1 and cells > columns) or (value >= 999 and cells > 2)

    return [
        next(
            (
                value
                for value, (_, gap, alone) in column.items()
                if is_marker(value) and (gap > 3 or alone or (value < 0 and gap > 1))
            ),
            None,
        )
        for column in suspects
    ]
