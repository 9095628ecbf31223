"""A run's result as plain data, and as text for a terminal."""

from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.session.export.tables import current_run, scores_request, tags_of, threshold_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.findings import AgreementRequest, ProfilesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.words import counted, listed


def gap_notes(features: Features) -> list[str]:
    if features.filled is not None:
        return [f"{counted(int(np.count_nonzero(features.filled)), 'missing cell')} filled with the median."]
    return [f"{counted(features.left_out, 'row')} with a missing value left out."] if features.left_out else []


def _data_notes(setup: Setup, features: Features) -> list[str]:
    """What was done to the rows on their way to becoming points."""
    notes = [] if setup.codes_are_missing else ["Missing-value codes are taken as numbers, as asked."]
    if setup.scaling == "none" and features.dominant:
        notes.append(f"Unscaled, {features.dominant} decides nearly everything. Scale the columns.")
    return [*setup.table.notes, *notes, *gap_notes(features)]


def _odd_rows(scene: Scene, work: Work, count: int, *, new_data: bool) -> dict[str, Any]:
    scored, tags = work.get(scores_request(scene, new_data=new_data)), tags_of(current_run(scene), work)
    found, threshold = scored.outliers, threshold_of(scene, scored)
    ranked = [
        {
            "row": int(scored.features.rows[point]) + 1,
            "cluster": tags[scored.labels[point]].number,
            "score": float(found.scores[point]),
            "column": scored.setup.columns[scored.features.owners[found.columns[point]]],
        }
        for point in found.ranking[:count]
    ]
    flagged = int(np.count_nonzero(found.scores > threshold))
    return {"rows_scored": len(found.scores), "threshold": threshold, "flagged": flagged, "oddest": ranked}


def report(scene: Scene, work: Work, *, outliers: int = 0) -> dict[str, Any]:
    setup, run = scene.setup, current_run(scene)
    features, record, tags = work.get(FeaturesRequest(setup)), work.get(run.request), tags_of(run, work)
    labels = work.get(LabelsRequest(run.request))
    unused = [column for column in setup.table.columns if column.name not in setup.columns]
    found: dict[str, Any] = {
        "rows": setup.table.n_rows,
        "rows_used": len(features.rows),
        "features": list(setup.columns),
        "unused": {column.name: column.reason or "not chosen" for column in unused},
        "scale": setup.scaling,
        "metric": setup.metric,
        "k": record.k,
        "method": record.method,
        "sse": float(row_costs(Dataset(features.points, setup.metric), record.centroids, labels).sum()),
        "cost": record.cost,
        "cost_name": run.request.method.cost_name,
        "iterations": record.iterations,
        "numbers": [tag.number for tag in tags],
        "names": [tag.title for tag in tags],
        "sizes": record.sizes.tolist(),
        "centroids": features.to_units(record.centroids).tolist(),
        "notes": _data_notes(setup, features),
    }
    sweep = work.results.peek(replace(scene.sweep, seed=run.request.seed if run.request.is_best else 0))
    if sweep and (verdict := sweep.verdict):
        found |= {"status": verdict.status, "suggested_k": verdict.suggested_k, "suggested_method": verdict.method}
        found["verdict"] = verdict.sentence
    if scene.display.known_labels:
        agreement = work.get(AgreementRequest(run.request, scene.display.known_labels))
        found["known_labels"] = {
            "column": scene.display.known_labels,
            "labels": list(agreement.labels),
            "counts": agreement.counts.tolist(),
            "adjusted_rand": agreement.adjusted_rand,
        }
    if outliers:
        found["outliers"] = _odd_rows(scene, work, outliers, new_data=False)
    if scene.new_data:
        found["new_data"] = _odd_rows(scene, work, outliers or 10, new_data=True)
        checked = work.get(scores_request(scene, new_data=True))
        found["new_data"]["notes"] = _data_notes(checked.setup, checked.features)
    return found


def _plain(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def _outlier_lines(title: str, found: dict[str, Any]) -> list[str]:
    heading = f"{title}: {found['flagged']:,} of {found['rows_scored']:,} rows score above {found['threshold']:.3g}"
    rows = [
        f"  row {odd['row']:<8} score {odd['score']:<8.3g} cluster {odd['cluster']:<3} odd in {odd['column']}"
        for odd in found["oddest"]
    ]
    return ["", heading, *(f"  Note: {note}" for note in found.get("notes", ())), *rows]


def report_text(scene: Scene, work: Work, *, outliers: int = 0) -> str:
    found, setup = report(scene, work, outliers=outliers), scene.setup
    lines = [
        f"{setup.table.name}: {found['rows_used']:,} of {counted(found['rows'], 'row')}, scaling {setup.scaling}",
        f"Columns: {listed(setup.columns)}",
    ]
    if found["unused"]:
        lines.append("Not used: " + listed([f"{name} ({why})" for name, why in found["unused"].items()]))
    lines += [f"Note: {note}" for note in found["notes"]]
    lines += ["", *filter(None, [found.get("verdict")])]
    if found.get("suggested_method", found["method"]) != found["method"] and found["status"] == "shapes":
        lines.append("Add --method auto for that.")
    lines.append(
        f"k = {found['k']} by {current_run(scene).request.method.title}, {found['cost_name']} {_plain(found['cost'])}"
    )
    portraits = work.get(ProfilesRequest(current_run(scene).request))
    for name, size, centre, portrait in zip(found["names"], found["sizes"], found["centroids"], portraits, strict=True):
        lines.append(f"  {name}: {counted(size, 'row')}; {portrait.profile.description}")
        lines.append(
            "    " + listed([f"{column} {_plain(x)}" for column, x in zip(setup.columns, centre, strict=True)])
        )
    if known := found.get("known_labels"):
        lines += ["", f"Adjusted Rand index against {known['column']}: {known['adjusted_rand']:.3f}"]
    for key, title in ("outliers", "Outliers"), ("new_data", "New data"):
        lines += _outlier_lines(title, found[key]) if key in found else []
    # Control characters in a file's names could drive the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
