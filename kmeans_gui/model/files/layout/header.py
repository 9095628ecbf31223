"""Finding the header and the first row of data, below titles and above units."""

import re

import numpy as np

from kmeans_gui.model.basics import Floats, Ints, Mask
from kmeans_gui.model.files.columns.numbers import RULE, Kind, Survey
from kmeans_gui.model.files.columns.units import UNIT_WORD
from kmeans_gui.model.files.context import HEAD_ROWS, Grid, Reading, picked, quoted, spaced
from kmeans_gui.model.files.layout.usual_row import UsualRow
from kmeans_gui.model.files.options import AmbiguousTable

_UNIT = re.compile(
    rf"{UNIT_WORD.pattern}|[(\[].*[)\]]|-+|in .*|pcs|units?|count|points|value|anzahl|"
    r"int(?:eger)?|float|double|real|numeric|number|string|text|continuous|categorical",
    re.IGNORECASE,
)
_YEARS, _YEAR_LIKE = (1700, 2200), (1200, 2800)
_CENTURY = 100
_SOME, _MOST, _NEARLY_ALL = 0.6, 0.7, 0.9  # shares of the cells of a row or column
_LONG_RUN = 6  # numbers in order or in equal steps; fewer may be chance
_MOST_DETAILS, _FEW_DETAILS = 30, 10  # rows such as `Rows,150` above a header
_SENTENCE = 4  # words
_MOST_LINES_UNDER = 4  # of units and descriptions, between a header and its data
_WHOLE = re.compile(r"-?\d+|\d{4} ?[*†(\[].*")  # A year may have a footnote.


def _is_year(values: Floats) -> Mask:
    return (values >= _YEARS[0]) & (values <= _YEARS[1]) & (values == np.round(values))


def _in_equal_steps(values: Floats) -> bool:
    steps = np.diff(values)
    return len(steps) > 0 and steps[0] != 0 and bool(np.allclose(steps, steps[0]))


def _in_order(values: Floats) -> bool:
    return bool((np.diff(values) > 0).all() or (np.diff(values) < 0).all())


class Head:
    """The first rows that are not blank, and a sample of the others. Positions count within them."""

    def __init__(self, grid: Grid, rows: Ints, reading: Reading) -> None:
        self._grid, self._reading = grid, reading
        head = len(spaced(min(len(rows), HEAD_ROWS), grid.cells.width))
        self.rows = rows[:head]
        sample = np.concatenate([self.rows, rows[head:][spaced(len(rows) - head, grid.cells.width)]])
        survey = Survey(picked(grid.cells, sample), reading.options.missing)
        self._kinds, self._values = survey.kinds, survey.values
        self._kinds[(survey.matches(RULE) | (self._kinds == Kind.EMPTY)).all(axis=1)] = 0
        self.usual = UsualRow.of(self._kinds)
        self._numbered: set[int] = set()

    def words(self, at: int) -> list[str]:
        return [" ".join((cell or "").split()) for cell in self._grid.cells.row(int(self.rows[at]))]

    def find(self) -> tuple[int | None, int]:
        """The position of the header, if there is one, and that of the first row of data."""
        stated = self._reading.options.header_row
        if stated:
            if stated - 1 != self.rows[0]:
                place = self._reading.place([stated - 1])
                raise AmbiguousTable(
                    f"{self._reading.name} has nothing on {place}. Choose the header row.", "header_row"
                )
            return 0, self._below(0)
        first = self._first_data()
        if first is None:
            wide = np.flatnonzero(self.usual.is_wide(self._kinds[: len(self.rows)]))
            at = int(wide[0]) if len(wide) else 0
            return (None, at) if stated == 0 else (at, at + 1)
        header = None if stated == 0 else self._best_header(0, first)
        if stated is None and (later := self._header_after_details(header, first)) is not None:
            header = later
        if header is not None:
            return header, self._below(header)
        while first and self.rows[first] - self.rows[first - 1] == 1 and self._is_sparse_data(first - 1):
            first -= 1
        return None, first

    def _is_sparse_data(self, at: int) -> bool:
        kinds, row, fields = self._kinds[at], int(self.rows[at]), self._grid.fields
        words, numbers = self.usual.count(kinds, Kind.TEXT), self.usual.count(kinds, Kind.NUMBER)
        if self.usual.is_wide(kinds):
            return bool(numbers or not words)
        return bool(numbers and not words) and (row >= len(fields) or fields[row] >= self.usual.filled)

    def _first_data(self) -> int | None:
        for at in np.flatnonzero(self.usual.is_data(self._kinds[: len(self.rows)])).tolist():
            if len(self._numbered) == 2 or self._reading.options.header_row == 0:
                return at
            if not (self._numbers_are_names(at) or (self._has_empty_corner(at) and self._has_row_names())):
                return at
            self._numbered.add(at)
        return None

    def _numbers_are_names(self, at: int) -> bool:
        """Years, wavelengths, or the 0, 1, 2 that pandas writes, above numbers of another sort."""
        kinds = self._kinds[at]
        columns = kinds == Kind.NUMBER
        if at and self.rows[at] - self.rows[at - 1] == 1 and self.usual.is_all_words(self._kinds[at - 1]):
            unlabelled = (kinds[self.usual.always & ~self.usual.numeric] == Kind.EMPTY).any()
            if not unlabelled and np.count_nonzero(self._kinds[at - 1, 1:]) >= np.count_nonzero(kinds[1:]):
                return False  # It is simply the first row under a header.
        below = self._values[at + 1 :][self.usual.is_data(self._kinds[at + 1 :])][:, columns]
        if not len(below):
            return False
        names, following, known = self._values[at, columns], below[0], ~np.isnan(below)
        whole = all(_WHOLE.fullmatch(word) for word in np.array(self.words(at))[columns])
        if whole and _is_year(names).all():
            if len(names) > 2 and _in_equal_steps(names) and not _in_equal_steps(following):
                return True
            if len(names) == 2 and names[1] == names[0] + 1 and (np.abs(below - names) < _CENTURY).mean() < _MOST:
                return True
            unlike = 2 * ((below > _YEAR_LIKE[0]) & (below < _YEAR_LIKE[1])).sum() < known.sum()
            if unlike and (len(names) > 1 or Kind.TEXT in kinds):
                return True
        outside = (names < np.fmin.reduce(below)) | (names > np.fmax.reduce(below))
        foreign = outside | (whole & (2 * (known & (below != np.round(below))).sum(axis=0) > len(below)))
        titled = bool(self.usual.count(kinds, Kind.TEXT) or (self.usual.always[0] and kinds[0] == Kind.EMPTY))
        if len(names) == 2 and not titled:
            if (
                whole
                and names.tolist() == [0, 1]
                and foreign.all()
                and len(below) >= _LONG_RUN
                and Kind.TEXT not in kinds
            ):
                raise self._unsure(at)
            return False
        counts = names[0] in (0, 1) and names[-1] - names[0] == len(names) - 1
        if _in_equal_steps(names) and not (len(names) > 2 and _in_equal_steps(following)):
            return len(names) > _LONG_RUN or (
                whole and foreign.mean() > _SOME and (titled or (counts and len(below) >= _LONG_RUN))
            )
        return (
            len(names) > _LONG_RUN + 1
            and _in_order(names)
            and not _in_order(following)
            and foreign.mean() > _NEARLY_ALL
        )

    def _unsure(self, at: int) -> AmbiguousTable:
        line, text = int(self.rows[at]), ", ".join(filter(None, self.words(at)))
        return AmbiguousTable(
            f"In {self._reading.name}, {self._reading.place([line])} ({quoted(text)}) may be the header or data. "
            f"Set the header row to {line + 1}, or to 0 for none.",
            "header_row",
        )

    def _has_empty_corner(self, at: int) -> bool:
        """R and pandas leave the first cell of the header empty, above row names that are all there."""
        first = self._kinds[:, 0]
        return at == 0 and not first[0] and bool(first[1:].all() and self._kinds[0, 1:][self.usual.used[1:]].all())

    def _has_row_names(self) -> bool:
        first = self._values[1 : len(self.rows), 0]
        return len(first) > 3 and (not self.usual.numeric[0] or (_in_order(first) and not (first % 1).any()))

    def _could_be_header(self, at: int) -> bool:
        kinds, usual = self._kinds[at], self.usual
        if at in self._numbered or (self._has_empty_corner(at) and Kind.NUMBER not in kinds and len(kinds) > 1):
            return True
        numbers = self._values[at, (kinds == Kind.NUMBER) & usual.numeric]
        if usual.count(kinds, Kind.TEXT) <= np.count_nonzero(~_is_year(numbers)) or (numbers % 1).any():
            return False
        if self._reading.options.separator == " " and np.flatnonzero(kinds)[-1] > np.flatnonzero(usual.used)[-1]:
            return False  # A sentence, split into words.
        filled = int(np.count_nonzero(kinds))
        return bool(usual.is_all_words(kinds)) or (filled > 1 and 2 * filled >= usual.filled)

    def _is_units(self, at: int) -> bool:
        words = [word for word, numeric in zip(self.words(at), self.usual.numeric, strict=True) if word and numeric]
        return 3 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= 2 * max(len(words), 1)

    def _best_header(self, begin: int, end: int) -> int | None:
        """The row that names most columns. Of two alike it is the lower, unless that explains the upper."""
        best, best_score, best_length = None, (0, 0), 0
        for at in filter(self._could_be_header, range(begin, end)):
            words = np.array(self.words(at))
            score = int(np.count_nonzero(words[self.usual.numeric])), len(set(words[self.usual.used]) - {""})
            length = len(re.findall(r"\w+", " ".join(words)))
            if best is not None and best_score[1] >= score[1]:
                adjoins = self.rows[at] - self.rows[best] == at - best <= _MOST_LINES_UNDER
                # Two cells may be a detail above the header, such as `Report,Sales`, so they need a wider margin.
                describes = adjoins and length > best_length + (0 if score[1] > 2 else 2)
                is_poor_data = score == best_score and self.usual.has_figures(self.words(at))
                if describes or (self.rows[at] - self.rows[best] <= 2 and (self._is_units(at) or is_poor_data)):
                    continue
            if score >= best_score:
                best, best_score, best_length = at, score, length
        return best

    def _header_after_details(self, header: int | None, first: int) -> int | None:
        """Details such as `Rows,150` can look like data. Then the header comes after them."""
        kinds = self._kinds[: len(self.rows)]
        data = self.usual.is_data(kinds)
        for at in range(first + 1, min(len(kinds) - 1, first + _MOST_DETAILS)):
            after_gap = self.rows[at] - self.rows[max(at - 2, first)] > min(2, at - first)
            after_gap &= self.rows[at + 1] - self.rows[at] == 1 and len(kinds[at]) > 1
            if data[at:].sum() <= data[:at].sum() or (data[at] and not after_gap):
                continue
            narrower = np.count_nonzero(kinds[:at], axis=1).max() < np.count_nonzero(kinds[at])
            if data[at] and narrower and self._numbers_are_names(at):
                return at
            words = self.words(at)
            if not self.usual.is_all_words(kinds[at]) or len(set(words) - {""}) < _MOST * np.count_nonzero(kinds[at]):
                continue
            if header is not None and (words[1:] == self.words(header)[1:] or self.usual.has_figures(self.words(at))):
                continue
            if after_gap or narrower or (header is None and self.usual.count(kinds[at], Kind.TEXT) > 1):
                return self._best_header(at, at + int(np.argmax(data[at:])))
            if header is None and at < _FEW_DETAILS and len(kinds[at]) > 1:
                raise self._unsure(at)
        return None

    def _below(self, header: int) -> int:
        """The first row of data under a header and its units or descriptions."""
        if header + 2 < len(self.rows) and self.words(header + 2)[0].startswith('{"ImportId"'):  # Qualtrics
            return header + 3
        for at in range(header + 1, len(self.rows)):
            words, numbers = (self.usual.count(self._kinds[at], kind) for kind in (Kind.TEXT, Kind.NUMBER))
            labelled = (self._kinds[at, ~self.usual.numeric] >= Kind.NUMBER).any()
            units = self._is_units(at) and (words > numbers or not (numbers or labelled))
            cells = set(np.array(self.words(at))[self.usual.numeric])
            is_prose = words and min(len(cell.split()) for cell in cells) >= _SENTENCE
            describes = not numbers and (is_prose or (words > 1 and (len(cells) > 1 or not labelled)))
            describes = describes and not self.usual.has_figures(self.words(at))
            explains = units or describes or at in self._numbered
            if at > header + _MOST_LINES_UNDER or not (explains or not self._kinds[at].any()):
                return at
        return len(self.rows)

    def units(self, begin: int, end: int) -> dict[int, list[str]]:
        """By column, the units that these rows under the header give."""
        if self._reading.options.separator == " ":  # Blanks do not show which columns have no unit.
            return {}
        rows = (self.words(at) for at in range(begin, end) if self._is_units(at))
        bare = ((index, word.strip("()[]").removeprefix("in ")) for row in rows for index, word in enumerate(row))
        return {index: [word] for index, word in bare if UNIT_WORD.fullmatch(word)}

    def names(self, header: int) -> list[str]:
        """The header's words. A row of group names above it tells apart those that are empty, repeated or units."""
        names = self.words(header)
        names[0] = re.sub(r"^[#%] +(?=\S)", "", names[0])
        if not header or self.rows[header] - self.rows[header - 1] > 1 or self._reading.options.separator == " ":
            return names
        groups, group = self.words(header - 1), ""
        if sum(map(bool, groups)) < 2 or Kind.NUMBER in self._kinds[header - 1][~_is_year(self._values[header - 1])]:
            return names
        distinct, counts = np.unique(names, return_counts=True)
        repeated = set(distinct[counts > 1])
        for index, (above, name) in enumerate(zip(groups, names, strict=True)):
            group = above or group
            is_vague = name in repeated or (above and _UNIT.fullmatch(name))
            names[index] = above if not name else f"{group} {name}".strip() if is_vague else name
        return names
