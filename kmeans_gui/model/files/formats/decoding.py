"""Bytes to blocks of whole lines in UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import BinaryIO

import charset_normalizer
import numpy as np

from kmeans_gui.model.engine.parallel import spans
from kmeans_gui.model.files.context import Reading
from kmeans_gui.model.files.options import AmbiguousTable

FIRST_BLOCK = 1 << 18
_BLOCK = 1 << 23
LONGEST_LINE = 1 << 24
_LONGEST_QUOTE = 1 << 17
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_ASCII = bytes(range(128, 256))
_LEAST_TEXT = 0.8  # of the bytes of a text file are no control characters
_FEW_LINES = 100
_CR, _LF = b"\r\n"
_CONTROLS = bytes([*range(9), *range(14, 27)])


def count(block: bytes, character: str) -> int:
    """Several times faster than `bytes.count`, and it lets other threads run."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _unreadable(reading: Reading, line: int | None = None) -> AmbiguousTable:
    place = f"Line {line} of {reading.name}" if line else reading.name
    encodings = reading.options.encoding or "UTF-8, UTF-16 or Windows-1252"
    return AmbiguousTable(f"{place} is not text in {encodings}. If it is a table, choose its encoding.", "encoding")


def _detected(chunk: bytes, reading: Reading) -> str:
    if len(chunk) >= FIRST_BLOCK:  # It may end within a character.
        chunk = chunk.rstrip(_NOT_ASCII)
        chunk = chunk[: len(chunk) // 2 * 2]
    matches = charset_normalizer.from_bytes(chunk, cp_isolation=_ENCODINGS, threshold=100)
    # The library scores encodings by how like prose they read, which says little about a table of figures.
    fitting = min((name for match in matches for name in match.could_be_from_charset), key=_ENCODINGS.index, default="")
    if not fitting:
        raise _unreadable(reading)
    if fitting == "cp1252":
        reading.notes.append("The text was taken to be Windows-1252. If letters look wrong, choose its encoding.")
    return fitting.replace("_", "-")


def _utf8_chunks(file: BinaryIO, reading: Reading) -> Iterator[bytes]:
    decoder, size = None, FIRST_BLOCK
    while chunk := file.read(size):
        if size == FIRST_BLOCK:  # Each block has a cost for each column, so long lines go in larger ones.
            size = _BLOCK if count(chunk, "\n") > _FEW_LINES else 2 * _BLOCK
        if reading.options.encoding is None and not chunk.isascii():
            reading.settle(encoding=_detected(chunk, reading))
        if encoding := reading.options.encoding:
            try:
                "".encode(encoding)  # Refuses codecs that are not for text.
                decoder = decoder or codecs.getincrementaldecoder(encoding)()
                held, text = decoder.getstate()[0], decoder.decode(chunk)
                is_same = encoding == "utf-8" and not held and not decoder.getstate()[0]
                chunk = chunk if is_same else text.encode()
            except UnicodeError as error:
                raise _unreadable(
                    reading, _line_at(file, file.tell() - len(chunk) + getattr(error, "start", 0))
                ) from None
            except (LookupError, ValueError):
                message = f"There is no encoding named {encoding!r}. Choose one such as utf-8, cp1252 or shift_jis."
                raise AmbiguousTable(message, "encoding") from None
        yield chunk


def _line_at(file: BinaryIO, offset: int) -> int:
    file.seek(0)
    return 1 + sum(count(file.read(end - begin), "\n") for begin, end in spans(offset, _BLOCK))


def _with_line_feeds(block: bytes) -> bytes:
    if b"\r" in block:
        codes = np.frombuffer(block, np.uint8)
        if codes[-1] == _CR or ((codes[:-1] == _CR) & (codes[1:] != _LF)).any():
            return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block


def _end_of_rows(block: bytes, quotes_before: int) -> int:
    """Just past the last line end, and outside quotes unless a stray quote leaves no such place near."""
    last = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
    if b'"' not in block:
        return last
    end, quotes = last, quotes_before + count(block, '"') - block.count(b'"', last)
    while quotes % 2 and end > max(last - _LONGEST_QUOTE, 0):
        earlier = block.rfind(b"\n", 0, end - 1) + 1
        quotes -= block.count(b'"', earlier, end)
        end = earlier
    return last if quotes % 2 or not end else end


def whole_rows(chunks: Iterable[bytes], reading: Reading) -> Iterator[bytes]:
    """The same bytes, cut between rows. The last row goes with those before it, with or without a line end."""
    pending = b""
    for chunk, following in pairwise(chain(chunks, [None])):
        assert chunk is not None
        if following is None:
            yield _with_line_feeds((pending + chunk).rstrip(b"\x1a\0"))  # DOS ends a file with Ctrl+Z.
        elif end := _end_of_rows(chunk, pending.count(b'"')):
            yield _with_line_feeds(b"".join([pending, memoryview(chunk)[:end]]))
            pending = chunk[end:]
        elif len(pending := pending + chunk) > LONGEST_LINE:
            raise reading.refusal(f"has a line of over {LONGEST_LINE >> 20} MB", "Save it with one row on each line")


def blocks(file: BinaryIO, reading: Reading) -> Iterator[bytes]:
    chunks = _utf8_chunks(file, reading)
    first = next(chunks, b"").removeprefix(codecs.BOM_UTF8)
    if len(first.translate(None, _CONTROLS)) < _LEAST_TEXT * len(first):
        raise _unreadable(reading)
    return whole_rows(chain([first], chunks), reading)
