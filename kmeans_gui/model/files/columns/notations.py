"""Durations, and numbers abbreviated as 1.2K or €8.2M.

One cell cannot tell 5m the distance from 5m the time, or 12:34 from a time of day, so a whole column decides.
Its cells are then rewritten as plain numbers, and read as any others are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from re import search

import numpy as np
import polars as pl

from kmeans_gui.model.files.columns.numbers import CURRENCY, parse
from kmeans_gui.model.files.columns.traits import words_of
from kmeans_gui.model.files.columns.units import decades_apart, shared_word, signs_in
from kmeans_gui.model.files.context import quoted, spaced
from kmeans_gui.model.tables.table import Column, Decimal

_POWERS = {"k": 3, "m": 6, "mn": 6, "mln": 6, "mio": 6, "b": 9, "bn": 9, "bln": 9, "mrd": 9, "t": 12, "tn": 12}
_ABBREVIATED = (
    rf"^(?<number>'?[-+−(]?(?:{CURRENCY} ?)?[-−]?[0-9.,]*[0-9])(?<suffix>\s?(?i:{'|'.join(_POWERS)}))\.?"
    rf"(?<after>(?:\s?{CURRENCY})?\)?)$"
)
_AMOUNT = r"[0-9]+(?:[.,][0-9]+)?"
_SECONDS = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_CLOCK = (
    r"^(?:(?<days>[0-9]+) days?,? )?(?:(?<hours>[0-9]+):)?(?<minutes>[0-9]+):(?<seconds>[0-5][0-9](?:[.,][0-9]+)?)$"
)
_SPELLED = (
    rf"^(?:(?<days>{_AMOUNT}) ?(?:d|[Dd]ays?),? ?)?(?:(?<hours>{_AMOUNT}) ?(?:h|(?i:hrs?|hours?))\.?,? ?)?"
    rf"(?:(?<minutes>{_AMOUNT}) ?(?:m|(?i:mins?|minutes?))\.?,? ?)?"
    rf"(?:(?<seconds>{_AMOUNT}) ?(?:s|(?i:secs?|seconds?)))?$"
)
_ISO = rf"^P(?:(?<days>\d+)D)?(?:T(?:(?<hours>\d+)H)?(?:(?<minutes>\d+)M)?(?:(?<seconds>{_AMOUNT})S)?)?$"
# A cell in either notation. No spreadsheet's number format shows it as it was typed.
WRITTEN = (
    rf"[0-9]\s?(?i:{'|'.join(_POWERS)})\.?\s?{CURRENCY}?\)?\s*$|"
    r"^\s*P?T?[0-9][0-9.,]*(?::[0-9]| ?(?i:[dhms]|days?|hrs?|hours?|mins?|minutes?|secs?|seconds?)(?:\b|[0-9T]))"
)

# These patterns see a name as its lower-case words.
_DURATION_NAME = (
    r"\b(?:durations?|dauer|elapsed|length|runtime|laps?|pace|splits?|wait|waiting|delay|spent|taken|aht|"
    r"(?:run|running|talk|hold|handle|handling|response|finish|chip|gun|net|total|moving|watch|play) time|"
    r"time (?:on|to))\b"
)
_CLOCK_NAME = (
    r"\b(?:start\w*|end\w*|begin\w*|stop|arr|arriv\w*|dep|depart\w*|open\w*|clos\w*|at|in|out|from|to|until|when|"
    r"clock|hour|of day|date\w*|timestamp|created|updated|log(?:in|out)|sun(?:rise|set)|bed\w*|wake\w*|pickup|"
    r"sched\w*|utc|gmt|local|uhrzeit|heure|hora|score|ratio)\b"
)
_HOURS_NAME, _MINUTES_NAME = r"\b(?:hh?|hrs?|hours|flight|sleep|shift)\b", r"\b(?:ss|mins?|minutes)\b"
_MORNING, _MIDNIGHT = 6, 24  # o'clock. Times of day reach the first, and do not pass the second.


@dataclass(frozen=True)
class Notation:
    rewritten: Callable[[pl.Series], pl.Series]  # the cells as plain numbers; those in no such notation stay text
    unit: str = ""
    note: str = ""  # where the cells could mean something else


def _with_exponents(cells: pl.Series) -> pl.Series:
    """€8.2M as €8.2e6, which keeps its decimal mark and is exact."""
    number, suffix, after = cells.str.strip_chars().str.extract_groups(_ABBREVIATED).struct.unnest()
    power = suffix.str.strip_chars().str.to_lowercase().replace_strict(_POWERS, default=None).cast(pl.String)
    return (number + "e" + power + after).fill_null(cells).alias(cells.name)


def _abbreviations(cells: pl.Series, name: str, others: pl.Series) -> Notation | None:
    """`others` are the sampled cells that are neither numbers nor missing."""
    is_abbreviated = others.str.contains(_ABBREVIATED)
    if not is_abbreviated.any() or others.filter(~is_abbreviated).str.contains(r"^[0-9.,]+ ?\p{L}+$").any():
        return None  # 12B beside 12A is a seat, and 5m beside 3km a distance.
    if others.filter(is_abbreviated).str.contains(CURRENCY).any():
        return Notation(_with_exponents)
    found = cells.str.strip_chars().str.extract(_ABBREVIATED, 2)
    suffixes = found.drop_nulls().unique().to_list()
    letters = {suffix.strip().lower() for suffix in suffixes}
    if len(letters) == 1 and len(min(letters)) == 1:  # It may be kelvin, metres, molar, bytes or tonnes.
        has_plain = np.isfinite(parse(cells.filter(found.is_null()), ".").values).any()
        if not has_plain or not set(suffixes) <= {"K", "k", "M"}:
            return None
    example = cells.filter(found.is_not_null()).head(1)
    meaning = {3: "thousands", 6: "millions", 9: "billions", 12: "trillions"}[
        _POWERS[found.drop_nulls()[0].strip().lower()]
    ]
    return Notation(_with_exponents, note=f"In {quoted(name)}, {quoted(example[0])} is read as {meaning}.")


def _parts(cells: pl.Series, pattern: str) -> pl.DataFrame:
    parts = cells.str.strip_chars().str.extract_groups(pattern).struct.unnest()
    return parts.select(pl.all().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))


def _in_seconds(cells: pl.Series, pattern: str, short_clock: int = 1) -> pl.Series:
    """`short_clock` is 60 where 2:30 is hours and minutes."""
    total = pl.sum_horizontal(pl.col(part) * seconds for part, seconds in _SECONDS.items())
    total *= pl.when(pl.col("hours").is_null()).then(short_clock).otherwise(1)
    # Whole microseconds need no decimal mark.
    text = (total * 1e6).round().cast(pl.Int64, strict=False).cast(pl.String) + "e-6"
    written = _parts(cells, pattern).select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(text)).to_series()
    # A bare 90 among durations has no known unit, so it is made unreadable.
    return written.fill_null(cells.str.replace(r"^(.*[1-9].*)$", "? ${1}")).alias(cells.name)


def _clock_durations(clocks: pl.Series, name: str) -> Notation | None:
    words, parts = words_of(name), _parts(clocks, _CLOCK)
    is_named = bool(search(_DURATION_NAME, words))
    if search(_CLOCK_NAME, words) and not is_named:
        return None
    is_long = parts["hours"].is_not_null()
    leading = parts["hours"].fill_null(parts["minutes"]).to_numpy()
    is_past_a_day = leading.max() > _MIDNIGHT or parts["days"].is_not_null().any()
    seconds = Notation(partial(_in_seconds, pattern=_CLOCK), "s")
    if is_long.any():
        is_log = search(r"\b(?:time|zeit)$", words) and clocks.str.contains(r"^\d\d:").all()
        is_short = leading[is_long.to_numpy()].max() < _MORNING and not is_log
        return seconds if is_named or is_past_a_day or is_short else None
    if clocks.str.contains("[.,]").any() or search(_MINUTES_NAME, words):
        return seconds
    if not (is_named or is_past_a_day):
        return None
    if search(_HOURS_NAME, words):
        return Notation(partial(_in_seconds, pattern=_CLOCK, short_clock=60), "s")
    return replace(seconds, note=f"In {quoted(name)}, {quoted(clocks[0])} is read as minutes and seconds.")


def _durations(name: str, others: pl.Series, filled: int) -> Notation | None:
    for pattern in (_CLOCK, _SPELLED, _ISO):
        fitting = others.filter(others.str.contains(pattern) & others.str.contains("[0-9]"))
        if 2 * len(fitting) <= filled:
            continue
        if pattern == _CLOCK:
            return _clock_durations(fitting, name)
        may_be_metres_or_months = fitting.str.contains("[0-9] ?m$").any() and not fitting.str.contains("[hs]").any()
        if not shared_word(others) and not may_be_metres_or_months:  # "12 min" throughout is 12, in minutes.
            return Notation(partial(_in_seconds, pattern=pattern), "s")
    return None


def notation_of(cells: pl.Series, name: str, missing: Sequence[str] = ()) -> Notation | None:
    """How a column of text writes its numbers, if it does so as durations or with abbreviations."""
    sample = cells.gather(spaced(len(cells), 1)).str.strip_chars()
    values, unread, _ = parse(sample, ".", missing)
    others = sample.filter(unread)
    filled = len(others) + int(np.count_nonzero(np.abs(values) > 0))
    return _durations(name, others, filled) or _abbreviations(cells, name, others)


def in_fitted_notation(column: Column, fitted: Column, mark: Decimal, missing: Sequence[str]) -> Column:
    """A checked column, read as the fitted one was. Its own few cells may not show what 12:34 or 300K is."""
    cells, usual = column.cells, fitted.numbers
    if cells is None or usual is None or not cells.str.contains(WRITTEN).any():
        return column
    notation = None if fitted.cells is None else notation_of(fitted.cells, fitted.name, missing)
    scaled = parse((notation.rewritten if notation else _with_exponents)(cells), mark, missing).values
    if notation is None and column.numbers is not None:
        if (fitted.unit or "").lower() in _POWERS and not column.unit:  # 300K was 300 there, and is not here.
            is_scaled = notation_of(cells, column.name, missing)
            return replace(column, unit="thousands or millions") if is_scaled else column
        is_nearer = abs(decades_apart(scaled, usual)) < abs(decades_apart(column.numbers, usual))
        if fitted.unit or not is_nearer:
            return column
    elif notation is None or not np.isfinite(scaled).any():
        return column
    unit = notation.unit if notation and notation.unit else " and ".join(signs_in(cells.filter(np.isfinite(scaled))))
    return replace(column, values=scaled, unit=unit, is_label=False)
