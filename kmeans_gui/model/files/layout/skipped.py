"""Rows among the data that are skipped: blank ones, comments, repeated headers and totals."""

import re
from collections import ChainMap
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Floats, Ints, Mask
from kmeans_gui.model.engine.parallel import spread
from kmeans_gui.model.files.columns.numbers import COMMENT, RULE
from kmeans_gui.model.files.context import Reading
from kmeans_gui.model.files.layout.body import Body, filled_rows

_SUM = (
    r"(?:grand |sub-? ?)?totals?|totaal|totale|totalt|total général|sum|summe|summa|suma|somme|"
    r"gesamt(?:summe|ergebnis)?|insgesamt|zwischensumme|razem|итого|всего|合计|总计|合計"
)
_STATISTIC = (
    r"averages?|avg|mean|median|min(?:imum)?|max(?:imum)?|count|std\.? ?(?:dev)?|st\.? ?dev|sd|standard deviation|"
    r"variance|mittelwert|durchschnitt|moyenne|promedio"
)
# A \b would make the search of text that is not ASCII many times slower.
_MENTIONS = rf"(?i)(?:^\W*(?:{_SUM}|{_STATISTIC})(?:\W|$)|(?:^|\W)(?:{_SUM})\W*$)"
_SUM_WORD = re.compile(_SUM, re.IGNORECASE)
_ALONE = re.compile(rf"\W*(?:{_SUM}|{_STATISTIC})\W*(?:\(.*\))?", re.IGNORECASE)
_ALSO_NAMES: dict[str, Callable[[Floats], Any]] = {"min": np.min, "max": np.max, "sd": partial(np.std, ddof=1)}
_ALSO_NAMES |= {"count": len} | dict.fromkeys(("suma", "summa", "somme"), np.sum)
_ROUNDING = 0.01  # how far a printed statistic may be from the exact one
_MOST_TOTALS, _MOST_TOTALS_SHARE = 20_000, 0.6
_SUM_ROUNDING = 2e-3
_LABEL_COLUMNS = 4  # the first columns with words, where a label is looked for
_NEAR_CELLS = 40_000
# The rows that a sum with no label must add up: if it agrees in one column, and if in several.
_ROWS_FOR_ONE, _ROWS_FOR_SEVERAL = 10, 4


def _without_numbers(values: Floats) -> Ints:
    rows = np.flatnonzero(np.isnan(values[0]))
    for column in values[1:]:
        if not len(rows):
            break
        rows = rows[np.isnan(column[rows])]
    return rows


def _blank_and_comments(cells: pl.DataFrame, values: Floats) -> tuple[Ints, Ints]:
    rows = _without_numbers(values)
    if not len(rows):
        return rows, rows
    bare = cells[rows].select(pl.all().str.strip_chars().str.replace(RULE, ""))
    comments = bare.to_series().str.contains(f"{COMMENT}|^#[a-z]").fill_null(False).to_numpy()
    return np.delete(rows, filled_rows(bare)), rows[comments]


def _repeated_headers(cells: pl.DataFrame, body: Body) -> Ints:
    header = () if body.header is None else body.cells.row(body.header)
    same = None
    for index, (column, name) in enumerate(zip(cells.iter_columns(), header, strict=False)):
        if name and (index or sum(map(bool, header)) < 3):  # The corner may name the section.
            # Joined files each bring their byte order mark.
            matches = (column == name) | (column == "\ufeff" + name)
            same = matches if same is None else same & matches
            if not same.any():
                break
    return np.empty(0, np.int64) if same is None else same.arg_true().to_numpy().astype(np.int64)


def _sums_up(row: Floats, others: Floats) -> int:
    """In how many columns the row is the sum of the others, if that is at least half of those that it fills."""
    if others.shape[1] < 2:
        return 0
    close = np.isclose(np.nansum(others, axis=1), row, rtol=_SUM_ROUNDING, atol=0)
    count = int((close & (np.abs(row) > np.fmax.reduce(np.abs(others), axis=1))).sum())
    return count if 2 * count >= np.count_nonzero(~np.isnan(row)) else 0


def _labels(cells: pl.DataFrame, numeric: Ints, unread: Mask) -> dict[int, str]:
    """The rows in whose first cells there is a word such as "Total"."""
    failed = dict(zip(numeric.tolist(), unread, strict=True))
    with_words = (index for index in range(cells.width) if index not in failed or failed[index].any())

    def search(index: int) -> dict[int, str]:
        rows = np.flatnonzero(failed[index]) if index in failed else None
        texts = cells.to_series(index) if rows is None else cells.to_series(index).gather(rows)
        found = texts.str.contains(_MENTIONS).arg_true().to_numpy()
        if len(found) > min(_MOST_TOTALS, cells.height * _MOST_TOTALS_SHARE):  # A name that many rows have.
            return {}
        return dict(zip((found if rows is None else rows[found]).tolist(), texts[found], strict=True))

    return dict(ChainMap(*spread(search, list(islice(with_words, _LABEL_COLUMNS)))))


def _totals(cells: pl.DataFrame, values: Floats, numeric: Ints, unread: Mask, kept: Mask) -> Ints:
    """A word alone makes a total only under the table. Elsewhere "Total" may be a firm, so the figures must add up."""
    labels, data = _labels(cells, numeric, unread), kept.copy()
    first = len(data)
    while first > 1 and (not data[first - 1] or _ALONE.fullmatch(labels.get(first - 1, ""))):
        first -= 1
    for row in range(first, len(data)):
        if data[row] and _is_summary(labels[row], values[:, row], values[:, :row][:, data[:row]], labels):
            data[row:] = False
    last = int(np.flatnonzero(data)[-1]) if data.any() else 0
    marked = [-1, *sorted(row for row, word in labels.items() if _SUM_WORD.search(word) or not data[row]), len(data)]
    for before, row, after in zip(marked, marked[1:], marked[2:], strict=False):
        parts = values[:, before + 1 : row], values[:, row + 1 : after]
        if any(_sums_up(values[:, row], part) or _repeats(values[:, row], part) for part in parts):
            data[row] = False
    for row in (last, int(np.argmax(data))):
        if data[row] and _may_be_sum(values, row):
            data[row] = False
            agreeing, count = _sums_up(values[:, row], values[:, data]), np.count_nonzero(data)
            data[row] = not (
                agreeing and (row in labels or count >= (_ROWS_FOR_SEVERAL if agreeing > 1 else _ROWS_FOR_ONE))
            )
    return np.flatnonzero(kept & ~data)


def _is_summary(label: str, row: Floats, above: Floats, labels: dict[int, str]) -> bool:
    """Whether a row under the table sums it up. A label that is a name too, such as Max, needs figures that agree."""
    word = label.strip(" .:").lower()
    if word not in _ALSO_NAMES:
        return bool(_SUM_WORD.search(word)) or list(labels.values()).count(label) == 1  # Average may be a grade.
    pairs = [(value, column[~np.isnan(column)]) for value, column in zip(row, above, strict=True) if value == value]
    return bool(pairs) and all(
        len(known) > 1 and np.isclose(value, _ALSO_NAMES[word](known), rtol=_ROUNDING) for value, known in pairs
    )


def _repeats(row: Floats, others: Floats) -> bool:
    """The subtotal of a group of one."""
    return (
        others.shape[1] == 1 and bool((others[:, 0] == row).any()) and bool(np.isin(row[~np.isnan(row)], others).all())
    )


def _may_be_sum(values: Floats, row: int) -> bool:
    """A cheap test that spares adding up a large table: a sum of many rows is larger than its neighbours."""
    reach = _NEAR_CELLS // len(values)
    near = np.abs(values[:, max(row - reach, 0) : row + reach])
    largest = np.abs(values[:, row]) >= np.fmax.reduce(near, axis=1)
    return bool(2 * largest.sum() >= max(int(np.count_nonzero(~np.isnan(values[:, row]))), 1))


def data_rows(body: Body, cells: pl.DataFrame, values: Floats, numeric: Ints, unread: Mask, reading: Reading) -> Mask:
    """Which of the body's rows to keep. `values` and `unread` have a row for each of the `numeric` columns."""
    kept = np.ones(cells.height, np.bool_)
    if body.is_exact:
        return kept

    def skip(what: str, rows: Ints) -> None:
        kept[rows] = False
        reading.note_skipped(what, body.cells, body.rows[rows])

    skip("the header again", _repeated_headers(cells, body))
    blank = np.empty(0, np.int64)
    if len(numeric):
        blank, comments = _blank_and_comments(cells, values)
        kept[blank] = False
        skip("comments", comments)
        skip("totals", _totals(cells, values, numeric, unread, kept))
    if count := len(blank) + int(body.rows[-1] - body.rows[0]) + 1 - len(body.rows):
        reading.notes.append(f"Skipped {count:,} blank {'row' if count == 1 else 'rows'}.")
    return kept
