"""Asking for a file's name."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from kmeans_gui.ui.dialogs.messages import Button, ask

Kinds = Mapping[str, Sequence[str]]  # a name, and its suffixes


def _filters(kinds: Kinds) -> list[str]:
    return [f"{name} ({' '.join('*' + suffix for suffix in suffixes)})" for name, suffixes in kinds.items()]


def _run(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    return Path(dialog.selectedFiles()[0]) if accepted else None


def file_to_open(parent: QWidget, title: str, folder: Path, kinds: Kinds) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder), fileMode=QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(_filters({**kinds, "All files": [""]}))
    return _run(dialog)


def file_to_write(parent: QWidget, title: str, suggested: Path, kinds: Kinds) -> Path | None:
    """`suggested` has no suffix. The name that comes back ends in one of those of `kinds`."""
    dialog, filters = QFileDialog(parent, title, str(suggested.parent)), _filters(kinds)
    usual = dict(zip(filters, (suffixes[0] for suffixes in kinds.values()), strict=True))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(filters)
    dialog.setDefaultSuffix(usual[filters[0]])
    dialog.selectFile(suggested.name + usual[filters[0]])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(usual[chosen]))
    path = _run(dialog)
    if path is None or any(path.suffix.lower() in suffixes for suffixes in kinds.values()):
        return path
    # Qt takes the ".v2" of "survey.v2" for a suffix, so it has not asked about replacing the file with the real one.
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
    question, buttons = f"{path.name} exists. Replace it?", Button.Yes | Button.No
    return None if os.path.lexists(path) and ask(parent, title, question, buttons, Button.No) != Button.Yes else path
