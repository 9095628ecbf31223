"""Saving and loading `.kmeans` files. docs/session-format.md describes them."""

import threading
import tokenize
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import KMeansError, Progress, silent
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.session.file.archive import ArchiveReader, write_archive
from kmeans_gui.model.session.file.checks import check_session
from kmeans_gui.model.session.file.migrations import VERSION, migrated
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest, SweepRequest
from kmeans_gui.model.session.state import KeptRun, Session
from kmeans_gui.model.tables.table import Table

SUFFIX = ".kmeans"
FORMAT = "k-means-lab-session"
_CONVERTING = threading.Lock()  # msgspec can crash if two threads meet a class for the first time together
# All that zipfile, numpy's header parser and msgspec raise for bytes that are not what they should be.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(tokenize.TokenError, SyntaxError, ValueError, TypeError, AttributeError, LookupError, OverflowError),
)


def _with_matched_tags(session: Session, results: Results) -> Session:
    """Colours that were matched on screen are written down, so that they never depend on a later matching."""

    def matched(old: KeptRun) -> KeptRun:
        tags = old.matching and results.peek(old.matching)
        return replace(old, tags=tags, before=None) if tags else old

    return session.with_each_scene(lambda scene: replace(scene, runs=tuple(map(matched, scene.runs))))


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

    from kmeans_gui.model.session.file.schema import Document, TableLink, translated
    from kmeans_gui.model.session.file.tables import store_table

    tables: dict[Table, int] = {}
    arrays: dict[int, tuple[int, NDArray[Any]]] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, TableLink):
            return tables.setdefault(value.table, len(tables))
        if isinstance(value, np.ndarray):
            return arrays.setdefault(id(value), (len(arrays), value))[0]
        return value.item()

    known = [(request, results.peek(request)) for request in session.stored_requests()]

    def finished(kind: type) -> Any:
        return translated(tuple(pair for pair in known if type(pair[0]) is kind and pair[1] is not None))

    kinds = RunRequest, SweepRequest, OrderingRequest, ManyStartsRequest
    stored = Document(FORMAT, VERSION, translated(_with_matched_tags(session, results)), *map(finished, kinds))
    document = msgspec.to_builtins(stored, enc_hook=encode)
    document["tables"] = msgspec.to_builtins([store_table(trim(table)) for table in tables], enc_hook=encode)
    with replacing(path, private=private) as file:
        write_archive(file, msgspec.json.encode(document), [array for _, array in arrays.values()], progress)


def _newer(sign: str) -> KMeansError:
    return KMeansError(f"it was saved by a newer K-Means Lab ({sign}). Update the program")


def _read(reader: ArchiveReader) -> tuple[Session, Results]:
    import msgspec

    from kmeans_gui.model.session.file.schema import Document, TableLink, translated
    from kmeans_gui.model.session.file.tables import StoredTable, check_outline, restore_table

    def convert(node: Any, kind: Any, array: Callable[[int], Any]) -> Any:
        try:
            with _CONVERTING:
                return msgspec.convert(
                    node, kind, dec_hook=lambda kind, at: tables[at] if kind is TableLink else array(at)
                )
        except msgspec.ValidationError as error:
            raise _newer(str(error)) if "unknown field" in str(error) else error from None

    document = msgspec.json.decode(reader.document(), type=dict)
    if document["format"] != FORMAT or document["version"] < 1:
        raise KMeansError("it is not a K-Means Lab session")
    if document["version"] > VERSION:
        raise _newer(f"format {document['version']}")
    document = migrated(document, document["version"])
    stored_tables = document.pop("tables")
    for outline in convert(stored_tables, list[StoredTable], reader.outline):
        check_outline(outline)
    tables = {
        at: TableLink(restore_table(one))
        for at, one in enumerate(convert(stored_tables, list[StoredTable], reader.array))
    }
    stored = convert(document, Document, reader.array)
    session = translated(stored.session)
    found = translated((*stored.runs, *stored.sweeps, *stored.orderings, *stored.many_starts))
    check_session(session, found)
    results = Results()
    results.pin(session.stored_requests())
    for request, value in found:
        results.put(request, value)
    return session, results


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
