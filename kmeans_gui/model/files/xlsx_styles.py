"""How a workbook shows a column: one way for all of its cells, chosen from the whole column."""

import re
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.files.columns.numbers import CURRENCY
from kmeans_gui.model.tables.table import DATES, MIXED, Column, extremes

_DATE = r"^(?:19|[2-9]\d)\d\d-\d\d-\d\d"
_DAY, _MOMENT = "%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f"
_DAY_OF_1970, _MICROSECONDS_A_DAY = 25_569, 86_400e6
_FIRST_TRUE_DAY = 61  # 1 March 1900: Excel counts a 29 February before it
_LONG_CODE = r"^\s*(?:0[0-9]+|[0-9]{16,})\s*$"
_MOST_DECIMALS, _USUAL_DECIMALS = 4, 2


class Style(NamedTuple):
    kind: Literal["number", "percent", "date", "text"] = "number"
    format: str | None = None  # None leaves each cell the unit that it was typed with
    letters: int = 0  # that its widest number needs; a narrower column shows ####


def day_numbers(cells: pl.Series) -> pl.Series:
    """Dates in ISO's notation, as a workbook's dates are read, in Excel's count of days. Any other cell is null."""
    day, moment = (cells.str.to_datetime(form, time_unit="us", strict=False) for form in (_DAY, _MOMENT))
    days = day.fill_null(moment).dt.epoch("us") / _MICROSECONDS_A_DAY + _DAY_OF_1970
    return days.set(~(cells.str.contains(_DATE) & (days >= _FIRST_TRUE_DAY)).fill_null(False), None)


def _literal(text: str) -> str:
    return re.sub("(?s).", r"\\\g<0>", text)


def _decimals(values: Floats) -> int:
    """The fewest that show every number whole, or the usual two for numbers that were worked out."""
    known = values[np.abs(values) < 1e15]
    enough = (count for count in range(_MOST_DECIMALS + 1) if np.allclose(known.round(count), known, 1e-14, 0))
    return next(enough, _USUAL_DECIMALS)


def _with_unit(values: Floats, cells: pl.Series, unit: str) -> Style:
    signed = cells.filter(cells.str.contains(unit, literal=True)).head(1).to_list()
    if not (signed if unit == "%" else pl.Series([unit]).str.contains(f"^{CURRENCY}$").item()):
        return Style()
    decimals = _decimals(values)
    if unit != "%" and decimals:
        decimals = max(decimals, _USUAL_DECIMALS)
    digits = f"{0:.{decimals}f}"
    letters = max(len(f"{end:,.{decimals}f} {unit}") for end in extremes(values))
    if unit == "%":
        return Style("percent", f"{digits}%", letters)
    if signed and (after := re.search(rf"\d(\s?{re.escape(unit)})", signed[0])):
        return Style("number", f"#,##{digits}{_literal(after[1])}", letters)
    return Style("number", f"{_literal(unit)}#,##{digits}", letters)


def style_of(column: Column) -> Style:
    cells, values = column.cells, column.numbers
    if cells is None or not len(cells):
        return Style()
    if values is None:
        if column.reason != DATES:
            return Style()
        shown = "yyyy-mm-dd hh:mm:ss" if cells.str.contains(rf"{_DATE} \d").any() else "yyyy-mm-dd"
        return Style("date", shown, len(shown))
    if column.unit and column.reason != MIXED:
        return _with_unit(values, cells, column.unit)
    # Codes such as postcodes: if some can only be text, a mixture would neither sort nor match.
    is_code = column.reason and not np.any(values % 1 > 0) and cells.str.contains(_LONG_CODE).any()
    return Style("text" if is_code else "number")
