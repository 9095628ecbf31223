"""Reading a second table by the rules of the fitted one."""

from dataclasses import replace

from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.tables.features import Setup
from kmeans_gui.model.tables.table import Table


def matched_setup(setup: Setup, table: Table) -> Setup:
    """`setup` for a second table, whose columns are matched by name, whatever their order, case or padding."""
    names = {column.name for column in table.columns}
    loose = {name.strip().casefold(): name for name in names}
    found = [name if name in names else loose.get(name.strip().casefold()) for name in setup.columns]
    if missing := [name for name, match in zip(setup.columns, found, strict=True) if match is None]:
        raise KMeansError(f"{table.name} lacks the clustered columns {', '.join(missing[:8])}. Add or rename them.")
    # A short file may hold too few codes for them to be recognised on their own.
    missing_codes = {
        match: setup.table.column(name).missing_code for name, match in zip(setup.columns, found, strict=True)
    }
    columns = [
        c if missing_codes.get(c.name) is None else replace(c, missing_code=missing_codes[c.name])
        for c in table.columns
    ]
    return replace(setup, table=table.with_columns(columns), columns=tuple(filter(None, found)), erased=b"")
