"""The formats that tables are read from, and those that are only named. It imports no reader, so it loads quickly."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: str  # with blanks between them
    signature: bytes  # a regular expression for the first bytes of its files
    module: str = ""  # in this folder; its `read(path, reading)` gives the columns
    remedy: str = ""  # the way to convert a format that has no module
    member: str = ""  # for a format that is a zip: a regular expression for a name in it


GZIP = b"\x1f\x8b"
SIGNATURE_BYTES = 512
_ZIP, _OLE = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"
_WITH_PANDAS = "In Python, load it with pandas.{} and save it with to_csv"

TEXT = Format("text", ".csv .tsv .txt .dat .data .tab .arff .gz", rb"", "delimited")
ARCHIVE = Format("zip", ".zip", rb"PK\x03\x04|PK\x05\x06|\x1f\x8b", "archive")
_WORKBOOK = Format(
    "workbook", ".xlsx .xlsm .xlsb .xls .ods", _OLE, "workbook", member=r"(?i)xl[/\\]workbook\.|content\.xml$"
)
# A file is known by its first bytes, since exports are often named for a format that they are not in.
FORMATS = (
    Format("npy", ".npy", rb"\x93NUMPY", "npy"),
    Format("Parquet", ".parquet", rb"PAR1[^ -~\t\r\n]", "frames"),
    Format("SPSS", ".sav .zsav", rb"\$FL[23]", "frames"),
    Format("Stata", ".dta", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", "frames"),
    Format("MATLAB", ".mat", rb"MATLAB 5\.0 MAT-file", "frames"),
    Format("JSON", ".json .jsonl .ndjson", rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"[^"]*"\s*:', "frames"),
    _WORKBOOK,
    ARCHIVE,
    TEXT,
)
UNREAD = (
    Format(
        "an R data file",
        ".rds .rda .rdata",
        rb"RD[ABX][23]\n|[BX]\n\0\0\0[\2\3]|A\n[23]\n\d{6}\n\d{6}\n",
        remedy="In R, load it and save the table with write.csv",
    ),
    Format(
        "a SAS file",
        ".sas7bdat .xpt",
        rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
        remedy="In SAS, save it as CSV with PROC EXPORT",
    ),
    Format("an SPSS portable file", ".por", rb".{40}ASCII SPSS PORT FILE", remedy="In SPSS, save it as .sav"),
    Format("a MATLAB 7.3 (HDF5) file", "", rb"MATLAB 7\.3 MAT-file", remedy="In MATLAB, save it again with -v7"),
    Format("an HDF5 file", ".h5 .hdf5 .hdf", rb"\x89HDF", remedy=_WITH_PANDAS.format("read_hdf or h5py")),
    Format("a NetCDF file", ".nc", rb"CDF[\1\2\5]", remedy="In Python, load it with xarray and save it as CSV"),
    Format("a Python pickle", ".pkl .pickle", rb"\x80[\2-\5]", remedy=_WITH_PANDAS.format("read_pickle")),
    Format(
        "a Feather or Arrow file",
        ".feather .arrow",
        rb"ARROW1\0|FEA1.{0,4}\0",
        remedy=_WITH_PANDAS.format("read_feather"),
    ),
    Format("an SQLite database", ".sqlite", rb"SQLite format 3\0", remedy="Export a table with sqlite3 -csv -header"),
    Format("an Access database", ".mdb .accdb", rb".{4}Standard (?:Jet|ACE) DB", remedy="Export a table as xlsx"),
    Format("a PDF", ".pdf", rb"%PDF-", remedy="Copy the table into a spreadsheet, and save that as xlsx or CSV"),
    Format(
        "a Word or other office document",
        ".doc .docx .rtf .odt .ppt .pptx .odp .pages",
        rb"\{\\rtf|PK.{28}mimetypeapplication/vnd\.oasis\.opendocument\.(?:text|presentation)",
        remedy="Copy the table into a spreadsheet, and save that as xlsx or CSV",
        member=r"word/document\.xml|ppt/presentation\.xml",
    ),
    Format(
        "an Apple Numbers file",
        ".numbers",
        rb"(?!)",
        remedy="In Numbers, choose File > Export To > CSV",
        member=r"Index/Document\.iwa",
    ),
    *(
        Format(f"packed with {name}", suffix, signature, remedy="Unpack it, and open the table inside")
        for name, suffix, signature in (
            ("7z", ".7z", rb"7z\xbc\xaf"),
            ("rar", ".rar", rb"Rar!\x1a"),
            ("bz2", ".bz2", rb"BZh\d1AY&SY"),
            ("xz", ".xz", rb"\xfd7zXZ"),
            ("zstd", ".zst", rb"\x28\xb5\x2f\xfd"),
            ("tar", ".tar", rb".{257}ustar(?:\0|  \0)"),
        )
    ),
    Format(
        "a HEIC or AVIF picture",
        ".heic .heif .avif",
        rb"\0...ftyp(?:hei|hev|mif|avi)",
        remedy="Export it as PNG or JPEG",
    ),
)
SUFFIXES = tuple(suffix for one in reversed(FORMATS) for suffix in one.suffixes.split())


def format_at(start: bytes) -> Format:
    """The first format whose signature these bytes have. Text has none, so it comes last."""
    return next(one for one in (*UNREAD, *FORMATS) if re.match(one.signature, start, re.DOTALL))


def _zipped_format(path: Path) -> Format:
    try:
        with ZipFile(path) as archive:
            names = archive.namelist()
    except Exception:  # It is damaged, which its reader will say.
        return ARCHIVE if path.suffix.lower() == ".zip" else _WORKBOOK
    kinds = (one for one in (*UNREAD, *FORMATS) if one.member)
    return next((one for one in kinds if any(map(re.compile(one.member).match, names))), ARCHIVE)


def format_of(path: Path) -> Format:
    """By its content, looking into a zip or gzip file."""
    with path.open("rb") as file:
        start = file.read(SIGNATURE_BYTES)
    if b"\0" in start:  # The suffix says more of a packed R file, or of a .doc, which begins as an .xls does.
        for one in UNREAD:
            if path.suffix.lower() in one.suffixes.split():
                return one
    found = format_at(start)
    if start.startswith(GZIP):
        with gzip.open(path) as packed:
            inner = format_at(packed.read(SIGNATURE_BYTES))
        return inner if inner is TEXT or inner.remedy else ARCHIVE
    return _zipped_format(path) if found is ARCHIVE and re.match(_ZIP, start) else found
