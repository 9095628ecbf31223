"""Writing columns as CSV, TSV or xlsx, so that a spreadsheet shows them as they were typed."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from kmeans_gui.model.basics import Ints, KMeansError, Progress, part, silent
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.tables.table import Column, Decimal, Table

if TYPE_CHECKING:
    import polars as pl

WRITABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL_LENGTH = 1_048_576, 16_384, 32_767
_FORMULA_START = r"^\s*[=@+-]"
_SIGNED_NUMBER = r"^\s*(?:-+|[+-]\p{Sc}?\s?[0-9.,][0-9.,'’\s]*(?:[eE][+-]?[0-9]+)?(?:[KkMmBb]n?)?[%\p{Sc}]?)\s*$"
# As a number it would lose its leading zeros, digits past the fifteenth, or a note in brackets.
_TEXT_TO_KEEP = re.compile(r"\s*(?:[+-]?0[0-9]|[+-]?[0-9]{16,}\s*$|.*[0-9]\s*[\[(])")
_AROUND_NUMBER = re.compile(r"[\s(+−-]*([^\d\s.,(+−-]*)[\s(+−-]*(?:[\d.,].*\d|\d)[.,]?([^\d)-]*)[\s)-]*")


def check_writable_suffix(path: str | Path) -> None:
    if Path(path).suffix.lower() not in WRITABLE_SUFFIXES:
        raise KMeansError(f"Cannot write a table as {Path(path).name}. End the name with .csv, .tsv or .xlsx.")


def text_column(name: str, codes: Ints, words: Sequence[str]) -> Column:
    """A column that holds `words[code]` in each row, and nothing where the code is -1."""
    import polars as pl

    return Column(name, None, pl.Series([*words, None], dtype=pl.String).gather(codes), reason="text")


def write_table(
    path: str | Path,
    columns: Sequence[Column],
    rows: Ints | None = None,
    *,
    like: Table | None = None,
    progress: Progress = silent,
) -> None:
    """Writes `rows` (all by default). Text files take the decimal mark of the table `like`."""
    path = Path(path)
    check_writable_suffix(path)
    if not columns:
        raise KMeansError(f"There is nothing to write to {path.name}. Choose at least one column.")
    suffix, decimal = path.suffix.lower(), like.decimal if like else "."
    with replacing(path) as file:
        if suffix == ".xlsx":
            _write_workbook(file, columns, rows, progress)
        else:
            separator = "\t" if suffix == ".tsv" else ";" if decimal == "," else ","
            _write_text(file, columns, rows, separator, decimal, progress)


def _pieces(columns: Sequence[Column], rows: Ints | None, cells: int, progress: Progress) -> Iterator[list[Column]]:
    """The chosen rows, about `cells` cells at a time."""
    count = len(columns[0]) if rows is None else len(rows)
    for begin, end in spans(count, max(cells // len(columns), 200)):
        progress(begin / count)
        some = slice(begin, end) if rows is None else rows[begin:end]
        yield [column.picked(some) for column in columns]
    progress(1.0)


def _defused(text: pl.Expr) -> pl.Expr:
    import polars as pl

    formula = text.str.contains(_FORMULA_START) & ~text.str.contains(_SIGNED_NUMBER)
    return pl.when(formula).then("'" + text).when(text != "").then(text).name.keep()


def _write_text(
    file: BinaryIO, columns: Sequence[Column], rows: Ints | None, separator: str, decimal: Decimal, progress: Progress
) -> None:
    import polars as pl

    def write(frame: pl.DataFrame) -> None:
        # Through memory, so that a full disk is Python's own OSError.
        buffer = io.BytesIO()
        frame.write_csv(buffer, include_header=False, separator=separator)
        file.write(buffer.getbuffer())

    number = pl.selectors.numeric().as_expr().cast(pl.String).str.strip_suffix(".0")
    if decimal != ".":
        number = number.str.replace(".", decimal, literal=True)
    file.write(codecs.BOM_UTF8)  # Without it Excel reads the text in a legacy encoding.
    write(pl.DataFrame({"name": [column.name for column in columns]}).select(_defused(pl.col("name"))).transpose())
    for piece in _pieces(columns, rows, 600_000, progress):
        frame = pl.DataFrame(
            {
                str(index): pl.Series(column.values, nan_to_null=True) if column.cells is None else column.cells
                for index, column in enumerate(piece)
            }
        )
        write(frame.with_columns(_defused(pl.col(pl.String)), number))


def _write_workbook(file: BinaryIO, columns: Sequence[Column], rows: Ints | None, progress: Progress) -> None:
    import xlsxwriter

    count = len(columns[0]) if rows is None else len(rows)
    if count >= _EXCEL_ROWS or len(columns) > _EXCEL_COLUMNS:
        raise KMeansError(
            f"An Excel sheet holds {_EXCEL_ROWS - 1:,} rows of {_EXCEL_COLUMNS:,} columns, "
            f"and this table has {count:,} of {len(columns):,}. Save it as CSV."
        )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        packed = _Reporting(lambda: progress(0.9))
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book)
        try:
            sheet.add_header([column.name for column in columns])
            for piece in _pieces(columns, rows, 10_000, part(progress, 0, 0.9)):
                sheet.add_rows(piece)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            with suppress(OSError):
                sheet.close()
        file.write(packed.getbuffer())
    progress(1.0)


class _Reporting(io.BytesIO):
    """Packing a large workbook takes seconds in one call. Its writes are the only place to cancel it."""

    def __init__(self, report: Callable[[], None]) -> None:
        super().__init__()
        self._report: Callable[[], None] | None = report

    def write(self, data: Any, /) -> int:
        report, self._report = self._report, None  # Once it has raised, the zip file must be able to close.
        if report and len(data) > 4096:
            report()
        self._report = report
        return super().write(data)


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._sheet = book.add_worksheet()
        self._bold = book.add_format({"bold": True})
        self._format = cache(lambda pattern: book.add_format({"num_format": pattern}))
        self._row = 0

    def add_header(self, names: Sequence[str]) -> None:
        self._sheet.freeze_panes(1, 0)
        for index, name in enumerate(names):
            self._sheet.set_column(index, index, min(max(len(name) + 2, 10), 40))
            self._add_text(index, name, self._bold)

    def add_rows(self, columns: Sequence[Column]) -> None:
        nothing = [None] * len(columns[0])
        numbers = [nothing if column.values is None else _sheet_numbers(column) for column in columns]
        cells = [nothing if column.cells is None else column.cells.to_list() for column in columns]
        for row in zip(*map(zip, numbers, cells), strict=True):
            self._row += 1
            for index, (number, typed) in enumerate(row):
                if number is not None and number == number:
                    self._add_number(index, number, typed or (str(number) if isinstance(number, int) else ""))
                elif typed:
                    self._add_text(index, typed)

    def close(self) -> None:
        """Lets go of the scratch file, which an unfinished workbook keeps open."""
        self._sheet.row_data_fh.close()

    def _add_number(self, index: int, number: float, typed: str) -> None:
        around = _AROUND_NUMBER.fullmatch(typed or "0")
        if around is None or _TEXT_TO_KEEP.match(typed):
            self._add_text(index, typed)
        elif not (around[1] or around[2].strip()):
            self._sheet.write_number(self._row, index, number)
        elif around[2].strip() == "%":
            self._sheet.write_number(self._row, index, number / 100, self._format("0.00%" if number % 1 else "0%"))
        else:
            before, after = ("".join("\\" + character for character in side) for side in around.groups())
            self._sheet.write_number(self._row, index, number, self._format(f"{before}General{after}"))

    def _add_text(self, index: int, text: str, *style: Any) -> None:
        if len(text) > _EXCEL_CELL_LENGTH:
            raise KMeansError(
                f"Row {self._row + 1:,} has a cell of {len(text):,} characters, "
                f"and Excel holds {_EXCEL_CELL_LENGTH:,}. Save the table as CSV."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
            self._sheet.write_rich_string(self._row, index, text[0], text[1], text[2:], *style)
        else:
            self._sheet.write_string(self._row, index, text, *style)


def _sheet_numbers(column: Column) -> list[Any]:
    """None for cells such as 0:46:00 and €8.2M, which no number format shows as they were typed."""
    from kmeans_gui.model.files.columns.notations import WRITTEN

    numbers = _exact(np.asarray(column.values))
    if (cells := column.cells) is not None and cells.str.strip_suffix(column.unit or "").str.contains(WRITTEN).any():
        for row in cells.str.contains(WRITTEN).arg_true():
            numbers[row] = None
    return numbers


def _exact(values: np.ndarray) -> list[Any]:
    """Python numbers; a short float stays 5.1 and does not become 5.099999904."""
    short = values.dtype.kind == "f" and values.itemsize < 8
    return (values.astype(str).astype(np.float64) if short else values).tolist()
