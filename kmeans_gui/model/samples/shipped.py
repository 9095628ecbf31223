"""The data sets that ship with the program."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.pictures import read_picture
from kmeans_gui.model.files.reading import read_table
from kmeans_gui.model.samples import synthetic
from kmeans_gui.model.tables.table import Column, Table


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    summary: str
    credit: str
    licence: str


_FOLDER = Path(str(files("kmeans_gui.resources") / "samples"))
_INDEX = tomllib.loads((_FOLDER / "index.toml").read_text(encoding="utf-8"))
SAMPLES = {key: Sample(key, **entry) for key, entry in _INDEX.items()}
_SYNTHETIC = {"traffic": synthetic.traffic, "cards": synthetic.cards, "customers": synthetic.customers}


def _read_digits(path: Path) -> Table:
    with np.load(path) as arrays:
        pixels, digits = arrays["pixels"], arrays["digits"]
    by_place = np.ascontiguousarray(pixels.transpose(1, 2, 0))
    height, width, _ = by_place.shape
    columns = [Column(f"pixel {y + 1}-{x + 1}", by_place[y, x]) for y, x in np.ndindex(height, width)]
    label = Column("digit", digits, reason="the true digits", is_label=True)
    return Table(path.name, [*columns, label], scaling="none", tile=(height, width))


@cache
def load_sample(key: str) -> Table:
    if key not in SAMPLES:
        raise KMeansError(f"There is no sample named {key!r}. Choose one of: {', '.join(SAMPLES)}.")
    title = SAMPLES[key].title
    if key in _SYNTHETIC:
        return Table(title, _SYNTHETIC[key]())
    if key == "digits":
        table = _read_digits(_FOLDER / "digits.npz")
    elif key == "photo":
        table = read_picture(_FOLDER / "photo.png")
    else:
        table = read_table(_FOLDER / f"{key}.csv")
    scaling = "zscore" if table.scaling == "auto" else table.scaling  # the lessons quote z-scores
    return replace(table, name=title, notes=(), scaling=scaling, read_with=None)
