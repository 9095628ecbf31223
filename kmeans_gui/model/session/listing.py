"""The order in which the table panel lists the rows."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.model.arrays import Floats, Ints
from kmeans_gui.model.data.features import Setup
from kmeans_gui.model.data.rowsets import RowSet, as_mask
from kmeans_gui.model.session.fits import FeaturesOf, LabelsOf
from kmeans_gui.model.session.results import Request, Work


@dataclass(frozen=True)
class ListingOf(Request[Ints]):
    """The rows that were not erased, or of those `only` some, sorted by a column or by cluster. Gaps come last."""

    setup: Setup
    by: str | LabelsOf | None = None
    descending: bool = False
    only: RowSet | None = None
    keep = 1

    def compute(self, work: Work) -> Ints:
        n_rows = self.setup.table.n_rows
        listed = ~as_mask(self.setup.erased, n_rows)
        rows = np.flatnonzero(listed if self.only is None else listed & as_mask(self.only, n_rows))
        if self.by is None:
            return rows[::-1] if self.descending else rows
        keys = self._keys(self.by, work)[rows]
        return rows[np.argsort(-keys if self.descending else keys, kind="stable")]

    def _keys(self, by: str | LabelsOf, work: Work) -> Floats:
        if isinstance(by, LabelsOf):
            keys = np.full(self.setup.table.n_rows, np.nan)
            keys[work.get(FeaturesOf(self.setup)).rows] = work.get(by)
            return keys
        column = self.setup.table.column(by)
        if (numbers := column.numbers) is not None:
            return numbers
        codes = column.categories[0]
        return np.where(codes < 0, np.nan, codes)
