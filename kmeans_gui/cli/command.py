"""`kmeans-cli`: the same model with no window."""

import argparse
import csv
import gc
import io
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from kmeans_gui.cli.arguments import PROGRAM, parse_arguments
from kmeans_gui.model.analysis.cluster import choose_method
from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.atomic import check_unchanged, describe, fingerprint, same_file
from kmeans_gui.model.files.options import ReadOptions
from kmeans_gui.model.session import edits, setup_edits
from kmeans_gui.model.session.export.report import report, report_text, steps
from kmeans_gui.model.session.export.report_page import export_report
from kmeans_gui.model.session.export.tables import current_run, export_rows, export_summary, tags_of
from kmeans_gui.model.session.file.document import save_session
from kmeans_gui.model.session.file.sharing import save_shared_copy, shared_columns
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.opening import for_second_file, is_session, open_any, read_data
from kmeans_gui.model.session.requests.data import FeaturesRequest, points_of
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Scene
from kmeans_gui.model.tables.answers import folded
from kmeans_gui.model.tables.categories import levels_of, transforms_for
from kmeans_gui.model.tables.filters import parse_condition
from kmeans_gui.model.tables.table import Column, Table
from kmeans_gui.model.words import listed
from kmeans_gui.terminal import SIGNALLED, answer, on_stop_signals, refuse, remark


def _split(text: str) -> list[str]:
    line = " ".join(text.encode(errors="replace").decode().splitlines())
    return [word.strip() for word in next(csv.reader([line], skipinitialspace=True))]


def _column_name(table: Table, typed: str) -> str:
    alike = [column.name for column in table.columns if column.name.strip().casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else table.column(typed).name


def _treatment_value(column: Column, option: str, typed: str) -> Any:
    if option == "weight":
        if not re.fullmatch(r"\d*\.?\d+", typed):
            raise KMeansError(f"The weight of {column.name!r} cannot be {typed!r}. Give a number such as 2 or 0.5.")
        return float(typed)
    known = transforms_for(column) if option == "transform" else levels_of(column, slice(None))
    spellings = {folded(word): word for word in known}
    words = re.split(r"(?<=[^<])<", typed) if option == "order" else [typed]  # an answer may begin with <
    if unknown := [word for word in words if folded(word) not in spellings]:
        raise KMeansError(f"The {option} of {column.name!r} cannot have {unknown[0]!r}. Choose among {listed(known)}.")
    chosen = tuple(dict.fromkeys(spellings[folded(word)] for word in words))
    return chosen if option == "order" else chosen[0]


def _in_explore(scene: Scene) -> Scene:
    """Results would refit by itself at each change, and so lose the clusters' names."""
    return scene if scene.view.arrangement == "explore" else edits.with_view(scene, arrangement="explore", panels=())


def _with_settings(scene: Scene, args: argparse.Namespace) -> Scene:
    table, scene = scene.setup.table, _in_explore(scene)
    changes: dict[str, Any] = {"scaling": args.scale, "metric": args.metric, "fill_missing": args.fill_missing}
    if args.columns is not None:
        changes["columns"] = tuple(dict.fromkeys(_column_name(table, name) for name in _split(args.columns)))
    if args.keep_markers:
        changes["codes_are_missing"] = False
    scene = setup_edits.change_setup(
        scene, TaggedCentroids(), **{key: value for key, value in changes.items() if value is not None}
    )
    for option in "transform", "weight", "order":
        for typed, value in getattr(args, option):
            column = table.column(_column_name(table, typed))
            change = {option: _treatment_value(column, option, value)}
            scene = setup_edits.treat(scene, TaggedCentroids(), replace(scene.setup.treatment(column.name), **change))
    for text in args.where:
        scene = setup_edits.add_filter(scene, TaggedCentroids(), parse_condition(table, text))
    if args.labels:
        scene = setup_edits.choose_labels(scene, TaggedCentroids(), _column_name(table, args.labels))
    if args.score and args.score != scene.display.outlier_method:
        scene = edits.with_display(scene, outlier_method=args.score, threshold=None)
    return scene if args.flag is None else edits.with_display(scene, top=args.flag)


def _wanted_run(opened: Scene, scene: Scene, args: argparse.Namespace, work: Work) -> RunRequest:
    """What is not given comes from the session's run or, failing that, from the verdict."""
    k, seed = args.k or (opened.run and opened.run.request.k), args.seed or 0
    method = args.method or scene.controls.method_name
    if not k:
        sweep = replace(scene.sweep, seed=seed)
        verdict = work.get(sweep).verdict
        assert verdict is not None
        return sweep.run_of(verdict.suggested_k, verdict.method if method == "auto" else method)
    if method == "auto":
        method = choose_method(
            points_of(scene.setup, work), k, seed=seed, metric=scene.setup.metric, progress=work.progress
        )
    return RunRequest(scene.setup, "best", k, seed, method_name=method)


def _clustered(opened: Scene, args: argparse.Namespace, work: Work) -> Scene:
    scene = _with_settings(opened, args)
    same_method = args.method in (None, scene.controls.method_name)
    if args.start_rows:
        scene = edits.with_controls(scene, method_name=args.method or scene.controls.method_name)
        scene = edits.start_from_rows(scene, work.get(FeaturesRequest(scene.setup)), args.start_rows, None)
    elif args.k or args.seed is not None or scene.run is None or not same_method:
        before = TaggedCentroids()
        if opened.run and is_session(args.file):
            features, record = work.get(FeaturesRequest(opened.setup)), work.get(opened.run.request)
            before = TaggedCentroids.at(record.centroids, features, tags_of(opened.run, work))
            before = before.carried(opened.setup.columns, scene.setup.columns)
        elif opened.run:
            scene = edits.delete_run(scene, opened.run.id)
        scene = edits.show_run(scene, before, _wanted_run(opened, scene, args, work))
    clusters = work.get(current_run(scene).request).k
    names = _split(args.names) if args.names else []
    if len(names) > clusters:
        raise KMeansError(f"--names gives {len(names)} names for {clusters} clusters. Give fewer, or raise -k.")
    for cluster, name in enumerate(names):
        scene = edits.name_cluster(scene, tags_of(current_run(scene), work), cluster, name)
    return scene


@contextmanager
def _stage(title: str) -> Iterator[Callable[[float], None]]:
    """A progress bar, shown on a terminal once the stage has taken a while."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(desc=title, total=1.0, leave=False, delay=0.3, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(done: float) -> None:
            bar.update(min(done, 1.0) - bar.n)

        yield show


def _carry_out(args: argparse.Namespace) -> str:
    options = ReadOptions(args.encoding, args.separator, args.decimal, args.header_row, args.sheet, tuple(args.missing))
    updates_input = args.save and same_file(args.save, args.file)
    as_read = fingerprint(args.file) if updates_input else None
    with _stage("Reading") as progress:
        session, results = open_any(args.file, options, progress=progress)
        second = replace(options, is_checked=True) if is_session(args.file) else for_second_file(options)
        new_data = args.check and read_data(args.check, second, progress=progress)
    with _stage("Clustering") as progress:
        work = Work(results, progress)
        scene = _clustered(session.scene, args, work)
        scene = replace(scene, new_data=new_data) if new_data else scene
        session = session.with_scene(scene)
        if args.json:
            text = json.dumps(report(scene, work, outliers=args.outliers) | steps(scene, work))
        else:
            text = report_text(scene, work, outliers=args.outliers)
    with _stage("Writing") as progress:
        if updates_input:
            check_unchanged(args.save, as_read)
        if args.save:
            save_session(args.save, session, results, progress=progress)
        if args.out:
            export_rows(args.out, scene, Work(results, progress), new_data=bool(new_data))
        if args.summary:
            export_summary(args.summary, scene, Work(results, progress))
        if args.report:
            export_report(args.report, scene, Work(results, progress), odd_rows=args.outliers)
        if args.share:
            save_shared_copy(args.share, session, results, progress=progress)
            remark(f"The shared copy holds: {listed(shared_columns(session), 50)}")
    return text


def run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return answer(PROGRAM, _carry_out(parse_arguments(arguments)))
    except KMeansError as error:
        return refuse(PROGRAM, str(error))
    except MemoryError:
        return refuse(PROGRAM, "There is not enough memory. Use a part of the data.")
    except OSError as error:
        return refuse(PROGRAM, describe(error))


def _stop(number: int, frame: object) -> None:
    """Exits by an exception, so that drafts and scratch files are removed. A second signal lets that finish."""
    if not isinstance(sys.exception(), SystemExit):
        sys.exit(SIGNALLED + number)


def main() -> int:
    on_stop_signals(_stop)
    # On a small file, garbage collection during the imports and at exit would take a third of the time.
    gc.set_threshold(1_000_000)
    status = run(sys.argv[1:])
    gc.freeze()
    return status
