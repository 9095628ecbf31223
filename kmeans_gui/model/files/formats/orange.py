"""Orange's tab files, whose header declares the type and role of each column."""

import re
from dataclasses import replace

from kmeans_gui.model.files.columns.roles import CODES
from kmeans_gui.model.files.context import Grid, Reading
from kmeans_gui.model.files.layout.body import Body, filled_rows
from kmeans_gui.model.tables.table import DATES

_TYPES = dict.fromkeys(("c", "continuous", "n", "numeric", ""), "") | {"t": DATES, "time": DATES}
_TYPES |= {"d": CODES, "discrete": CODES} | dict.fromkeys(("s", "string", "text"), "declared as text")
_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=(?:\\ |\S)*)(?:\s+|$))*")
_PREFIX = re.compile(r"(?=[cmiCDTS]{1,2}#.)([cmi]?)([CDTS]?)([cmi]?)#(.*)")
_HEADER_ROWS = 3


def _reason(kind: str, flags: str) -> str:
    roles = set(flags.split()) & {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
    if roles and _TYPES.get(kind) == "":
        return "the target" if roles & {"class", "c"} else "declared as no feature"
    return _TYPES.get(kind, CODES)  # Otherwise the type is the list of its values.


def read_orange(grid: Grid, reading: Reading) -> Body | None:
    """The body of a table with Orange's three header rows, or None."""
    if grid.cells.height <= _HEADER_ROWS or reading.options.header_row not in (None, 1):
        return None
    names, types, flags = ([(cell or "").strip() for cell in row] for row in grid.cells.head(_HEADER_ROWS).rows())
    known = [kind for kind in types if kind and kind in _TYPES]
    if not known or not all(kind in _TYPES or " " in kind for kind in types):
        return None
    if not all(map(_FLAGS.fullmatch, flags)) or set(known) == {"n"}:
        return None
    rows = filled_rows(grid.cells)
    if not (rows >= _HEADER_ROWS).any():
        raise reading.no_rows()
    reading.settle(header_row=1)
    return Body(grid.cells, rows[rows >= _HEADER_ROWS], names, declared=dict(enumerate(map(_reason, types, flags))))


def with_orange_prefixes(body: Body) -> Body:
    """Orange's one-row header marks a name with its role and type, as in `cD#species`."""
    names, declared, letters = list(body.names), {}, 0
    for index, name in enumerate(names):
        if found := _PREFIX.fullmatch(name):
            names[index], declared[index] = found[4], _reason(found[2].lower(), found[1] + found[3])
            letters += name.index("#")
    # One letter alone may be part of a name, as in "C# skill".
    return replace(body, names=names, declared=body.declared | declared) if letters > 1 else body
