"""How the lines of a text file part into cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import clevercsv

from kmeans_gui.model.files.context import Reading
from kmeans_gui.model.files.formats.aligned import Aligned, are_numbers, data_lines
from kmeans_gui.model.files.options import AmbiguousTable

_SAMPLE_LINES, _SAMPLE_LENGTH = 40, 6_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_LONE_NUMBER = re.compile(r"(?:[$€£] ?)?[-+]?(?:\d{1,3}(?:[ ,.]\d{3})+|\d+)(?:[.,]\d+)?(?: ?[%€])?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    padded: bool = False  # blanks may stand between a separator and a quote
    aligned: Aligned | None = None

    def rows(self, lines: Sequence[str]) -> Iterator[list[str]]:
        if self.aligned:
            yield from map(self.aligned.split, lines)
            return
        done = 0
        while done < len(lines):
            begin = done
            reader = self._reader((lines[index] for index in range(begin, len(lines))), strict=True)
            try:
                for row in reader:
                    done = begin + reader.line_num
                    yield row
            except csv.Error:  # A stray quote must not swallow the lines after it.
                line = lines[done].rstrip("\r\n")
                closed = line.count(self.quote) % 2 == 0 and len(line) < csv.field_size_limit()
                yield next(self._reader(iter([line]), strict=False)) if closed else line.split(self.separator)
                done += 1

    def _reader(self, lines: Iterator[str], *, strict: bool) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.padded,
            strict=strict,
        )


def _sample(lines: Sequence[str]) -> list[str]:
    """Lines from below any titles and comments, which would sway the detector."""
    lines = [line.rstrip("\r\n") for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "%", "```"))] or lines
    fitting = _SAMPLE_LENGTH * len(lines) // max(sum(map(len, lines)), 1)
    return lines[-min(max(fitting, 3), _SAMPLE_LINES) :]


def _is_one_column(lines: Sequence[str], separator: str) -> bool:
    """Whether the commas or blanks are those of lone numbers, as in `price`, `1,5`, `12`."""
    lines = [line.strip() for line in lines if line.strip()]
    numbers = [line for line in lines if _LONE_NUMBER.fullmatch(line)]
    words = [line for line in lines if not _LONE_NUMBER.fullmatch(line)]
    counts = {line.count(separator) for line in numbers}
    if len(numbers) <= len(words) or counts == {0} or any(line.count(separator) in counts - {0} for line in words):
        return False
    if any(line[-1].isdigit() and line[0].isdigit() and separator in line for line in words):
        return False
    if separator == " ":
        return len(counts) > 1 or bool(words) or not all(map(are_numbers, numbers))
    return 0 in counts or any("," not in line for line in words) or any(re.search(r",0\d", line) for line in numbers)


def _is_aligned(lines: Sequence[str], separator: str) -> bool:
    """Whether the tabs only line the cells up, or the commas are decimal marks between blanks."""
    data = data_lines([line.rstrip() for line in lines])
    if separator == ",":
        return 2 * sum(are_numbers(line) and not re.search(r",\s|\s,", line) for line in data) > len(lines)
    rows = [line.split("\t") for line in data]
    doubled = len(set(map(len, rows))) > 1 and len({sum(map(bool, cells)) for cells in rows}) == 1
    padded = sum(any("  " in cell.strip() and are_numbers(cell) for cell in cells) for cells in rows)
    return doubled or 2 * padded > len(lines)


def find_dialect(lines: Sequence[str], reading: Reading) -> Dialect:
    separator = reading.options.separator
    if separator is not None and (len(separator.encode(errors="replace")) != 1 or separator in '"\r\n\\\0'):
        message = f"{separator!r} cannot be a separator. Choose one character, such as a comma, semicolon or tab."
        raise AmbiguousTable(message, "separator")
    if separator is None and (stated := _SEPARATOR_LINE.fullmatch(lines[0])) and stated[1] in ",;\t|:":
        separator = stated[1]
    sample = _sample(lines)
    text = "\n".join(line[:_SAMPLE_LENGTH] for line in sample).replace("\0", "") + "\n"
    found = clevercsv.Detector().detect(text, delimiters=[separator] if separator else list(",;\t| "))
    if separator is None:
        separator = (found and found.delimiter) or " "
        if separator in ", " and _is_one_column(lines, separator):
            separator = "\t"
        elif separator in ",\t" and _is_aligned(lines, separator):
            separator = " "
    reading.settle(separator=separator)
    if separator == " ":
        return Dialect("\t", aligned=Aligned(lines))
    edge = re.escape(separator)
    single = found and found.quotechar == "'" and separator != "'" and re.search(f"'{edge}|{edge} *'", text)
    quote = "'" if single else '"'
    escape = "\\" if found and found.escapechar == "\\" and "\\" + quote in text else None
    return Dialect(separator, quote, escape, padded=bool(re.search(f"{edge} +{quote}", text)))
