"""A run's result as plain data, and as text for a terminal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_gui.model.analysis.profiles.measures import Measure
from kmeans_gui.model.geometry.assignment import row_costs
from kmeans_gui.model.geometry.dataset import Dataset
from kmeans_gui.model.session.export.tables import current_run, scores_request, tags_of, threshold_of
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.findings import AgreementRequest
from kmeans_gui.model.session.requests.profiles import ProfilesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.features import Features, Setup
from kmeans_gui.model.tables.table import COUNTER, IDENTIFIER, POINT_NAMES, Column, Table
from kmeans_gui.model.words import counted, listed

_JUDGED_ROWS, _DISTINCT_SHARE = 1000, 0.9  # an identifier differs in this share of the first so many rows


def gap_notes(features: Features) -> list[str]:
    notes = [f"{counted(features.left_out, 'row')} with a missing value left out."] * bool(features.left_out)
    if features.filled is not None:
        gaps, is_category = features.filled.sum(axis=0), np.array([bool(one.levels) for one in features.each])
        filled, skipped = int(gaps[~is_category].sum()), int(gaps[is_category].sum())
        notes += [f"{counted(filled, 'missing cell')} filled with the median."] * bool(filled)
        notes += [f"{counted(skipped, 'skipped answer')} taken as the average one."] * bool(skipped)
    return [*features.unseen, *notes]


def _data_notes(setup: Setup, features: Features) -> list[str]:
    """What was done to the rows on their way to becoming points."""
    notes = [] if setup.codes_are_missing else ["Missing-value codes are taken as numbers, as asked."]
    if setup.scaling == "none" and features.dominant:
        notes.append(f"Unscaled, {features.dominant} decides nearly everything. Scale the columns.")
    return [*setup.table.notes, *notes, *gap_notes(features)]


def identifier(table: Table) -> Column | None:
    """The first column of keys or names that tells the rows apart."""
    rows = min(table.n_rows, _JUDGED_ROWS)
    naming = (one for one in table.columns if one.reason in (IDENTIFIER, COUNTER, POINT_NAMES, "text"))
    return next((one for one in naming if len(one.picked(slice(rows)).categories[1]) >= _DISTINCT_SHARE * rows), None)


def oddest(scene: Scene, work: Work, count: int, *, new_data: bool = False) -> list[dict[str, Any]]:
    scored, tags = work.get(scores_request(scene, new_data=new_data)), tags_of(current_run(scene), work)
    found, threshold, names = scored.outliers, threshold_of(scene, scored), identifier(scored.setup.table)

    def described(point: int) -> dict[str, Any]:
        row, score = int(scored.features.rows[point]), float(found.scores[point])
        column = scored.odd_column(point)
        return {
            "row": row + 1,
            "id": None if names is None else names.text(row),
            "cluster": tags[scored.labels[point]].number,
            "score": score,
            "flagged": score > threshold,
            "column": column.name,
            "value": column.text(row),
            "combination": scored.is_combination(point),
        }

    return list(map(described, found.ranking[:count]))


def _odd_rows(scene: Scene, work: Work, count: int, *, new_data: bool) -> dict[str, Any]:
    scored = work.get(scores_request(scene, new_data=new_data))
    scores, threshold = scored.outliers.scores, threshold_of(scene, scored)
    found = {"rows_scored": len(scores), "threshold": threshold, "flagged": int(np.count_nonzero(scores > threshold))}
    return found | {"oddest": oddest(scene, work, count, new_data=new_data)}


def _figures(measure: Measure) -> dict[str, Any]:
    return {"all": measure.overall, "clusters": [None if np.isnan(one) else one for one in measure.clusters.tolist()]}


def share_shifts(names: Sequence[str], before: Sequence[int], now: Sequence[int]) -> str:
    """How each cluster's share of the rows has moved in a second table."""
    shifts = zip(names, np.divide(before, sum(before)), np.divide(now, max(sum(now), 1)), strict=True)
    return "; ".join(f"{name} {old:.0%} → {new:.0%}" for name, old, new in shifts)


def report(scene: Scene, work: Work, *, outliers: int = 0) -> dict[str, Any]:
    setup, run = scene.setup, current_run(scene)
    features, record, tags = work.get(FeaturesRequest(setup)), work.get(run.request), tags_of(run, work)
    labels, profiles = work.get(LabelsRequest(run.request)), work.get(ProfilesRequest(run.request))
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
        "centroids": profiles.centres,
        "suggested_names": profiles.names,
        "descriptions": profiles.descriptions,
        "explained": profiles.explained,
        "transforms": {feature.name: feature.transform for feature in features.each if feature.transform},
        "means": {one.column: _figures(one) for one in profiles.measures if one.level is None},
        "shares": {name: {one.level: _figures(one) for one in own} for name, own in profiles.categories().items()},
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
        found["new_data"] |= {"sizes": checked.sizes.tolist(), "notes": _data_notes(checked.setup, checked.features)}
    return found


def steps(scene: Scene, work: Work) -> dict[str, Any]:
    """The centroids in the file's units, and the cost, at the start and after each move."""
    features, record = work.get(FeaturesRequest(scene.setup)), work.get(current_run(scene).request)
    centroids = features.values(np.concatenate(record.history))
    history = [centroids[first : first + record.k] for first in range(0, len(centroids), record.k)]
    return {"history": history, "costs": record.costs.tolist()}


def _plain(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def _outlier_lines(title: str, found: dict[str, Any]) -> list[str]:
    heading = f"{title}: {found['flagged']:,} of {found['rows_scored']:,} rows score above {found['threshold']:.3g}"
    rows = [
        f"  row {odd['row']:<8} score {odd['score']:<8.3g} cluster {odd['cluster']:<3} "
        f"odd in {'a combination with ' * odd['combination']}{odd['column']}: {odd['value']}"
        + (f"  ({odd['id']})" if odd["id"] else "")
        for odd in found["oddest"]
    ]
    return ["", heading, *(f"  Note: {note}" for note in found.get("notes", ())), *rows]


def report_text(scene: Scene, work: Work, *, outliers: int = 0) -> str:
    found, setup = report(scene, work, outliers=outliers), scene.setup
    lines = [
        f"{setup.table.name}: {found['rows_used']:,} of {counted(found['rows'], 'row')}, scaling {setup.scaling}",
        f"Columns: {listed(setup.columns)}",
    ]
    if found["transforms"]:
        lines.append("Transforms: " + listed([f"{name} ({how})" for name, how in found["transforms"].items()]))
    if setup.conditions:
        lines.append("Rows: " + listed([condition.words for condition in setup.conditions]))
    if found["unused"]:
        lines.append("Not used: " + listed([f"{name} ({why})" for name, why in found["unused"].items()]))
    lines += [f"Note: {note}" for note in found["notes"]]
    lines += ["", *filter(None, [found.get("verdict")])]
    if found.get("suggested_method", found["method"]) != found["method"] and found["status"] == "shapes":
        lines.append("Add --method auto for that.")
    lines.append(
        f"k = {found['k']} by {current_run(scene).request.method.title}, {found['cost_name']} {_plain(found['cost'])}"
    )
    for name, size, centre, words in zip(
        *map(found.__getitem__, ("names", "sizes", "centroids", "descriptions")), strict=True
    ):
        lines.append(f"  {name}: {counted(size, 'row')}; {words}")
        lines.append(
            "    Centre: " + listed([f"{column} {_plain(x)}" for column, x in zip(setup.columns, centre, strict=True)])
        )
    if known := found.get("known_labels"):
        lines += ["", f"Adjusted Rand index against {known['column']}: {known['adjusted_rand']:.3f}"]
    for key, title in ("outliers", "Outliers"), ("new_data", "New data"):
        lines += _outlier_lines(title, found[key]) if key in found else []
    if "new_data" in found:
        lines.append("  Shares: " + share_shifts(found["names"], found["sizes"], found["new_data"]["sizes"]))
    # Control characters in a file's names could drive the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
