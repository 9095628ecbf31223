"""Which columns start ticked. Only sure evidence unticks one; a guess becomes a hint beside it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from kmeans_gui.model.basics import Progress
from kmeans_gui.model.files.columns import traits
from kmeans_gui.model.files.columns.traits import MOST_CATEGORIES, Traits
from kmeans_gui.model.files.context import spaced
from kmeans_gui.model.tables.table import COUNTER, DATES, IDENTIFIER, RESULT, Column

CODES, _FLAG, _MOSTLY_EMPTY = "category codes", "yes or no", "mostly empty"
_FEWEST_QUESTIONS, _BULK = 3, 2  # categories start ticked when there are so many, and this many to a measurement
_CODE_DIGITS, _PHONE_DIGITS, _ACCOUNT_DIGITS = 4, 7, 9
_MOST_CODES = 6
_KEY_SCALE = 100  # times the size of the measurements
_USABLE_SHARE = 0.7  # of the rows, which the ticked columns must leave whole
_FEWEST_GAPPY_ROWS = 20

Rule = tuple[str, Callable[[Traits], object]]

# The first rule that holds gives the reason.
_UNTICKED: tuple[Rule, ...] = (
    ("empty", lambda c: not len(c.known)),
    (IDENTIFIER, lambda c: (c.is_whole and c.named(traits.ID)) or (c.words == "id" and c.is_distinct)),
    (IDENTIFIER, lambda c: c.is_whole and c.named(traits.KEY) and (c.is_distinct or c.has_digits(_CODE_DIGITS))),
    (IDENTIFIER, lambda c: c.has_digits(_PHONE_DIGITS) and c.named(traits.PHONE)),
    (IDENTIFIER, Traits.has_leading_zeros),
    ("constant", lambda c: c.low == c.high),
    (CODES, lambda c: c.is_whole and c.named(traits.CLASS) and c.is_categorical),
    (DATES, lambda c: c.within(*traits.YEARS) and c.named(traits.YEAR)),
    (DATES, lambda c: (c.within(*traits.DAY_NUMBERS) or c.within(*traits.YEARS)) and c.named(traits.DATE)),
    (DATES, lambda c: c.named(traits.TIME) and c.tells_time()),
    (DATES, lambda c: c.words.rpartition(" ")[2] in ("date", "datum", "timestamp") and not c.is_amount),
    (DATES, lambda c: c.is_whole and (c.is_part_of_date() or c.is_yyyymmdd())),
    (COUNTER, Traits.counts_rows),
    (_FLAG, lambda c: c.is_flag),
    (_MOSTLY_EMPTY, lambda c: 2 * len(c.known) < len(c.absent)),
)
_HINTED: tuple[Rule, ...] = (
    ("may be years", lambda c: c.within(*traits.RECENT_YEARS)),
    ("may be dates", lambda c: c.within(*traits.RECENT_DAY_NUMBERS)),
    ("may be an identifier", lambda c: c.has_digits(_ACCOUNT_DIGITS)),
    ("may be category codes", lambda c: c.is_numbered and c.levels <= _MOST_CODES and not c.is_flag),
)

_RESULT_NAME = re.compile(r"(?:cluster|cluster_name|distance|outlier_score|outlier|probability|filled_cells)(_\d+|)")
_MONTHS = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE_TEXT = (
    r"(?i)^\s*(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}[-/ ]?[qmw]\d|\d{4}-\d\d\s*$|"
    rf"(?:\w{{3,9}},? )?(?:\d{{1,2}}\.?[- ])?(?:{_MONTHS})\w*\.?[-, ]+\d)"
)


def _first_that_holds(rules: Sequence[Rule], column: Traits) -> str:
    return next((words for words, holds in rules if holds(column)), "")


def _text_role(column: Column) -> Column:
    assert column.cells is not None
    sample = column.cells.gather(spaced(len(column), 1)).drop_nulls()
    if 2 * sample.str.contains(_DATE_TEXT).sum() > len(sample):
        return replace(column, reason=DATES)
    most = min(MOST_CATEGORIES, max(len(column) // 2, 2))
    is_label = sample.n_unique() <= 2 * most and 1 < column.cells.drop_nulls().n_unique() <= most
    return replace(column, reason="text", is_label=is_label)


def _is_question(column: Column, names: set[str]) -> bool:
    """Whether it is a category that most rows answer, and neither a result of ours nor there to describe."""
    if not column.is_label or len(column) < traits.ENOUGH_ROWS or _is_our_result(column.name, names):
        return False
    assert column.cells is not None
    answers = column.cells.gather(spaced(len(column), 1)).fill_null("").str.strip_chars()
    return 2 * (answers != "").sum() > len(answers) and not re.search(traits.DESCRIBING, traits.words_of(column.name))


def _is_our_result(name: str, names: set[str]) -> bool:
    """Whether an export of ours added the column. A `distance` alone is the user's own."""
    found = _RESULT_NAME.fullmatch(name)
    return found is not None and not names.isdisjoint({f"cluster_name{found[1]}", f"outlier_score{found[1]}"})


def _nameless_ends(ticked: Sequence[Traits], width: int) -> dict[Traits, str]:
    """Data archives put a row's key or class first or last, with no name, beside measurements on another scale."""
    reasons = {}
    for end in (column for column in ticked if column.words in ("column 1", f"column {width}") and column.is_whole):
        others = [column for column in ticked if column is not end]
        if end.words == "column 1" and others:
            names_rows = end.is_distinct and not others[0].words.startswith("column ")
            towers = len(others) > 2 and 2 * sum(end.low > _KEY_SCALE * abs(c.high) for c in others) > len(others)
            reasons[end] = IDENTIFIER if names_rows or towers else ""
        alike = len([column for column in others if column.is_whole and end.high / 2 <= column.high <= end.high * 2])
        if end.is_categorical and (end.is_numbered or end.levels == 2) and len(others) > max(2 * alike, 1):
            reasons[end] = CODES
    return reasons


def _too_gappy(columns: Sequence[Traits]) -> list[Traits]:
    """The emptiest columns, as far as they would leave too few whole rows."""
    if not any(column.absent.any() for column in columns) or (rows := len(columns[0].absent)) < _FEWEST_GAPPY_ROWS:
        return []
    fullest_first = sorted(columns, key=lambda column: -len(column.known))
    fullest = len(fullest_first[0].known)
    is_in_reach = fullest >= _USABLE_SHARE * rows
    enough = _USABLE_SHARE * (rows if is_in_reach else fullest)
    always_kept = 1 if is_in_reach and len(columns) > 2 else 2
    whole, left_out = np.ones(rows, np.bool_), []
    for rank, column in enumerate(fullest_first):
        before, after = (int(np.count_nonzero(mask)) for mask in (whole, whole & ~column.absent))
        if rank >= always_kept and after < min(before, enough):
            left_out.append(column)
        else:
            whole &= ~column.absent
    return left_out


def with_roles(columns: Sequence[Column], progress: Progress) -> list[Column]:
    """The same columns with their reasons and hints, and marked where they may serve as known labels."""
    names = {column.name for column in columns}
    reasons: dict[Traits, str] = {}
    for index, column in enumerate(columns):
        progress(index / len(columns))
        if column.numbers is not None:
            facts = Traits(column, column.numbers)
            known = column.reason or RESULT * _is_our_result(column.name, names)
            reasons[facts] = known or _first_that_holds(_UNTICKED, facts)

    def having(*some: str) -> list[Traits]:
        return [facts for facts, reason in reasons.items() if reason in some]

    decided = {column: _text_role(column) for column in columns if column.values is None}
    questions = [column for column, role in decided.items() if _is_question(role, names)]
    is_survey = len(questions) >= _FEWEST_QUESTIONS and len(questions) + len(having(_FLAG)) > _BULK * len(having(""))
    if is_survey or len(having(_FLAG)) > len(having("")):
        reasons |= dict.fromkeys((c for c in having(_FLAG) if not c.named(traits.DESCRIBING)), "")
    if is_survey:
        decided |= {column: replace(decided[column], reason="") for column in questions}
    if not (having("") or is_survey):  # They are all that there is to cluster.
        reasons |= dict.fromkeys((c for c in having(COUNTER, DATES, _MOSTLY_EMPTY) if not c.column.reason), "")
    reasons |= _nameless_ends(having(""), len(columns))
    reasons |= dict.fromkeys(_too_gappy(having("")), "too many missing")

    hints = {
        c: _first_that_holds(_HINTED, c) for c in having("") if c.is_whole and c.has_enough_rows and not c.is_amount
    }
    if 2 * sum(map(bool, hints.values())) > len(having("")):  # Such as a survey: no column stands out.
        hints = {}
    for facts, reason in reasons.items():
        hint = "" if reason else facts.column.hint or hints.get(facts, "")
        is_label = bool(reason) and facts.is_categorical and (reason != RESULT or "cluster" in facts.words)
        if (reason, hint, is_label) != (facts.column.reason, facts.column.hint, False):
            decided[facts.column] = replace(facts.column, reason=reason, hint=hint, is_label=is_label)
    return [decided.get(column, column) for column in columns]
