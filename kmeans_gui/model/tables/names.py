"""What a point is called, wherever it is shown."""

from kmeans_gui.model.tables.table import Table


def point_name(table: Table, column: str | None, row: int) -> str:
    """The cell of `column` in `row` (from 0) on one line, or "#3" for a third row that has no name.

    A name that is only digits gets the "#" too, since a bare number stands for a centroid.
    """
    name = " ".join(table.column(column).text(row).split()) if column else ""
    return f"#{name or row + 1}" if not name or name.isdecimal() else name
