"""Turning the cells of a table into columns of numbers or of text."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Ints, Mask
from kmeans_gui.model.engine.parallel import spans, spread
from kmeans_gui.model.files.columns.notations import WRITTEN, Notation, notation_of
from kmeans_gui.model.files.columns.numbers import Kind, Parsed, Survey, parse, without_flags
from kmeans_gui.model.files.columns.units import shared_word, with_unit
from kmeans_gui.model.files.context import Reading, picked, quoted, spaced, stacked
from kmeans_gui.model.files.layout.body import Body
from kmeans_gui.model.files.layout.skipped import data_rows
from kmeans_gui.model.files.options import AmbiguousTable
from kmeans_gui.model.limits import check_size
from kmeans_gui.model.tables.table import Column, Decimal
from kmeans_gui.model.words import listed

_MOST_NOTES, _MOST_EXAMPLES = 12, 3
_MARKED_CELLS = 2000
# Numbers for each word: in a column whose decimal marks count, and in one that starts ticked.
_TRUSTED, _CLEAN = 4, 5
CELLS_AT_ONCE = 100_000


def unique_names(names: Sequence[str]) -> list[str]:
    taken = set(names)
    result: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for index, given in enumerate(names):
        name = base = given or f"column {index + 1}"
        while name in result or (name != given and name in taken):
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base} ({repeats[base]})"
        result[name] = None
    return list(result)


def _unit_words(cells: pl.DataFrame, survey: Survey) -> dict[int, str]:
    """By column, the unit that all its cells have, as in "12 kg"."""
    words = survey.kinds == Kind.TEXT
    candidates = np.flatnonzero(words.any(axis=0) & ~(survey.kinds == Kind.NUMBER).any(axis=0)).tolist()
    units = {index: shared_word(cells.to_series(index).filter(words[:, index])) for index in candidates}
    return {index: unit for index, unit in units.items() if unit}


def _notations(cells: pl.DataFrame, survey: Survey, names: Sequence[str], reading: Reading) -> dict[int, Notation]:
    """By column, how it writes durations or abbreviated numbers."""
    words = survey.kinds == Kind.TEXT
    candidates = np.flatnonzero((words & survey.matches(WRITTEN)).any(axis=0)).tolist() if words.any() else []
    found = {}
    for index in candidates:
        reading.progress(0.5)
        name = names[index] or f"column {index + 1}"
        if notation := notation_of(cells.to_series(index), name, reading.options.missing):
            found[index] = notation
    return found


def _marked_rows(cells: pl.DataFrame) -> Ints:
    """Some rows of each column that have a point or a comma."""
    found = cells.select(
        pl.all().str.contains_any([".", ","]).arg_true().head(max(_MARKED_CELLS // cells.width, 1)).implode()
    )
    return np.unique(np.concatenate([column[0].to_numpy() for column in found.iter_columns()])).astype(np.int64)


def _usual_mark(cells: pl.DataFrame, either: Mask, survey: Survey, reading: Reading) -> Decimal | None:
    """What 1,234 and 1.234 mean in a table that has no other sort of fraction, where the file's kind tells."""
    separator = reading.options.separator
    with_comma = either & survey.matches(",")
    if with_comma.any():
        if (either & ~with_comma).any():
            return "." if separator == "," else None
        if separator == "," or survey.matches("[$£¥₹]")[with_comma].any():
            return "."
        return "," if separator == ";" else None
    if separator == ";":
        return None if either.any() else ","
    beside_hundreds = survey.matches(r"^\D*[1-9]\d\d\D*$")[:, either.any(axis=0)].any()
    return None if beside_hundreds and reading.is_text and separator != "," else "."


def _decimal_marks(
    cells: pl.DataFrame, survey: Survey, sample: Ints, numeric: Ints, body: Body, reading: Reading
) -> list[Decimal]:
    """Each column goes by its own cells, and by the rest of the table where those read either way."""
    trusted = (survey.kinds == Kind.NUMBER).sum(axis=0) >= _TRUSTED * (survey.kinds == Kind.TEXT).sum(axis=0)
    point, comma, either = survey.decimal_evidence()
    may_ask = reading.options.separator != "," and len(sample) < cells.height and len(numeric)
    if may_ask and not (point | comma)[:, trusted].any():
        sample = np.union1d(sample, _marked_rows(cells[:, numeric.tolist()]))
        survey = Survey(cells[sample])
        point, comma, either = survey.decimal_evidence()
    points, commas = point.sum(axis=0), comma.sum(axis=0)
    either &= trusted & (points == commas)
    lead = np.sign(points - commas)[trusted]
    mark = reading.options.decimal
    if stated := mark:
        own: list[Decimal | None] = [
            stated if (p if stated == "." else c) or p == c else "." if p else ","
            for p, c in zip(points, commas, strict=True)
        ]
    else:
        own = [None if p == c else "." if p > c else "," for p, c in zip(points, commas, strict=True)]
        if not reading.is_text:  # A real number in a workbook has a point, whatever the text beside it has.
            real = np.asarray((either & ~survey.matches(",")).any(axis=0))
            own = ["." if is_real else found for is_real, found in zip(real, own, strict=True)]
            either &= ~real
        if lead.any() and (abs(lead.sum()) == np.count_nonzero(lead) or not either.any()):
            mark = "." if lead.sum() >= 0 else ","
        else:
            mark = _usual_mark(cells, either, survey, reading)
    if mark is None and reading.options.is_checked:
        mark = "."
    if mark is None:
        row, column = (int(index[0]) for index in np.nonzero(either))
        typed = cells[int(sample[row]), column].strip()
        sign = "," if "," in typed else "."
        raise AmbiguousTable(
            f"In {reading.name}, {quoted(typed)} on {reading.place([body.rows[sample[row]]])} may have a decimal "
            f"{'comma' if sign == ',' else 'point'} or a thousands mark. Choose the decimal mark: point or comma.",
            "decimal",
        )
    reading.settle(decimal=mark)
    return [own[index] or mark for index in numeric.tolist()]


def _parsed(cells: pl.DataFrame, numeric: Ints, marks: Sequence[Decimal], reading: Reading) -> Parsed:
    values = np.empty((len(numeric), cells.height))
    unread, adorned = np.zeros((2, *values.shape), np.bool_)
    columns = cells.get_columns()
    whole = cells.height <= CELLS_AT_ONCE
    pieces = [
        (mark, same[first:last], begin, end)
        for mark in sorted(set(marks))
        for same in [[at for at, own in enumerate(marks) if own == mark]]
        for first, last in spans(len(same), max(CELLS_AT_ONCE // cells.height, 1))
        for begin, end in spans(cells.height, CELLS_AT_ONCE)
    ]

    def work(index: int) -> None:
        reading.progress(0.5 + 0.4 * index / len(pieces))
        mark, some, begin, end = pieces[index]
        stack = stacked([column if whole else column[begin:end] for column in (columns[numeric[at]] for at in some)])
        for target, part in zip((values, unread, adorned), parse(stack, mark, reading.options.missing), strict=True):
            if target is values or part.any():
                target[some, begin:end] = part.reshape(len(some), -1)

    spread(work, range(len(pieces)))
    return Parsed(values, unread, adorned)


def _unread_note(name: str, cells: pl.Series, rows: Ints, body_rows: Ints, reading: Reading) -> str:
    words = cells.gather(rows[:_MARKED_CELLS]).unique(maintain_order=True)
    count = "1 cell is not a number and counts" if len(rows) == 1 else f"{len(rows):,} cells are not numbers and count"
    examples = ", ".join(map(quoted, words[:_MOST_EXAMPLES])) + ", ..." * (len(words) > _MOST_EXAMPLES)
    return f"In {quoted(name)}, {count} as missing: {examples} on {reading.place(body_rows[rows])} of the file."


def read_columns(body: Body, reading: Reading) -> list[Column]:
    """The columns, with a reason only where the file or the cells give one. Those with no name and no cell go."""
    cells, unflagged = picked(body.cells, body.rows), without_flags(body.cells)
    readable = cells if unflagged is body.cells else picked(unflagged, body.rows)
    sample = spaced(cells.height, cells.width)
    survey = Survey(picked(readable, sample), reading.options.missing)
    if notations := _notations(readable, survey, body.names, reading):
        readable = readable.with_columns(one.rewritten(readable.to_series(index)) for index, one in notations.items())
        survey = Survey(readable[sample], reading.options.missing)
    if suffixes := _unit_words(picked(readable, sample), survey):
        bare = (pl.nth(index).str.strip_chars().str.strip_suffix(unit) for index, unit in suffixes.items())
        readable = readable.with_columns(bare)
        survey = Survey(readable[sample], reading.options.missing)
    numbers, words = ((survey.kinds == kind).sum(axis=0) for kind in (Kind.NUMBER, Kind.TEXT))
    numeric = np.flatnonzero(3 * numbers + 1 >= words)  # Generous: all the cells decide below.
    values, unread, adorned = _parsed(
        readable, numeric, _decimal_marks(readable, survey, sample, numeric, body, reading), reading
    )
    shifted = np.searchsorted(body.rows, body.shifted)
    values[:, shifted], unread[:, shifted] = np.nan, False
    kept, rows = data_rows(body, cells, values, numeric, unread, reading), body.rows
    if not kept.any():
        raise reading.no_rows()
    if not kept.all():
        chosen = np.flatnonzero(kept)
        cells, rows = picked(cells, chosen), rows[chosen]
        values = np.compress(kept, values, axis=1)
        unread, adorned = np.compress(kept, unread, axis=1), np.compress(kept, adorned, axis=1)

    texts = cells.get_columns()
    present = [
        index
        for index, (name, column) in enumerate(zip(body.names, texts, strict=True))
        if name or numbers[index] or (column.null_count() < len(rows) and (column.str.strip_chars() != "").any())
    ]
    check_size(len(rows), len(present))
    position = {index: at for at, index in enumerate(numeric.tolist())}
    columns, unclean = [], []
    for index, name in zip(present, unique_names([body.names[index] for index in present]), strict=True):
        typed, at = texts[index], position.get(index)
        parsed, reason = None if at is None else values[at], body.declared.get(index, "")
        if at is not None and (failed := np.count_nonzero(unread[at])):
            read = int(np.count_nonzero(~np.isnan(values[at])))
            if failed > read:
                parsed = None
            else:
                unclean.append((name, typed, np.flatnonzero(unread[at])))
                reason = reason or ("partly text" if failed > max(2, read // _CLEAN) else "")
        column = Column(name, parsed, typed, reason, unit="")
        stated = [suffixes[index]] if index in suffixes else body.units.get(index, ())
        if parsed is not None and (notation := notations.get(index)):
            stated = [notation.unit] if notation.unit else stated
            reading.notes += [notation.note] if notation.note else []
        if at is not None and parsed is not None and (stated or adorned[at].any()):
            column = with_unit(column, adorned[at], stated, reading)
        columns.append(column)
    reading.notes += [_unread_note(*column, rows, reading) for column in unclean[:_MOST_NOTES]]
    if others := unclean[_MOST_NOTES:]:
        names = listed([quoted(name) for name, _, _ in others])
        total = sum(len(failed) for _, _, failed in others)
        reading.notes.append(f"{total:,} more cells are not numbers and count as missing, in {names}.")
    return columns
