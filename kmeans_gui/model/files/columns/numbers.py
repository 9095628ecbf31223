"""Numbers as people type them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Mask
from kmeans_gui.model.files.context import stacked
from kmeans_gui.model.tables.table import Decimal


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    NUMBER = 2
    TEXT = 3


Kinds = NDArray[np.int8]

COMMENT = r"^(?:#|%|//)(?:\s|$)"
RULE = r"^[\s:+]*(?:[-=_]{3}|:-|-+:)[-=_:+\s]*$"  # a line drawn across a printed table

_BLANKS = " \t\r\n\0\u00a0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"
_MISSING = (
    r"(?i)^(?:[-–—−.?*_/…~]+|\p{Sc}\s*-+|[-+]?nan|n[./]?[ad]\.?|<na>|nat|null|[(<]null[)>]|\\n|none|nil|missing|"
    r"unknown|undefined|blank|\(blank\)|empty|tbd|no data|not (?:available|applicable|known|measured|recorded)|"
    r"k\. ?a\.?|n\. ?[vc]\.?|s/[od]|:(?: ?[a-z]{1,3})?|\[[a-z]\]|\(x\)|#[\p{L}/0_ ¡¿]+[!?]|#n/[ad]|#nv|#+|err:\d+)$"
)
_LOOKALIKES = {"−": "-", "–": "-", "\uff0d": "-", "\uff0e": ".", "\uff0c": ",", "\uff05": "%", "’": "'"}
_LOOKALIKES |= {chr(0xFF10 + digit): str(digit) for digit in range(10)}
_LOOKALIKES |= dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|CZK|"
    r"kr\.?|zł|Kč|Ft|Rs\.?|Fr\.|円|元)"
)
# Signs of money and shares, footnotes and intervals, and what keeps a number as text in a spreadsheet.
_BEFORE = rf"""^(?:'|=")?([-+(]?) *(?:{CURRENCY} *)?"""
_AFTER = rf"""(?:[.,]-)? *(?:{CURRENCY}|%|\*+|[†#]|\[(?:\w{{1,3}}|[-–<\d., ]+)\]|\([bdepu]{{1,3}}\)|")(\)?)$"""
_CORNER_ROWS = 15
_OTHER: dict[Decimal, Decimal] = {".": ",", ",": "."}


def _grammar(mark: Decimal) -> str:
    group = _OTHER[mark]
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return rf"^[-+]?(?:(?:{grouped}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


def without_flags(cells: pl.DataFrame) -> pl.DataFrame:
    """Eurostat writes `1.5 p` for a provisional figure. Its tables have `GEO` or `geo\\time` in their corner."""
    if not cells.to_series().head(_CORNER_ROWS).str.contains(r"(?i:\\time)|^(?:TIME/)?GEO\b").any():
        return cells
    return cells.select(pl.all().str.replace(r" [bcdefimnprsuz]{1,4}\s*$", ""))


def _plainly(cells: pl.Series, mark: Decimal = ".") -> Floats:
    """The cells that are numbers as a program writes them."""
    if mark == ",":
        if "." in cells.str.join("").item():
            cells = cells.set(cells.str.contains(".", literal=True), None)
        cells = cells.str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False).to_numpy()


def _bare(cells: pl.Series) -> pl.Series:
    """The sign and digits alone."""
    cells = cells.str.strip_chars(_BLANKS + "$€£%")
    rows = (~cells.str.contains(r"^-?[0-9.,]+$")).arg_true()
    if not len(rows):
        return cells
    rest = cells.gather(rows).str.replace_many(_LOOKALIKES).str.replace(_BEFORE, "${1}").str.replace(_AFTER, "${1}")
    return cells.scatter(rows, rest.str.replace(r"^\((.*)\)$|^([0-9].*)-$", "-${1}${2}"))


def _with_mark(bare: pl.Series, mark: Decimal) -> Floats:
    digits = bare.str.replace_many([_OTHER[mark], " ", "'", mark], ["", "", "", "."])
    return np.where(bare.str.contains(_grammar(mark)).fill_null(False).to_numpy(), _plainly(digits), np.nan)


def _is_missing(cells: pl.Series, missing: Sequence[str]) -> Mask:
    return ((cells == "") | cells.str.contains(_MISSING) | cells.is_in(list(missing))).to_numpy()


class Parsed(NamedTuple):
    values: Floats  # NaN where there is no number
    unread: Mask  # neither a number nor missing
    adorned: Mask  # a number with more than its digits, such as $12 or 1,200


def parse(cells: pl.Series, mark: Decimal, missing: Sequence[str] = ()) -> Parsed:
    """The numbers in a series of text. `mark` decides only cells such as 1,234."""
    values, (unread, adorned) = _plainly(cells, mark), np.zeros((2, len(cells)), np.bool_)
    known = np.isfinite(values)
    if len(cells) - np.count_nonzero(known) > cells.null_count():
        values = values.copy()
        rows = np.flatnonzero(~known & cells.is_not_null().to_numpy())
        rest = cells.gather(rows).str.strip_chars(_BLANKS)
        values[rows] = _plainly(rest, mark)
        left = ~np.isfinite(values[rows])
        left[left] = ~_is_missing(rest.filter(left), missing)
        rows, rest = rows[left], _bare(rest.filter(left))
        adorned[rows] = True
        for reading in (mark, _OTHER[mark]):
            values[rows] = _with_mark(rest, reading)
            left = ~np.isfinite(values[rows])
            rows, rest = rows[left], rest.filter(left)
        values[rows], unread[rows], adorned[rows] = np.nan, True, False
    if missing:
        values = np.where(np.isin(values, parse(pl.Series(list(missing)), mark).values), np.nan, values)
    return Parsed(values, unread, adorned)


class Survey:
    """What each cell of some rows is, by row and column."""

    def __init__(self, cells: pl.DataFrame, missing: Sequence[str] = ()) -> None:
        self._stack = stacked(cells.get_columns())
        self._shape = cells.width, cells.height
        values, unread, _ = parse(self._stack, ".", missing)
        empty = (self._stack.str.strip_chars(_BLANKS).fill_null("") == "").to_numpy()
        kinds = np.select([empty, unread, np.isnan(values)], [Kind.EMPTY, Kind.TEXT, Kind.MISSING], Kind.NUMBER)
        self.kinds: Kinds = kinds.astype(np.int8).reshape(self._shape).T
        self.values: Floats = values.reshape(self._shape).T

    def matches(self, pattern: str) -> Mask:
        return self._stack.str.contains(pattern).fill_null(False).to_numpy().reshape(self._shape).T

    def decimal_evidence(self) -> tuple[Mask, Mask, Mask]:
        """The cells that need a decimal point, those that need a decimal comma, and those that read either way."""
        point, comma = np.zeros((2, len(self._stack)), np.bool_)
        rows = np.flatnonzero(((self.kinds == Kind.NUMBER) & self.matches("[.,]")).T)
        bare = _bare(self._stack.gather(rows))
        marked = bare.str.contains("[.,]").to_numpy()
        point[rows], comma[rows] = (marked & bare.str.contains(_grammar(mark)).to_numpy() for mark in _OTHER)
        point, comma = point.reshape(self._shape).T, comma.reshape(self._shape).T
        return point & ~comma, comma & ~point, point & comma
