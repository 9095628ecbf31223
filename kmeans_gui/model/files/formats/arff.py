"""Weka's ARFF."""

import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from kmeans_gui.model.files.columns.roles import CODES
from kmeans_gui.model.files.context import Reading
from kmeans_gui.model.files.formats.decoding import LONGEST_LINE
from kmeans_gui.model.files.formats.dialect import Dialect
from kmeans_gui.model.files.formats.text import Text, check_grid_size, frames_of, lines_of, split_blocks
from kmeans_gui.model.files.layout.body import Body, filled_rows
from kmeans_gui.model.tables.table import DATES

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_VALUE = re.compile(rf"{_QUOTED}|[^,\t\s](?:[^,\t]*[^,\t\s])?")
_COMMENT = re.compile(rf"({_QUOTED})|%(?!\s*,).*")  # Weka would drop the rest of `12%,5` too.
_GAP = re.compile(rf"({_QUOTED})|(?:^|(?<=,))\s*(?=,)")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}\s]+)")


def is_arff(text: Text, name: str) -> bool:
    first = next((line for line in text.first_lines if line.strip() and not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith("@relation") or (".arff" in name.lower() and not first)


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
        if (data := _DATA.search(head)) or len(head) > LONGEST_LINE:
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
