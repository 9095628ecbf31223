"""Deciding what each column is, and so which start ticked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kmeans_gui.model.files.columns.missing_codes import find_markers
from kmeans_gui.model.files.columns.traits import CODES, DATES, IDENTIFIER, MOST_CATEGORIES, Traits
from kmeans_gui.model.files.state import spaced
from kmeans_gui.model.progress import Progress
from kmeans_gui.model.tables.table import Column

_USABLE_SHARE = 0.7
_MONTHS = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE_TEXT = (
    r"(?i)^\s*(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}[-/ ]?[qmw]\d|\d{4}-\d\d\s*$|"
    rf"(?:\w{{3,9}},? )?(?:\d{{1,2}}\.?[- ])?(?:{_MONTHS})\w*\.?[-, ]+\d)"
)


def _text_role(column: Column) -> Column:
    assert column.cells is not None
    sample = column.cells.gather(spaced(len(column), 1)).drop_nulls()
    if len(sample) and 5 * sample.str.contains(_DATE_TEXT).sum() >= 4 * len(sample):
        return replace(column, reason=DATES)
    most = min(MOST_CATEGORIES, max(len(column) // 2, 2))
    is_label = sample.n_unique() <= 2 * most and 2 <= column.cells.drop_nulls().n_unique() <= most
    return replace(column, reason="text", is_label=is_label)


def _unnamed_key(columns: Sequence[Traits]) -> list[Traits]:
    """A nameless first column of distinct whole numbers: beside named columns, or much smaller measurements."""
    if len(columns) < 2 or columns[0].words != "column 1" or not columns[0].is_whole:
        return []
    first, others = columns[0], np.median([max(-column.low, column.high) for column in columns[1:]])
    stands_out = not columns[1].words.startswith("column ") or (
        len(columns) > 2 and first.low >= max(1000, 10 * others)
    )
    return [first] if stands_out and first.distinct_share > 0.7 else []


def _unnamed_class(columns: Sequence[Traits], every: Sequence[Column]) -> list[Traits]:
    """A nameless last column that numbers some classes, and is on another scale than most columns."""
    if len(columns) < 4 or columns[-1].column is not every[-1] or every[-1].name != f"column {len(every)}":
        return []
    found = columns[-1]
    numbered = found.low in (0, 1) and found.is_categorical and found.levels >= 0.6 * (found.high - found.low + 1)
    alike = sum(column.is_whole and abs(column.high - found.high) <= 0.25 * found.high + 1 for column in columns[:-1])
    return [found] if numbered and len(found.known) >= 4 * found.levels and 3 * alike < len(columns) else []


def _codes(columns: Sequence[Traits]) -> list[Traits]:
    """The columns of category codes among measurements. Ratings, and tables of nothing but codes, have none."""
    scales = Counter((column.low, column.high) for column in columns if column.is_scale)
    families = Counter(re.sub(r"\d+", "", column.words) for column in columns if column.is_whole)
    are_ratings = scales.total() >= max(3, len(columns) / 2)

    def is_rating(column: Traits) -> bool:
        in_battery = column.levels > 3 and scales[column.low, column.high] > 3
        return (column.is_scale and (are_ratings or in_battery)) or families[re.sub(r"\d+", "", column.words)] >= 60

    codes = [column for column in columns if column.looks_like_codes and not is_rating(column)]
    measurements = len(columns) - len(codes)
    return codes if measurements > 1 or (measurements == 1 and len(codes) < 3) else []


def _too_gappy(columns: Sequence[Traits]) -> list[Traits]:
    """The emptiest columns, as far as they would leave too few whole rows."""
    if not any(len(column.known) < len(column.absent) for column in columns):
        return []
    rows = len(columns[0].absent)
    nothing = np.ones(rows, np.bool_)
    for column in columns:
        nothing &= column.absent
    enough, fewest = _USABLE_SHARE * rows, 1 if len(columns) > 2 else 2
    if max(len(column.known) for column in columns) < enough:  # Out of reach, even with one column.
        enough, fewest = min(enough, 0.9 * (rows - int(np.count_nonzero(nothing)))), 2
    lost, left_out = np.zeros(rows, np.bool_), []
    for rank, column in enumerate(sorted(columns, key=lambda column: -len(column.known))):
        before, after = (rows - int(np.count_nonzero(mask)) for mask in (lost, lost | column.absent))
        if rank >= fewest and rows >= 20 and after < min(before, enough):
            left_out.append(column)
        else:
            lost |= column.absent
    return left_out


def with_roles(columns: Sequence[Column], progress: Progress) -> list[Column]:
    """The same columns with their reasons, markers and offers as known labels."""
    numeric = [(column, values) for column in columns if (values := column.numbers) is not None]
    extremes = [(float(np.fmin.reduce(values)), float(np.fmax.reduce(values))) for _, values in numeric]
    missing_codes = find_markers([values for _, values in numeric], extremes)
    facts = [
        Traits(*pair, missing_code, ends)
        for pair, missing_code, ends in zip(numeric, missing_codes, extremes, strict=True)
    ]
    reasons: dict[Traits, str] = {}

    def ticked() -> list[Traits]:
        return [column for column in facts if not reasons.get(column)]

    likely = {}
    for index, column in enumerate(facts):
        progress(index / len(facts))
        reasons[column] = column.certain_reason()
        likely[column] = "" if reasons[column] else column.likely_reason()
    if any(not likely[column] for column in ticked()):  # A guess never takes the last column away.
        reasons |= {column: reason for column, reason in likely.items() if reason}
    reasons |= dict.fromkeys(_unnamed_key(ticked()), IDENTIFIER)
    reasons |= dict.fromkeys(_codes(ticked()) + _unnamed_class(ticked(), columns), CODES)
    reasons |= dict.fromkeys(_too_gappy(ticked()), "too many missing")

    decided = {
        column.column: replace(
            column.column,
            reason=reason,
            is_label=bool(reason and len(column.known)) and column.is_categorical,
            missing_code=column.missing_code,
        )
        for column, reason in reasons.items()
        if reason or column.missing_code is not None
    }
    return [_text_role(column) if column.values is None else decided.get(column, column) for column in columns]
