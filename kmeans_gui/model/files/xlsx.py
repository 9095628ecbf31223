"""A table as an xlsx workbook of one sheet (ECMA-376, part 1).

polars builds the cells' XML, many at a time. A library that takes one cell at a time is ten times slower.
"""

import zipfile
from collections.abc import Iterable, Sequence
from html import escape
from typing import BinaryIO

import numpy as np
import polars as pl

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.columns.notations import WRITTEN
from kmeans_gui.model.files.xlsx_styles import Style, day_numbers, style_of
from kmeans_gui.model.tables.table import Column

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_MOST_MARKUP = 100  # bytes round a cell's text
_NARROWEST, _WIDEST, _MARGIN = 11, 41, 3  # of a column, in letters
_FIRST_OWN_FORMAT = 164  # lower numbers are Excel's
_BOLD = 1  # the header's style; 0 is plain, and the number formats follow

# As a number it would lose its leading zeros, digits past the fifteenth, or a note in brackets.
_TEXT_TO_KEEP = r"^\s*(?:[+-]?0[0-9]|[+-]?[0-9]{16,}\s*$|.*[0-9]\s*[\[(])"
_BARE_NUMBER = r"^-?[0-9.,]*[0-9]$"
_AROUND_NUMBER = r"^[\s(+−-]*(?<before>[^\d\s.,(+−-]*)[\s(+−-]*(?:[\d.,].*\d|\d)[.,]?(?<after>[^\d)-]*)[\s)-]*$"
_NOT_IN_XML = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(code): f"_x{code:04X}_" for code in _NOT_IN_XML}

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINKS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PARTS = {"workbook.xml": "sheet.main", "worksheets/sheet1.xml": "worksheet", "styles.xml": "styles"}


def write_workbook(file: BinaryIO, columns: Sequence[Column], count: int, pieces: Iterable[Sequence[Column]]) -> None:
    """`pieces` are the `count` rows of `columns` that are to be written, some at a time."""
    if count >= _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise KMeansError(
            f"An Excel sheet holds {_MOST_ROWS - 1:,} rows of {_MOST_COLUMNS:,} columns, "
            f"and this table has {count:,} of {len(columns):,}. Save it as CSV."
        )
    text = sum(column.cells.estimated_size() for column in columns if column.cells is not None)
    huge = count * len(columns) * _MOST_MARKUP + text > zipfile.ZIP64_LIMIT  # older spreadsheets cannot read Zip64
    sheet = _Sheet([column.name for column in columns], list(map(style_of, columns)))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, content in _package().items():
            book.writestr(name, _DECLARATION + content)
        with book.open("xl/worksheets/sheet1.xml", "w", force_zip64=huge) as part:
            part.write(sheet.opening(count).encode())
            for piece in pieces:
                part.write(sheet.rows(piece).encode())
            part.write(b"</sheetData></worksheet>")
        book.writestr("xl/styles.xml", _DECLARATION + _styles(list(sheet.formats)))


class _Sheet:
    """Gives a worksheet's XML in order, and collects the number formats that it uses."""

    def __init__(self, names: list[str], styles: list[Style]) -> None:
        self._names, self._letters = names, pl.Series([_letters(index) for index in range(len(names))])
        self._styles = styles
        self._own = pl.DataFrame(
            {"own_format": [one.format for one in styles], "is_percent": [one.kind == "percent" for one in styles]},
            {"own_format": pl.String, "is_percent": pl.Boolean},
        )
        self._written = 0  # rows
        self.formats: dict[str, int] = {}  # each with its style

    def opening(self, count: int) -> str:
        """All up to the end of the header, which stays in sight when the rows scroll."""
        letters = (max(len(name), style.letters) for name, style in zip(self._names, self._styles, strict=True))
        widths = (
            f'<col min="{at}" max="{at}" width="{min(max(own + _MARGIN, _NARROWEST), _WIDEST)}" customWidth="1"/>'
            for at, own in enumerate(letters, 1)
        )
        header = pl.DataFrame({"text": self._names}).with_columns(number=pl.lit(None, pl.String), style=_BOLD)
        return (
            f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{self._letters[-1]}{count + 1}"/>'
            '<sheetViews><sheetView workbookViewId="0">'
            '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
            f"<cols>{''.join(widths)}</cols><sheetData>{self._xml(header)}"
        )

    def rows(self, columns: Sequence[Column]) -> str:
        numbers = pl.concat(map(_numbers, columns, self._styles))
        cells = pl.DataFrame({"number": numbers, "text": pl.concat(map(_texts, columns))})
        row_by_row = np.arange(len(cells)).reshape(len(columns), -1).T.ravel()
        cells = _formatted(cells.rechunk()[row_by_row].hstack(self._own[row_by_row // len(columns[0])]))
        for pattern in cells["format"].drop_nulls().unique(maintain_order=True):
            self.formats.setdefault(pattern, _BOLD + 1 + len(self.formats))
        return self._xml(cells.with_columns(style=pl.col("format").replace_strict(self.formats, default=0)))

    def _xml(self, cells: pl.DataFrame) -> str:
        """Whole rows of cells, each with a `number` or else a `text`, and a `style`."""
        down, across = np.divmod(np.arange(len(cells)), len(self._names))
        cells = cells.with_columns(row=down + self._written + 1, letter=self._letters[across], across=across)
        self._written += len(cells) // len(self._names)
        number, text = pl.col("number"), pl.when(pl.col("number").is_null()).then("text")
        for row, length in cells.select("row", text.str.len_chars()).filter(pl.col("text") > _LONGEST_CELL).rows():
            raise KMeansError(
                f"Row {row:,} has a cell of {length:,} characters, and Excel holds {_LONGEST_CELL:,}. "
                "Save the table as CSV."
            )
        # Text that looks like an escape, such as _x000A_, has its first underscore escaped.
        escaped = text.str.replace_all("_(x[0-9A-Fa-f]{4}_)", "_x005F_${1}").str.replace_many(_ESCAPES)
        content = pl.coalesce(
            pl.format("><v>{}</v>", number),
            pl.when(text != "").then(pl.format(' t="inlineStr"><is><t xml:space="preserve">{}</t></is>', escaped)),
        )
        parts = (
            pl.when(pl.col("across") == 0).then(pl.format('<row r="{}">', "row")),
            pl.format('<c r="{}{}" s="{}"{}</c>', "letter", "row", "style", content),
            pl.when(pl.col("across") == len(self._names) - 1).then(pl.lit("</row>")),
        )
        return str(cells.select(pl.concat_str(parts, ignore_nulls=True).str.join()).item())


def _numbers(column: Column, style: Style) -> pl.Series:
    """As text. Null for cells such as 0:46:00 and €8.2M, which no number format shows as they were typed."""
    if style.kind == "date" and column.cells is not None:
        return day_numbers(column.cells).cast(pl.String).str.strip_suffix(".0")
    if column.values is None or style.kind == "text":
        return pl.repeat(None, len(column), dtype=pl.String, eager=True)
    numbers, cells = pl.Series(column.values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0"), column.cells
    if cells is not None and cells.str.strip_suffix(column.unit or "").str.contains(WRITTEN).any():
        return numbers.scatter(cells.str.contains(WRITTEN).arg_true(), None)
    return numbers


def _texts(column: Column) -> pl.Series:
    """As typed. Whole numbers that were never typed count too, as a long one must stay text."""
    if column.cells is not None:
        return column.cells
    whole = np.asarray(column.values).dtype.kind in "iu"
    return _numbers(column, Style()) if whole else pl.repeat(None, len(column), dtype=pl.String, eager=True)


def _formatted(cells: pl.DataFrame) -> pl.DataFrame:
    """Gives each number its column's `format` or else that of its own unit. Drops it where only its text will do."""
    number, text, before, after = (pl.col(name) for name in ("number", "text", "before", "after"))
    decorated = number.is_not_null() & (text != "") & ~text.str.contains(_BARE_NUMBER)
    cells = cells.with_columns(
        decorated=decorated, around=pl.when(decorated).then(text).str.extract_groups(_AROUND_NUMBER)
    )
    value, unit = number.cast(pl.Float64), after.str.strip_chars()
    percent = pl.col("is_percent") | (unit == "%")
    # The point is moved in the text, since 5.2 / 100 is not 0.052.
    fraction = pl.when(percent).then(pl.coalesce((number + "e-2").cast(pl.Float64, strict=False), value / 100))
    as_text = text.str.contains(_TEXT_TO_KEEP) | (pl.col("decorated") & before.is_null())
    literal = [side.str.replace_all("(?s).", r"\${0}") for side in (before, after)]
    return cells.unnest("around").select(
        text,
        number=pl.when(as_text).then(None).when(percent).then(fraction.cast(pl.String)).otherwise(number),
        format=pl.when(as_text | number.is_null())
        .then(None)
        .when(pl.col("own_format").is_not_null())
        .then("own_format")
        .when(percent)
        .then(pl.when(value % 1 == 0).then(pl.lit("0%")).otherwise(pl.lit("0.00%")))
        .when((before != "") | (unit != ""))
        .then(pl.format("{}General{}", *literal)),
    )


def _letters(index: int) -> str:
    """A, B, ... Z, AA, AB and so on."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _package() -> dict[str, str]:
    """The parts that say what the others are."""

    def links(**targets: str) -> str:
        each = (f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'

    media = "application/vnd.openxmlformats"
    types = (
        f'<Override PartName="/xl/{name}" ContentType="{media}-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in _PARTS.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{media}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{"".join(types)}</Types>',
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": links(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>',
    }


def _styles(formats: list[str]) -> str:
    numbered = list(enumerate(formats, _FIRST_OWN_FORMAT))
    codes = "".join(f'<numFmt numFmtId="{at}" formatCode="{escape(code)}"/>' for at, code in numbered)
    styles = "".join(
        f'<xf numFmtId="{at}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for at, font in [(0, 0), (0, 1), *((at, 0) for at, _ in numbered)]
    )
    font = '<sz val="11"/><name val="Calibri"/></font>'
    return (
        f'<styleSheet xmlns="{_MAIN}">{codes and f"<numFmts>{codes}</numFmts>"}'
        f"<fonts><font>{font}<font><b/>{font}</fonts>"
        '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs>{styles}</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )
