"""Rows, columns and forms in a line of code."""

from collections.abc import Iterable

from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QVBoxLayout,
    QWidget,
)

from kmeans_gui.ui.widgets.labels import label

STRETCH = None


def _fill(layout: QBoxLayout, parts: Iterable[QWidget | QLayout | None], spacing: int, grow: object) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: QWidget | QLayout | None, spacing: int = 6, grow: object = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def column(*parts: QWidget | QLayout | None, spacing: int = 6, grow: object = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def boxed(layout: QLayout, *margins: int) -> QWidget:
    widget = QWidget()
    if margins:
        layout.setContentsMargins(*margins)
    widget.setLayout(layout)
    return widget


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(8)
    layout.setVerticalSpacing(6)
    for text, field in rows:
        layout.addRow(label(text, "muted"), field)
    return layout
