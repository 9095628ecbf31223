"""Writing columns as CSV, TSV or xlsx, so that a spreadsheet shows them as they were typed."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from kmeans_gui.model.basics import Ints, KMeansError, Progress, silent
from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.tables.table import Column, Decimal, Table

if TYPE_CHECKING:
    import polars as pl

WRITABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_CELLS_AT_A_TIME = 300_000
_FORMULA_START = r"^\s*[=@+-]"
_SIGNED_NUMBER = r"^\s*(?:-+|[+-]\p{Sc}?\s?[0-9.,][0-9.,'’\s]*(?:[eE][+-]?[0-9]+)?(?:[KkMmBb]n?)?[%\p{Sc}]?)\s*$"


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
    count = len(columns[0]) if rows is None else len(rows)
    pieces = _pieces(columns, rows, count, progress)
    with replacing(path) as file:
        if suffix == ".xlsx":
            from kmeans_gui.model.files.xlsx import write_workbook

            write_workbook(file, columns, count, pieces)
        else:
            separator = "\t" if suffix == ".tsv" else ";" if decimal == "," else ","
            _write_text(file, columns, pieces, separator, decimal)


def _pieces(columns: Sequence[Column], rows: Ints | None, count: int, progress: Progress) -> Iterator[list[Column]]:
    """The `count` chosen rows, some at a time."""
    for begin, end in spans(count, max(_CELLS_AT_A_TIME // len(columns), 200)):
        progress(begin / count)
        some = slice(begin, end) if rows is None else rows[begin:end]
        yield [column.picked(some) for column in columns]
    progress(1.0)


def _defused(text: pl.Expr) -> pl.Expr:
    import polars as pl

    formula = text.str.contains(_FORMULA_START) & ~text.str.contains(_SIGNED_NUMBER)
    return pl.when(formula).then("'" + text).when(text != "").then(text).name.keep()


def _write_text(
    file: BinaryIO, columns: Sequence[Column], pieces: Iterator[list[Column]], separator: str, decimal: Decimal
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
    for piece in pieces:
        frame = pl.DataFrame(
            {
                str(index): pl.Series(column.values, nan_to_null=True) if column.cells is None else column.cells
                for index, column in enumerate(piece)
            }
        )
        write(frame.with_columns(_defused(pl.col(pl.String)), number))
