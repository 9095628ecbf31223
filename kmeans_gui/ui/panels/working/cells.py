"""The cells of the working as text: rounded for the screen, and whole for a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import lru_cache
from math import floor, log10

import numpy as np

from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.methods.working.table import Field, Total, Working, numeral
from kmeans_gui.model.session.export.working import DIGITS, block_of, whole_text
from kmeans_gui.ui.look.texts import as_cell, number

LONGEST_TEXT = 400  # letters of a cell that are measured and drawn
_PLAIN_SIZES = 1e-4, 1e12  # between these, a column is written without powers of ten


@lru_cache(maxsize=2 * MAX_K)  # a table is set in several sizes before one fits
def shown_cells(field: Field) -> Callable[[int], str]:
    """The text of each row. Numbers in one unit have the same decimals, so that they line up."""
    if field.kind == "text":
        return lambda row: str(field.cells[row])
    values = np.asarray(field.cells)
    if field.kind == "value":
        return lambda row: numeral(values[row])
    pattern = ".1%" if field.kind == "share" else _pattern(values[np.isfinite(values)])
    return lambda row: "" if np.isnan(values[row]) else format(values[row], pattern).replace("-", "−")


@lru_cache(maxsize=2 * MAX_K)
def longest_cells(field: Field) -> list[str]:
    """A few texts, among which is the widest."""
    rows: Iterable[int] = range(len(field.cells))
    if field.kind not in ("text", "value") and len(field.cells):
        values = np.nan_to_num(np.asarray(field.cells))
        rows = int(values.argmin()), int(values.argmax())
    return [text[:LONGEST_TEXT] for text in sorted(map(shown_cells(field), rows), key=len)[-8:]]


def _pattern(values: np.ndarray) -> str:
    """Three digits of a typical value and, below 1,000, two decimals; but no decimal that is 0 throughout."""
    sizes = np.abs(values)
    sizes = sizes[sizes > sizes.max(initial=0) * 10.0**-DIGITS]  # the rest are 0 but for rounding
    typical = float(np.median(sizes)) if len(sizes) else 1.0
    if typical < _PLAIN_SIZES[0] or sizes.max(initial=0) > _PLAIN_SIZES[1]:
        return "z.3g"
    most = max(2 - floor(log10(typical)), 2) if typical < 1000 else 0
    exact = (count for count in range(most) if np.allclose(sizes.round(count), sizes, 10.0**-DIGITS, 0))
    return f"z,.{next(exact, most)}f"


def total_words(total: Total, fitted: Callable[[str], str]) -> tuple[str, str]:
    """As ("SSE = 0 + 25 + 42 = ", "67"). `fitted` gives as much of the terms as there is room for."""
    value = number(total.value, 6).replace("-", "−")
    terms = "" if total.terms == value else fitted(total.terms)
    return f"{total.name} = {terms and f'{terms} = '}", value


def as_text(working: Working, decimal: str) -> str:
    """The table, its total and its notes, with tabs between the cells, as spreadsheets paste them."""
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    for row in block_of(working):
        writer.writerow(as_cell(cell) if isinstance(cell, str) else whole_text(cell, decimal) for cell in row)
    return text.getvalue()
