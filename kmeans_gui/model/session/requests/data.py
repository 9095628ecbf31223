"""Requests for what follows from the data alone: its points, its flat view and its VAT."""

from dataclasses import dataclass

from kmeans_gui.model.analysis.vat.matrix import Ordering, Vat, vat
from kmeans_gui.model.basics import Floats, KMeansError
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.model.session.requests.results import Request, Work
from kmeans_gui.model.tables.features import Features, Setup, build_features
from kmeans_gui.model.tables.projection import Plane, build_plane
from kmeans_gui.model.tables.summaries import Summary, summarise
from kmeans_gui.model.tables.table import Table


class FeaturesRequest(Request[Features]):
    setup: Setup

    def compute(self, work: Work) -> Features:
        return build_features(self.setup, progress=work.progress)


class PlaneRequest(Request[Plane]):
    setup: Setup
    shown: tuple[str, ...]

    def compute(self, work: Work) -> Plane:
        return build_plane(work.get(FeaturesRequest(self.setup)), self.shown)


def points_of(setup: Setup, work: Work) -> Floats:
    points = work.get(FeaturesRequest(setup)).points
    if not len(points):
        raise KMeansError("There are no points yet. Paint some, or open a file or a sample.")
    return points


class SummariesRequest(Request[tuple[Summary, ...]]):
    table: Table
    codes_are_missing: bool

    def compute(self, work: Work) -> tuple[Summary, ...]:
        return summarise(self.table, self.codes_are_missing, progress=work.progress)


class OrderingRequest(Request[Ordering]):
    setup: Setup
    keep = 12

    def compute(self, work: Work) -> Ordering:
        return vat(points_of(self.setup, work), metric=self.setup.metric, progress=work.progress).ordering


class VatRequest(Request[Vat]):
    setup: Setup

    def compute(self, work: Work) -> Vat:
        return Vat(points_of(self.setup, work), work.get(OrderingRequest(self.setup)))


@dataclass(frozen=True, eq=False)
class Blocks:
    spans: list[tuple[int, int]]
    suggested: int


class BlocksRequest(Request[Blocks]):
    setup: Setup
    count: int | None = None  # None: as many as suggested

    def compute(self, work: Work) -> Blocks:
        found = work.get(VatRequest(self.setup))
        return Blocks(
            found.blocks(min(self.count or found.suggested_blocks, found.most_blocks)), found.suggested_blocks
        )


class BlockCentresRequest(Request[TaggedCentroids]):
    setup: Setup
    count: int | None = None

    def compute(self, work: Work) -> TaggedCentroids:
        centres = work.get(VatRequest(self.setup)).block_centres(
            len(work.get(BlocksRequest(self.setup, self.count)).spans)
        )
        return TaggedCentroids.at(centres, work.get(FeaturesRequest(self.setup)), plain_tags(len(centres)))
