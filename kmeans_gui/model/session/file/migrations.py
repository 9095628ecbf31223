"""Bringing the JSON of an earlier format up to the present one, one version at a time."""

from collections.abc import Callable, Mapping
from typing import Any

Json = dict[str, Any]


def _renamed(node: Any, keys: Mapping[str, str]) -> Any:
    if isinstance(node, dict):
        return {keys.get(key, key): _renamed(value, keys) for key, value in node.items()}
    return [_renamed(value, keys) for value in node] if isinstance(node, list) else node


def _assume_inheritance(scene: Json) -> None:
    """Format 1 does not say what a run has from earlier ones, so any sign that it may counts."""
    runs = scene["runs"]
    carried = any(run.get("how") == "Carried over" for run in runs)
    columns = {name for run in runs for name in run["request"]["setup"]["columns"]}
    for run in runs:
        setup = run["request"]["setup"]
        if carried or setup["erased"] or columns.difference(setup["columns"]):
            run["inherited"] = "start" if run["request"]["origin"] == "placed" else "colours"


def _verdicts_as_data(node: Any) -> Any:
    """Format 1 has only a verdict's sentence. It is kept, and the status is read from it."""
    match node:
        case {"sentence": str(sentence), "suggested_k": k, **rest}:
            status, method = "none" if k == 1 else "clusters", "kmeans"
            if "k-means cuts across them" in sentence:
                status, method = "shapes", "linkage"
            elif "no gap parts the rows" in sentence:
                status = "continuum"
            return {**rest, "status": status, "suggested_k": k, "method": method, "stored_sentence": sentence}
        case dict():
            return {key: _verdicts_as_data(value) for key, value in node.items()}
        case list():
            return [_verdicts_as_data(value) for value in node]
    return node


def _subjects(panels: list[str]) -> list[str]:
    """Format 1 has only the panels in sight. Those that had to be asked for come before those that are always there."""
    likeliest_first = "elbow", "outliers", "clusters", "table", "vat", "runs", "start"
    asked_for = [key for key in likeliest_first if key in panels]
    return ["picture" if "picture" in panels else "canvas", *asked_for[:1]]


def _from_1_to_2(document: Json) -> Json:
    keys = {
        "fit": "request",
        "trace": "record",
        "traces": "records",
        "marker": "missing_code",
        "markers_are_missing": "codes_are_missing",
    }
    document = _renamed(_verdicts_as_data(document), keys)
    for page in document["session"]["pages"]:
        for scene in filter(None, (page["scene"], page["stored"])):
            _assume_inheritance(scene)
        if page["stored"]:
            page["subjects"] = _subjects(page["stored"]["view"]["panels"])
    return document


# The first takes format 1 to 2, the next 2 to 3, and so on. A released one is never changed.
_MIGRATIONS: tuple[Callable[[Json], Json], ...] = (_from_1_to_2,)
VERSION = len(_MIGRATIONS) + 1


def migrated(document: Json, version: int) -> Json:
    """`document`, which is in format `version`, in the present format."""
    for migration in _MIGRATIONS[version - 1 :]:
        document = migration(document)
    return document
