"""The container of a session file: a zip of one JSON document and the arrays that it refers to by number."""

import math
import zipfile
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from kmeans_gui.model.basics import KMeansError, Progress
from kmeans_gui.model.limits import MAX_CELLS

DOCUMENT = "session.json"
MAX_DOCUMENT_BYTES = 200_000_000
# Each cell at the limit may be a number, an offset and its text.
MAX_UNPACKED_BYTES = MAX_CELLS * 32
# Larger arrays are mostly measurements, which deflate slowly and little.
DEFLATE_UP_TO = 4_000_000
MOST_SWELLING = 200  # of an array larger than that, in a file that was zipped again
CHUNK = 8_000_000


def _member(name: str, size: int) -> zipfile.ZipInfo:
    # ZipInfo's fixed date keeps the same session the same bytes.
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED if size <= DEFLATE_UP_TO else zipfile.ZIP_STORED
    member.file_size = size
    return member


def write_archive(file: BinaryIO, document: bytes, arrays: list[NDArray[Any]], progress: Progress) -> None:
    if len(document) > MAX_DOCUMENT_BYTES or sum(array.nbytes for array in arrays) > MAX_UNPACKED_BYTES:
        raise KMeansError("The session is too large for one file. Delete some runs or pages.")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(DOCUMENT, 0), document)
        for number, array in enumerate(arrays):
            progress(number / len(arrays))
            with archive.open(_member(f"arrays/{number}.npy", array.nbytes), "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), version=(1, 0), allow_pickle=False)


class ArchiveReader:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._total, self._read = sum(member.file_size for member in archive.infolist()), 0
        self._arrays: dict[int, NDArray[Any]] = {}
        if self._total > MAX_UNPACKED_BYTES + MAX_DOCUMENT_BYTES:
            raise KMeansError(f"it unpacks to {self._total / 1e9:,.0f} GB, which is past the limit")

    def _open(self, name: str) -> Any:
        # Other methods unpack without a bound on each read.
        if self._archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed in an unknown way")
        return self._archive.open(name)

    def document(self) -> bytes:
        size = self._archive.getinfo(DOCUMENT).file_size
        if size > MAX_DOCUMENT_BYTES:
            raise KMeansError(f"its settings unpack to {size / 1e6:,.0f} MB, which is past the limit")
        with self._open(DOCUMENT) as member:
            return bytes(member.read(size))

    def _header(self, member: Any) -> tuple[tuple[int, ...], np.dtype[Any]]:
        npy.read_magic(member)
        shape, fortran_order, dtype = npy.read_array_header_1_0(member)
        listed = self._archive.getinfo(member.name)
        size = listed.file_size - member.tell()
        if size > max(DEFLATE_UP_TO, listed.compress_size * MOST_SWELLING):
            raise KMeansError(f"{member.name} unpacks to {size / 1e6:,.0f} MB from almost nothing")
        if fortran_order or dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != size:
            raise ValueError(f"{member.name} is not the array that it claims to be")
        return shape, dtype

    def outline(self, number: int) -> NDArray[Any]:
        """An array of the right shape that takes no memory, to check sizes before anything is unpacked."""
        with self._open(f"arrays/{number}.npy") as member:
            shape, dtype = self._header(member)
        return np.broadcast_to(np.zeros((), dtype), shape)

    def array(self, number: int) -> NDArray[Any]:
        if number not in self._arrays:
            with self._open(f"arrays/{number}.npy") as member:
                array = self._arrays[number] = np.empty(*self._header(member))
                raw = array.reshape(-1).view(np.uint8)
                for begin in range(0, len(raw), CHUNK):
                    raw[begin : begin + CHUNK] = np.frombuffer(member.read(CHUNK), np.uint8)
                    self._progress(min((self._read + begin) / self._total, 1))
                self._read += len(raw)
        return self._arrays[number]
