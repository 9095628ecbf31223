"""What the user can say about a file, and the refusal that asks them to."""

from dataclasses import dataclass
from typing import Literal

from kmeans_gui.model.basics import KMeansError


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out."""

    encoding: str | None = None
    separator: str | None = None  # one character; " " means runs of blanks
    decimal: Literal[".", ","] | None = None
    header_row: int | None = None  # line or sheet row, counted from 1; 0 for no header
    sheet: str | None = None
    missing: tuple[str, ...] = ()  # beside the usual words
    is_checked: bool = False  # against a fitted table, which then settles cells such as 1.234


class AmbiguousTable(KMeansError):
    """The file can be read in more than one way. `option` is the field of ReadOptions that settles it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option
