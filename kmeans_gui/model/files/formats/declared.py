"""Text formats that declare their columns: Weka's ARFF and Orange's tab files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import polars as pl

from kmeans_gui.model.files.columns.roles import CODES, DATES
from kmeans_gui.model.files.formats.dialect import Dialect
from kmeans_gui.model.files.formats.text import Text, check_grid_size, frames_of, lines_of, split_blocks
from kmeans_gui.model.files.layout.rows import Body, filled_rows
from kmeans_gui.model.files.state import Reading, Sheet

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_VALUE = re.compile(rf"{_QUOTED}|[^,\t\s](?:[^,\t]*[^,\t\s])?")
_COMMENT = re.compile(rf"({_QUOTED})|%(?!\s*,).*")  # Weka would drop the rest of `12%,5` too.
_GAP = re.compile(rf"({_QUOTED})|(?:^|(?<=,))\s*(?=,)")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}\s]+)")

_ORANGE_TYPES = dict.fromkeys(("c", "continuous", "n", "numeric", ""), "") | {"t": DATES, "time": DATES}
_ORANGE_TYPES |= {"d": CODES, "discrete": CODES} | dict.fromkeys(("s", "string", "text"), "declared as text")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=(?:\\ |\S)*)(?:\s+|$))*")
_ORANGE_PREFIX = re.compile(r"(?=[cmiCDTS]{1,2}#.)([cmi]?)([CDTS]?)([cmi]?)#(.*)")


def is_arff(text: Text, suffix: str) -> bool:
    first = next((line for line in text.first_lines if line.strip() and not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith("@relation") or (suffix == ".arff" and not first)


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if re.fullmatch(_QUOTED, value) else value


def _arff_rows(blocks: Iterator[bytes], zeros: list[str]) -> Iterator[list[str]]:
    for typed in chain.from_iterable(map(lines_of, blocks)):
        line = (_COMMENT.sub(r"\1", typed.strip()) if "%" in typed else typed).strip()
        if line.startswith("{"):  # Sparse: what is not listed is 0, or a nominal's first value.
            listed = {int(index): _unquoted(value) for index, value in _ENTRY.findall(line)}
            yield [listed.get(index, zero) for index, zero in enumerate(zeros)]
        else:
            values = _VALUE.findall(line) if "," in line or "\t" in line else re.findall(rf"{_QUOTED}|\S+", line)
            if len(values) < len(zeros):  # Weka takes two commas for one, but here a value was left out.
                values = _VALUE.findall(_GAP.sub(lambda found: found[1] or "?", line)) if "," in line else values
            yield list(map(_unquoted, values))


def read_arff(text: Text, reading: Reading) -> Body:
    blocks, head = text.blocks(), b""
    for block in blocks:
        head += block
        if (data := _DATA.search(head)) or len(head) > 1 << 24:
            break
    attributes = [found for line in lines_of(head[: data.start()]) if (found := _ATTRIBUTE.match(line))] if data else []
    if not data or not attributes:
        raise reading.refusal("lacks the @attribute or @data lines of an ARFF file", "Check that it was saved whole")
    names, types = [_unquoted(found[1]) for found in attributes], [found[2].strip() for found in attributes]
    text.check_size(len(names))
    zeros = [
        _unquoted(first[0]) if kind[:1] == "{" and (first := _VALUE.search(kind[1:].rstrip("}"))) else "0"
        for kind in types
    ]
    above = b"\n" * head.count(b"\n", 0, data.end())  # Keeps the line numbers true.
    frames = [pl.DataFrame(schema=dict.fromkeys(map(str, range(len(names))), pl.String))]
    for block in chain([above + head[data.end() :]], blocks):
        if b"," in block and not re.search(rb"""['"{%\t]""", block):
            frames.append(split_blocks([block], Dialect(","), len(names), reading))
        else:
            check_grid_size(block.count(b"\n"), len(names))
            frames += frames_of(_arff_rows(iter([block]), zeros))
    cells = pl.concat(frames, how="diagonal")
    rows = filled_rows(cells)
    if not len(rows):
        raise reading.no_rows()
    long = filled_rows(cells[:, len(names) :]) if cells.width > len(names) else rows[:0]
    weighted = len(long) and cells[long, len(names)].str.starts_with("{").all()
    if len(long) and not weighted:
        raise reading.refusal(f"has more values than attributes on {reading.place(long)}", "Correct the file")
    reasons = {"{": CODES, "s": "declared as text", "d": DATES}
    declared = {index: reasons[kind[0].lower()] for index, kind in enumerate(types) if kind[:1].lower() in reasons}
    reading.settle(decimal=".")
    return Body(
        cells,
        rows,
        names + ["weight"] * (cells.width - len(names)),
        declared=declared | {len(names): "a weight"},
        is_exact=True,
    )


def _orange_reason(kind: str, flags: str) -> str:
    roles = set(flags.split()) & {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
    if roles and _ORANGE_TYPES.get(kind) == "":
        return "the target" if roles & {"class", "c"} else "declared as no feature"
    return _ORANGE_TYPES.get(kind, CODES)  # Otherwise the type is the list of its values.


def read_orange(grid: Sheet, reading: Reading) -> Body | None:
    """The body of a table with Orange's three header rows, or None."""
    if grid.cells.height < 4 or reading.options.header_row not in (None, 1):
        return None
    names, types, flags = ([(cell or "").strip() for cell in row] for row in grid.cells.head(3).rows())
    known = [kind for kind in types if kind and kind in _ORANGE_TYPES]
    if not known or not all(kind in _ORANGE_TYPES or " " in kind for kind in types):
        return None
    if not all(map(_ORANGE_FLAGS.fullmatch, flags)) or set(known) == {"n"}:
        return None
    rows = filled_rows(grid.cells)
    if not (rows > 2).any():
        raise reading.no_rows()
    reading.settle(header_row=1)
    return Body(grid.cells, rows[rows > 2], names, declared=dict(enumerate(map(_orange_reason, types, flags))))


def with_orange_prefixes(body: Body) -> Body:
    """Orange's one-row header marks a name with its role and type, as in `cD#species`."""
    names, declared, letters = list(body.names), {}, 0
    for index, name in enumerate(names):
        if found := _ORANGE_PREFIX.fullmatch(name):
            names[index], declared[index] = found[4], _orange_reason(found[2].lower(), found[1] + found[3])
            letters += name.index("#")
    # One letter alone may be part of a name, as in "C# skill".
    return replace(body, names=names, declared=body.declared | declared) if letters > 1 else body
