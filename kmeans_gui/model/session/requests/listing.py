"""The order in which the table and outliers panels list the rows."""

from dataclasses import field

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Mask
from kmeans_gui.model.engine.parallel import spread_reporting
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.findings import ScoresRequest
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.session.requests.runs import ShownLabelsRequest
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.rowsets import RowSet, as_mask
from kmeans_gui.model.tables.table import Column


class ListingRequest(Request[Ints]):
    """Indices of the table's rows, sorted by a column or by cluster, with missing values last.

    Erased rows are left out, and so are those outside `only`, if it is given, and those with no cell that holds
    `search`, whatever its case.
    """

    setup: Setup
    by: str | ShownLabelsRequest | None = None
    descending: bool = False
    only: RowSet | None = None
    search: str = ""
    keep = 1

    def compute(self, work: Work) -> Ints:
        n_rows = self.setup.table.n_rows
        listed = ~as_mask(self.setup.erased, n_rows)
        if self.search:
            listed &= np.logical_or.reduce(spread_reporting(self._holds, self.setup.table.columns, work.progress))
        rows = np.flatnonzero(listed if self.only is None else listed & as_mask(self.only, n_rows))
        if self.by is None:
            return rows[::-1] if self.descending else rows
        keys = self._keys(self.by, work)[rows]
        return rows[np.argsort(-keys if self.descending else keys, kind="stable")]

    def _holds(self, column: Column) -> Mask:
        import polars as pl

        cells = pl.Series(column.values, nan_to_null=True).cast(pl.String) if column.cells is None else column.cells
        return cells.str.contains(f"(?i){pl.escape_regex(self.search)}").fill_null(False).to_numpy()

    def _keys(self, by: str | ShownLabelsRequest, work: Work) -> Floats:
        if isinstance(by, ShownLabelsRequest):
            keys = np.full(self.setup.table.n_rows, np.nan)
            keys[work.get(FeaturesRequest(self.setup)).rows] = work.get(by)
            return keys
        column = self.setup.table.column(by)
        if (numbers := column.numbers) is not None:
            return numbers
        codes = column.categories[0]
        return np.where(codes < 0, np.nan, codes)


class OddestFirstRequest(ListingRequest):
    """The rows that have an outlier score, from the highest down."""

    scores: ScoresRequest = field(kw_only=True)

    def compute(self, work: Work) -> Ints:
        scored = work.get(self.scores)
        return scored.features.rows[scored.outliers.ranking]
