"""The unit of a column of numbers, as its cells or its file give it."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Floats, Mask
from kmeans_gui.model.files.columns.numbers import CURRENCY
from kmeans_gui.model.files.context import Reading, quoted
from kmeans_gui.model.tables.table import MIXED, Column

NUMBER_WITH_UNIT = (
    r"^\s*[-+−]?[0-9][0-9.,]*"
    r"( +[\p{L}°][\p{L}/²³.]{0,11}|[kcm]?[mgl]|°[CF]?|km/h|lbs?|[KMG]B|k?Hz|m?s|cc|[kM]?W|[KMk])\s*$"
)
UNIT_WORD = re.compile(
    r".*[%°‰µμ/²³^€$£¥₹].*|[kcmndh]?(?:m|g|l|s|pa|hz|w|wh|j|v|mol|bar|cal)[23]?|"
    r"h|hrs?|hours?|min|minutes?|sec|seconds?|days?|yrs?|years?|in|inch(?:es)?|ft|mi|lbs?|oz|t|ha|deg(?:rees?)? ?[cf]?|"
    r"k|pp[mb]|psi|[mk]ph|mpg|rpm|bpm|mmhg|db|eur|usd|gbp|chf|jpy|percent|pct|prozent|euro|qkm|"
    r"(?:kilo|centi|milli)?(?:gram|met(?:er|re)|lit(?:er|re))s?|thousands?|millions?",
    re.IGNORECASE,
)
_SIGN = f"([%\uff05]|{CURRENCY})"
_SPELLINGS = {"usd": "$", "us$": "$", "eur": "€", "euro": "€", "gbp": "£", "jpy": "¥", "円": "¥", "\uffe5": "¥"}
_SPELLINGS |= {"inr": "₹", "rs": "₹", "fr": "chf", "zł": "pln", "kč": "czk", "brl": "r$", "lbs": "lb"}
_SPELLINGS |= dict.fromkeys(("\uff05", "percent", "pct", "prozent"), "%")


def standard(unit: str) -> str:
    """One spelling for each unit, to compare them by."""
    unit = unit.replace(" ", "").rstrip(".").lower()
    return _SPELLINGS.get(unit, unit)


def signs_in(cells: pl.Series) -> list[str]:
    """The signs of money and of per cent that these numbers are written with."""
    first = cells.head(1).str.extract(_SIGN).drop_nulls().to_list()
    if first and cells.str.starts_with(first[0]).all():  # the usual case for money, and much quicker
        return first
    # Without their digits, a million cells are a few distinct ones.
    around = cells.str.strip_chars("0123456789.,+-() ").unique()
    return around.str.extract(_SIGN).drop_nulls().unique().sort().to_list()


def shared_word(cells: pl.Series) -> str:
    """The unit that follows each of these numbers, as in "12 kg". Empty if they differ or have none."""
    words = cells.str.extract(NUMBER_WITH_UNIT).str.strip_chars().unique()
    return words[0] or "" if len(words) == 1 else ""


def decades_apart(one: Floats, other: Floats) -> float:
    """log10 of how much larger `one` is, by their median sizes; NaN if either has only zeros and gaps."""
    sizes = [np.abs(values[np.abs(values) > 0]) for values in (one, other)]
    return float(np.log10(np.median(sizes[0]) / np.median(sizes[1]))) if all(map(len, sizes)) else np.nan


def rescaled(column: Column, rows: Mask, factor: float, sign: str) -> Column:
    """The numbers in `rows` times `factor`, with their cells written anew to match."""
    assert column.numbers is not None
    values, at = column.numbers.copy(), np.flatnonzero(rows & ~np.isnan(column.numbers))
    values[at] = pl.Series(values[at] * factor).round_sig_figs(15).to_numpy()
    typed = pl.Series(values[at]).cast(pl.String).str.strip_suffix(".0") + sign
    cells = pl.Series([None] * len(values), dtype=pl.String) if column.cells is None else column.cells.clone()
    return replace(column, values=values, cells=cells.scatter(at, typed), unit=sign)


def with_unit(column: Column, adorned: Mask, stated: Iterable[str], reading: Reading) -> Column:
    """`adorned` marks the cells that are more than a plain number, and `stated` are units from outside the cells."""
    assert column.cells is not None and column.numbers is not None
    signs = signs_in(column.cells.filter(adorned)) if adorned.any() else []
    units = {standard(unit): unit for unit in (*stated, *signs)}
    if signs and list(units) == ["%"]:
        has_sign = column.cells.str.contains_any(signs).fill_null(False).to_numpy()
        # 28 among 30% and 25% only lacks its sign, but 0.28 is nearer to a hundredth of them.
        if decades_apart(column.numbers[has_sign], column.numbers[~has_sign]) > 1:
            if not reading.is_text:  # In a workbook, 0.28 and 28% are one value in two formats.
                return rescaled(column, ~has_sign, 100, "%")
            units[""] = "fractions"
    unit = " and ".join(units.values())
    if len(units) > 1:
        reading.notes.append(f"{quoted(column.name)} mixes {unit}, so its numbers cannot be compared.")
    return replace(column, unit=unit, reason=MIXED if len(units) > 1 else column.reason)
