"""CSV and other tables in text, gzipped or not. ARFF and Orange's files are told apart here, once decoded."""

import gzip
import re
from pathlib import Path
from typing import BinaryIO, cast

from kmeans_gui.model.files.columns.conversion import read_columns
from kmeans_gui.model.files.context import Grid, Reading
from kmeans_gui.model.files.formats.arff import is_arff, read_arff
from kmeans_gui.model.files.formats.catalogue import GZIP
from kmeans_gui.model.files.formats.orange import read_orange, with_orange_prefixes
from kmeans_gui.model.files.formats.text import Text
from kmeans_gui.model.files.layout.body import find_body
from kmeans_gui.model.tables.table import Column

_MARKUP = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table)|[\[{]\s*(?:[\[{]|"[^"]*"\s*:))', re.IGNORECASE)


def read_grid(grid: Grid, reading: Reading) -> list[Column]:
    """The columns of the table that lies somewhere in a grid of text."""
    return read_columns(read_orange(grid, reading) or with_orange_prefixes(find_body(grid, reading)), reading)


def read_text(file: BinaryIO, size: int | None, reading: Reading) -> list[Column]:
    """`size` is in bytes, where it is known."""
    reading.is_text = True
    text = Text(file, size, reading)
    if is_arff(text, reading.name):
        return read_columns(read_arff(text, reading), reading)
    if _MARKUP.match("".join(text.first_lines)):
        raise reading.refusal("holds HTML, XML or JSON, not a plain table", "Save it as CSV or xlsx")
    return read_grid(text.grid(), reading)


def read(path: Path, reading: Reading) -> list[Column]:
    with path.open("rb") as file:
        if file.peek().startswith(GZIP):
            return read_text(cast(BinaryIO, gzip.GzipFile(fileobj=file)), None, reading)
        return read_text(file, path.stat().st_size, reading)
