"""Prints a sheet of a workbook: a line of JSON that describes it, then its rows as CSV."""

import csv
import datetime
import json
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import python_calamine as calamine


def _text(cell: Any) -> Any:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if type(cell) is bool:
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell


def _amount_of_data(sheet: calamine.CalamineSheet) -> float:
    """Filled cells, judged from the first rows. Numbers count for more than words."""
    rows = list(islice(sheet.iter_rows(), 2000)) if sheet.height else []
    weight = sum(1 if type(cell) in (int, float) else 0.2 for row in rows for cell in row if cell != "")
    return weight * max(sheet.height / 2000, 1)


def main(path: str, wanted: str, most_rows: str) -> None:
    with Path(path).open("rb") as file:  # By its content: the suffix may be wrong.
        book = calamine.CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    candidates = ([wanted] if wanted in names else []) if wanted else visible or names
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
    sheet = max(loaded, key=_amount_of_data, default=None)
    height = sheet.end[0] + 1 if sheet and sheet.end else 0
    print(json.dumps([names, sheet and sheet.name, height, sheet.width if sheet else 0]), flush=True)
    if sheet and height:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
            rows: Any = islice(sheet.iter_rows(preserve_errors=True), int(most_rows) or None)
            csv.writer(out).writerows(map(_text, row) for row in rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
