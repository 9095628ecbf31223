"""The columns of the made-up samples. They describe no real network, card or person."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.random import RandomState

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.tables.table import Column

# How many rows, then a (mean, deviation) for each column.
Group = tuple[int, Sequence[tuple[float, float]]]

# Ordinary rows lie within this many deviations of their group's mean, so that only the planted ones are odd.
_REACH = 2.8


def _draw(seed: int, groups: Sequence[Group]) -> tuple[Floats, Ints]:
    """Shuffled rows, and the group of each."""
    # Lessons quote these rows, and only RandomState promises the same numbers in every version of numpy.
    random = RandomState(seed)
    members = random.permutation(np.repeat(np.arange(len(groups)), [count for count, _ in groups]))
    means, deviations = np.array([columns for _, columns in groups])[members].transpose(2, 0, 1)
    noise = random.standard_normal((2 * len(members), means.shape[1]))
    return means + deviations * noise[np.linalg.norm(noise, axis=1) < _REACH][: len(members)], members


def _measures(decimals: Mapping[str, int], rows: Floats) -> list[Column]:
    return [Column(name, rows[:, index].round(places)) for index, (name, places) in enumerate(decimals.items())]


def _text(name: str, cells: Sequence[str], *, is_label: bool = True) -> Column:
    import polars as pl

    return Column(name, None, pl.Series(cells), reason="text", is_label=is_label)


def _with_odd_rows(
    seed: int, decimals: Mapping[str, int], groups: Sequence[Group], odd_rows: Sequence[Sequence[float]], odd: str
) -> list[Column]:
    rows, members = _draw(seed, [*groups, *((1, [(value, 0) for value in row]) for row in odd_rows)])
    return [*_measures(decimals, rows), _text("truth", ["normal" if group < len(groups) else odd for group in members])]


def traffic() -> list[Column]:
    """Three ordinary uses of a network, and six intruders."""
    browsing = 260, [(140, 36), (620, 75)]
    streaming = 200, [(520, 48), (1240, 65)]
    calls = 140, [(430, 36), (230, 45)]
    floods = (860, 70), (790, 430)
    scans = (20, 60), (110, 48)
    leaks = (40, 1440), (190, 1480)
    decimals = {"packets a second": 0, "packet size (bytes)": 0}
    return _with_odd_rows(1, decimals, [browsing, streaming, calls], [*floods, *scans, *leaks], "intruder")


def cards() -> list[Column]:
    """Four habits of one card's owner, and eight frauds. Some frauds are ordinary in every single column."""
    morning_coffee = 300, [(14, 4), (8, 0.7), (6, 1.8)]
    lunch_at_work = 240, [(30, 7), (13, 0.7), (36, 2.6)]
    groceries = 280, [(120, 18), (18, 1), (8, 2.2)]
    evenings_out = 160, [(180, 20), (21, 0.8), (42, 3.2)]
    at_night = (240, 3.2, 30), (95, 1.6, 52), (2, 3.9, 70)
    large = (390, 14.5, 14), (340, 19.4, 74)
    far_away = ((45, 17.2, 88),)
    out_of_habit = (205, 8.4, 41), (12, 22.6, 9)
    decimals = {"amount": 2, "hour of day": 1, "distance from home (km)": 1}
    habits = [morning_coffee, lunch_at_work, groceries, evenings_out]
    return _with_odd_rows(2, decimals, habits, [*at_night, *large, *far_away, *out_of_habit], "fraud")


def customers() -> list[Column]:
    """Five segments of a shop's customers. Income is in units so large that it swamps the rest unless scaled."""
    segments: dict[str, Group] = {
        "young spenders": (70, [(25, 2.8), (28_000, 5_500), (77, 7)]),
        "careful pensioners": (70, [(66, 4.5), (29_000, 5_500), (22, 7)]),
        "mainstream": (120, [(43, 5), (58_000, 6_500), (50, 6.5)]),
        "affluent savers": (65, [(54, 5), (96_000, 8_500), (19, 6.5)]),
        "affluent spenders": (75, [(34, 4), (94_000, 8_500), (81, 6.5)]),
    }
    rows, members = _draw(3, list(segments.values()))
    names = list(segments)
    return [
        _text("customer id", [f"C{1001 + row}" for row in range(len(rows))], is_label=False),
        *_measures({"age": 0, "income": -2, "spending score": 0}, rows),
        _text("segment", [names[group] for group in members]),
    ]
