"""Missing-value codes: far-off numbers, such as -999, that stand for "missing"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.files.columns.traits import words_of
from kmeans_gui.model.files.context import MOST_NAMED, quoted
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import listed

# Codes that no measurement hits by chance; the usual ones; and those that come with them, as 98 does with 99.
_UNMISTAKABLE = re.compile(r"-9{2,}(?:\.9+)?|-9\.9{2,}|-3276[78]|-999\.25|-?(?:1|9\.9\d*)e\+[2-9]\d")
_USUAL = re.compile(rf"{_UNMISTAKABLE.pattern}|9{{2,}}(?:\.9+)?|-9(?:\.9)?|32767")
_POSSIBLE = re.compile(rf"{_USUAL.pattern}|-?9+[678]|-[678]|[89]|-?([678])\1+|-(\d)\2+|-[1-9]00+")
_PRICE = re.compile(r"\b(?:price|prices|preis|prix|precio|cost|fee|fare|rent|amount|payment|msrp)\b")
_FAR = 3  # standard deviations of the other values, beyond the last of them
_SAMPLE_ROWS, _NEAR = 2000, 0.75
_SCALE_TOP = 5  # On a scale from 1 to this, a step counts as a deviation, which makes 8 and 9 far.
_RECURRING = 3  # cells; fewer may be the outliers that the user is looking for
_RARE = 0.1  # of the rows
_OUT_OF_SCALE = 10  # times the largest other value
_LONG_CODE, _WIDE_CODE = 999, -99  # Codes nearer to 0 are common as real values.
NOTE_WORDS = 'taken to mean "missing"'


def _is(pattern: re.Pattern[str], value: float) -> bool:
    return bool(pattern.fullmatch(f"{value:.15g}"))


def _far_values(column: Column) -> dict[float, tuple[int, float]]:
    """The possible codes that lie far from the rest, each with the cells at its end and the largest size left."""
    found: dict[float, tuple[int, float]] = {}
    rest = values = np.asarray(column.numbers)
    for end, value in enumerate(column.extremes):
        if not _is(_POSSIBLE, value) or _has_neighbours(value, values[:_SAMPLE_ROWS]):
            continue
        peeled, inner = [], rest
        while _is(_POSSIBLE, value):
            peeled.append(value)
            inner = inner[(inner != value) & ~np.isnan(inner)]
            if len(inner) < _RECURRING or (low := inner.min()) == (high := inner.max()):
                break
            deviation = 1 if low == 1 and high == _SCALE_TOP else inner.std()
            is_far = max(low - value, value - high) >= _FAR * deviation or value < 0 <= low
            if is_far and not (value > 0 and _holds_prices(column, inner)):
                count = int(np.count_nonzero(np.isin(values, peeled)))
                found |= dict.fromkeys(peeled, (count, max(-low, high)))
                rest = inner
            value = float((low, high)[end])
    return found


def _has_neighbours(value: float, sample: Floats) -> bool:
    """A quick test that spares most long columns the search: ordinary values lie just below this one."""
    return not all(_is(_POSSIBLE, near) for near in np.unique(sample[(sample > _NEAR * value) & (sample < value)]))


def _holds_prices(column: Column, rest: Floats) -> bool:
    """Among 129, 149 and 199, or 4.99 and 19.99, a 999 is one more price."""
    ends_in_nine = (rest % 10 == 9) | np.isclose(rest % 1, 0.99)
    return bool(_PRICE.search(words_of(column.name))) or ends_in_nine.mean() > 1 / 2


def with_missing_codes(columns: Sequence[Column]) -> list[Column]:
    """The same columns with their codes. A value that may be a code, but is not surely one, gets a hint."""
    far = {column: _far_values(column) for column in columns if column.values is not None}
    sightings = defaultdict(list)
    for found in far.values():
        for value, sighting in found.items():
            sightings[value].append(sighting)

    def is_code(value: float) -> bool:
        (count, largest), *others = sightings[value]
        if _is(_UNMISTAKABLE, value):
            return True
        if others:
            cells = count + sum(other for other, _ in others)
            return cells > len(others) + 1 if _is(_USUAL, value) else cells >= _RECURRING * (len(others) + 1)
        is_rare = _is(_USUAL, value) and value >= _LONG_CODE and count < _RARE * len(columns[0])
        return count >= _RECURRING and (is_rare or value >= _OUT_OF_SCALE * largest)

    codes = set(filter(is_code, sightings))
    # What is far beside a code, on the same side, is a code too.
    codes |= {value for found in far.values() for value in found if any(value * c > 0 for c in codes & set(found))}

    def marked(column: Column) -> Column:
        found = far.get(column, {})
        own = [value for value in found if value in codes]
        if not own and column.values is not None and (low := column.extremes[0]) in codes and low <= _WIDE_CODE:
            own = [low]  # A wide column hides a code that the others show.
        doubtful = [value for value, (count, _) in found.items() if _is(_USUAL, value) and count > 1 and not own]
        return replace(column, hint=f"{doubtful[0]:g} may mean missing") if doubtful else with_codes(column, own)

    return [marked(column) for column in columns]


def with_codes(column: Column, codes: Sequence[float]) -> Column:
    """The first code stays among the column's numbers, and the others are blanked there."""
    if not codes or column.values is None:
        return column
    if others := tuple(codes[1:]):
        cells = pl.Series(column.values, nan_to_null=True).cast(pl.String) if column.cells is None else column.cells
        column = replace(column, values=np.where(np.isin(column.values, others), np.nan, column.values), cells=cells)
    return replace(column, missing_code=codes[0], other_codes=others)


def code_notes(columns: Sequence[Column]) -> list[str]:
    """A sentence for each code, with the columns in which it counts as missing."""
    names = defaultdict(list)
    for column in columns:
        for code in column.missing_codes:
            names[code].append(quoted(column.name))
    return [f"{code:.15g} is {NOTE_WORDS} in {listed(names[code], MOST_NAMED)}." for code in sorted(names)]
