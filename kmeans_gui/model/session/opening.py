"""Any file that the program opens, as a session, and the lessons that it ships."""

import json
from importlib.resources import files
from pathlib import Path

from kmeans_gui.model.basics import Progress, silent
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.files.pictures import PICTURE_SUFFIXES, read_picture
from kmeans_gui.model.files.reading import read_table
from kmeans_gui.model.session.file.document import SUFFIX, load_session
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Session, new_session
from kmeans_gui.model.tables.table import Table


def is_session(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def for_second_file(options: ReadOptions) -> ReadOptions:
    """What was said about the numbers holds for a file that is checked against them; its layout is its own."""
    return ReadOptions(decimal=options.decimal, missing=options.missing, is_checked=True)


def read_data(path: Path, options: ReadOptions | None = None, *, progress: Progress = silent) -> Table:
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return read_picture(path, progress)
    return read_table(path, options, progress=progress)


def open_any(path: Path, options: ReadOptions | None = None, *, progress: Progress = silent) -> tuple[Session, Results]:
    if is_session(path):
        return load_session(path, progress=progress)
    return new_session(read_data(path, options, progress=progress)), Results()


def shipped_lessons() -> dict[str, Path]:
    """Each lesson's session file by its title, in teaching order."""
    folder = Path(str(files("kmeans_gui.resources") / "lessons"))
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    return {title: folder / name for name, title in index.items()}
