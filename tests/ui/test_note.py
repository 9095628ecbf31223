"""Formulas and code in the window's notes."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from kmeans_gui.ui.canvas.drawing.marks import pixels_of
from kmeans_gui.ui.look.theme import DARK, LIGHT
from kmeans_gui.ui.widgets.note import Note


@pytest.fixture
def note(qtbot):
    qtbot.addWidget(note := Note())
    return note


def ink(note, text, theme):
    """Where the note's picture has the colour of the theme's text."""
    note.show_markdown(text, theme)
    block = note.whole(theme)
    image = QImage(block.size, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.surface))
    with QPainter(image) as painter:
        block.draw(painter)
    return pixels_of(image) == QColor(theme.text).rgb()


@pytest.mark.parametrize("theme", [replace(LIGHT, scale=3), replace(DARK, scale=5)])
@pytest.mark.parametrize("text", ["L $\\mathrm{z}$", "L $\\mathrm{L}$ $\\frac{a}{b}$", "|L $\\mathrm{z}$|\n|-|"])
def test_a_formula_stands_on_the_baseline_in_the_colour_of_the_text(note, theme, text):
    inked = ink(note, text, theme)
    columns = np.flatnonzero(inked.any(axis=0))
    word, formula = np.split(columns, np.flatnonzero(np.diff(columns) > theme.px(3)) + 1)[:2]
    feet = [np.flatnonzero(inked[:, letter].any(axis=1))[-1] for letter in (word, formula)]
    assert abs(feet[0] - feet[1]) <= 1


def test_formulas_arrive_by_themselves_and_a_bad_one_shows_its_source(note, qtbot):
    note.show_markdown("$\\alpha_1$ and $\\frac{a$ for $5 and $10", LIGHT)
    qtbot.waitUntil(lambda: note.ready, timeout=30_000)
    assert note.toPlainText() == "\ufffc and $\\frac{a$ for $5 and $10"


def test_a_wide_formula_shrinks_to_fit(note):
    note.resize(200, 200)
    note.show_markdown("$$" + "+".join("abcdefghijklmnop") + "$$", LIGHT)
    note.finish()
    note.show()
    assert note.toPlainText() == "\ufffc" and note.horizontalScrollBar().maximum() == 0


def test_a_code_block_keeps_its_indentation(note):
    note.show_markdown("```python\nrepeat\n    <assign>\n```", LIGHT)
    assert note.toPlainText().strip() == "repeat\n    <assign>"
