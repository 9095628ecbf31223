"""K-means with no window: numpy in, numpy out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kmeans_gui.model.errors import KMeansError

if TYPE_CHECKING:
    from kmeans_gui.model.analysis.outliers import outliers
    from kmeans_gui.model.analysis.sweep import sweep
    from kmeans_gui.model.analysis.vat import vat
    from kmeans_gui.model.clustering.lloyd import lloyd
    from kmeans_gui.model.clustering.run import Run
    from kmeans_gui.model.clustering.search import best_fit
    from kmeans_gui.model.data.reading import read_table
    from kmeans_gui.model.data.reading.options import ReadOptions

__all__ = ["KMeansError", "ReadOptions", "Run", "best_fit", "lloyd", "outliers", "read_table", "sweep", "vat"]

_HOMES = {
    "ReadOptions": "data.reading.options",
    "Run": "clustering.run",
    "best_fit": "clustering.search",
    "lloyd": "clustering.lloyd",
    "outliers": "analysis.outliers",
    "read_table": "data.reading",
    "sweep": "analysis.sweep",
    "vat": "analysis.vat",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
