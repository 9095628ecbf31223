"""The lessons that ship with the program."""

import json
from importlib.resources import files
from pathlib import Path


def shipped_lessons() -> dict[str, Path]:
    """Each lesson's session file by its title, in teaching order."""
    folder = Path(str(files("kmeans_gui.resources") / "lessons"))
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    return {title: folder / name for name, title in index.items()}
