"""What one column of numbers is, going by its name and its values."""

import re
from functools import cached_property

import numpy as np

from kmeans_gui.model.arrays import Floats
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.tables.table import Column

IDENTIFIER, COUNTER, DATES, CODES = "an identifier", "a counter", "dates or times", "category codes"
MOST_CATEGORIES = 50

_WORDS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
# These patterns see a name as its lower-case words, with one blank between them.
_IDENTIFIER = re.compile(
    r"\b(?:ids?|uuid|guid|uid|identifier|rownames?|zip|zipcode|postcode|postal|plz|fips|sku|isbn|ean|upc|ssn|iban|"
    r"postleitzahl|codgeo|c[oó]digo|codice|code (?:m 49|région|département|commune|insee)|"
    r"(?:customer|cust|client|user|patient|order|product|item|movie|store|row|object|geo|emp|employee|student)id)\b"
    r"(?! (?:count|rate|ratio|share)\b)|"
    r"(?:\b(?:code|key|phone|telephone|fax|serial)|\w (?:no|nr|number|#)|(?:kunden|artikel|personal)(?:nr|nummer))$|"
    r"^(?:unnamed \d+|index level \d|idx|row|obs|subject(?: #)?|participant)$"
)
_IDENTIFIER_IF_DISTINCT = re.compile(r"^(?:index|no|nr|num|number|#|case|record|sample|customer|account)$|\w num$")
_QUANTITY = re.compile(
    r"\b(?:(?:number|no|nr|num|#) of|count|counts|total|qty|quantity|amount|per|ratings?|scores?|stars|age|size|"
    r"(?:bed|bath)?rooms|beds|baths|children|kids|visits|purchases|orders|items|calls|lines|years|months|weeks|days|hours|"
    r"(?:atomic|mach|reynolds|octane|cetane|copy) number)\b|^(?:n|num|nb|number) \w"
)
_CLASS = re.compile(
    r"\b(?:p?class|classes|labels?|target|cluster|group|segment|species|category|type|outcome|diagnosis|variety|"
    r"cultivar|gender|sex|region|channel|digit|klasse|gruppe)(?: id| no)?$"
)
_CALENDAR = {"month": 12, "day": 31, "weekday": 7, "hour": 24, "minute": 59, "week": 53, "quarter": 4}
_CALENDAR |= {"mnth": 12, "monat": 12, "mois": 12, "hr": 24, "day of week": 7, "day of the week": 7, "dayofweek": 7}
_MONEY = re.compile(r"\b(?:income|salary|wage|price|cost|revenue|sales|gdp)\b")
_YEAR = re.compile(r"\b(?:year|yr|jahr|année|año|anno|season)\b")
_MOMENT = re.compile(r"\b(?:date|datum|datetime|timestamp|time|epoch|dob|created|updated)\b")
_EVENT = re.compile(r"\b(?:date|datum|dob|born|birth|birthday|since|joined|hired|signup)\b")


class Traits:
    """What is known of a column of numbers. Each fact is worked out when first asked for, most from a few rows."""

    def __init__(
        self, column: Column, values: Floats, missing_code: float | None, extremes: tuple[float, float]
    ) -> None:
        self.column, self.missing_code = column, missing_code
        self.words = " ".join(_WORDS.findall(column.name)).lower()
        self.absent = np.isnan(values) if missing_code is None else np.isnan(values) | (values == missing_code)
        self.known = values[~self.absent] if self.absent.any() else values
        self.low, self.high = extremes if missing_code is None else (float(self.known.min()), float(self.known.max()))

    @cached_property
    def is_whole(self) -> bool:
        first = self.known[:50].tolist()
        return all(map(float.is_integer, first)) and bool((self.known == np.rint(self.known)).all())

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
        return 2 <= self.levels <= min(MAX_K if _CLASS.search(self.words) else MOST_CATEGORIES, len(self.known) / 2)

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
        return bool(self.column.cells.head(2000).str.contains(r"^\s*'?0\d{3,}\s*$").any())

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
        if max(ones, int(np.count_nonzero(steps == -1))) >= 0.8 * len(steps) and self.levels > 2:
            return True
        if span <= 1.25 * count and count >= (10 if self.low in (0, 1) else 30) and self.levels == count:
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
        return self.levels > 10 and (from_start or (len(runs) > 0 and runs.min() == runs.max()))

    def is_day_number(self, some: Floats) -> bool:
        """A spreadsheet's date that lost its format: 45294 is 3 January 2024."""
        first = 10_000 if _EVENT.search(self.words) else 40_000
        in_range = first <= self.low and self.high <= 48_000 and len(some) >= 15 and not _MONEY.search(self.words)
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
