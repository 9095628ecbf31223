"""A table in memory. It never changes, and a row's position is its stable id."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.arrays import Floats, Ints, Scaling
from kmeans_gui.model.errors import KMeansError

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[Any] | None  # of any numeric type, NaN where missing; None for text
    cells: pl.Series | None = None  # as typed; None where the numbers are the original
    reason: str = ""  # why it starts unticked, in a few words; empty when it starts ticked
    is_label: bool = False  # offered as known labels
    marker: float | None = None  # a far-off number that stands for "missing"

    @property
    def numbers(self) -> Floats | None:
        return None if self.values is None else self.values.astype(np.float64, copy=False)

    @property
    def suggested(self) -> bool:
        return self.values is not None and not self.reason

    def __len__(self) -> int:
        return len(self.cells if self.cells is not None else np.asarray(self.values))

    def text(self, row: int) -> str:
        """One cell as the user would type it."""
        if self.cells is not None:
            return str(self.cells[int(row)] or "")
        value = np.asarray(self.values)[row]
        return "" if np.isnan(value) else f"{value:.15g}"

    @cached_property
    def categories(self) -> tuple[Ints, tuple[str, ...]]:
        """Each row's code (-1 where missing), and the sorted names that the codes stand for."""
        if self.values is not None:
            known = ~np.isnan(self.values)
            distinct, inverse = np.unique(self.values[known], return_inverse=True)
            codes = np.full(len(known), -1, np.int64)
            codes[known] = inverse
            return codes, tuple(f"{value:.15g}" for value in distinct)
        assert self.cells is not None
        cells = self.cells.str.strip_chars().replace("", None)
        ranks = cells.rank("dense").fill_null(0).to_numpy().astype(np.int64)
        return ranks - 1, tuple(cells.drop_nulls().unique().sort())


@dataclass(frozen=True, eq=False)
class Picture:
    """Where the rows lie in a picture: they are its pixels in reading order, less the fully transparent ones."""

    height: int
    width: int
    alpha: NDArray[np.uint8] | None = None  # (height, width); None when opaque


class Table:
    """Compared by identity, so that it can key a cache."""

    def __init__(
        self,
        name: str,
        columns: Iterable[Column],
        *,
        notes: Iterable[str] = (),
        scaling: Scaling = "zscore",
        picture: Picture | None = None,
        tile: tuple[int, int] | None = None,
    ) -> None:
        self.name = name
        self.columns = tuple(columns)  # names are unique
        self.notes = tuple(notes)  # what was skipped or not read, a sentence each
        self.scaling: Scaling = scaling  # the default for this kind of data
        self.picture = picture
        self.tile = tile  # (height, width) when each row's suggested columns are a small grey image
        self.n_rows = len(self.columns[0]) if self.columns else 0
        self._by_name = {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            names = ", ".join(column.name for column in self.columns[:12])
            raise KMeansError(f"{self.name} has no column named {name!r}. Its columns include: {names}.")
        return self._by_name[name]

    def with_columns(self, columns: Iterable[Column]) -> Table:
        return Table(self.name, columns, notes=self.notes, scaling=self.scaling, picture=self.picture, tile=self.tile)

    def with_rows_added(self, numbers: Mapping[str, Floats]) -> Table:
        """More rows at the end, with `numbers` in the named columns and the other cells empty."""
        count = len(next(iter(numbers.values())))

        def grown(column: Column) -> Column:
            added = Column(column.name, numbers.get(column.name, np.full(count, np.nan)))
            values = None if column.values is None else np.concatenate([column.values, np.asarray(added.values)])
            cells = column.cells
            if cells is not None:
                cells = cells.clone().append(type(cells)([added.text(row) for row in range(count)]))
            return replace(column, values=values, cells=cells)

        return self.with_columns(map(grown, self.columns))
