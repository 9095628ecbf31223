"""Missing-value codes: far-off numbers, such as -999, that stand for "missing"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.files.columns.traits import words_of
from kmeans_gui.model.files.context import MOST_NAMED, quoted
from kmeans_gui.model.tables.table import Column
from kmeans_gui.model.words import listed

# Codes that no measurement hits by chance; the usual ones; and those that come with them, as 98 does with 99.
_UNMISTAKABLE = re.compile(r"-9{2,}(?:\.9+)?|-9\.9{2,}|-3276[78]|-999\.25|-?(?:1|9\.9\d*)e\+[2-9]\d")
_USUAL = re.compile(rf"{_UNMISTAKABLE.pattern}|9{{2,}}(?:\.9+)?|-9(?:\.9)?|32767")
_POSSIBLE = re.compile(rf"{_USUAL.pattern}|-?9+[678]|-[678]|-?([678])\1+|-(\d)\2+|-[1-9]00+")
_PRICE = re.compile(r"\b(?:price|prices|preis|prix|precio|cost|fee|fare|rent|amount|payment|msrp)\b")
_FAR = 3  # standard deviations of the other values, beyond the last of them
_RECURRING = 3  # cells; fewer may be the outliers that the user is looking for
_RARE = 0.1  # of the rows
_OUT_OF_SCALE = 10  # times the largest other value
_LONG_CODE, _WIDE_CODE = 999, -99  # Codes nearer to 0 are common as real values.
NOTE_WORDS = 'taken to mean "missing"'


def _is(pattern: re.Pattern[str], value: float) -> bool:
    return bool(pattern.fullmatch(f"{value:.15g}"))


def _far_values(column: Column) -> dict[float, tuple[int, float]]:
    """The possible codes that lie far from the rest, each with its count and the largest size among that rest."""
    found: dict[float, tuple[int, float]] = {}
    rest = column.numbers
    assert rest is not None
    for extreme in (np.fmin, np.fmax):
        peeled, inner = {}, rest
        while _is(_POSSIBLE, value := float(extreme.reduce(inner))):
            peeled[value] = int(np.count_nonzero(inner == value))
            inner = inner[(inner != value) & ~np.isnan(inner)]
            if len(inner) < _RECURRING or (low := inner.min()) == (high := inner.max()):
                break
            is_far = max(low - value, value - high) > _FAR * inner.std() or value < 0 <= low
            if is_far and not (value > 0 and _holds_prices(column, inner)):
                found |= {code: (count, max(-low, high)) for code, count in peeled.items()}
                rest = inner
    return found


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
        stands_out = value >= _OUT_OF_SCALE * largest or (value >= _LONG_CODE and count < _RARE * len(columns[0]))
        return _is(_USUAL, value) and count >= _RECURRING and stands_out

    codes = set(filter(is_code, sightings))
    # What is far beside a code, on the same side, is a code too.
    codes |= {value for found in far.values() for value in found if any(value * c > 0 for c in codes & set(found))}

    def marked(column: Column) -> Column:
        found = far.get(column, {})
        own = [value for value in found if value in codes]
        if (
            not own
            and column.values is not None
            and (low := np.fmin.reduce(column.values)) in codes
            and low <= _WIDE_CODE
        ):
            own = [float(low)]  # A wide column hides a code that the others show.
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
