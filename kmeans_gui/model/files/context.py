"""What the stages of reading one file share: its options and notes, and its grid of cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Ints, KMeansError, Progress, silent
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.words import listed

START_ROWS = 2000  # what a preview reads of a file that is not text
HEAD_ROWS = 300  # the first rows, in which the layout is looked for
MOST_COMMENTS = 5000  # lines above those
MOST_NAMED = 6  # rows or columns in one note
_LONGEST_QUOTE = 60
_SAMPLE_CELLS, _FEWEST_SAMPLED, _MOST_SAMPLED = 60_000, 24, 600
_LONG_FRACTION = re.compile(r"(?<![\d.])(?=[\d.]{17})\d{1,13}\.\d+(?![\d.])")  # a sum with its rounding error
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_SHORT_COLUMN = 2000


@dataclass
class Reading:
    """One file as it is being read."""

    name: str
    options: ReadOptions  # filled in as things are worked out
    progress: Progress = silent
    start_only: bool = False  # for a preview
    sheets: tuple[str, ...] = ()
    is_text: bool = False
    tile: tuple[int, int] | None = None  # (height, width), if the file says that each row is a small image
    notes: list[str] = field(default_factory=list)

    def settle(self, **options: Any) -> None:
        self.options = replace(self.options, **options)

    def refusal(self, fault: str, remedy: str) -> KMeansError:
        return KMeansError(f"{self.name} {fault}. {remedy}.")

    def no_rows(self) -> KMeansError:
        return self.refusal("has no rows of data", "Check that it was saved whole, or choose another file or sheet")

    def place(self, rows: Sequence[int] | Ints) -> str:
        """Rows of the grid as the user would look for them: "line 4", or "rows 1, 2, 7 and 12 more"."""
        word = ("line" if self.is_text else "row") + "s" * (len(rows) != 1)
        return f"{word} {listed([f'{row + 1}' for row in rows[:MOST_NAMED]], count=len(rows))}"

    def note_skipped(self, what: str, cells: pl.DataFrame, rows: Sequence[int] | Ints) -> None:
        if len(rows):
            text = " ".join(cell for cell in cells.row(int(rows[0])) if cell).strip()
            text = _LONG_FRACTION.sub(lambda number: f"{float(number[0]):.14g}", text)
            self.notes.append(f"Skipped {self.place(rows)} ({what})" + (f": {quoted(text)}." if text else "."))


@dataclass(frozen=True)
class Grid:
    """Every cell of a file as text, titles and footers too."""

    cells: pl.DataFrame
    fields: tuple[int, ...] = ()  # how many cells each of the first lines of a text file has
    quotes_first_cell: bool = False  # whether each of those lines starts with a quote
    units: dict[int, list[str]] = field(default_factory=dict)  # by column, from a workbook's number formats


def quoted(text: str) -> str:
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in text[: 2 * _LONGEST_QUOTE]).split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def picked(cells: pl.DataFrame, rows: Ints) -> pl.DataFrame:
    """Ascending rows, without a copy when none is left out between them."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return cells.slice(int(rows[0]), len(rows))
    return cells[rows]


def stacked(columns: Sequence[pl.Series]) -> pl.Series:
    """Column after column. One call on this takes the place of thousands on a wide table."""
    return pl.concat(
        [pl.Series(dtype=pl.String), *columns], rechunk=len(columns) > 1 and len(columns[0]) < _SHORT_COLUMN
    )


def spaced(count: int, width: int) -> Ints:
    """A sample of `count` rows, smaller for a wide table. It is unevenly spaced, to follow no cycle in them."""
    size = min(max(_SAMPLE_CELLS // max(width, 1), _FEWEST_SAMPLED), _MOST_SAMPLED)
    if count <= size:
        return np.arange(count)
    return np.unique((np.arange(size) * _GOLDEN_RATIO % 1 * count).astype(np.int64))
