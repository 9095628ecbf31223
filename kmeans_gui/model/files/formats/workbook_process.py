"""Prints a sheet of a workbook: a line of JSON that describes it, then its rows as CSV.

calamine gives values alone. Number formats, hidden rows and formulas are looked up in the XML of xlsx and ods.
"""

import csv
import datetime
import io
import json
import re
import sys
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import python_calamine as calamine

_SAMPLE_ROWS = 2000
_WORD_WEIGHT = 0.2  # of a number, in judging which sheet has the most data
_XLSX_INDEX = ("workbook.xml", "_rels/workbook.xml.rels")
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built into xlsx
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|([$€£¥])')


def _text(cell: Any) -> Any:
    if type(cell) is bool:
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell


def _amount_of_data(sheet: calamine.CalamineSheet) -> float:
    """Filled cells, judged from the first rows. Numbers count for more than words."""
    rows = list(islice(sheet.iter_rows(), _SAMPLE_ROWS)) if sheet.height else []
    weight = sum(1 if type(cell) in (int, float) else _WORD_WEIGHT for row in rows for cell in row if cell != "")
    return weight * max(sheet.height / _SAMPLE_ROWS, 1)


def _percent(fraction: float) -> str:
    return f"{fraction * 100:.15g}%"


def _column_index(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _number_formats(archive: ZipFile) -> list[str]:
    """For each cell style, the format of its positive numbers."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/*")}
    return [
        (_PERCENT_FORMATS | own).get(xf.get("numFmtId"), "").split(";")[0] for xf in styles.iterfind("{*}cellXfs/*")
    ]


def _sheet_xml(archive: ZipFile, name: str) -> bytes:
    book, links = (ElementTree.fromstring(archive.read(f"xl/{part}")) for part in _XLSX_INDEX)
    link = next(sheet for sheet in book.iterfind("{*}sheets/*") if sheet.get("name") == name).attrib
    wanted = next(value for key, value in link.items() if key.endswith("}id"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == wanted)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    prefix = re.search(rb"<(\w+:)worksheet\b", xml[:1000])
    return xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</") if prefix else xml


def _xlsx_markup(archive: ZipFile, name: str, left: int) -> tuple[dict[str, Any], dict[int, list[int]]]:
    """What to tell of the sheet, and by row the columns that show percentages. Columns count from `left`."""
    xml, units, percentages = _sheet_xml(archive, name), defaultdict(set), defaultdict(list)
    shown: dict[bytes, str | None] = {}  # by style: its unit, or None for a percentage
    for style, code in enumerate(_number_formats(archive)):
        if "%" in (digits := _LITERAL.sub("", code)):
            shown[b"%d" % style] = None
        elif (unit := "".join(map("".join, _LITERAL.findall(code))).strip(" ()+-")) and not digits.endswith(","):
            shown[b"%d" % style] = unit
    numbers = rb'<c (?=[^>]*\bs="(%s)")(?![^>]*\bt="[^n])[^>]*?\br="([A-Z]+)(\d+)"[^>/]*>' % b"|".join(shown)
    for style_id, letters, row in re.findall(numbers, xml) if shown else ():
        if literal := shown[style_id]:
            units[_column_index(letters) - left].add(literal)
        else:
            percentages[int(row) - 1].append(_column_index(letters) - left)
    hidden = re.findall(rb'<(row|col) [^>]*\bhidden="(?:1|true)"', xml) if b' hidden="' in xml else []
    results = re.findall(rb'(t="str")?>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?', xml) if b"<f" in xml else []
    stored = [value for is_text, value in results if not is_text]
    # Some libraries store 0 for each formula that they write.
    uncomputed = len(stored) if set(stored) == {b"0"} and len(stored) > 1 else stored.count(b"")
    told = {"hidden_rows": hidden.count(b"row"), "hides_columns": b"col" in hidden, "uncomputed": uncomputed}
    return told | {"units": [(column, sorted(found)) for column, found in units.items()]}, percentages


def _ods_with_percentages(archive: ZipFile) -> io.BytesIO:
    """A copy in which each percentage is text, such as "12%"."""

    def as_text(cell: re.Match[bytes]) -> bytes:
        return b'office:value-type="string" office:string-value="%s"' % _percent(float(cell[1])).encode()

    with ZipFile(copy := io.BytesIO(), "w") as changed:
        for part in ("mimetype", "META-INF/manifest.xml", "content.xml"):
            percentage = rb'office:value-type="percentage" office:value="([^"]*)"'
            changed.writestr(part, re.sub(percentage, as_text, archive.read(part)))
    copy.seek(0)
    return copy


def _ods_markup(archive: ZipFile, position: int) -> dict[str, Any]:
    xml = archive.read("content.xml").split(b"<table:table ")[position + 1]
    hidden = re.findall(rb'<table:table-(row|column) [^>]*table:visibility="(?:collapse|filter)"', xml)
    return {"hidden_rows": hidden.count(b"row"), "hides_columns": b"column" in hidden}


def main(path: str, wanted: str, most_rows: str) -> None:
    with Path(path).open("rb") as start:
        archive = ZipFile(path) if start.read(2) == b"PK" else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    with _ods_with_percentages(archive) if archive and is_ods else Path(path).open("rb") as file:
        book = calamine.CalamineWorkbook.from_filelike(file)  # By its content: the suffix may be wrong.
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    candidates = ([wanted] if wanted in names else []) if wanted else visible or names
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
    sheet = max(loaded, key=_amount_of_data if len(candidates) > 1 else bool, default=None)
    if not (sheet and sheet.start and sheet.end):
        print(json.dumps({"names": names, "chosen": sheet and sheet.name, "height": 0}))
        return
    told = {"names": names, "chosen": sheet.name, "height": sheet.end[0] + 1, "width": sheet.width}
    percentages: dict[int, list[int]] = {}
    if archive and is_ods:
        told |= _ods_markup(archive, names.index(sheet.name))
    elif archive:
        with suppress(KeyError, StopIteration, ElementTree.ParseError):  # xlsb has no XML.
            markup, percentages = _xlsx_markup(archive, sheet.name, sheet.start[1])
            told |= markup
    print(json.dumps(told), flush=True)
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        writer = csv.writer(out)
        rows: Any = islice(sheet.iter_rows(preserve_errors=True), int(most_rows) or None)
        for index, row in enumerate(rows):
            for column in percentages.get(index, ()):
                if 0 <= column < len(row) and isinstance(fraction := row[column], float | int):
                    row[column] = _percent(fraction)
            writer.writerow([repr(cell).removesuffix(".0") if type(cell) is float else _text(cell) for cell in row])


if __name__ == "__main__":
    main(*sys.argv[1:])
