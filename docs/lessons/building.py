"""What the lessons are made with. A note takes its numbers from `get`, and test_lessons.py checks its claims."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.samples.shipped import load_sample
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.file.document import save_session
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.findings import Agreement, AgreementRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import CANVAS, Controls, KeptRun, Page, Scene, Session, View
from kmeans_gui.model.tables.features import Setup, default_setup
from kmeans_gui.model.tables.table import Column, Table

get = Results().get


def sample(key: str, **changes: Any) -> Setup:
    return replace(default_setup(load_sample(key)), **changes)


def generated(key: str, **controls: Any) -> Setup:
    return default_setup(generate(key, **controls))


def drawn(name: str, points: ArrayLike) -> Setup:
    x, y = np.array(points, np.float64).T.copy()
    return default_setup(Table(f"{name} (synthetic)", [Column("x", x), Column("y", y)], scaling="none"))


def lettered(name: str, points: Sequence[tuple[int, int]], names: Sequence[str] = ascii_uppercase) -> Setup:
    """Points with a column "name", as if they had been typed."""
    rows = (f"{letter},{x},{y}" for letter, (x, y) in zip(names, points, strict=False))
    table = parse_table("\n".join(["name,x,y", *rows]), name)
    return replace(default_setup(replace(table, scaling="none")), columns=("x", "y"))


def clouds(centres: ArrayLike, size: int, spread: float, reach: float = 2.5) -> np.ndarray:
    """`size` points round each centre, none more than `reach` spreads from it."""
    middles = np.repeat(centres, size, axis=0)
    noise = np.random.RandomState(0).standard_normal((4 * len(middles), 2))
    return middles + spread * noise[np.hypot(*noise.T) < reach][: len(middles)]


def placed(setup: Setup, *centroids: Iterable[float]) -> RunRequest:
    return RunRequest(setup, "placed", len(centroids), start=tuple(tuple(map(float, one)) for one in centroids))


def best(setup: Setup, k: int, method: MethodName = "kmeans") -> RunRequest:
    return RunRequest(setup, "best", k, method_name=method)


def ended(fit: RunRequest, others: dict[str, RunRequest] | None = None, **display: Any) -> Scene:
    """The end of `fit`. With `others`, which holds it too, all of those runs are kept under their names."""
    runs = tuple(KeptRun(id, one, name=name) for id, (name, one) in enumerate((others or {"": fit}).items(), 1))
    current = next(entry.id for entry in runs if entry.request == fit)
    controls = Controls(k=fit.k, method_name=fit.method_name)
    scene = Scene(fit.setup, controls, view=View(step=None), runs=runs, current=current)
    return edits.with_display(scene, **{"trails": not fit.is_best} | display)


def unclustered(setup: Setup, k: int, **display: Any) -> Scene:
    return edits.with_display(Scene(setup, Controls(k=k)), **display)


def agreement(fit: RunRequest, column: str) -> Agreement:
    return get(AgreementRequest(fit, column))


def misplaced(fit: RunRequest, column: str) -> int:
    """The rows whose known label is not the commonest in their cluster."""
    counts = agreement(fit, column).counts
    return int(counts.sum() - counts.max(axis=1).sum())


def named_by(scene: Scene, column: str) -> Scene:
    """Each cluster takes the name and colour of its commonest known label."""
    (entry,), tags = scene.runs, []
    found = agreement(entry.request, column)
    for number, counts in enumerate(found.counts, 1):
        label = int(counts.argmax())
        name = found.labels[label] if counts[label] == counts.sum() else f"mostly {found.labels[label]}"
        tags.append(Tag(number, label, name[0].upper() + name[1:]))
    return edits.with_display(replace(scene, runs=(replace(entry, tags=tuple(tags)),)), known_labels=column)


def _markdown(text: str) -> str:
    """Each paragraph on one line, but for code and tables. No-break spaces keep "k = 3" whole."""
    blocks = inspect.cleandoc(text).replace("k = ", "k\xa0=\xa0").split("\n\n")
    return "\n\n".join(block if block.startswith(("```", "|")) else block.replace("\n", " ") for block in blocks)


def page(
    title: str,
    scene: Scene,
    note: str,
    *subjects: str,
    answer: str = "",
    beside: Scene | None = None,
    crossed: bool = False,
    **view: Any,
) -> Page:
    """With no `subjects`, the page shows the canvas."""
    subjects = subjects or (CANVAS,)
    panels = "lesson", *(subject for subject in subjects if subject != CANVAS)
    scene, beside = edits.with_view(scene, panels=panels, **view), beside and edits.with_view(beside, **view)
    # A best fit at its end is a result and not a story, so its controls would only take room.
    is_result = scene.run is None or (scene.run.request.is_best and scene.view.step is None)
    still = is_result and not beside and scene.view.walk is None
    return Page(scene, title, _markdown(note), scene, subjects, beside, crossed, _markdown(answer), still)


def save(path: Path, pages: Sequence[Page]) -> None:
    """Store the results that the pages show, and no others."""
    session, shown = Session(tuple(pages)), Results()
    shown.pin(session.stored_requests())
    for one in pages:
        for scene in filter(None, (one.scene, one.beside)):
            requests: list[Any] = [entry.request for entry in scene.runs]
            requests += [scene.many_starts] if scene.many_starts else []
            requests += [scene.sweep] if "elbow" in one.subjects else []
            requests += [OrderingRequest(scene.setup)] if "vat" in one.subjects else []
            for request in requests:
                shown.put(request, get(request))
    save_session(path, session, shown)
