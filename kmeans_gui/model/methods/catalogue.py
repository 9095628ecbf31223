"""The methods that there are, and the way from a request or a record to its own."""

from collections.abc import Callable

from kmeans_gui.model.basics import Floats, Metric
from kmeans_gui.model.methods.centroid import K_MEANS, K_MEDIANS
from kmeans_gui.model.methods.linkage.method import Linkage
from kmeans_gui.model.methods.method import Method, Model
from kmeans_gui.model.methods.mixture.method import Mixture
from kmeans_gui.model.methods.run import MethodName, RunRecord

_METHODS: dict[MethodName, Callable[[Metric], Method]] = {
    "kmeans": {method.metric: method for method in (K_MEANS, K_MEDIANS)}.__getitem__,
    "mixture": Mixture,
    "linkage": Linkage,
}


def method_for(metric: Metric, name: MethodName = "kmeans") -> Method:
    return _METHODS[name](metric)


def method_titles(metric: Metric) -> dict[MethodName, str]:
    return {name: make(metric).title for name, make in _METHODS.items()}


def method_of(record: RunRecord) -> Method:
    return method_for(record.metric, record.method)


def final_model(points: Floats, record: RunRecord) -> Model:
    """The model at the end of a run on `points`, (rows, d)."""
    return method_of(record).model(points, record, record.iterations)
