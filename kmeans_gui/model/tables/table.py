"""A table in memory. It never changes, and a row's position is its stable id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints, KMeansError, Scaling

if TYPE_CHECKING:
    import polars as pl

Decimal = Literal[".", ","]

# Reasons why a column starts unticked.
IDENTIFIER, COUNTER, DATES, RESULT = "an identifier", "a counter", "dates or times", "an earlier result"
MIXED = "mixed units"
POINT_NAMES = "names of the points"
# Only the words that no category is called. A column of numbers knows many more.
_NO_CATEGORY = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]
_UNIT_SAMPLE = 20  # cells in which to see where a unit stands


def _number_text(value: np.number[Any]) -> str:
    return f"{value:.15g}" if value.dtype == np.float64 else str(value).removesuffix(".0")


def extremes(values: NDArray[Any]) -> tuple[float, float]:
    """The least and the greatest of some numbers, gaps aside; NaN if there are only gaps."""
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[Any] | None  # of any numeric type, NaN where missing; None for text
    cells: pl.Series | None = None  # as typed; None where the numbers are the original
    reason: str = ""  # why it starts unticked, in a few words; empty when it starts ticked
    is_label: bool = False  # offered as known labels
    missing_code: float | None = None  # a far-off number that stands for "missing"
    unit: str | None = None  # as its cells write it, such as "%" or "kg"; empty for none, None if not known
    hint: str = ""  # a doubt about a column that starts ticked, in a few words
    other_codes: tuple[float, ...] = ()  # more missing-value codes, such as 98 beside 99; NaN in `values`
    former_name: str = ""  # the one in its file, if the user has renamed it

    @property
    def missing_codes(self) -> tuple[float, ...]:
        return () if self.missing_code is None else (self.missing_code, *self.other_codes)

    @property
    def marker(self) -> float | None:
        """`missing_code`, under the name that the manual gives it."""
        return self.missing_code

    @property
    def numbers(self) -> Floats | None:
        return None if self.values is None else self.values.astype(np.float64, copy=False)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return extremes(np.asarray(self.values))

    @property
    def suggested(self) -> bool:
        return not self.reason and (self.values is not None or self.is_label)

    @property
    def is_measurement(self) -> bool:
        """Whether its mean says something, as that of an identifier or a code does not."""
        return self.values is not None and not self.is_label and self.reason not in (IDENTIFIER, COUNTER, DATES, RESULT)

    def __len__(self) -> int:
        return len(self.cells if self.cells is not None else np.asarray(self.values))

    def picked(self, rows: slice | Ints) -> Column:
        values = None if self.values is None else self.values[rows]
        return replace(self, values=values, cells=None if self.cells is None else self.cells[rows])

    def cells_for(self, numbers: Floats, decimal: Decimal) -> list[str]:
        """`numbers` as its other cells are written. A bare 3 among percentages would be exported as 300%."""
        before = after = ""
        if self.unit and self.cells is not None:
            usual = self.cells.filter(self.cells.str.contains(self.unit, literal=True)).head(_UNIT_SAMPLE)
            unit = re.escape(self.unit)
            found = (re.search(rf"({unit}\s?)-?\d|\d(\s?{unit})", cell) for cell in usual)
            before, after = next((one.groups("") for one in found if one), ("", ""))
        return ["" if np.isnan(one) else before + _number_text(one).replace(".", decimal) + after for one in numbers]

    def with_cells(self, rows: Sequence[int], texts: Sequence[str], numbers: Floats, decimal: Decimal) -> Column:
        """With `numbers` in `rows` or, if it is a column of text, `texts`."""
        values, cells = self.numbers, self.cells
        if values is not None:
            values = values.copy()
            values[list(rows)] = numbers
            texts = self.cells_for(numbers, decimal)
        if cells is not None:
            cells = cells.clone().scatter(rows, type(cells)([text or None for text in texts], dtype=cells.dtype))
        return replace(self, values=values, cells=cells)

    def text(self, row: int) -> str:
        """One cell as the user would type it."""
        if self.cells is not None:
            return str(self.cells[int(row)] or "")
        value = np.asarray(self.values)[row]
        return "" if np.isnan(value) else _number_text(value)

    @cached_property
    def categories(self) -> tuple[Ints, tuple[str, ...]]:
        """Each row's place (-1 where missing) among the sorted values, and those. A missing-value code is none."""
        if self.values is not None:
            known = ~np.isnan(self.values) & ~np.isin(self.values, self.missing_codes)
            distinct, inverse = np.unique(self.values[known], return_inverse=True)
            codes = np.full(len(known), -1, np.int64)
            codes[known] = inverse
            return codes, tuple(map(_number_text, distinct))
        assert self.cells is not None
        typed = self.cells.drop_nulls().unique()
        tidy = typed.str.strip_chars().str.normalize("NFC")
        # Among two-letter codes, NA is North America or Namibia.
        are_codes = tidy.str.contains("^([A-Z]{2,4})?$").all() and (tidy.str.len_chars() == 2).sum() > 1
        tidy = tidy.set(tidy.is_in([""] if are_codes else _NO_CATEGORY), None)
        ranks = tidy.rank("dense").cast(int) - 1
        coded = self.cells.replace_strict(typed, ranks, default=None, return_dtype=ranks.dtype).fill_null(-1)
        return coded.to_numpy(writable=True), tuple(tidy.drop_nulls().unique().sort())


@dataclass(frozen=True, eq=False)
class Picture:
    """Where the rows lie in a picture: they are its pixels in reading order, less the fully transparent ones."""

    height: int
    width: int
    alpha: NDArray[np.uint8] | None = None  # (height, width); None when opaque


@dataclass(frozen=True, eq=False)
class Table:
    """Compared by identity, so that it can key a cache."""

    name: str
    columns: Sequence[Column]  # names are unique
    notes: Sequence[str] = ()  # what was skipped or not read, a sentence each
    scaling: Scaling = "zscore"  # the default for this kind of data
    picture: Picture | None = None
    tile: tuple[int, int] | None = None  # (height, width) when each row's suggested columns are a small grey image
    decimal: Decimal = "."  # the mark that its owner writes
    missing: tuple[str, ...] = ()  # what its owner named as meaning "missing", beside the usual words
    # The options with which its file was read, such as ("sheet", "Q3"). None if its rows are not those of a file.
    read_with: tuple[tuple[str, str], ...] | None = None

    def __post_init__(self) -> None:
        name = self.name.encode(errors="replace").decode()  # a file's name may not be valid Unicode
        vars(self).update(name=name, columns=tuple(self.columns), notes=tuple(self.notes))

    @cached_property
    def n_rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def is_sheet(self) -> bool:
        """Whether it began as an `empty_sheet`, and so holds points that the user typed or painted."""
        return bool(self.columns) and self.columns[0].reason == POINT_NAMES

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            names = ", ".join(column.name for column in self.columns[:12])
            raise KMeansError(f"{self.name} has no column named {name!r}. Its columns include: {names}.")
        return self._by_name[name]

    def with_columns(self, columns: Iterable[Column], notes: Sequence[str] | None = None) -> Table:
        """It stays a picture only with as many rows, and a stack of small images only with as many ticked columns."""
        columns = tuple(columns)
        same_rows = bool(columns) and len(columns[0]) == self.n_rows
        same_ticks = self.tile is not None and prod(self.tile) == sum(column.suggested for column in columns)
        picture, tile = self.picture if same_rows else None, self.tile if same_ticks else None
        return replace(self, columns=columns, notes=self.notes if notes is None else notes, picture=picture, tile=tile)

    def with_rows_added(self, numbers: Mapping[str, Floats]) -> Table:
        """More rows at the end, with `numbers` in the named columns and the other cells empty."""
        count = len(next(iter(numbers.values())))

        def grown(column: Column) -> Column:
            added = Column(column.name, numbers.get(column.name, np.full(count, np.nan)))
            values = None if column.values is None else np.concatenate([column.values, np.asarray(added.values)])
            cells = column.cells
            if cells is not None:
                typed = [text or None for text in column.cells_for(np.asarray(added.values), self.decimal)]
                cells = cells.clone().append(type(cells)(typed, dtype=cells.dtype))
            return replace(column, values=values, cells=cells)

        return replace(self.with_columns(map(grown, self.columns)), read_with=None)


def empty_sheet(coordinates: Sequence[str] = ("x", "y")) -> Table:
    """A table to type or paint points in: a column for their names, and one for each coordinate. It is unscaled."""
    import polars as pl

    names = Column("name", None, pl.Series(dtype=pl.String), POINT_NAMES)
    return Table("Points", [names, *(Column(name, np.empty(0)) for name in coordinates)], scaling="none")
