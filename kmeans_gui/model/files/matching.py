"""Reading a second table by the rules of the fitted one: its decimal mark, missing words, units and codes."""

from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.model.basics import Floats, KMeansError
from kmeans_gui.model.files.columns.missing_codes import NOTE_WORDS, code_notes, with_codes
from kmeans_gui.model.files.columns.notations import in_fitted_notation
from kmeans_gui.model.files.columns.numbers import Survey, parse
from kmeans_gui.model.files.columns.units import decades_apart, rescaled, shared_word, signs_in, standard
from kmeans_gui.model.files.context import quoted, spaced
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import MIXED, Column, Decimal, Table

_SAME_SIZE = 0.5  # decades: a factor of about three


def _parsed(column: Column, mark: Decimal, missing: tuple[str, ...] = ()) -> Floats:
    assert column.cells is not None
    return parse(column.cells.str.strip_chars().str.strip_suffix(column.unit or ""), mark, missing).values


def _unit(column: Column) -> str:
    """A session of format 1 stored no units, but its cells show them."""
    if column.unit is not None or column.cells is None:
        return column.unit or ""
    numbers = column.cells.filter(present(column, codes_are_missing=False))
    return " and ".join({standard(sign): sign for sign in signs_in(numbers)}.values()) or shared_word(numbers)


def _missing_words(column: Column, table: Table) -> tuple[str, ...]:
    """A session of format 1 stored none either. They are the cells that were left without a number."""
    has_shifted_rows = any(other.reason == "surplus cells" for other in table.columns)
    if column.unit is not None or column.cells is None or has_shifted_rows:
        return table.missing
    return tuple(column.cells.filter(~present(column, codes_are_missing=False)).drop_nulls().unique().str.strip_chars())


def _read_plainly(column: Column, mark: Decimal, missing: tuple[str, ...]) -> Column:
    """With the fitted table's words for "missing", and without the codes that were guessed from this one."""
    values = column.numbers
    if values is None:  # It may be text only for those words.
        assert column.cells is not None
        numbers = parse(column.cells, mark, missing)
        if numbers.unread.sum() > np.isfinite(numbers.values).sum():
            return column
        return replace(column, values=numbers.values, reason="", is_label=False)
    if column.other_codes:
        typed = _parsed(column, mark)
        values = np.where(np.isin(typed, column.other_codes), typed, values)
    if missing:
        values = np.where(np.isin(values, parse(pl.Series(missing), mark).values), np.nan, values)
    return replace(column, values=values, missing_code=None, other_codes=(), hint="")


def _with_mark(column: Column, mark: Decimal, fitted: Floats, notes: list[str]) -> Column:
    """Cells such as 1.234 take the fitted table's mark, unless their column or their size shows the other."""
    if column.cells is None or column.numbers is None:
        return column
    point, comma, _ = Survey(column.cells.gather(spaced(len(column), 1)).to_frame()).decimal_evidence()
    if (comma if mark == "." else point).any():
        return column
    values = np.where(np.isnan(column.numbers), np.nan, _parsed(column, mark))
    changed = np.abs(values - column.numbers) > 0
    if not abs(decades_apart(values[changed], fitted)) < abs(decades_apart(column.numbers[changed], fitted)):
        return column
    word = "point" if mark == "." else "comma"
    notes.append(f"{quoted(column.name)} is read with a decimal {word}, as the clustered table was.")
    return replace(column, values=np.where(changed, values, column.numbers))


def _in_unit(column: Column, wanted: str, fitted: Floats, source: str, notes: list[str]) -> Column:
    """Numbers with no unit pass for any, but beside percentages their size must tell 12 from 0.12."""
    own, values = _unit(column), column.numbers
    units = {standard(own), standard(wanted)}
    if values is None or len(units) == 1 or ("" in units and "%" not in units and column.reason != MIXED):
        return column
    if units == {"", "%"}:
        factor = 100 if wanted else 1 / 100
        if np.isnan(apart := decades_apart(values, fitted)):
            return column
        middle = np.nanmedian(values)
        fitting = [scale for scale in (1, factor) if fitted.min() <= scale * middle <= fitted.max()]
        if len(fitting) != 1:
            fitting = [scale for scale in (1, factor) if abs(apart + np.log10(scale)) < _SAME_SIZE]
        if fitting == [1]:
            return column
        if fitting:
            change = "fractions, read as percentages" if wanted else "percentages, read as fractions"
            notes.append(f"{quoted(column.name)} holds {change} to match the clustered table.")
            return rescaled(column, present(column, codes_are_missing=True), factor, wanted)
    raise KMeansError(
        f"In {source}, {quoted(column.name)} is in {own or 'plain numbers'}, but it was clustered in "
        f"{wanted or 'plain numbers'}. Convert it, and check the file again."
    )


def matched_setup(setup: Setup, table: Table) -> Setup:
    """`setup` for a second table, whose columns are matched by name, whatever their order, case or padding.

    The table in the result is read by the fitted table's rules, and its notes say how.
    """
    by_name = {column.name.strip().casefold(): column for column in table.columns}
    by_name |= {column.name: column for column in table.columns}

    def namesake(name: str) -> Column | None:
        former = setup.table.column(name).former_name or name
        spellings = (former, name, former.strip().casefold(), name.strip().casefold())
        return next((by_name[one] for one in spellings if one in by_name), None)

    found = {name: namesake(name) for name in setup.columns}
    if lacking := [name for name, column in found.items() if column is None]:
        raise KMeansError(f"{table.name} lacks the clustered columns {', '.join(lacking[:8])}. Add or rename them.")
    notes, matched = [note for note in table.notes if NOTE_WORDS not in note], {}
    for name, column in found.items():
        fitted = setup.table.column(name)
        if column is None or fitted.values is None or table.picture:
            continue
        usual = fitted.values[present(fitted, codes_are_missing=True)].astype(np.float64, copy=False)
        column = in_fitted_notation(column, fitted, table.decimal, setup.table.missing)
        column = _read_plainly(column, table.decimal, _missing_words(fitted, setup.table))
        if table.decimal != setup.table.decimal:
            column = _with_mark(column, setup.table.decimal, usual, notes)
        column = with_codes(column, fitted.missing_codes)
        matched[column.name] = _in_unit(column, _unit(fitted), usual, table.name, notes)
    columns = [matched.get(column.name, column) for column in table.columns]
    notes += code_notes(list(matched.values())) if setup.codes_are_missing else []
    names = tuple(column.name for column in found.values() if column is not None)
    filtered = {condition: namesake(condition.column) for condition in setup.conditions}
    notes += [f"It lacks the column of the filter {one.words}." for one, column in filtered.items() if column is None]
    notes += [f'"{one.words}" holds only for the clustered table, not for these rows.' for one in setup.exclusions]
    conditions = tuple(replace(one, column=column.name) for one, column in filtered.items() if column is not None)
    table = table.with_columns(columns, notes)
    return replace(setup, table=table, columns=names, erased=b"", treatments=(), conditions=conditions, exclusions=())
