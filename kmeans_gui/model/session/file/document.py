"""Saving and loading `.kmeans` files. docs/session-format.md describes them."""

import tokenize
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.analysis.vat.matrix import Ordering
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.methods.run import RunRecord
from kmeans_gui.model.progress import Progress, silent
from kmeans_gui.model.session.file.archive import ArchiveReader, write_archive
from kmeans_gui.model.session.file.checks import check_session
from kmeans_gui.model.session.file.tables import StoredTable, check_stored_size, restore_table, store_table
from kmeans_gui.model.session.requests.findings import OrderingRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, Outcome, RunRequest, SweepRecord, SweepRequest
from kmeans_gui.model.session.state import KeptRun, Session
from kmeans_gui.model.tables.table import Table

SUFFIX = ".kmeans"
FORMAT = "k-means-lab-session"
VERSION = 1
# All that zipfile, numpy's header parser and msgspec raise for bytes that are not what they should be.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(tokenize.TokenError, SyntaxError, ValueError, TypeError, LookupError, OverflowError),
)


@dataclass
class _Heading:
    format: str
    version: int


@dataclass
class _Tables:
    tables: list[StoredTable]


@dataclass
class _Body:
    session: Session
    runs: list[tuple[RunRequest, RunRecord]]
    sweeps: list[tuple[SweepRequest, SweepRecord]]
    orderings: list[tuple[OrderingRequest, Ordering]]
    many_starts: list[tuple[ManyStartsRequest, tuple[Outcome, ...]]]


def _with_matched_tags(session: Session, results: Results) -> Session:
    """Colours that were matched on screen are written down, so that they never depend on a later matching."""

    def entry(old: KeptRun) -> KeptRun:
        tags = old.matching and results.peek(old.matching)
        return replace(old, tags=tags, before=None) if tags else old

    return session.with_each_scene(lambda scene: replace(scene, runs=tuple(map(entry, scene.runs))))


def save_session(
    path: Path,
    session: Session,
    results: Results,
    *,
    private: bool = False,
    trim: Callable[[Table], Table] = lambda table: table,
    progress: Progress = silent,
) -> None:
    """Write the session with its finished results. `trim` gives what to store of each table."""
    import msgspec

    tables: dict[Table, int] = {}
    arrays: dict[int, tuple[int, NDArray[Any]]] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, Table):
            return tables.setdefault(value, len(tables))
        if isinstance(value, np.ndarray):
            return arrays.setdefault(id(value), (len(arrays), value))[0]
        return value.item()

    known = [(request, results.peek(request)) for request in session.stored_requests()]

    def finished(kind: type) -> Any:
        return [(request, value) for request, value in known if type(request) is kind and value is not None]

    body = _Body(
        _with_matched_tags(session, results),
        *map(finished, (RunRequest, SweepRequest, OrderingRequest, ManyStartsRequest)),
    )
    document = msgspec.to_builtins(_Heading(FORMAT, VERSION)) | msgspec.to_builtins(body, enc_hook=encode)
    document |= msgspec.to_builtins(_Tables([store_table(trim(table)) for table in tables]), enc_hook=encode)
    with replacing(path, private=private) as file:
        write_archive(file, msgspec.json.encode(document), [array for _, array in arrays.values()], progress)


def _check_outline(table: StoredTable) -> None:
    check_stored_size(table)
    if any(column.values is not None and column.values.shape != (table.rows,) for column in table.columns):
        raise ValueError("a column has the wrong length")


def _read(reader: ArchiveReader) -> tuple[Session, Results]:
    import msgspec

    document = reader.document()
    heading = msgspec.json.decode(document, type=_Heading)
    if heading.format != FORMAT or heading.version < 1:
        raise KMeansError("it is not a K-Means Lab session")
    if heading.version > VERSION:
        raise KMeansError(f"it was saved by a newer K-Means Lab (format {heading.version}). Update the program")
    for outline in msgspec.json.decode(document, type=_Tables, dec_hook=lambda _, n: reader.outline(n)).tables:
        _check_outline(outline)
    stored = msgspec.json.decode(document, type=_Tables, dec_hook=lambda _, number: reader.array(number))
    tables = dict(enumerate(map(restore_table, stored.tables)))

    def decode(kind: type, number: int) -> Any:
        return tables[number] if kind is Table else reader.array(number)

    body = msgspec.json.decode(document, type=_Body, dec_hook=decode)
    found: list[Any] = [*body.runs, *body.sweeps, *body.orderings, *body.many_starts]
    check_session(body.session, found)
    results = Results()
    results.pin(body.session.stored_requests())
    for request, value in found:
        results.put(request, value)
    return body.session, results


def load_session(path: Path, *, progress: Progress = silent) -> tuple[Session, Results]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise KMeansError(f"Cannot open {path.name}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _read(ArchiveReader(archive, progress))
    except KMeansError as error:
        raise KMeansError(f"Cannot open {path.name}: {str(error).rstrip('.')}.") from error
    except MemoryError as error:
        raise KMeansError(f"Cannot open {path.name}: it needs more memory than is free.") from error
    except DAMAGE as error:
        cause = " ".join(str(error).split())[:160] or "it ends too early"
        raise KMeansError(f"{path.name} is damaged or not a session ({cause}). Open another copy.") from error
