"""Numbers and users' words, made fit for cells, tooltips and menus."""

import html
import re

from kmeans_gui.model.tables.table import Column


def number(value: float, figures: int = 4) -> str:
    """Short enough for a cell, and never in powers of ten at everyday sizes."""
    if value != value:
        return ""
    return f"{value:,.0f}" if 10 ** (figures - 1) <= abs(value) < 1e12 else f"{value:,.{figures}g}"


def compact(value: float) -> str:
    for unit, suffix in (1e15, None), (1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"):
        if abs(value) >= unit:
            return f"{value / unit:.3g}{suffix}" if suffix else f"{value:.2g}"
    return f"{value:.3g}"


def cell_text(column: Column, row: int) -> str:
    """As it was typed; a generated number, which nobody typed, without its long tail."""
    if column.cells is None and column.values is not None and abs(value := float(column.values[row])) < 1e5:
        return f"{value:.6g}"
    return column.text(row)


def as_cell(text: str) -> str:
    """A spreadsheet would run pasted text that begins as a formula does."""
    return f"'{text}" if re.match(r"\s*(?:[=@]|[+-](?![\d.,]*%?$))", text) else text


def tip(text: str) -> str:
    """Qt takes a tooltip for HTML whenever it looks like some."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")
