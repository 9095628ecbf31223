"""What the lessons are made with. A note takes its numbers from `get`, and test_lessons.py checks its claims."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.samples.shipped import load_sample
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.file.document import save_session
from kmeans_gui.model.session.legend import Tag
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.findings import Agreement, AgreementRequest
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Controls, KeptRun, Page, Scene, Session, View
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


def clouds(centres: ArrayLike, size: int, spread: float, reach: float = 2.5) -> np.ndarray:
    """`size` points round each centre, none more than `reach` spreads from it."""
    middles = np.repeat(centres, size, axis=0)
    noise = np.random.RandomState(0).standard_normal((4 * len(middles), 2))
    return middles + spread * noise[np.hypot(*noise.T) < reach][: len(middles)]


def placed(setup: Setup, *centroids: tuple[float, float]) -> RunRequest:
    return RunRequest(setup, "placed", len(centroids), start=tuple((float(x), float(y)) for x, y in centroids))


def best(setup: Setup, k: int) -> RunRequest:
    return RunRequest(setup, "best", k)


def ended(fit: RunRequest, others: dict[str, RunRequest] | None = None, **display: Any) -> Scene:
    """The end of `fit`. With `others`, which holds it too, all of those runs are kept under their names."""
    runs = tuple(KeptRun(id, one, name=name) for id, (name, one) in enumerate((others or {"": fit}).items(), 1))
    current = next(entry.id for entry in runs if entry.request == fit)
    scene = Scene(fit.setup, Controls(k=fit.k), view=View(step=None), runs=runs, current=current)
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
        tags.append(Tag(number, label, name.capitalize()))
    return edits.with_display(replace(scene, runs=(replace(entry, tags=tuple(tags)),)), known_labels=column)


def page(title: str, scene: Scene, note: str, *panels: str, **view: Any) -> Page:
    """`panels` go in the window's own order: left, right, bottom."""
    scene = edits.with_view(scene, panels=("lesson", *panels), **view)
    paragraphs = inspect.cleandoc(note).split("\n\n")
    return Page(scene, title, "\n\n".join(" ".join(words.split()) for words in paragraphs), scene)


def save(path: Path, pages: Sequence[Page]) -> None:
    """Store the results that the pages show, and no others."""
    session, shown = Session(tuple(pages)), Results()
    shown.pin(session.stored_requests())
    for scene in session.scenes():
        requests: list[Any] = [entry.request for entry in scene.runs]
        requests += [scene.many_starts] if scene.many_starts else []
        requests += [scene.sweep] if "elbow" in scene.view.panels else []
        requests += [OrderingRequest(scene.setup)] if "vat" in scene.view.panels else []
        for request in requests:
            shown.put(request, get(request))
    save_session(path, session, shown)
