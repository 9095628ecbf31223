"""Reading tables from files and from pasted text. The readers themselves are imported on first use."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from kmeans_gui.model.basics import KMeansError, Progress, silent
from kmeans_gui.model.files.formats.catalogue import SUFFIXES
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.tables.table import Table

__all__ = ["SUFFIXES", "Preview", "parse_table", "preview", "read_table"]

PREVIEW_ROWS = 100
_SINGLE_OPTIONS = "encoding", "separator", "decimal", "header_row", "sheet"

_forked_with_polars = False


def _note_fork() -> None:
    global _forked_with_polars
    _forked_with_polars = "polars" in sys.modules


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


def _read(source: Path | str, name: str, options: ReadOptions | None, progress: Progress = silent) -> Table:
    if _forked_with_polars:  # Its threads do not survive a fork, and it would wait for them for ever.
        raise KMeansError(
            "Tables cannot be read in a process that was forked after polars was loaded. "
            'Start it with multiprocessing.get_context("spawn").'
        )
    from kmeans_gui.model.files.assembly import read
    from kmeans_gui.model.files.context import Reading

    return read(source, Reading(name, options or ReadOptions(), progress))


@dataclass(frozen=True)
class Preview:
    table: Table | None  # the first rows; None when there is a problem
    problem: str
    options: ReadOptions  # filled in as far as reading got
    sheets: tuple[str, ...]
    is_text: bool  # whether encoding and separator apply


def read_table(path: str | Path, options: ReadOptions | None = None, *, progress: Progress = silent) -> Table:
    """The table in a file of any format. Raises `AmbiguousTable` where an option must settle how to read it."""
    given = vars(options or ReadOptions())
    chosen = [(name, str(value)) for name, value in given.items() if value is not None and name in _SINGLE_OPTIONS]
    read_with = (*chosen, *(("missing", word) for word in given["missing"]))
    return replace(_read(Path(path), Path(path).name, options, progress), read_with=read_with)


def parse_table(text: str, name: str, options: ReadOptions | None = None) -> Table:
    """The table in pasted text."""
    return _read(text, name, options)


def preview(source: Path | str, options: ReadOptions | None = None) -> Preview:
    """What the start of a file, or of pasted text, gives with these options. It raises no refusal."""
    from kmeans_gui.model.files.assembly import read
    from kmeans_gui.model.files.context import Reading

    name = source.name if isinstance(source, Path) else "The pasted text"
    reading = Reading(name, options or ReadOptions(), start_only=True)
    try:
        table = read(source, reading)
    except KMeansError as error:
        return Preview(None, str(error), reading.options, reading.sheets, reading.is_text)
    start = table.with_columns(column.picked(slice(PREVIEW_ROWS)) for column in table.columns)
    return Preview(start, "", reading.options, reading.sheets, reading.is_text)
