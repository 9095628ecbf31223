"""The formats that tables are read from. This file imports no reader, so it is quick to load."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    module: str  # in this folder; its `read(path, reading)` gives the columns
    suffixes: tuple[str, ...]  # for file dialogs
    signature: bytes  # a regular expression for the first bytes of its files


# A file is known by its first bytes, since exports are often named for a format that they are not in.
FORMATS = (
    Format("npy", (".npy",), rb"\x93NUMPY"),
    Format("parquet", (".parquet",), rb"PAR1[^ -~\t\r\n]"),
    Format("workbook", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    Format("delimited", (".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff", ".gz"), rb""),
)
SUFFIXES = tuple(suffix for one in reversed(FORMATS) for suffix in one.suffixes)
SIGNATURE_BYTES = 128


def format_of(start: bytes) -> Format:
    """The first format whose signature these bytes have. Text has none, so it comes last."""
    return next(one for one in FORMATS if re.match(one.signature, start))
