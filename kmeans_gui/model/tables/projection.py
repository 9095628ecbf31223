"""The flat view of the points that the canvas shows, and the way back from it."""

from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, KMeansError
from kmeans_gui.model.geometry.components import principal_components
from kmeans_gui.model.geometry.sampling import sample_rows
from kmeans_gui.model.tables.feature import Feature
from kmeans_gui.model.tables.features import Features
from kmeans_gui.model.words import listed

NEIGHBOURS = 5
MOST_LOADINGS = 3
LEAST_LOADING = 0.1  # the share of a component that the named columns must make up
LEVEL_LETTERS = 20
JITTER = 0.04  # as a share of the column's range
MOST_ON_A_LINE = 30


@dataclass(frozen=True)
class Axis:
    """A label, and how a scaled coordinate reads in the file's units."""

    label: str
    feature: Feature | None = None  # None where the axis is no single column, and so has no units
    made_of: str = ""  # for a principal component, the columns that weigh most in it
    is_component: bool = False

    @property
    def title(self) -> str:
        return f"{self.label}: {self.made_of}" if self.made_of else self.label

    @property
    def level_ticks(self) -> dict[float, str]:
        """A category's values by their places, or nothing for numbers."""
        levels = self.feature.levels if self.feature else ()
        return {
            self.from_units(place): shorten(level, LEVEL_LETTERS, placeholder="…") for place, level in enumerate(levels)
        }

    def to_units(self, scaled: float) -> float:
        return float(self.feature.to_units(np.array([[scaled]]))[0]) if self.feature else scaled

    def from_units(self, value: float) -> float:
        return float(self.feature.from_units(np.array([value]))[0, 0]) if self.feature else value


@dataclass(frozen=True, eq=False)
class Plane:
    points: Floats
    origin: Floats  # (d,)
    basis: Floats  # (2, d); the second row is zero for a strip
    x: Floats
    y: Floats
    axes: tuple[Axis, Axis | None]
    bounds: tuple[float, float, float, float]  # left, right, bottom, top
    sample: Ints

    @property
    def is_strip(self) -> bool:
        return self.axes[1] is None

    @property
    def shows_everything(self) -> bool:
        """No column is hidden, so what looks nearest is nearest and regions are true."""
        return len(self.origin) == (1 if self.is_strip else 2)

    @property
    def keeps_distances(self) -> bool:
        """Both axes need one scale: distances on screen are true or, on principal components, as true as they can be.

        Two columns out of more say little about distance, so each may fill its axis.
        """
        return self.shows_everything or self.axes[0].is_component

    def project(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.basis.T

    def lift(self, x: float, y: float) -> Floats:
        """The point drawn at (x, y), with its hidden coordinates from the rows nearest to it on screen."""
        base = self.origin
        if not self.shows_everything and len(self.sample):
            apart = np.hypot(self.x[self.sample] - x, self.y[self.sample] - y)
            count = min(NEIGHBOURS, len(apart))
            base = self.points[self.sample[np.argpartition(apart, count - 1)[:count]]].mean(axis=0)
        return base + (np.array([x, y]) - self.project(base)) @ self.basis

    def within(self, left: float, right: float, bottom: float, top: float) -> Ints:
        near = np.flatnonzero((self.x >= left) & (self.x <= right))
        heights = self.y[near]
        return near[(heights >= bottom) & (heights <= top)]


def _loadings(direction: Floats, names: tuple[str, ...]) -> str:
    """As "high a and b, low c". Nothing where no few columns stand out, as among pixels."""
    heaviest = np.argsort(-np.abs(direction), kind="stable")[:MOST_LOADINGS]
    if np.square(direction[heaviest]).sum() < LEAST_LOADING:
        return ""
    heavy = heaviest[np.abs(direction[heaviest]) >= np.abs(direction[heaviest[0]]) / 2]
    sides = {word: [names[at] for at in heavy if sign * direction[at] > 0] for word, sign in (("high", 1), ("low", -1))}
    return "; ".join(f"{word} {listed(side)}" for word, side in sides.items() if side)


def _heights(x: Floats) -> Floats:
    """For one column. A few points lie on a line, with equal ones stacked; many are scattered about it."""
    reach = JITTER * ((np.ptp(x) if len(x) else 0) or 1.0)
    if len(x) > MOST_ON_A_LINE:
        return np.random.default_rng(0).uniform(-reach, reach, size=len(x))
    return np.array([reach * np.count_nonzero(x[:at] == value) for at, value in enumerate(x)], np.float64)


def build_plane(features: Features, shown: tuple[str, ...]) -> Plane:
    """The two columns `shown`; failing that, the only columns or the first two principal components."""
    points, names = features.points, features.dimensions
    n, d = points.shape
    origin, basis = np.zeros(d), np.zeros((2, d))
    chosen = [names.index(name) for name in dict.fromkeys(shown) if name in names]
    axes: list[Axis | None]
    if len(chosen) != 2 and d > 2 and n:
        origin, basis, shares = principal_components(points, 2)
        axes = [
            Axis(f"PC {i + 1} ({shares[i]:.0%})", None, _loadings(basis[i], names), is_component=True) for i in range(2)
        ]
        x, y = (points @ direction - origin @ direction for direction in basis)
    else:
        chosen = chosen if len(chosen) == 2 else list(range(min(d, 2)))
        alone = {one.name: one for one in features.each if len(one.dimensions) == 1}
        basis[range(len(chosen)), chosen] = 1
        axes = [*(Axis(names[j], alone.get(names[j])) for j in chosen), None]
        x = np.ascontiguousarray(points[:, chosen[0]])
        y = np.ascontiguousarray(points[:, chosen[1]]) if d > 1 else _heights(x)
    bounds = (float(x.min()), float(x.max()), float(y.min()), float(y.max())) if n else (0.0, 100.0, 0.0, 66.0)
    extent = max(bounds[1] - bounds[0], bounds[3] - bounds[2])
    if not (extent == 0 or 1e-100 < extent < 1e100):
        raise KMeansError("The numbers are too large or too small to use unscaled. Scale the columns.")
    assert axes[0] is not None
    return Plane(points, origin, basis, x, y, (axes[0], axes[1]), bounds, sample_rows(n, 50_000))
