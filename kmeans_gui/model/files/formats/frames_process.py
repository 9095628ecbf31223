"""Prints a file of typed columns: a line of JSON that describes it, then pieces of Arrow IPC, each after its length.

Each decoder describes the table as early as its format allows, so that one past the limits is never unpacked.
"""

import io
import json
import os
import sys
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

os.environ["POLARS_MAX_THREADS"] = str(min(os.cpu_count() or 1, 4))  # Each thread counts against the memory cap.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import polars as pl

_CELLS_SENT = 1_000_000
_CELLS_AS_OBJECTS = 8_000_000  # pyreadstat makes a Python object of each
_MATLAB_NUMBERS = ("double", "single", "int", "uint", "logical", "sparse")


def _describe(**facts: Any) -> None:
    print(json.dumps(facts), flush=True)


def _chosen(sheets: list[str], likely: list[str], wanted: str) -> str:
    """The wanted one of a file's tables, or the one likely one. Without it, the caller is told them all."""
    fitting = [wanted] if wanted in sheets else [] if wanted else likely
    if len(fitting) != 1:
        _describe(sheets=sheets)
        sys.exit()
    return fitting[0]


def _parquet(path: str, wanted: str, most_rows: int) -> pl.LazyFrame:
    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    plain = [
        index
        for index, dtype in enumerate(schema.dtypes())
        if not dtype.is_nested() and dtype not in (pl.Binary, pl.Object)
    ]
    _describe(names=schema.names(), plain=plain, rows=rows)
    return scan.select(pl.nth(plain))


def _labelled(column: pl.Series, labels: dict[Any, str]) -> pl.Series:
    """As its value labels, if every value has one. A scale with labels at its ends alone stays numbers."""
    values = column.drop_nulls().unique().to_list() if labels else []
    if not values or not all(labels.get(value) for value in values):
        return column
    return column.replace_strict(values, [labels[value] for value in values], default=None, return_dtype=pl.String)


def _readstat(read: Any, path: str, most_rows: int) -> pl.LazyFrame:
    about = read(path, metadataonly=True, output_format="dict")[1]
    if about.number_rows is not None:  # Some programs do not count the rows of a .sav.
        _describe(names=about.column_names, rows=about.number_rows)
    step, pieces = min(max(_CELLS_AS_OBJECTS // about.number_columns, 1), most_rows), []
    for begin in count(0, step):
        pieces.append(read(path, row_offset=begin, row_limit=step, output_format="polars")[0])
        if pieces[-1].height < step or begin + step >= min(most_rows, about.number_rows or most_rows):
            break
    frame = pl.concat(pieces, how="vertical_relaxed")
    if about.number_rows is None:
        _describe(names=about.column_names, rows=frame.height)
    return pl.LazyFrame([_labelled(column, about.variable_value_labels.get(column.name)) for column in frame])


def _spss(path: str, wanted: str, most_rows: int) -> pl.LazyFrame:
    from pyreadstat import read_sav

    return _readstat(read_sav, path, most_rows)


def _stata(path: str, wanted: str, most_rows: int) -> pl.LazyFrame:
    from pyreadstat import read_dta

    return _readstat(read_dta, path, most_rows)


def _matlab(path: str, wanted: str, most_rows: int) -> pl.LazyFrame:
    from scipy.io import loadmat, whosmat

    shapes = {
        name: shape
        for name, shape, kind in whosmat(path, appendmat=False)
        if kind.startswith(_MATLAB_NUMBERS) and len(shape) == 2 and max(shape) > 1 and not name.startswith("__")
    }
    name = _chosen(list(shapes), [name for name, shape in shapes.items() if min(shape) > 1] or list(shapes), wanted)
    rows, width = shapes[name][::-1] if shapes[name][0] == 1 else shapes[name]
    _describe(sheets=list(shapes), chosen=name, width=width, rows=rows)
    matrix = loadmat(path, appendmat=False, variable_names=[name])[name]
    matrix = (matrix.toarray() if hasattr(matrix, "toarray") else matrix).reshape(rows, width)
    native = matrix.dtype.newbyteorder("=")
    if native.kind == "c":
        raise ValueError("complex numbers")
    return pl.from_numpy(matrix[:most_rows].astype(native, copy=False), orient="row").lazy()


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object within a record gives columns such as `address.city`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _json(path: str, wanted: str, most_rows: int) -> pl.LazyFrame:
    # Numbers stay text, as they were typed. Unlike polars, this decoder takes the NaN that Python writes.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    text = Path(path).read_text(encoding="utf-8-sig").strip()
    about: dict[str, Any] = {}
    records, end = decoder.raw_decode(text)
    if end < len(text):  # JSON Lines
        lines = [line for line in text.split("\n") if line.strip()]
        if len(lines) >= most_rows:
            about["rows"] = len(lines)
        records = list(map(decoder.decode, lines[:most_rows]))
    elif isinstance(records, dict):  # such as {"data": [...]}
        sheets = [key for key, value in records.items() if _is_records(value)]
        about = {"sheets": sheets, "chosen": _chosen(sheets, sheets, wanted)}
        records = records[about["chosen"]]
    if not _is_records(records):
        _chosen([], [], "")
    if dict in set(map(type, chain.from_iterable(map(dict.values, records)))):
        records = [dict(_fields(record)) for record in records]
    names = list(dict.fromkeys(chain.from_iterable(records)))
    lists = {
        name
        for record in records
        if list in map(type, record.values())
        for name in record
        if type(record[name]) is list
    }
    plain = [index for index, name in enumerate(names) if name not in lists]
    _describe(**{"names": names, "plain": plain, "rows": len(records)} | about)
    return pl.LazyFrame(
        [
            pl.Series(str(index), [record.get(names[index]) for record in records[:most_rows]], pl.String, strict=False)
            for index in plain
        ]
    )


def main(path: str, kind: str, wanted: str, most_rows: str) -> None:
    decode = {"Parquet": _parquet, "SPSS": _spss, "Stata": _stata, "MATLAB": _matlab, "JSON": _json}[kind]
    try:
        scan = decode(path, wanted, int(most_rows)).head(int(most_rows))
    except TypeError as error:  # SciPy raises it for a damaged file, and the caller would blame the installation.
        raise ValueError(error) if kind == "MATLAB" else error from None
    scan = scan.with_columns(pl.selectors.duration().as_expr().dt.to_string())
    scan = scan.with_columns((~pl.selectors.numeric()).as_expr().cast(pl.String))
    for frame in scan.collect_batches(chunk_size=max(_CELLS_SENT // len(scan.collect_schema()), 1000)):
        piece = io.BytesIO()
        frame.write_ipc(piece)
        sys.stdout.buffer.writelines([len(piece.getbuffer()).to_bytes(8), piece.getbuffer()])


if __name__ == "__main__":
    main(*sys.argv[1:])
