"""Numbers and points as people type them, copy them from a spreadsheet, or find them in a textbook."""

import csv
import io
import re
from collections.abc import Iterable
from math import isfinite

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.tables.table import Decimal

Cells = list[list[str]]

_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_NUMBER_OR_FRACTION = re.compile(rf"({_NUMBER})(?:\s*/\s*(0*[1-9]\d*))?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_MAY_BE_THOUSANDS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_POINT = re.compile(r"(?:\b(?!and\b)(\w[\w']{0,40}) *[=:]? *)?[(\[]([^()\[\]]*)[)\]]")
# An opening bracket and its numbers, where the line ends or the next point begins.
_UNCLOSED = re.compile(r"(\([-+\u2212\d.,;/ ]{0,200}\d)(?=[ ,;]*(?:$|(?:\b[^\W\d][\w']{0,40} *[=:]? *)?\())", re.M)
_NAME_AND_REST = re.compile(r"(?:([^\W\d][\w']{0,40})[\s:=,;]+)?(.*)", re.S)
_AND = re.compile(r",?\s(?:and|&)\s")
MOST_BARE_COORDINATES = 3  # more numbers on a line, with no name or brackets, are points of one coordinate each
# In order of precedence. A bare comma comes last, as beside any other separator it is a decimal mark.
_SEPARATORS = r"[;|]", r",\s|\s,", r"\s+", ","


def _plain(text: str) -> str:
    return text.strip().translate(_MINUS_SIGNS)


def is_number(text: str) -> bool:
    return bool(_NUMBER_OR_FRACTION.fullmatch(_plain(text)))


def decimal_mark(cells: Iterable[str], usual: Decimal) -> Decimal:
    """The mark of the first number that can be read in only one way."""
    clear = (one for one in map(_plain, cells) if is_number(one) and not re.fullmatch(_MAY_BE_THOUSANDS, one))
    return next(("," if "," in one else "." for one in clear if "," in one or "." in one), usual)


def typed_number(text: str, decimal: Decimal = ".") -> float:
    """2.5, 2,5 or 5/2. `decimal` is the mark that the user is known to write, and decides only the likes of 1,234."""
    if not (found := _NUMBER_OR_FRACTION.fullmatch(text := _plain(text))):
        raise KMeansError(f"{text[:40]!r} is not a number. Type one such as 2.5, 2,5 or 5/2.")
    if decimal not in text and re.fullmatch(_MAY_BE_THOUSANDS, text):
        small, large = re.sub("[.,]", decimal, text), re.sub("[.,]", "", text)
        raise KMeansError(f"{text} could mean {small} or {large}. Type one of those.")
    if not isfinite(value := float(found[1].replace(",", ".")) / float(found[2] or 1)):
        raise KMeansError(f"{text[:40]} is too large a number.")
    return value


def split_line(line: str) -> list[str]:
    splits = (re.split(separator, line.strip()) for separator in _SEPARATORS)
    return [cell.strip() for cell in next((cells for cells in splits if len(cells) > 1), [line])]


def split_series(line: str) -> list[str]:
    """The items of the likes of `2 4 10`, `{2, 4, 10}` or `A1, A4 and A7`."""
    return split_line(_AND.sub(", ", line).strip("{} "))


def textbook_points(text: str, fewest: int = 2) -> Cells:
    """The name, perhaps empty, and the coordinates of each point in the likes of `A1(2,10), A2 = (2.5; 5)`.

    None are found in the cells of a table, such as `Smith (1990)` or `(1,200)` among other numbers.
    A point has at least `fewest` coordinates. A closing bracket may be missing.
    """
    text = _UNCLOSED.sub(r"\1)", text)
    found = [[name, *split_line(inside)] for name, inside in _POINT.findall(text)]
    points = [cells for cells in found if len(cells) > fewest and any(map(is_number, cells[1:]))]
    in_a_table = points and any(is_number(cell) for cell in re.split(r"[\t\n;,]", _POINT.sub("", text)))
    return [] if in_a_table else points


def bare_points(line: str, width: int) -> Cells:
    """The same for a line with no brackets, such as `A6 6 4`, `2,10` or `2 4 10 12`.

    `width` is the number of coordinates that the other points have, and 0 if there are none.
    """
    name, rest = _NAME_AND_REST.findall(line.strip())[0]
    numbers = [rest] if width == 1 and is_number(rest) else split_series(rest)
    if not all(map(is_number, numbers)):
        return []
    if not name and (width == 1 or (not width and len(numbers) > MOST_BARE_COORDINATES)):
        return [["", number] for number in numbers]
    return [[name, *numbers]] if len(numbers) > 1 or width == 1 else []


def pasted_cells(text: str, *, one_column: bool = False) -> Cells:
    """Rows of cells. With `one_column`, lines such as `2,5` are one number each, and not two."""
    lines = [line for line in text.splitlines() if line.strip()]
    if "\t" not in text:
        return [[line] for line in lines] if one_column and all(map(is_number, lines)) else list(map(split_line, lines))
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    except csv.Error as error:
        raise KMeansError(f"The pasted cells cannot be read: {error}.") from None
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
