"""Deciding what each column is, and so which start ticked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.data.reading.markers import find_markers
from kmeans_gui.model.data.reading.state import spaced
from kmeans_gui.model.data.table import Column
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.progress import Progress

IDENTIFIER, COUNTER, DATES, CODES = "an identifier", "a counter", "dates or times", "category codes"
_MOST_CATEGORIES = 50
_USABLE_SHARE = 0.75

_WORDS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
# These patterns see a name as its lower-case words, with one blank between them.
_IDENTIFIER = re.compile(
    r"\b(?:ids?|uuid|guid|uid|identifier|rownames?|zip|zipcode|postcode|postal|plz|fips|sku|isbn|ean|upc|ssn|iban|"
    r"(?:customer|cust|client|user|patient|order|product|item|movie|store|row|object|geo|emp|employee|student)id)\b"
    r"(?! (?:count|rate|ratio|share)\b)|"
    r"(?:\b(?:code|key|phone|telephone|fax|serial)|\w (?:no|nr|number|#)|(?:kunden|artikel|personal)(?:nr|nummer))$|"
    r"^(?:unnamed \d+|idx|row|obs|subject(?: #)?|participant)$"
)
_IDENTIFIER_IF_DISTINCT = re.compile(r"^(?:index|no|nr|num|number|#|case|record|sample|customer|account)$|\w num$")
_QUANTITY = re.compile(
    r"\b(?:(?:number|no|nr|num|#) of|count|counts|total|qty|quantity|amount|per|ratings?|scores?|stars|age|size|"
    r"(?:bed|bath)?rooms|beds|baths|children|kids|visits|purchases|orders|items|calls|years|months|weeks|days|hours|"
    r"(?:atomic|mach|reynolds|octane|cetane|copy) number)\b|^(?:n|num|nb|number) \w"
)
_CLASS = re.compile(
    r"\b(?:class|classes|labels?|target|cluster|group|segment|species|category|type|outcome|diagnosis|variety|"
    r"cultivar|gender|sex|region|channel|digit|klasse|gruppe)(?: id| no)?$"
)
_CALENDAR = {"month": 12, "day": 31, "weekday": 7, "hour": 24, "minute": 59, "week": 53, "quarter": 4}
_YEAR = re.compile(r"\b(?:year|yr|jahr|année|año|anno|season)\b")
_MOMENT = re.compile(r"\b(?:date|datum|datetime|timestamp|time|epoch|dob|created|updated)\b")
_EVENT = re.compile(r"\b(?:date|datum|dob|born|birth|birthday|since|joined|hired|signup)\b")
_MONTHS = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE_TEXT = (
    r"(?i)^\s*(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}[-/ ]?[qmw]\d|\d{4}-\d\d\s*$|"
    rf"(?:\w{{3,9}},? )?(?:\d{{1,2}}\.?[- ])?(?:{_MONTHS})\w*\.?[-, ]+\d)"
)


class _Numbers:
    """What is known of a column of numbers. Each fact is worked out when first asked for, most from a few rows."""

    def __init__(self, column: Column, values: Floats, marker: float | None, extremes: tuple[float, float]) -> None:
        self.column, self.marker = column, marker
        self.words = " ".join(_WORDS.findall(column.name)).lower()
        self.absent = np.isnan(values) if marker is None else np.isnan(values) | (values == marker)
        self.known = values[~self.absent] if self.absent.any() else values
        self.low, self.high = extremes if marker is None else (float(self.known.min()), float(self.known.max()))

    @cached_property
    def is_whole(self) -> bool:
        return all((some == np.rint(some)).all() for some in (self.known[:50], self.known))

    @cached_property
    def levels(self) -> int:
        """How many distinct whole numbers there are, or a large count if they lie far apart."""
        if not self.is_whole or self.high - self.low > max(2 * len(self.known), 1000):
            return len(self.known) + 1000
        return int(np.count_nonzero(np.bincount((self.known - self.low).astype(np.intp))))

    @cached_property
    def distinct_share(self) -> float:
        return len(np.unique(self.known[:5000])) / len(self.known[:5000])

    @property
    def is_categorical(self) -> bool:
        return 2 <= self.levels <= min(MAX_K if _CLASS.search(self.words) else _MOST_CATEGORIES, len(self.known) / 2)

    @property
    def is_scale(self) -> bool:
        """Like the answers to a question of a survey."""
        return self.is_whole and self.low >= -5 and self.high <= 10 and self.levels > 2

    @property
    def looks_like_codes(self) -> bool:
        if not self.is_whole or not 0 < self.high - self.low <= 12 or len(self.known) < max(12, 3 * self.levels):
            return False
        numbered = self.low in (-1, 0, 1) and self.levels >= self.high - self.low and self.levels <= 10
        return (numbered or (self.levels == 2 and abs(self.high) < 10)) and not _QUANTITY.search(self.words)

    def is_named_identifier(self) -> bool:
        if not self.is_whole:
            return self.words == "id" and self.distinct_share == 1
        if _IDENTIFIER.search(self.words):
            return self.words.endswith(" id") or not _QUANTITY.search(self.words)
        return bool(_IDENTIFIER_IF_DISTINCT.search(self.words)) and self.distinct_share == 1

    def is_padded(self) -> bool:
        """00017 is a name, not an amount."""
        if self.column.cells is None or not self.is_whole or self.low < 0 or self.high < 100:
            return False
        lengths = self.column.cells[int(np.argmin(self.absent)) :][:2000].str.strip_chars().drop_nulls()
        return bool(lengths.str.contains(r"^0\d{3,}$").any())

    def is_long_number(self) -> bool:
        """Like an account or telephone number: many digits, and as many in each."""
        alike = self.low >= 1e8 and len(f"{self.low:.0f}") == len(f"{self.high:.0f}")
        return alike and self.is_whole and len(self.known) >= 20 and (self.known[:200] % 100 == 0).mean() < 0.5

    def is_counter(self) -> bool:
        count, span = len(self.known), self.high - self.low + 1
        if count < 5 or not self.is_whole or _QUANTITY.search(self.words):
            return False
        steps = np.diff(self.known[:200_000])
        ones, repeats, restarts = (int(np.count_nonzero(test)) for test in (steps == 1, steps == 0, steps < 0))
        if max(ones, np.count_nonzero(steps == -1)) >= 0.8 * len(steps) and self.levels > 2:
            return True
        if span <= 1.25 * count and count >= 10 and self.levels == count:
            return True  # Shuffled, or with rows taken out.
        if not restarts and not repeats and count >= 20 and ones >= 0.5 * len(steps):
            return True
        from_start = self.low in (0, 1) and self.levels == span
        after_drop = self.known[1 : len(steps) + 1][steps < 0]
        if ones + repeats + restarts < len(steps) or (after_drop != self.low).any() or self.levels < 3:
            return False
        if restarts:  # 1, 2, 3, 1, 2, 1, 2, 3, 4
            return from_start and restarts >= 3 and count >= 20
        runs = np.diff(np.flatnonzero(steps))  # 1, 1, 1, 2, 2, 2; but a sorted measurement has uneven runs.
        return self.levels > 10 and (from_start or np.ptp(runs) == 0 if len(runs) else False)

    def is_day_number(self, some: Floats) -> bool:
        """A spreadsheet's date that lost its format: 45294 is 3 January 2024."""
        first = 10_000 if _EVENT.search(self.words) else 40_000
        in_range = first <= self.low and self.high <= 48_000 and len(some) >= 15
        return in_range and (some % 10 == 0).mean() < 0.5 and not _QUANTITY.search(self.words)

    def is_date(self) -> bool:
        if _MOMENT.search(self.words) and not _QUANTITY.search(self.words):
            stamps = self.low > 1e8 and self.high < 3 * self.low
            rising = len(self.known) >= 10 and (np.diff(self.known[:5000]) >= 0).all()
            if stamps or rising or re.search(r"\b(?:date|datum|timestamp)$", self.words):
                return True
        if not self.is_whole:
            return False
        if self.words in _CALENDAR:
            return self.low >= 0 and self.high <= _CALENDAR[self.words]
        some = self.known[:1000]
        if _YEAR.search(self.words) and "per" not in self.words.split():
            return bool(((some >= 1000) & (some <= 2200) | (some == 0)).all()) or self.words == "year"
        if self.low >= 19000101 and self.high <= 21001231:
            return bool(((some // 100 % 100 <= 12) & (some % 100 <= 31) & (some % 100 > 0)).all())
        if self.is_day_number(some):
            return True
        recent = (some >= 1950) & (some <= 2040)
        return len(some) >= 20 and self.high <= 2040 and recent.mean() > 0.9 and bool((recent | (some == 0)).all())

    def certain_reason(self) -> str:
        if self.column.reason or not len(self.known):
            return self.column.reason or "empty"
        if self.is_named_identifier() or self.is_padded():
            return IDENTIFIER
        if self.low == self.high:
            return "constant"
        return CODES if _CLASS.search(self.words) and not _QUANTITY.search(self.words) and self.is_categorical else ""

    def likely_reason(self) -> str:
        if self.is_date():
            return DATES
        if self.is_counter():
            return COUNTER
        if self.is_long_number() and not _QUANTITY.search(self.words):
            return IDENTIFIER
        return "mostly empty" if 2 * len(self.known) < len(self.absent) else ""


def _text_role(column: Column) -> Column:
    assert column.cells is not None
    sample = column.cells.gather(spaced(len(column), 1)).drop_nulls()
    if len(sample) and 5 * sample.str.contains(_DATE_TEXT).sum() >= 4 * len(sample):
        return replace(column, reason=DATES)
    most = min(_MOST_CATEGORIES, max(len(column) // 2, 2))
    is_label = sample.n_unique() <= 2 * most and 2 <= column.cells.drop_nulls().n_unique() <= most
    return replace(column, reason="text", is_label=is_label)


def _unnamed_key(columns: Sequence[_Numbers]) -> list[_Numbers]:
    """A first column of large and distinct whole numbers, beside much smaller measurements."""
    if len(columns) < 3 or columns[0].words != "column 1" or not columns[0].is_whole:
        return []
    first, others = columns[0], np.median([max(-column.low, column.high) for column in columns[1:]])
    return [first] if first.low >= max(1000, 10 * others) and first.distinct_share > 0.9 else []


def _codes(columns: Sequence[_Numbers]) -> list[_Numbers]:
    """The columns of category codes among measurements. Ratings, and tables of nothing but codes, have none."""
    scales = Counter((column.low, column.high) for column in columns if column.is_scale)
    families = Counter(re.sub(r"\d+", "", column.words) for column in columns if column.is_whole)
    are_ratings = scales.total() >= max(3, len(columns) / 2)

    def is_rating(column: _Numbers) -> bool:
        in_battery = column.levels > 3 and scales[column.low, column.high] > 3
        return (column.is_scale and (are_ratings or in_battery)) or families[re.sub(r"\d+", "", column.words)] >= 60

    codes = [column for column in columns if column.looks_like_codes and not is_rating(column)]
    measurements = len(columns) - len(codes)
    return codes if measurements > 1 or (measurements == 1 and len(codes) < 3) else []


def _too_gappy(columns: Sequence[_Numbers]) -> list[_Numbers]:
    """The emptiest columns, as far as they would leave too few whole rows."""
    if not any(len(column.known) < len(column.absent) for column in columns):
        return []
    rows = len(columns[0].absent)
    nothing = np.ones(rows, np.bool_)
    for column in columns:
        nothing &= column.absent
    lost, left_out = np.zeros(rows, np.bool_), []
    for rank, column in enumerate(sorted(columns, key=lambda column: -len(column.known))):
        before, after = rows - np.count_nonzero(lost), rows - np.count_nonzero(lost | column.absent)
        if rank >= 2 and rows >= 20 and after < min(before, _USABLE_SHARE * (rows - np.count_nonzero(nothing))):
            left_out.append(column)
        else:
            lost |= column.absent
    return left_out


def with_roles(columns: Sequence[Column], progress: Progress) -> list[Column]:
    """The same columns with their reasons, markers and offers as known labels."""
    numeric = [(column, values) for column in columns if (values := column.numbers) is not None]
    extremes = [(float(np.fmin.reduce(values)), float(np.fmax.reduce(values))) for _, values in numeric]
    markers = find_markers([values for _, values in numeric], extremes)
    facts = [_Numbers(*pair, *rest) for pair, *rest in zip(numeric, markers, extremes, strict=True)]
    reasons: dict[_Numbers, str] = {}

    def ticked() -> list[_Numbers]:
        return [column for column in facts if not reasons.get(column)]

    likely = {}
    for index, column in enumerate(facts):
        progress(index / len(facts))
        reasons[column] = column.certain_reason()
        likely[column] = "" if reasons[column] else column.likely_reason()
    if any(not likely[column] for column in ticked()):  # A guess never takes the last column away.
        reasons |= {column: reason for column, reason in likely.items() if reason}
    for rule, reason in ((_unnamed_key, IDENTIFIER), (_codes, CODES), (_too_gappy, "too many missing")):
        reasons |= dict.fromkeys(rule(ticked()), reason)

    decided = {
        column.column: replace(
            column.column,
            reason=reason,
            is_label=bool(reason and len(column.known)) and column.is_categorical,
            marker=column.marker,
        )
        for column, reason in reasons.items()
    }
    return [decided[column] if column in decided else _text_role(column) for column in columns]
