"""Writing one sheet as xlsx, straight into its zip file.

XlsxWriter and openpyxl either hold every cell in memory, or keep the rows in named scratch files that a kill
leaves behind. The parts written here are the few that ECMA-376 asks of a workbook.
"""

import html
import re
from collections.abc import Iterable, Sequence
from itertools import product
from string import ascii_uppercase
from typing import Any, BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np

from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.tables.table import Column

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL_LENGTH = 1_048_576, 16_384, 32_767
_NARROWEST, _WIDEST = 10, 40  # characters in a column
_MOST_BYTES_FOR_A_CELL, _MOST_BYTES_FOR_A_LETTER = 100, 7
_PLAIN, _BOLD = 0, 1  # the first two styles
_FIRST_OWN_FORMAT = 164
# As a number it would lose its leading zeros, digits past the fifteenth, or a note in brackets.
_TEXT_TO_KEEP = re.compile(r"\s*(?:[+-]?0[0-9]|[+-]?[0-9]{16,}\s*$|.*[0-9]\s*[\[(])")
_AROUND_NUMBER = re.compile(r"[\s(+−-]*([^\d\s.,(+−-]*)[\s(+−-]*(?:[\d.,].*\d|\d)[.,]?([^\d)-]*)[\s)-]*")
# XML has no place for control characters. Excel writes them as _x0001_, and escapes text that looks like that.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_SHEET = "worksheets/sheet1.xml"
_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/{_SHEET}" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINK}/worksheet" Target="{_SHEET}"/>'
    f'<Relationship Id="rId2" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
}


def _styles(formats: Iterable[str]) -> str:
    numbered = list(enumerate(formats, _FIRST_OWN_FORMAT))
    codes = "".join(f'<numFmt numFmtId="{id}" formatCode="{html.escape(code)}"/>' for id, code in numbered)
    codes = codes and f"<numFmts>{codes}</numFmts>"
    font = '<sz val="11"/><name val="Calibri"/></font>'
    return (
        f"<styleSheet {_MAIN}>{codes}<fonts><font>{font}<font><b/>{font}</fonts>"
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0"/></cellStyleXfs>'
        '<cellXfs><xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="0" fontId="1" xfId="0" applyFont="1"/>'
        + "".join(f'<xf numFmtId="{id}" fontId="0" xfId="0" applyNumberFormat="1"/>' for id, _ in numbered)
        + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _text_cell(place: str, text: str, style: int = _PLAIN) -> str:
    if len(text) > _EXCEL_CELL_LENGTH:
        raise KMeansError(
            f"Cell {place} has {len(text):,} characters, and Excel holds {_EXCEL_CELL_LENGTH:,}. Save the table as CSV."
        )
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", html.escape(text, quote=False))
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _cell(place: str, formats: dict[str, int], number: float | None, typed: str | None) -> str:
    """A number in the format in which it was typed, or else text. `formats` gains the style of each new format."""
    if number is None or number != number:
        return _text_cell(place, typed) if typed else ""
    typed = typed or (str(number) if isinstance(number, int) else "0")
    around = _AROUND_NUMBER.fullmatch(typed)
    if around is None or _TEXT_TO_KEEP.match(typed):
        return _text_cell(place, typed)
    if not (around[1] or around[2].strip()):
        return f'<c r="{place}"><v>{number!r}</v></c>'
    if around[2].strip() == "%":
        number, code = number / 100, "0.00%" if number % 1 else "0%"
    else:
        code = "General".join(
            "".join("\\" + letter for letter in side if letter.isprintable()) for side in around.groups()
        )
    return f'<c r="{place}" s="{formats.setdefault(code, _BOLD + 1 + len(formats))}"><v>{number!r}</v></c>'


def _exact(values: np.ndarray) -> list[Any]:
    """Python numbers; a short float stays 5.1 and does not become 5.099999904."""
    short = values.dtype.kind == "f" and values.itemsize < 8
    return (values.astype(str).astype(np.float64) if short else values).tolist()


def _top(columns: Sequence[Column], letters: Sequence[str], count: int) -> str:
    """The sheet as far as its header, which is bold and stays in sight."""
    widths = (min(max(len(column.name) + 2, _NARROWEST), _WIDEST) for column in columns)
    return (
        f'{_HEAD}<worksheet {_MAIN}><dimension ref="A1:{letters[-1]}{count + 1}"/><sheetViews>'
        '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        "</sheetView></sheetViews><cols>"
        + "".join(f'<col min="{at}" max="{at}" width="{width}" customWidth="1"/>' for at, width in enumerate(widths, 1))
        + '</cols><sheetData><row r="1">'
        + "".join(_text_cell(f"{letter}1", column.name, _BOLD) for letter, column in zip(letters, columns, strict=True))
        + "</row>"
    )


def write_workbook(file: BinaryIO, columns: Sequence[Column], count: int, pieces: Iterable[Sequence[Column]]) -> None:
    """Writes `count` rows of `columns`, which `pieces` give some at a time."""
    if count >= _EXCEL_ROWS or len(columns) > _EXCEL_COLUMNS:
        raise KMeansError(
            f"An Excel sheet holds {_EXCEL_ROWS - 1:,} rows of {_EXCEL_COLUMNS:,} columns, "
            f"and this table has {count:,} of {len(columns):,}. Save it as CSV."
        )
    letters = ["".join(name) for size in (1, 2, 3) for name in product(ascii_uppercase, repeat=size)][: len(columns)]
    text_size = sum(column.cells.estimated_size() for column in columns if column.cells is not None)
    # Some spreadsheets cannot open Zip64, so it is used only where the sheet may need it.
    is_huge = _MOST_BYTES_FOR_A_CELL * count * len(columns) + _MOST_BYTES_FOR_A_LETTER * text_size > ZIP64_LIMIT
    formats: dict[str, int] = {}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(name, _HEAD + xml)
        with archive.open(f"xl/{_SHEET}", "w", force_zip64=is_huge) as sheet:
            sheet.write(_top(columns, letters, count).encode())
            row = 1
            for piece in pieces:
                nothing, lines = [None] * len(piece[0]), []
                numbers = [nothing if column.values is None else _exact(column.values) for column in piece]
                texts = [nothing if column.cells is None else column.cells.to_list() for column in piece]
                for cells in zip(*map(zip, numbers, texts), strict=True):
                    row += 1
                    xml = "".join(_cell(f"{at}{row}", formats, *cell) for at, cell in zip(letters, cells, strict=True))
                    lines.append(f'<row r="{row}">{xml}</row>')
                sheet.write("".join(lines).encode())
            sheet.write(b"</sheetData></worksheet>")
        archive.writestr("xl/styles.xml", _HEAD + _styles(formats))
