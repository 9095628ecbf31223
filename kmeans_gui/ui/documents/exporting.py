"""Exporting tables, figures, animations and shared copies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.files.atomic import replacing, same_file
from kmeans_gui.model.files.pictures import save_picture
from kmeans_gui.model.session.export.tables import current_run, export_rows, export_summary, scores_request
from kmeans_gui.model.session.export.working import export_working
from kmeans_gui.model.session.file.sharing import replaces_a_start, save_shared_copy, shared_columns
from kmeans_gui.model.session.requests.listing import ListingRequest, OddestFirstRequest
from kmeans_gui.model.session.requests.recolouring import recoloured
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.state import Scene, Session
from kmeans_gui.model.words import listed
from kmeans_gui.ui.dialogs.choosers import Kinds, file_to_write
from kmeans_gui.ui.dialogs.drafts import without_drafts
from kmeans_gui.ui.dialogs.messages import Button, ask
from kmeans_gui.ui.documents.documents import SESSIONS, Documents
from kmeans_gui.ui.documents.figures import begin_image, begin_svg, figure_image, png_bytes
from kmeans_gui.ui.playback.animation import export_gif
from kmeans_gui.ui.playback.player import Player

ODD_ROWS = 20  # in a report that lists them
TABLES = {"CSV": [".csv"], "Excel workbook": [".xlsx"], "Tab-separated": [".tsv"]}
FIGURES = {"PNG picture": [".png"], "SVG drawing": [".svg"]}
WEB_PAGES = {"Web page": [".html"]}
PICTURES = {"PNG picture": [".png"], "JPEG picture": [".jpg", ".jpeg"]}


def _own_kind_first(table_name: str) -> Kinds:
    """A table is named after its file, so a workbook's results are offered as a workbook."""
    return dict(sorted(TABLES.items(), key=lambda kind: not any(one in table_name.lower() for one in kind[1])))


def _what_is_shared(session: Session) -> str:
    """Only the sentences that bear on this session."""
    scenes = list(session.scenes())
    erased = any(scene.setup.erased for scene in scenes)
    sentences = {
        "Runs on them go with it, with their names and notes.": True,
        "The file that you checked against the clusters stays out.": any(scene.new_data for scene in scenes),
        "Erased rows stay out.": erased and not session.is_lesson,
        "Erased rows stay out, unless another page still shows them.": erased and session.is_lesson,
        "Rows that are only filtered out stay in, marked as that.": any(
            scene.setup.conditions or scene.setup.exclusions for scene in scenes
        ),
        "The current run began from centroids that would give away what is left out, so the copy shows the best fit "
        "in its place.": replaces_a_start(session),
    }
    said = " ".join(sentence for sentence, applies in sentences.items() if applies)
    return f"The copy holds only these columns:\n\n{listed(shared_columns(session), 40)}\n\n{said}"


class Exporter:
    def __init__(self, documents: Documents, player: Player) -> None:
        self._documents, self._store, self._player = documents, documents.store, player

    def _choose(self, title: str, ending: str, kinds: Kinds) -> Path | None:
        store = self._store
        self._player.pause()  # otherwise the playhead would move on behind the dialog
        path = file_to_write(self._documents.window, title, self._documents.suggested(ending), kinds)
        if path and any(same_file(path, own) for own in (*store.inputs, store.path) if own):
            store.refuse(f"{path.name} is this session's own input, which is never overwritten. Choose another name.")
            return None
        return path

    def _write(self, path: Path, write: Callable[[Work], object]) -> None:
        tasks, results = self._documents.tasks, self._store.results

        def written(_: object) -> None:
            self._store.refuse("")
            tasks.said.emit(f"Wrote {path.name}.")

        tasks.run(f"Writing {path.name}", lambda progress: write(Work(results, progress)), written)

    def _export(self, title: str, ending: str, kinds: Kinds, write: Callable[[Path, Scene, Work], object]) -> None:
        if path := self._choose(title, ending, kinds):
            self._write(path, partial(write, path, self._store.scene))

    def _table(self, title: str, ending: str, write: Callable[..., None]) -> None:
        kinds = _own_kind_first(self._store.scene.setup.table.name)
        self._export(title, ending, kinds, lambda path, scene, work: write(path, scene, work, step=scene.view.step))

    def rows(self, listing: ListingRequest | None = None) -> None:
        """All the rows in the file's order, or those of `listing` in its order."""
        self._table("Export the rows with their clusters", " clustered", partial(export_rows, listing=listing))

    def new_data(self) -> None:
        self._table("Export the checked data", " checked", partial(export_rows, new_data=True))

    def odd_rows(self) -> None:
        """What the Outliers panel lists: the rows of the checked data if there is any, or else the table's own."""
        scene = self._store.scene
        listing = OddestFirstRequest(scene.setup, scores=scores_request(scene, new_data=True))
        write = partial(export_rows, listing=listing, new_data=scene.new_data is not None)
        self._table("Export the rows, oddest first", " odd rows", write)

    def summary(self) -> None:
        self._table("Export the cluster summary", " summary", export_summary)

    def working(self) -> None:
        self._export("Export the working of every step", " working", TABLES, export_working)

    def report(self, *, odd_rows: bool = False) -> None:
        from kmeans_gui.model.session.export.report_page import export_report

        write = partial(export_report, odd_rows=ODD_ROWS * odd_rows)
        self._export("Export the report", " report", WEB_PAGES, write)

    def web_page(self) -> None:
        from kmeans_gui.ui.documents.web_page import export_web_page  # it draws panels, which import this module

        window, store = self._documents.window, self._store
        self._player.pause()
        if (session := without_drafts(window, store)) and (path := self._choose("Export as web page", "", WEB_PAGES)):
            self._write(
                path, partial(export_web_page, path, store.name.removesuffix(".kmeans"), session, window, store)
            )

    def animation(self) -> None:
        theme = self._store.theme
        self._export("Export the playback", " playback", {"Animated GIF": [".gif"]}, partial(export_gif, theme=theme))

    def picture(self) -> None:
        def write(path: Path, scene: Scene, work: Work) -> None:
            save_picture(path, recoloured(current_run(scene).request, scene.view.step, work))

        self._export("Save the picture", f" in {current_run(self._store.scene).request.k} colours", PICTURES, write)

    def shared_copy(self) -> None:
        session, title = without_drafts(self._documents.window, self._store), "Save a copy to share"
        if session is None:
            return
        text = _what_is_shared(session)
        agreed = ask(self._documents.window, title, text, Button.Ok | Button.Cancel, Button.Ok) == Button.Ok
        if agreed and (path := self._choose(title, " shared", SESSIONS)):
            self._write(path, lambda work: save_shared_copy(path, session, work.results, progress=work.progress))

    def figure(self, figure: QWidget, name: str) -> None:
        if path := self._choose(f"Export the {name}", f" {name}", FIGURES):
            self.write_figure(figure, path)

    def write_figure(self, figure: QWidget, path: Path) -> None:
        finish = (begin_svg if path.suffix.lower() == ".svg" else begin_image)(figure, self._store.theme)

        def write(work: Work) -> None:
            drawn = finish()
            with replacing(path) as file:
                file.write(drawn if isinstance(drawn, bytes) else png_bytes(drawn))

        self._write(path, write)

    def copy(self, figure: QWidget, name: str) -> None:
        QGuiApplication.clipboard().setImage(figure_image(figure, self._store.theme))
        self._documents.tasks.said.emit(f"Copied the {name}.")
