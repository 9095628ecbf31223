"""The number, colour and name of each cluster, and centroids as a session keeps them."""

from __future__ import annotations

from colorsys import hls_to_rgb
from dataclasses import dataclass, field
from itertools import count, islice

from kmeans_gui.model.basics import Floats, Ints, Mask
from kmeans_gui.model.tables.feature import Centroid, Centroids
from kmeans_gui.model.tables.features import Features

# The first ten each have a name of their own: blue, orange, green, pink, purple, red, turquoise, lime, brown, and black
# or white. Their shades keep the closest pair far apart in CAM02-UCS, also with each kind of colour blindness. No
# second ten can be told apart by everyone, which is what the numbers and shapes are for.
_ON_LIGHT = (
    "#0E7EE0 #E77000 #0E7754 #F593D9 #541C93 #CB1515 #00B6A1 #B6BD3F #5B2A0E #15151C",
    "#D22DFF #1E1EE1 #C3B4FF #87780F #1E3C0F #A51E78 #2D4B5A #FF1EB4 #875A5A #E1B478",
)
_ON_DARK = (
    "#629AF5 #FC850E #15CB77 #F5A8C4 #9A38E0 #E02323 #1CEEEE #E7E723 #9A705B #EEFCE0",
    "#FF2DF0 #4B4BFF #C396FF #78870F #2DFF1E #B43C78 #0F7878 #FF5A96 #E17869 #C3B487",
)


def cluster_colour(index: int, *, dark: bool = False) -> str:
    """As #RRGGBB, for a light or a dark ground."""
    if index < len(colours := " ".join(_ON_DARK if dark else _ON_LIGHT).split()):
        return colours[index]
    # Hues a golden angle apart, at three lightnesses, stay as distinct as so many can.
    channels = hls_to_rgb((index * 0.381966 + 0.07) % 1, (0.42, 0.56, 0.34)[index % 3] + 0.14 * dark, 0.58)
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)


@dataclass(frozen=True)
class Tag:
    number: int
    colour: int
    name: str = ""

    @property
    def title(self) -> str:
        return self.name or f"Cluster {self.number}"


Tags = tuple[Tag, ...]


def _unused(taken: set[int], first: int, how_many: int) -> list[int]:
    return list(islice((value for value in count(first) if value not in taken), how_many))


def plain_tags(k: int) -> Tags:
    return tuple(Tag(index + 1, index) for index in range(k))


def inherited_tags(before: Tags, matches: Ints, same: Mask) -> Tags:
    """Numbers in order, each with the colour of its match in `before` (-1: none), and its name if it is the `same`."""
    fresh = iter(_unused({before[match].colour for match in matches if match >= 0}, 0, len(matches)))
    return tuple(
        Tag(index + 1, before[match].colour, before[match].name if same[index] else "")
        if match >= 0
        else Tag(index + 1, next(fresh))
        for index, match in enumerate(matches)
    )


@dataclass(frozen=True)
class TaggedCentroids:
    """Centroids with their tags: what is on screen at the playhead, and what a gesture changes."""

    centroids: Centroids = field(default=(), hash=False)
    tags: Tags = ()

    @staticmethod
    def at(scaled: Floats, features: Features, tags: Tags) -> TaggedCentroids:
        """For centroids in the scaled space."""
        return TaggedCentroids(features.to_centroids(scaled), tags)

    def added(self, centroid: Centroid) -> TaggedCentroids:
        number = _unused({tag.number for tag in self.tags}, 1, 1)[0]
        colour = _unused({tag.colour for tag in self.tags}, 0, 1)[0]
        # In the order of their numbers, so that ties go to the lower one.
        at = sum(tag.number < number for tag in self.tags)
        centroids = (*self.centroids[:at], centroid, *self.centroids[at:])
        return TaggedCentroids(centroids, (*self.tags[:at], Tag(number, colour), *self.tags[at:]))

    def moved(self, index: int, centroid: Centroid) -> TaggedCentroids:
        return TaggedCentroids((*self.centroids[:index], centroid, *self.centroids[index + 1 :]), self.tags)

    def removed(self, index: int) -> TaggedCentroids:
        return TaggedCentroids(
            self.centroids[:index] + self.centroids[index + 1 :], self.tags[:index] + self.tags[index + 1 :]
        )

    def carried(self, old: tuple[str, ...], new: tuple[str, ...]) -> TaggedCentroids:
        """The same centroids under other columns; none at all when no coordinate survives."""
        by_name = [dict(zip(old, centroid, strict=True)) for centroid in self.centroids]
        centroids = tuple(tuple(map(values.get, new)) for values in by_name)
        known = all(any(value is not None for value in centroid) for centroid in centroids)
        return TaggedCentroids(centroids, self.tags) if known else TaggedCentroids()
