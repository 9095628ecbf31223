"""The dark blocks on a VAT's diagonal. They are single-linkage groups, so the joins alone decide them."""

from dataclasses import dataclass
from math import log

import numpy as np

from kmeans_gui.model.basics import Floats

MOST_BLOCKS = 64

# How far a split must exceed the joins on its sides, in units of their spread.
_MARGIN = 1.5
_MARGIN_ON_A_LINE = 6.0  # in one column no path leads round a gap, so chance leaves wider ones
_MARGIN_BESIDE_WIDER = 4.0  # beside a far wider gap, a split may be only a thin place in a ring or a band
_MARGIN_IF_ALONE = 0.5  # between two large groups, when no other split comes close
_MARGIN_ROWS = 10_000  # past these, margins grow with the logarithm of the rows, as the widest chance gap does
_QUANTILE_JOINS = 50_000  # a longer side is judged by evenly spaced joins


@dataclass(frozen=True)
class Split:
    """The join at position `at` links the group that starts at `begin` with the one that stops at `end`."""

    begin: int
    at: int
    end: int


def find_splits(joins: Floats) -> list[Split]:
    """The joins that have enough rows for a block on both sides, longest first. `joins` are in Prim's order."""
    rows = len(joins)
    least = 2 if rows < 10 else max(3, round(rows**0.5 / 3))
    if rows < 2 * least:
        return []
    longest = _running_max(joins, least - 1)
    places = np.arange(least, rows - least + 1)
    places = places[(joins[places] > longest[places - least + 1]) & (joins[places] >= longest[places + 1])]
    splits = []
    for at in places[np.argsort(-joins[places], kind="stable")[: MOST_BLOCKS - 1]].tolist():
        before, after = np.flatnonzero(joins[:at] >= joins[at]), np.flatnonzero(joins[at:] > joins[at])
        splits.append(Split(int(before.max(initial=0)), at, at + int(after.min(initial=rows - at))))
    return splits


def _running_max(values: Floats, width: int) -> Floats:
    """The largest of each `width` consecutive values, by doubling the width."""
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        values, covered = np.maximum(values[:-shift], values[shift:]), covered + shift
    return values


def cut(rows: int, splits: list[Split]) -> list[tuple[int, int]]:
    """The (begin, end) positions of the blocks that `splits` leave, without the strays that join later."""
    blocks = [(0, rows)]
    for split in splits:
        index = next(index for index, (_, end) in enumerate(blocks) if split.at < end)
        begin, end = blocks[index]
        blocks[index : index + 1] = (max(begin, split.begin), split.at), (split.at, min(end, split.end))
    return blocks


def count_blocks(joins: Floats, splits: list[Split], columns: int) -> int:
    """The number of blocks down to the last split that stands out, provided that about half of the longer ones do."""
    clear: list[int] = []
    for rank, split in enumerate(splits, 1):
        beside_wider = bool(clear) and joins[splits[clear[-1] - 1].at] > 2 * joins[split.at]
        if _stands_out(joins, split, splits[rank:], columns, beside_wider):
            clear.append(rank)
    return 1 + max((rank for found, rank in enumerate(clear, 1) if rank <= 2 * found + 1), default=0)


def _stands_out(joins: Floats, split: Split, later: list[Split], columns: int, beside_wider: bool) -> bool:
    """Whether a join is far longer than most joins within each of the groups that it links."""
    length, sides = joins[split.at], (joins[split.begin + 1 : split.at], joins[split.at + 1 : split.end])
    following = joins[later[0].at] if later else max(side.max() for side in sides)
    if not any(side.any() for side in sides):
        # Both sides are copies of one row. Among many such, the shortest join is just the step of a rating scale.
        steps = joins[joins > 0]
        return bool(len(steps) <= 3 or length > 1.5 * steps.min())
    if columns == 1:
        margin = _MARGIN_ON_A_LINE
    elif beside_wider:
        margin = _MARGIN_BESIDE_WIDER
    elif length >= 1.25 * following and min(map(len, sides)) + 1 >= len(joins) / 12:
        margin = _MARGIN_IF_ALONE
    else:
        margin = _MARGIN
    margin *= max(log(len(joins), _MARGIN_ROWS), 1)
    for side in (side[side > 0] for side in sides if side.any()):
        median, high = np.quantile(side[:: len(side) // _QUANTILE_JOINS + 1], (0.5, 0.9))
        if length <= high + margin * (1 + 12 / len(side)) * max(high - median, 0.07 * median):
            return False
    return True
