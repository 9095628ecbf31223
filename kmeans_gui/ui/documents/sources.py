"""Loading data from files, the clipboard, samples and generators."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtGui import QGuiApplication

from kmeans_gui.model.basics import KMeansError, Progress
from kmeans_gui.model.files.options import AmbiguousTable, ReadOptions
from kmeans_gui.model.files.pictures import PICTURE_SUFFIXES
from kmeans_gui.model.files.reading import SUFFIXES, parse_table
from kmeans_gui.model.samples.shipped import load_sample
from kmeans_gui.model.session import cell_edits, edits, pages
from kmeans_gui.model.session.file.document import SUFFIX
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.opening import for_second_file, is_session, read_data
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Page, Scene, Session, new_scene, new_session
from kmeans_gui.model.tables.table import Table, empty_sheet
from kmeans_gui.model.tables.typed_text import textbook_points
from kmeans_gui.ui.core.jobs import explain
from kmeans_gui.ui.dialogs.choosers import file_to_open
from kmeans_gui.ui.dialogs.gallery import GalleryDialog
from kmeans_gui.ui.dialogs.generate import GenerateDialog
from kmeans_gui.ui.dialogs.importing import ImportDialog
from kmeans_gui.ui.documents.documents import DATA, SESSIONS, Documents

Source = Path | str  # a file, or pasted text
Receiver = Callable[[Table, Path | None], None]
SHEET_PANELS = "data", "start", "elbow", "vat", "table"


class Sources:
    def __init__(self, documents: Documents) -> None:
        self._documents, self._store, self._window = documents, documents.store, documents.window
        self._options: WeakKeyDictionary[Table, ReadOptions] = WeakKeyDictionary()

    def _choose(self, title: str, kinds: dict[str, list[str]]) -> Path | None:
        return file_to_open(self._window, title, self._documents.preferences.folder, kinds)

    def _as_document(self, table: Table, source: Path | None = None) -> None:
        if source:
            self._documents.preferences.remember(source)
        self._documents.take(new_session(table, is_users=table in self._options), Results(), table.name, source=source)

    def _as_data(self, table: Table, source: Path | None = None) -> None:
        """In a lesson, new data goes on the current page. Otherwise it is a new document."""
        store = self._store
        if not store.session.is_lesson:
            self._as_document(table, source)
            return
        store.inputs |= {source} if source else set()
        store.edit("Change the page's data", pages.in_place_of, new_scene(table, is_users=table in self._options))

    def _as_new_data(self, table: Table, source: Path | None) -> None:
        self._store.inputs |= {source} if source else set()
        self._store.edit("Check new data", edits.check_new_data, table)

    def _read(self, source: Source, options: ReadOptions, receive: Receiver) -> None:
        path = source if isinstance(source, Path) else None

        def work(progress: Progress) -> Table:
            if isinstance(source, str):
                return parse_table(source, "Pasted table", options)
            return read_data(source, options, progress=progress)

        def failed(error: BaseException) -> None:
            if isinstance(error, AmbiguousTable):
                self._ask_how(source, options, receive, str(error))
            else:
                self._store.refuse(explain(error))

        def read(table: Table) -> None:
            self._options[table] = options
            receive(table, path and path.absolute())

        title = f"Reading {path.name}" if path else "Reading"
        self._documents.tasks.run(title, work, read, failed)

    def _ask_how(self, source: Source, options: ReadOptions, receive: Receiver, question: str = "") -> None:
        dialog = ImportDialog(self._window, self._store, source, options, question)
        if dialog.ask():
            self._read(source, dialog.options, receive)

    def new(self) -> None:
        self._as_sheet(new_scene(empty_sheet()))

    def _as_sheet(self, scene: Scene) -> None:
        scene = edits.with_view(scene, panels=SHEET_PANELS)
        self._documents.take(Session((Page(scene),)), Results(), scene.setup.table.name)

    def _paste_points(self, text: str) -> None:
        """They are added to a sheet. In place of any other table, they begin a new one."""
        store, table = self._store, self._store.scene.setup.table
        if table.is_sheet:
            store.edit("Paste points", cell_edits.paste, store.shown_centroids, table.n_rows, 0, text)
            return
        try:
            scene = cell_edits.paste(new_scene(empty_sheet()), TaggedCentroids(), 0, 0, text)
        except KMeansError as error:
            store.refuse(str(error))
            return
        if store.session.is_lesson:
            store.edit("Change the page's data", pages.in_place_of, scene)
        else:
            self._as_sheet(scene)

    def open(self, path: Path | None = None) -> None:
        everything = {"All that K-Means Lab opens": [SUFFIX, *SUFFIXES, *PICTURE_SUFFIXES]}
        path = path or self._choose("Open", everything | SESSIONS | DATA)
        if path and is_session(path):
            self._documents.open_session(path)
        elif path:
            self._read(path, ReadOptions(), self._as_document)

    def import_table(self) -> None:
        path = self._choose("Import a table", DATA)
        if path and path.suffix.lower() in PICTURE_SUFFIXES:
            self._read(path, ReadOptions(), self._as_data)
        elif path:
            self._ask_how(path, ReadOptions(), self._as_data)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if len(text) <= cell_edits.MOST_PASTED and textbook_points(text):
            self._paste_points(text)
        elif text:
            self._read(text, ReadOptions(), self._as_data)
        else:
            self._store.refuse("The clipboard holds no text. Copy some cells from a spreadsheet first.")

    def check_new_data(self) -> None:
        if path := self._choose("Check new data against the current clusters", DATA):
            read_with = self._options.get(self._store.scene.setup.table, ReadOptions())
            self._read(path, for_second_file(read_with), self._as_new_data)

    def sample(self) -> None:
        dialog = GalleryDialog(self._window, self._store)
        if dialog.ask():
            load = partial(load_sample, dialog.sample.key)
            self._documents.tasks.run("Opening the sample", lambda progress: load(), self._as_data)

    def generate(self) -> None:
        dialog = GenerateDialog(self._window, self._store)
        if dialog.ask():
            recipe = dialog.recipe
            self._documents.tasks.run("Generating", lambda progress: recipe.table(), self._as_data)
