"""Seeded two-dimensional shapes, on a sheet about 100 wide and two thirds as high."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi

import numpy as np
from numpy.random import Generator as Random

from kmeans_gui.model.basics import Floats, Ints, KMeansError
from kmeans_gui.model.tables.table import Column, Table

SHEET = np.array([100.0, 66.0])
MAX_POINTS = 1_000_000
# A blob ends this many deviations from its centre, so that blobs said to be apart are so at any size.
_REACH = 3.2

# The points at any scale, and the group of each counted from 0.
Shape = tuple[Floats, Ints | None]


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    low: float
    high: float
    default: float
    whole: bool = False

    def checked(self, value: float) -> float:
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            kind = "whole number" if self.whole else "number"
            raise KMeansError(f"{self.label} cannot be {value}. Give a {kind} from {self.low:,} to {self.high:,}.")
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Generator:
    title: str
    controls: tuple[Control, ...]
    summary: str
    draw: Callable[..., Shape]  # takes a random generator, then each control by its key


GENERATORS: dict[str, Generator] = {}


def _generator(title: str, summary: str, *controls: Control) -> Callable[[Callable[..., Shape]], None]:
    """Lists the function that follows, under its own name."""

    def register(draw: Callable[..., Shape]) -> None:
        GENERATORS[draw.__name__[1:]] = Generator(title, controls, summary, draw)

    return register


def _points(default: int) -> Control:
    return Control("points", "Points", 10, MAX_POINTS, default, whole=True)


def _count(label: str, low: int, high: int, default: int) -> Control:
    return Control("count", label, low, high, default, whole=True)


_OVERLAP = Control("overlap", "Overlap", 0, 1, 0.2)


_NOISE = Control("noise", "Noise", 0, 1, 0.25)


def _groups(points: int, weights: Floats) -> Ints:
    """Groups with shares of the points as near to `weights` as can be, and none empty if there are enough."""
    if points < len(weights):
        return np.arange(points)
    ends = np.rint(np.cumsum(weights) / weights.sum() * (points - len(weights))).astype(np.int64)
    return np.repeat(np.arange(len(weights)), np.diff(ends, prepend=0) + 1)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _cloud(random: Random, points: int, reach: float = _REACH) -> Floats:
    """A standard normal cloud, cut off at `reach` from its centre."""
    kept = -np.expm1(-(reach**2) / 2)
    return _polar(np.sqrt(-2 * np.log1p(-kept * random.random(points))), random.uniform(0, 2 * pi, points))


def _spread(overlap: float) -> float:
    """The deviation of blobs one unit apart: they touch at an overlap of about a quarter, and merge at 1."""
    return 0.11 + 0.1 * overlap + 0.24 * overlap**2


def _scattered_centres(random: Random, count: int) -> Floats:
    """Centres that fill a landscape sheet evenly but not regularly, the nearest two one unit apart."""
    if count == 1:
        return np.zeros((1, 2))
    # In many layouts at once, each centre takes the roomiest of a few places. The roomiest layout wins.
    layouts = random.random((400 // count, count, 2)) * SHEET
    for index in range(1, count):
        places = random.random((len(layouts), 2 * count, 2)) * SHEET
        room = np.linalg.norm(places[:, :, None] - layouts[:, None, :index], axis=3).min(axis=2)
        layouts[:, index] = places[np.arange(len(layouts)), room.argmax(axis=1)]
    first, second = np.triu_indices(count, 1)
    nearest = np.linalg.norm(layouts[:, first] - layouts[:, second], axis=2).min(axis=1)
    return layouts[nearest.argmax()] / nearest.max()


@_generator(
    "Blobs",
    "Round groups of about one size: what k-means is made for.",
    _points(600),
    _count("Blobs", 1, 50, 5),
    _OVERLAP,
)
def _blobs(random: Random, points: int, count: int, overlap: float) -> Shape:
    centres = _scattered_centres(random, count)
    spreads = _spread(overlap) * random.uniform(0.85, 1, count)
    groups = _groups(points, spreads**2)
    return centres[groups] + _cloud(random, points) * spreads[groups, None], groups


@_generator(
    "Uniform noise",
    "No groups at all. k-means still cuts it into k pieces.",
    _points(800),
    Control("aspect", "Width to height", 1, 4, 1.5),
)
def _uniform(random: Random, points: int, aspect: float) -> Shape:
    return random.random((points, 2)) * [aspect, 1], None


@_generator(
    "Grid of blobs",
    "Many equal groups, where most starts end in a local minimum.",
    _points(1200),
    Control("columns", "Columns", 1, 16, 4, whole=True),
    Control("rows", "Rows", 1, 16, 3, whole=True),
    _OVERLAP,
)
def _grid(random: Random, points: int, columns: int, rows: int, overlap: float) -> Shape:
    groups = _groups(points, np.ones(columns * rows))
    return np.column_stack([groups % columns, groups // columns]) + _cloud(random, points) * _spread(overlap), groups


def _beside_the_first(count: int, distance: float) -> Floats:
    """One centre at the origin, and the others fanned out on its right."""
    angles = (np.arange(count - 1) - (count - 2) / 2) * 0.52
    return np.vstack([[0, 0], _polar(distance, angles)])


@_generator(
    "Unequal sizes",
    "One crowded group beside small ones. k-means would rather split the crowd.",
    _points(1000),
    _count("Blobs", 2, 6, 3),
    Control("ratio", "Size ratio", 1, 100, 20),
)
def _unequal_sizes(random: Random, points: int, count: int, ratio: float) -> Shape:
    groups = _groups(points, np.array([ratio] + [1.0] * (count - 1)))
    spreads = np.where(groups == 0, 1.0, 0.4)
    return _beside_the_first(count, 5.6)[groups] + _cloud(random, points) * spreads[:, None], groups


@_generator(
    "Unequal spreads",
    "One wide group beside tight ones, which take its edge.",
    _points(750),
    _count("Blobs", 2, 6, 3),
    Control("ratio", "Spread ratio", 1, 10, 5),
)
def _unequal_spreads(random: Random, points: int, count: int, ratio: float) -> Shape:
    groups = _groups(points, np.ones(count))
    spreads = np.where(groups == 0, 1.0, 1 / ratio)
    reach = 2.2  # A full edge, for the tight blobs to take.
    distance = reach * max(1.05 + 1 / ratio, 4.2 / ratio)
    return _beside_the_first(count, distance)[groups] + _cloud(random, points, reach) * spreads[:, None], groups


@_generator(
    "Stretched blobs",
    "Long groups side by side. k-means cuts across them.",
    _points(750),
    _count("Blobs", 1, 8, 3),
    Control("stretch", "Stretch", 1, 15, 8),
    Control("angle", "Angle", -90, 90, 20, whole=True),
)
def _stretched(random: Random, points: int, count: int, stretch: float, angle: float) -> Shape:
    groups = _groups(points, np.ones(count))
    level = _cloud(random, points, reach=2.2) * [stretch, 1]  # Longer tails would break up into strays.
    level[:, 1] += groups * 8.5
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return level[:, :1] * [cos, sin] + level[:, 1:] * [-sin, cos], groups


@_generator(
    "Rings",
    "Groups inside each other, which no straight border can part.",
    _points(900),
    _count("Rings", 1, 6, 2),
    _NOISE,
)
def _rings(random: Random, points: int, count: int, noise: float) -> Shape:
    radii = np.arange(count, dtype=np.float64) + 0.6
    groups = _groups(points, radii)
    return _polar(radii[groups], random.uniform(0, 2 * pi, points)) + _cloud(random, points) * noise * 0.3, groups


@_generator(
    "Moons", "Two curved groups that reach into each other.", _points(600), Control("gap", "Gap", 0, 2, 0), _NOISE
)
def _moons(random: Random, points: int, gap: float, noise: float) -> Shape:
    groups = _groups(points, np.ones(2))
    arcs = _polar(1.0, random.uniform(0, pi, points))
    lower = groups == 1
    arcs[lower] = [1, 0.5 - gap] - arcs[lower]
    return arcs + _cloud(random, points) * noise * 0.25, groups


@_generator("Smiley", "Four groups that anyone sees but k-means.", _points(1000), _NOISE)
def _smiley(random: Random, points: int, noise: float) -> Shape:
    # Each part is an arc: centre x and y, radius, first and last angle, share of the points.
    face, mouth = (0, 0, 1, 0, 2 * pi, 6), (0, 0, 0.58, 1.14 * pi, 1.86 * pi, 2)
    eyes = [(x, 0.3, 0.05, 0, 2 * pi, 1) for x in (-0.36, 0.36)]
    parts = np.array([face, *eyes, mouth])
    groups = _groups(points, parts[:, 5])
    x, y, radius, first, last, _ = parts[groups].T
    arcs = np.column_stack([x, y]) + _polar(radius, first + (last - first) * random.random(points))
    return arcs + _cloud(random, points) * noise * 0.12, groups


def _on_the_sheet(points: Floats) -> tuple[Floats, Floats]:
    """x and y, centred on the sheet and as large as fits with a margin, the shape unchanged."""
    x, y = points.T
    scale = 0.94 / max(np.ptp(x) / SHEET[0], np.ptp(y) / SHEET[1])
    across, up = ((v - (v.min() + v.max()) / 2) * scale + side / 2 for v, side in zip((x, y), SHEET, strict=True))
    return across, up


def generate(key: str, *, seed: int = 0, **controls: float) -> Table:
    """The same table for the same seed and controls. Controls that are left out take their defaults."""
    if key not in GENERATORS:
        raise KMeansError(f"There is no generator named {key!r}. Choose one of: {', '.join(GENERATORS)}.")
    generator = GENERATORS[key]
    values = {one.key: one.checked(controls.get(one.key, one.default)) for one in generator.controls}
    if unknown := controls.keys() - values.keys():
        raise KMeansError(f"{generator.title} has no control named {min(unknown)!r}. It has: {', '.join(values)}.")
    if seed < 0:
        raise KMeansError(f"The seed cannot be {seed}. Give a whole number from 0.")
    random = np.random.default_rng(seed)
    points, groups = generator.draw(random, **values)
    order = random.permutation(len(points))
    x, y = _on_the_sheet(points)
    columns = [Column("x", x[order]), Column("y", y[order])]
    if groups is not None:
        columns.append(Column("group", groups[order] + 1.0, reason="the true groups", is_label=True))
    return Table(f"{generator.title} (synthetic)", columns, scaling="none")
