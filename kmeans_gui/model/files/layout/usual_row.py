"""What the rows of data in a grid are like, so that other rows can be told from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kmeans_gui.model.basics import Ints, Mask
from kmeans_gui.model.files.columns.numbers import Kind, Kinds

_FIGURE = re.compile(r"[<>~]? ?\d|-?inf$", re.IGNORECASE)
_NEARLY_ALL, _A_FEW = 0.9, 0.1  # shares of the rows
_HEAVIEST = 8  # In finding the usual width, a row counts once for each cell, up to this many.


@dataclass(frozen=True)
class UsualRow:
    numeric: Mask  # by column
    always: Mask  # the columns that nearly every row fills
    used: Mask  # the columns that more than a few rows fill
    filled: float  # cells in a usual row

    @staticmethod
    def of(kinds: Kinds) -> "UsualRow":
        filled = (kinds != Kind.EMPTY).sum(axis=1)
        has_number = (kinds == Kind.NUMBER).any(axis=1)
        counts = filled[has_number] if has_number.any() else filled
        usual = float(np.median(np.repeat(counts, np.minimum(counts, _HEAVIEST)))) if counts.any() else 0
        wide = 2 * filled > usual
        body = kinds[wide & (np.cumsum(wide & has_number) > 0)] if has_number.any() else kinds[wide]
        numbers, texts = (body == Kind.NUMBER).sum(axis=0), (body == Kind.TEXT).sum(axis=0)
        numeric = (numbers >= np.maximum(texts, 1)) & (3 * numbers >= (kinds[wide] == Kind.TEXT).sum(axis=0))
        present = (body != Kind.EMPTY).sum(axis=0)
        return UsualRow(numeric, present >= _NEARLY_ALL * len(body), present > _A_FEW * len(body), usual)

    def count(self, kinds: Kinds, kind: Kind) -> Ints:
        """How many of the columns of numbers hold `kind`, for each row."""
        return (kinds[..., self.numeric] == kind).sum(axis=-1)

    def is_wide(self, kinds: Kinds) -> Mask:
        return 2 * (kinds != Kind.EMPTY).sum(axis=-1) > self.filled

    def is_data(self, kinds: Kinds) -> Mask:
        return self.is_wide(kinds) & (self.count(kinds, Kind.NUMBER) > self.count(kinds, Kind.TEXT))

    def has_figures(self, cells: Sequence[str | None]) -> bool:
        """Whether there are cells such as `<5` or `12 approx.`, which are more likely data than names."""
        return any(_FIGURE.match(cell or "") for cell in compress(cells, self.numeric))

    def is_all_words(self, kinds: Kinds) -> Mask:
        """Rows with a word in each column that should hold a number."""
        needed = self.numeric & self.used
        needed[0] &= needed.sum() == 1  # An index column has no name.
        named = np.isin(kinds[..., needed], (Kind.TEXT, Kind.MISSING)).all(axis=-1)
        return named & self.is_wide(kinds) & (self.count(kinds, Kind.TEXT) > self.count(kinds, Kind.MISSING))
