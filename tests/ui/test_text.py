"""What users type shows as they typed it."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from kmeans_gui.ui.documents.figures import figure_svg

NAMES = ["<b>x", "a&b", "{0}", "=1+1"]


def drawn_text(lab, figure):
    drawing = ElementTree.fromstring(figure_svg(figure, lab.store.theme))
    return "\n".join("".join(text.itertext()) for text in drawing.findall(".//{*}text"))


@pytest.fixture
def named(lab, tmp_path):
    values = np.random.default_rng(0).normal(size=(60, 4)) + np.arange(60)[:, None] % 4 * 9
    np.savetxt(path := tmp_path / "a&b [1].csv", values, "%.2f", ",", header=",".join(NAMES), comments="")
    lab.explore(path)
    lab.best_fit(4)
    lab.window.resize(1600, 1000)
    for row, name in enumerate(NAMES):
        lab.rename(lab.tab("clusters").grid, row, name + "!")
    return lab


def test_names_are_drawn_as_typed(named):
    lab = named
    lab.choose(lab.stage.axes.across, NAMES[0])
    on_canvas = drawn_text(lab, lab.canvas).splitlines()
    assert {*NAMES[:2], *(name + "!" for name in NAMES)} <= set(on_canvas)
    assert set(NAMES) <= set(drawn_text(lab, lab.panels["data"].figure).splitlines())
    assert set(NAMES) <= set(drawn_text(lab, lab.tab("table").figure).splitlines())
    assert all(name + "!" in drawn_text(lab, lab.tab("clusters").figure) for name in NAMES)
    assert "a&b [1].csv" in lab.window.windowTitle()


def test_no_label_or_tooltip_takes_them_for_markup(named):
    assert all(
        one.textFormat() == Qt.TextFormat.PlainText
        for one in named.window.findChildren(QLabel)
        if one.window() is named.window
    )
    help = named.panels["data"].columns.item(0).toolTip()
    assert QTextDocumentFragment.fromHtml(help).toPlainText().splitlines()[0] == NAMES[0]


def test_they_stay_text_in_a_spreadsheet(named, tmp_path):
    for command in "export_rows", "export_summary":
        with named.write(command, tmp_path / f"{command}.csv").open(encoding="utf-8-sig") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(cell.endswith("=1+1!") for cell in cells) and not any(cell.startswith("=") for cell in cells)
