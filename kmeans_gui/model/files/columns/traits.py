"""What the name and the values of a column of numbers say about it. `roles.py` makes rules of these."""

import re
from functools import cached_property

import numpy as np

from kmeans_gui.model.basics import Floats
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.tables.table import Column, extremes

MOST_CATEGORIES = 50
ENOUGH_ROWS = 12  # With fewer, a pattern in the values may be chance.
_SAMPLE_ROWS = 5000
_COUNTER_SHARE = 0.8  # of the steps from row to row; rows may have been taken out
YEARS, RECENT_YEARS = (1000, 2200), (1900, 2050)
DAY_NUMBERS = (10_000, 55_000)  # a spreadsheet's dates from 1927 to 2050, without their format
RECENT_DAY_NUMBERS = (36_500, 49_000)
_FIRST_TIMESTAMP, _TIMESTAMP_SPREAD = 1e8, 3  # seconds, or smaller units, since 1970

_WORDS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
# These patterns see a name as its lower-case words, with one blank between them.
ID = (
    r"\b(?:ids?|uuid|guid|uid|identifier|rownames?|zip|zipcode|postcode|postal|plz|fips|sku|isbn|ean|upc|ssn|iban|"
    r"postleitzahl|codgeo|c[oó]digo|codice|code (?:m 49|région|département|commune|insee)|"
    r"(?:customer|cust|client|user|patient|order|product|item|movie|store|row|object|geo|emp|employee|student)id)\b|"
    r"(?:\bcode|\w (?:no|nr|#)|(?:kunden|artikel|personal)(?:nr|nummer))$|"
    r"^(?:unnamed \d+|index level \d|idx|row|obs|subject(?: #)?|participant)$"
)
KEY = r"^(?:index|no|nr|#|case|record|sample|customer|account)$|\b(?:key|serial|num|number)$"
PHONE = r"\b(?:phone|telephone|mobile|fax)$"
CLASS = (
    r"\b(?:p?class|classes|labels?|target|cluster|group|segment|species|category|type|outcome|diagnosis|variety|"
    r"cultivar|gender|sex|region|channel|digit|klasse|gruppe)(?: id| no)?$"
)
# Outcomes, and who or where a row is. Segments are described by these, and not made of them.
DESCRIBING = (
    r"^(?:class|label|target|outcome|y|response|churn(?:ed)?|exited|attrition|survived|(?:is )?fraud|gender|sex|"
    r"(?:location|region|country|state|city)\b.*)$"
)
YEAR = r"\b(?:year|yr|yyyy|jahr|année|año|anno|season)\b"
DATE = r"\b(?:date|dt|datum|datetime|timestamp|epoch|dob|born|birth|birthday|joined|hired|signup|created|updated)\b"
TIME = rf"{DATE}|\btime\b"
# A word that makes the column an amount of something: "minutes on phone", "lines of code", "class size".
_AMOUNT = re.compile(
    r"\b(?:counts?|total|qty|quantity|amount|rate|ratio|share|ratings?|scores?|stars|age|size|weight|(?:bed|bath)?rooms|"
    r"beds|baths|children|kids|visits|purchases|orders|items|calls|lines|years|months|weeks|days|hours|minutes|seconds|"
    r"price|cost|per|(?:number|no|nr|num|#) of|(?:atomic|mach|reynolds|octane|cetane|copy) number)\b|"
    r"^(?:n|num|nb|number) \w"
)
_CALENDAR = {"year": 99, "month": 12, "day": 31, "weekday": 7, "hour": 24, "minute": 59, "week": 53, "quarter": 4}
_CALENDAR |= {"mnth": 12, "monat": 12, "mois": 12, "hr": 24, "day of week": 7, "day of the week": 7, "dayofweek": 7}


def words_of(name: str) -> str:
    """`raceId` and `RACE_ID` as `race id`."""
    return " ".join(_WORDS.findall(name)).lower()


class Traits:
    """Each fact is worked out when first asked for, most of them from the first rows."""

    def __init__(self, column: Column, values: Floats) -> None:
        self.column, self.words = column, words_of(column.name)
        self.absent = np.isnan(values)
        if column.missing_code is not None:
            self.absent |= values == column.missing_code
        self.known = values[~self.absent] if self.absent.any() else values
        self.sample = self.known[:_SAMPLE_ROWS]
        self.low, self.high = (
            column.extremes if column.missing_code is None or self.absent.all() else extremes(self.known)
        )
        self.is_whole = (
            self.low.is_integer() and self.high.is_integer() and not (self.known != self.known.round()).any()
        )
        self.has_enough_rows = len(self.known) >= ENOUGH_ROWS

    @cached_property
    def is_amount(self) -> bool:
        has_unit = self.column.unit and not re.fullmatch(YEAR, self.column.unit)
        return bool(has_unit or _AMOUNT.search(self.words)) and not self.words.endswith(" id")

    def named(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.words)) and not self.is_amount

    def within(self, low: float, high: float) -> bool:
        """Whether it holds whole numbers in this range, or 0 for "none"."""
        return (
            self.is_whole and low <= self.high <= high and self.sample.min(where=self.sample != 0, initial=low) >= low
        )

    @cached_property
    def levels(self) -> float:
        """How many distinct whole numbers there are; infinite for fractions, and for numbers far apart."""
        if not self.is_whole or self.high - self.low > max(len(self.known), _SAMPLE_ROWS):
            return np.inf
        return int(np.count_nonzero(np.bincount((self.known - self.low).astype(np.intp))))

    @cached_property
    def is_distinct(self) -> bool:
        return len(np.unique(self.sample)) == len(self.sample)

    @property
    def is_categorical(self) -> bool:
        most = MAX_K if self.low in (0, 1) and re.search(CLASS, self.words) else MOST_CATEGORIES
        return 1 < self.levels <= min(most, len(self.known) / 2)

    @property
    def is_numbered(self) -> bool:
        """Whether it holds 1, 2, 3 or 0, 1, 2, with at most half of the numbers unused."""
        return self.low in (0, 1) and self.is_categorical and 2 * self.levels > self.high

    @property
    def is_flag(self) -> bool:
        return self.high == 1 and self.low >= -1 and self.levels == 2 and self.has_enough_rows and not self.is_amount

    def has_digits(self, least: int) -> bool:
        """Whether all its numbers have the same count of digits, and at least this many."""
        return self.is_whole and self.low > 0 and least <= len(f"{self.low:.0f}") == len(f"{self.high:.0f}")

    def has_leading_zeros(self) -> bool:
        cells = self.column.cells
        return self.is_whole and cells is not None and cells.head(_SAMPLE_ROWS).str.contains(r"^\s*'?0\d{3,}\s*$").any()

    def counts_rows(self) -> bool:
        if not self.is_whole or self.is_amount or self.levels < 3 or len(self.known) < 5:
            return False
        steps = np.diff(self.sample)
        if max(np.mean(steps == 1), np.mean(steps == -1)) >= _COUNTER_SHARE:
            return True
        if not self.has_enough_rows or self.levels != self.high - self.low + 1:
            return False
        shuffled = self.levels == len(self.known)
        restarting = ((steps == 1) | (self.sample[1:] == self.low)).all() and np.mean(steps == 1) > np.mean(steps == 0)
        blocks = np.diff(np.flatnonzero(steps))  # A sorted measurement has blocks of uneven length.
        in_blocks = len(blocks) >= ENOUGH_ROWS and steps.min() == 0 and not np.ptp(blocks)
        return bool(in_blocks or (self.low in (0, 1) and (shuffled or restarting)))

    def tells_time(self) -> bool:
        """Whether it holds timestamps, or the even ticks of a clock."""
        if _FIRST_TIMESTAMP <= self.low <= self.high < _TIMESTAMP_SPREAD * self.low:
            return True
        if not self.has_enough_rows or (tick := np.median(steps := np.diff(self.sample))) <= 0:
            return False
        return bool(np.isclose(steps, tick, atol=0).mean() >= _COUNTER_SHARE)

    def is_part_of_date(self) -> bool:
        return self.words in _CALENDAR and self.within(0, _CALENDAR[self.words])

    def is_yyyymmdd(self) -> bool:
        if not self.within(RECENT_YEARS[0] * 10_000, RECENT_YEARS[1] * 10_000):
            return False
        month, day = np.divmod(self.sample[self.sample != 0] % 10_000, 100)
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
