"""An algorithm as numbered lines, of which some are being carried out."""

from dataclasses import dataclass
from typing import NamedTuple

from kmeans_gui.model.methods.run import Moment


class Line(NamedTuple):
    words: str
    formula: str = ""  # the same in symbols; "_" makes a subscript of the letters after it
    depth: int = 0
    stage: str = ""  # the part of the algorithm to which it belongs


@dataclass(frozen=True)
class Pseudocode:
    title: str
    lines: tuple[Line, ...]
    stage: str | None = None  # the one under way; None before anything runs

    @property
    def lit(self) -> list[int]:
        """The lines under way, from 0."""
        return [index for index, line in enumerate(self.lines) if line.stage == self.stage]


def stage_of(moment: Moment | None) -> str | None:
    """The stage at `moment` of a run that starts, assigns and moves by turns, and ends."""
    if moment is None:
        return None
    return "start" if moment.position == 0 else "end" if moment.at_end else "assign" if moment.is_assign else "move"
