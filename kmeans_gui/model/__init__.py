"""K-means with no window: numpy in, numpy out."""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING, Any

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.polars_runtime import hold_polars

if TYPE_CHECKING:
    from kmeans_gui.model.analysis.choose_k.sweep import sweep
    from kmeans_gui.model.analysis.cluster import cluster
    from kmeans_gui.model.analysis.outliers.scores import outliers
    from kmeans_gui.model.analysis.vat.matrix import vat
    from kmeans_gui.model.files.options import ReadOptions
    from kmeans_gui.model.files.reading import read_table
    from kmeans_gui.model.methods.lloyd import lloyd
    from kmeans_gui.model.methods.run import Run
    from kmeans_gui.model.methods.search.best_fit import best_fit

hold_polars()

_HOMES = {
    "ReadOptions": "files.options",
    "Run": "methods.run",
    "best_fit": "methods.search.best_fit",
    "cluster": "analysis.cluster",
    "lloyd": "methods.lloyd",
    "outliers": "analysis.outliers.scores",
    "read_table": "files.reading",
    "sweep": "analysis.choose_k.sweep",
    "vat": "analysis.vat.matrix",
}
__all__ = ["KMeansError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
