"""Choosing rows: conditions on their values, and sets of rows that are left out."""

import operator
import re
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from kmeans_gui.model.basics import KMeansError, Mask
from kmeans_gui.model.tables.answers import folded
from kmeans_gui.model.tables.rowsets import RowSet
from kmeans_gui.model.tables.scaling import present
from kmeans_gui.model.tables.table import DATES, Column, Table
from kmeans_gui.model.words import listed

Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISON = re.compile(r"==?|!=|<=?|>=?")
_ISO_DAY = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)")


@dataclass(frozen=True)
class Exclusion:
    """Rows that the user left out by hand."""

    words: str  # how they were chosen, as the window shows it
    rows: RowSet


@dataclass(frozen=True)
class Condition:
    """What a row must meet to be clustered. A missing cell meets only `!=`."""

    column: str
    comparison: Comparison
    value: float | str

    @property
    def words(self) -> str:
        return f"{self.column} {self.comparison} {self.value if isinstance(self.value, str) else f'{self.value:,.12g}'}"

    def is_met(self, table: Table, codes_are_missing: bool) -> Mask:
        column = table.column(self.column)
        if isinstance(self.value, str) and self.comparison in _ORDERINGS:
            met = np.array([*(_ORDERINGS[self.comparison](day, self.value) for day in _days(column)), False])
            return met[column.categories[0]]
        if isinstance(self.value, str):
            codes, words = column.categories
            met = np.array([*(folded(word) == folded(self.value) for word in words), False])[codes]
        elif column.values is None:
            raise KMeansError(f"The column {self.column!r} of {table.name} holds text, so {self.words} cannot be met.")
        else:
            compare = _ORDERINGS.get(self.comparison, operator.eq)
            met = compare(column.values, self.value) & present(column, codes_are_missing)
        return ~met if self.comparison == "!=" else met


def _days(column: Column) -> list[str]:
    """The day of each of a column's values, in ISO's notation, which sorts as text."""
    days = []
    for word in column.categories[1]:
        if not (day := _ISO_DAY.match(word)):
            raise KMeansError(
                f"Dates are compared only if all are written as 2026-12-31, and {column.name!r} has {word!r}. "
                "Rewrite it, or filter on a column of numbers such as the days since each date."
            )
        days.append(day[0])
    return days


def _number(typed: str, table: Table, column: Column) -> float:
    """With the table's own decimal mark, or a point. Thousands may be set apart by blanks or by the other mark."""
    bare = re.sub(r"[\s_']", "", typed.removesuffix(column.unit or "").removeprefix(column.unit or ""))
    other = re.escape("," if table.decimal == "." else ".")
    bare = re.sub(other, "", bare) if re.fullmatch(rf"-?[1-9]\d{{0,2}}({other}\d{{3}})+([.,]\d+)?", bare) else bare
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", bare, re.IGNORECASE):
        raise KMeansError(f"The column {column.name!r} holds numbers, and {typed!r} is none. Give a number.")
    return float(bare.replace(",", "."))


def condition_on(table: Table, name: str, comparison: Comparison, typed: str) -> Condition:
    """The condition that a user means, or a refusal that says why none can be."""
    column, typed = table.column(name), typed.strip()
    if column.values is not None:
        return Condition(name, comparison, _number(typed, table, column))
    if comparison in _ORDERINGS and column.reason == DATES:
        if not _ISO_DAY.fullmatch(typed):
            raise KMeansError(f"The column {name!r} holds dates, and {typed!r} is none. Write it as 2026-12-31.")
        _days(column)
        return Condition(name, comparison, typed)
    if comparison in _ORDERINGS:
        raise KMeansError(f"The column {name!r} holds text, which has no {comparison}. Use = or !=.")
    words = column.categories[1]
    if (value := next((word for word in words if folded(word) == folded(typed)), None)) is None:
        raise KMeansError(f"No row has {typed!r} in {name!r}. Its values include {listed(words, 8)}.")
    return Condition(name, comparison, value)


def parse_condition(table: Table, text: str) -> Condition:
    """From text such as `Income<100000`. A name or a value may itself hold a comparison sign."""
    splits = [(text[: sign.start()].strip(), sign[0], text[sign.end() :]) for sign in _COMPARISON.finditer(text)]
    if not splits:
        raise KMeansError(f"The condition {text!r} has none of =, !=, <, <=, > and >=. Write it as Income<100000.")
    names = {folded(column.name): column.name for column in table.columns}
    name, sign, value = next((split for split in splits if folded(split[0]) in names), splits[0])
    return condition_on(table, names.get(folded(name), name), cast(Comparison, sign.replace("==", "=")), value)
