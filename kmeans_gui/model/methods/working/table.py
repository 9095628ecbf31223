"""The arithmetic of one step as a table, and the worksheet on which a method fills it in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10
from typing import Literal

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Labels, Mask, Progress, silent
from kmeans_gui.model.words import figure

MOST_TERMS = 24  # of a sum or a list that is written out whole
FIRST_TERMS = 3  # of a longer one


@dataclass(frozen=True, eq=False)
class Field:
    """One column of the working. A number that is NaN leaves its cell empty."""

    heading: str  # makes sense alone, and is the same at every step
    cells: Floats | Sequence[str]
    # Numbers are all in one unit, and values in that of their row. A cluster is given by its number.
    kind: Literal["number", "value", "coordinate", "share", "cluster", "text"] = "number"
    short: str = ""  # the heading on screen (" " for none), where `detail` and the neighbours say the rest
    detail: str = ""  # under the heading
    cluster: int | None = None  # the number of the cluster that the whole column is about
    sign: str = ""  # before each cell, so that a row reads as an equation
    marked: Mask | None = None  # the cells that decide the step
    is_result: bool = False  # of the equation
    optional: bool = False  # left out where the screen is too narrow
    by_group: bool = False  # it is the same throughout a group of rows


@dataclass(frozen=True)
class Total:
    name: str
    value: float
    terms: str = ""  # how it comes about


@dataclass(frozen=True, eq=False)
class Working:
    """All figures are in the scaled space, unless a heading says otherwise."""

    step: str  # in a word, such as "Assign"
    iteration: int | None
    about: str  # what the table sets out, in a few words
    fields: Sequence[Field]
    total: Total | None = None  # over all the points, however few are listed
    notes: Sequence[str] = ()  # sentences, such as on what is not listed
    group: int = 1  # so many rows in turn belong together
    is_last: bool = False  # the step that ends a run, which no move follows and which counts as no iteration

    @property
    def rows(self) -> int:
        return len(self.fields[0].cells)

    @property
    def title(self) -> str:
        if self.is_last:
            return f"At the end: {self.step.lower()}"
        return f"Iteration {self.iteration}: {self.step.lower()}" if self.iteration else self.step


@dataclass(frozen=True, eq=False)
class Worksheet:
    """The points that are worked on, what they are called, and how much of the working is wanted."""

    points: Floats  # (rows, d), scaled
    name: Callable[[int], str]  # of a point
    dimensions: Sequence[str]  # (d,)
    most_rows: int  # of a table
    most_coordinates: int  # points of more dimensions are listed without them
    selected: Ints | None = None  # the points to list, in place of the first ones
    unscaled: Callable[[Floats], Floats] | None = None  # (k, d) in the file's units; None if they are so already
    progress: Progress = silent
    picked_out: Ints | None = None  # the points whose names are marked

    @cached_property
    def listed(self) -> Ints:
        """The points that get a row."""
        if self.selected is None:
            return np.arange(min(len(self.points), self.most_rows))
        return self.selected[: self.most_rows]

    @property
    def listing_notes(self) -> list[str]:
        if self.selected is not None:
            return [
                f"Listed: {len(self.listed):,} selected of {len(self.points):,} points. Select none to list others."
            ]
        return self.cut_notes(len(self.points), "points")

    def cut_notes(self, count: int, things: str, which: str = "first") -> list[str]:
        """A sentence if `count` things are too many to list."""
        return [f"Listed: the {which} {self.most_rows:,} of {count:,} {things}."] if count > self.most_rows else []

    def names(self, heading: str, points: Iterable[int]) -> Field:
        return Field(heading, [self.name(point) for point in points], "text")

    def coordinates(self, places: Floats) -> list[Field]:
        """A field for each dimension of `places`, (count, d), or none if there are too many."""
        if len(self.dimensions) > self.most_coordinates:
            return []
        return [Field(name, values, "coordinate") for name, values in zip(self.dimensions, places.T, strict=True)]

    def point_fields(self, points: Ints) -> list[Field]:
        """The name and the coordinates of each of `points`."""
        marked = None if self.picked_out is None else np.isin(points, self.picked_out)
        return [
            replace(self.names("Point", points), marked=marked),
            *(replace(one, optional=True) for one in self.coordinates(self.points[points])),
        ]

    def place(self, centroid: Floats) -> str:
        """As "(2, 10)", or nothing if there are too many dimensions."""
        if len(centroid) > self.most_coordinates:
            return ""
        decimals = max(2, 1 - floor(log10(np.abs(centroid).max() or 1)))
        return f"({', '.join(numeral(round(value, decimals)) for value in centroid.tolist())})"

    def centre_rows(self, k: int) -> tuple[Ints, Ints, list[str]]:
        """The cluster and the dimension of each row of a table of k centres, and a sentence if some are left out."""
        d = len(self.dimensions)
        shown = min(d, max(self.most_rows // k, 1))
        notes = [f"Listed: the first {shown:,} of {d:,} dimensions."] if shown < d else []
        return np.repeat(np.arange(k), shown), np.tile(np.arange(shown), k), notes

    def dimension_field(self, dimensions: Ints) -> Field:
        return Field("Column", [self.dimensions[at] for at in dimensions], "text", short=" ")

    def unscaled_fields(self, centres: Floats, clusters: Ints, dimensions: Ints) -> list[Field]:
        """Those rows of `centres`, (k, d), in the file's units, if these are not the units of the working."""
        if self.unscaled is None:
            return []
        return [Field("In the file's units", self.unscaled(centres)[clusters, dimensions], "value", short="Unscaled")]


@dataclass(frozen=True)
class Clusters:
    """The clusters of a run as the user knows them."""

    numbers: Sequence[int]  # (k,): as on screen
    labels: Callable[[int], Labels]  # (rows,) at a step

    def field(self, clusters: Ints | Labels, heading: str = "Cluster", *, by_group: bool = False) -> Field:
        return Field(heading, np.array(self.numbers, float)[clusters], "cluster", " " * by_group, by_group=by_group)

    def changes(self, now: Labels, before: Labels) -> list[Field]:
        """The cluster that each point has left, or no field if none has."""
        left = np.where(now == before, np.nan, np.array(self.numbers, float)[before])
        return [Field("Cluster before", left, "cluster", short="Was in")] * bool((now != before).any())


def numeral(value: float) -> str:
    """To four digits, with a true minus sign: a spreadsheet takes text that starts with a hyphen for a formula."""
    return figure(value).replace("-", "−")


def written(count: int, term: Callable[[int], str], between: str) -> str:
    """`count` terms with `between` them. Of a long series, only the first few and the last are asked for."""
    if count <= MOST_TERMS:
        return between.join(map(term, range(count)))
    return between.join([*map(term, range(FIRST_TERMS)), "…", term(count - 1)])


def written_sum(count: int, term: Callable[[int], str]) -> str:
    """As "8 + 5 − 7"."""
    return written(count, term, " + ").replace("+ −", "− ")


def written_mean(terms: str, count: float) -> str:
    """As "(8 + 5 − 7) / 3"."""
    return f"({terms}) / {numeral(count)}"


def start_working(sheet: Worksheet, clusters: Clusters, centroids: Floats, *more: Field) -> Working:
    """The centroids, (k, d), from which a run starts."""
    fields = [clusters.field(np.arange(len(centroids))), *sheet.coordinates(centroids), *more]
    wide = len(sheet.dimensions) > sheet.most_coordinates
    return Working(
        "Start",
        None,
        "the centroids",
        fields,
        notes=[f"The {len(sheet.dimensions):,} coordinates are not listed."] * wide,
    )
