"""The report: one HTML file that needs nothing else, and that holds no single row's values unless asked to."""

import csv
import io
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from kmeans_gui.model.analysis.profiles.measures import Measure, by_column
from kmeans_gui.model.analysis.profiles.naming import STRONG, suggested_names, traits
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.session.export import charts
from kmeans_gui.model.session.export.report import identifier, oddest
from kmeans_gui.model.session.export.tables import current_run, scores_request, tags_of
from kmeans_gui.model.session.legend import cluster_colour
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest, VatRequest
from kmeans_gui.model.session.requests.profiles import Profiles, ProfilesRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import ORIGIN_NAMES, LabelsRequest
from kmeans_gui.model.session.state import KeptRun, Scene
from kmeans_gui.model.tables.features import SCALING_NAMES, Features, Setup, chosen_rows, default_setup
from kmeans_gui.model.tables.rowsets import as_mask
from kmeans_gui.model.words import counted, listed

FEWEST_ROWS = 3  # the figures of fewer rows would give away each one's values
SEGMENTS_ACROSS = 8  # as many as a printed table holds
TRANSFORM_NAMES = {
    "": "Plain numbers",
    "log": "After a log",
    "damped": "Far values pulled in",
    "binary": "Two values",
    "ordered": "Ordered answers",
    "unordered": "Unordered categories",
}


@dataclass(frozen=True)
class _Card:
    index: int
    number: int
    name: str
    colour: str
    size: int
    share: float
    traits: list[str]
    outcomes: list[str]

    @property
    def is_hidden(self) -> bool:
        return self.size < FEWEST_ROWS


def _public(measures: Sequence[Measure]) -> list[Measure]:
    """Without what only a row or two could have given: a rare value, or a segment's figure from so few values."""
    return [
        replace(one, clusters=np.where(few, np.nan, one.clusters), contrasts=np.where(few, 0, one.contrasts))
        for one in measures
        if one.rows >= FEWEST_ROWS
        for few in [one.answered < FEWEST_ROWS]
    ]


def _cards(run: KeptRun, profiles: Profiles, work: Work) -> Iterator[_Card]:
    clustered, outcomes = _public(profiles.clustered), _public(profiles.outcomes)
    names = suggested_names(clustered, len(profiles.sizes))
    for at, (tag, size) in enumerate(zip(tags_of(run, work), profiles.sizes.tolist(), strict=True)):
        name = tag.name or (names[at] if size >= FEWEST_ROWS else "Stray rows")
        own, others = ([one.with_figures for one in traits(some, at, 4)] for some in (clustered, outcomes))
        yield _Card(
            at, tag.number, name, cluster_colour(tag.colour), size, size / profiles.sizes.sum(), own, others[:3]
        )


def _shade(contrast: float) -> str:
    return f"rgba({'214,96,77' if contrast > 0 else '67,147,195'},{0.75 * min(abs(contrast) / STRONG, 1):.2f})"


def _rows_left_out(setup: Setup, features: Features) -> Iterator[str]:
    n_rows = setup.table.n_rows
    erased = int(as_mask(setup.erased, n_rows).sum())
    filtered = n_rows - erased - int(chosen_rows(setup).sum())
    for count, why in (erased, "erased"), (filtered, "filtered out"), (features.left_out, "with missing values"):
        if count:
            yield f"{count:,} {why}"


def _command(run: KeptRun) -> str:
    """The command line that repeats a best fit, unless its rows are not those of a file or were picked by hand."""
    request, setup = run.request, run.request.setup
    if not request.is_best or setup.table.read_with is None or setup.erased or setup.exclusions:
        return ""
    in_file = {column.name: column.former_name or column.name for column in setup.table.columns}
    csv.writer(line := io.StringIO(), lineterminator="").writerow(map(in_file.get, setup.columns))
    columns = line.getvalue()
    words = ["kmeans-cli", setup.table.name, "-k", str(request.k), "--method", request.method_name]
    words += ["--scale", setup.scaling, "--metric", setup.metric, "--seed", str(request.seed)]
    words += ["--columns", columns] * (setup.columns != default_setup(setup.table).columns)
    words += ["--fill-missing"] * setup.fill_missing + ["--keep-markers"] * (not setup.codes_are_missing)
    words += [f"--{name.replace('_', '-')}={value}" for name, value in setup.table.read_with]
    for one in setup.treatments:
        words += ["--transform", f"{in_file[one.column]}={one.transform}"] * (one.transform != "auto")
        words += ["--weight", f"{in_file[one.column]}={one.weight:g}"] * (one.weight != 1)
        words += ["--order", f"{in_file[one.column]}={'<'.join(one.order)}"] * bool(one.order)
    for condition in setup.conditions:
        value = condition.value
        value = value if isinstance(value, str) else repr(value).removesuffix(".0").replace(".", setup.table.decimal)
        words += ["--where", f"{in_file[condition.column]}{condition.comparison}{value}"]
    return shlex.join(words)


def _method(run: KeptRun, features: Features) -> dict[str, str]:
    request, setup = run.request, run.request.setup
    start = (run.how or ORIGIN_NAMES["best" if request.is_best else request.origin]).lower()
    filters = [condition.words for condition in setup.conditions] + [one.words for one in setup.exclusions]
    filled = 0 if features.filled is None else int(features.filled.sum())
    facts = {
        "Data": f"{setup.table.name}: {len(features.rows):,} of {counted(setup.table.n_rows, 'row')} clustered",
        "Rows left out": listed(list(_rows_left_out(setup, features))) or "None",
        "Filters": "; ".join(filters) or "None",
        "Missing cells": f"{filled:,}, taken as the median of numbers or the average answer" if filled else "",
        "Method": f"{request.method.title} with k = {request.k}; {start}; seed {request.seed}",
        "Distance": setup.metric.capitalize(),
        "Scaling": SCALING_NAMES[setup.scaling],
    }
    for transform, title in TRANSFORM_NAMES.items():
        facts[title] = "; ".join(one.name for one in features.each if one.transform == transform)
    facts["Weights"] = "; ".join(f"{one.column} × {one.weight:g}" for one in setup.treatments if one.weight != 1)
    return {name: fact for name, fact in facts.items() if fact}


def report_page(scene: Scene, work: Work, *, odd_rows: int = 0) -> str:
    """The end of the current run as HTML. With `odd_rows`, that many of the oddest are listed."""
    import jinja2

    run, setup = current_run(scene), scene.setup
    features, profiles = work.get(FeaturesRequest(setup)), work.get(ProfilesRequest(run.request))
    sweep, plane = work.get(scene.sweep), work.get(PlaneRequest(setup, scene.display.axes))
    cards, vat = list(_cards(run, profiles, work)), work.get(VatRequest(setup))
    checked = scene.new_data and work.get(scores_request(scene, new_data=True))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string((files("kmeans_gui.resources") / "report.html").read_text(encoding="utf-8"))
    return template.render(
        name=setup.table.name,
        rows=counted(len(features.rows), "row"),
        verdict=sweep.verdict,
        follows_verdict=sweep.verdict is None or sweep.verdict.suggested_k == len(cards),
        identifier=identifier(setup.table) if odd_rows else None,
        explained=profiles.explained,
        cards=cards,
        batches=[cards[at : at + SEGMENTS_ACROSS] for at in range(0, len(cards), SEGMENTS_ACROSS)],
        profile=by_column(_public(profiles.clustered)),
        outcomes=by_column(_public(profiles.outcomes)),
        totals=by_column(_public(profiles.amounts)),
        shade=_shade,
        fewest_rows=FEWEST_ROWS,
        map=charts.cluster_map(plane, work.get(LabelsRequest(run.request)), work.get(run.request).centroids),
        elbow=charts.elbow([record.sse for record in sweep.records]),
        vat=charts.vat_picture(vat),
        vat_sample=len(vat.order) if vat.sampled else None,
        checked=checked and {"name": checked.setup.table.name, "sizes": checked.sizes.tolist()},
        odd_rows=oddest(scene, work, odd_rows) if odd_rows else [],
        method=_method(run, features),
        command=_command(run),
    )


def export_report(path: Path, scene: Scene, work: Work, *, odd_rows: int = 0) -> None:
    page = report_page(scene, work, odd_rows=odd_rows)
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
