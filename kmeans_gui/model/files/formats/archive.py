"""The one table in a zip, or in a gzip file that does not hold plain text."""

import gzip
import re
from errno import EINVAL
from importlib import import_module
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.context import Reading, quoted
from kmeans_gui.model.files.formats.catalogue import (
    ARCHIVE,
    GZIP,
    SIGNATURE_BYTES,
    SUFFIXES,
    TEXT,
    format_at,
    format_of,
)
from kmeans_gui.model.files.formats.delimited import read_text
from kmeans_gui.model.files.formats.frames import unchosen
from kmeans_gui.model.limits import MAX_CELLS
from kmeans_gui.model.tables.table import Column

_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$)|/$")
_README = re.compile(
    r"(?i)(?:^|[/_ .-])(?:read[_ -]?me|licen[cs]e|copying|citation|changelog|codebook|metadata)(?![a-z])[^/]*$"
)
_MOST_UNPACKED = 10 * MAX_CELLS  # bytes, of a file that must be unpacked to disk
_BLOCK = 1 << 22
_ENCRYPTED = 1  # a flag of a member


def _too_large(reading: Reading) -> KMeansError:
    return reading.refusal(f"unpacks to over {_MOST_UNPACKED // 10**9} GB", "Unpack it, or use a part of it")


def _read_unpacked(file: BinaryIO, reading: Reading) -> list[Column]:
    """Only text is read as it is unpacked. The other readers need a file."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "table")
        with path.open("wb") as copy:
            while block := file.read(_BLOCK):
                reading.progress(0)
                if copy.tell() + len(block) > _MOST_UNPACKED:
                    raise _too_large(reading)
                copy.write(block)
        found = format_of(path)
        if found is ARCHIVE:
            raise reading.refusal("holds another archive", "Unpack it, and open the table inside")
        if found.remedy:
            raise reading.refusal(f"holds what is {found.name}, which is not read", found.remedy)
        return list(import_module(f"{__package__}.{found.module}").read(path, reading))


def _read_member(archive: ZipFile, member: ZipInfo, reading: Reading) -> list[Column]:
    # zipfile does not bound what one read of the other methods unpacks to.
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise reading.refusal("has a password, or a rare kind of packing", "Unpack it, and open the table inside")
    with cast(BinaryIO, archive.open(member)) as file:
        found = format_at(file.read(SIGNATURE_BYTES))
        file.seek(0)
        if found is TEXT:
            return read_text(file, member.file_size, reading)
        if member.file_size > _MOST_UNPACKED:
            raise _too_large(reading)
        return _read_unpacked(file, reading)


def _read_zip(archive: ZipFile, reading: Reading) -> list[Column]:
    files = [name for name in archive.namelist() if not _HIDDEN.search(name)]
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in SUFFIXES]
    likely = [name for name in tables if not _README.search(name)]
    if not likely and len(others := [name for name in files if not _README.search(name)]) == 1:
        likely = others
    if not (likely := likely or [name for name in tables if not name.lower().endswith(".txt")]):
        raise reading.refusal("holds no table", "Unpack it, and open the file that you want")
    wanted, names = reading.options.sheet, list(dict.fromkeys(likely + tables))
    named = [name for name in names if wanted in (name, PurePosixPath(name).name)]
    if len(chosen := named or likely) > 1:
        raise unchosen(names, "table", reading)
    if len(files) > 1 and not named:
        reading.notes.append(f"Read {quoted(chosen[0])}, of the {len(files):,} files in the zip.")
    if not named:  # The option is left to the member, which may have sheets.
        return _read_member(archive, archive.getinfo(chosen[0]), reading)
    reading.settle(sheet=None)
    try:
        return _read_member(archive, archive.getinfo(chosen[0]), reading)
    finally:
        reading.sheets = tuple(names)
        reading.settle(sheet=chosen[0])


def read(path: Path, reading: Reading) -> list[Column]:
    with path.open("rb") as file:
        if file.peek().startswith(GZIP):
            return _read_unpacked(cast(BinaryIO, gzip.GzipFile(fileobj=file)), reading)
        try:
            with ZipFile(file) as archive:
                return _read_zip(archive, reading)
        except (BadZipFile, NotImplementedError, UnicodeDecodeError, OSError) as error:
            if isinstance(error, OSError) and error.errno != EINVAL:  # which a damaged offset gives
                raise
            raise reading.refusal("is damaged or cut short", "Save or download it again") from error
