"""`kmeans-cli`: the same model with no window."""

import argparse
import csv
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any, NoReturn, get_args

from kmeans_gui.model.analysis.outliers import Method
from kmeans_gui.model.arrays import Metric, Scaling
from kmeans_gui.model.atomic import same_file
from kmeans_gui.model.data.reading.options import ReadOptions
from kmeans_gui.model.data.table import Table
from kmeans_gui.model.data.writing import check_writable_suffix
from kmeans_gui.model.errors import KMeansError
from kmeans_gui.model.limits import MAX_K
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.checks import LARGEST_COUNT
from kmeans_gui.model.session.exports import current_run, export_rows, export_summary, tags_of
from kmeans_gui.model.session.file import SUFFIX, save_session
from kmeans_gui.model.session.fits import FeaturesOf, Fit
from kmeans_gui.model.session.legend import Markers, as_centroids
from kmeans_gui.model.session.opening import is_session, open_any, read_data
from kmeans_gui.model.session.report import listed, report, report_text
from kmeans_gui.model.session.results import Work
from kmeans_gui.model.session.sharing import save_shared_copy, shared_columns
from kmeans_gui.model.session.state import Scene

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "blanks": " ", "comma": ",", "semicolon": ";"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KMeansError(f"{message}. See kmeans-cli --help.")


def _whole(low: int, high: int = LARGEST_COUNT) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def _parser() -> _Parser:
    parser = _Parser(prog="kmeans-cli", description="Cluster a table, a picture or a saved session with k-means.")
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, a picture or a .kmeans session")
    add = parser.add_argument_group("clustering").add_argument
    add("-k", type=_whole(1, MAX_K), metavar="N", help="clusters (default: the suggested k, or a session's run)")
    add("--columns", metavar="A,B", help="the columns to cluster (default: the measurements)")
    add("--scale", choices=get_args(Scaling), help="default: zscore for tables")
    add("--metric", choices=get_args(Metric), help="manhattan gives k-medians")
    add("--seed", type=_whole(0), metavar="N", help="of the search for the best fit (default: 0)")
    add("--fill-missing", action="store_true", default=None, help="fill gaps with the median; keep their rows")
    add("--keep-markers", action="store_true", help="take markers such as -999 as real numbers")
    add("--names", metavar="A,B", help="names for the clusters, in order")
    add("--labels", metavar="COLUMN", help="known labels to compare the clusters with")
    add("--outliers", type=_whole(0), default=0, metavar="N", help="list the N oddest rows")
    add("--score", choices=get_args(Method), help="the outlier score (default: relative)")
    add("--check", type=Path, metavar="FILE", help="assign and score a second table; --out then writes that one")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="FILE", help="the rows with their clusters, as .csv, .tsv or .xlsx")
    add("--summary", type=Path, metavar="FILE", help="one row a cluster, as .csv, .tsv or .xlsx")
    add("--save", type=Path, metavar="NAME.kmeans", help="the session")
    add("--share", type=Path, metavar="NAME.kmeans", help="the session with only the columns in use")
    add = parser.add_argument_group("reading (each is worked out from the file unless given)").add_argument
    add("--encoding")
    add("--separator", type=lambda text: SEPARATOR_NAMES.get(text, text), help="a character, tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--header-row", type=_whole(0), metavar="N", help="counted from 1; 0 for no header")
    add("--sheet", metavar="NAME")
    add("--missing", action="append", default=[], metavar="TEXT", help="a further marker for missing; repeatable")
    return parser


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse before any work is done or any file is written."""
    outputs = list(filter(None, (args.out, args.summary, args.save, args.share)))
    for output in outputs:
        for source in filter(None, (args.file, args.check)):
            if same_file(output, source) and not (output is args.save and is_session(source)):
                raise KMeansError(f"{output.name} is the input, which is never overwritten. Choose another name.")
        if not output.parent.is_dir():
            raise KMeansError(f"Cannot write {output.name}: the folder {output.parent} does not exist.")
    if any(same_file(a, b) for a, b in combinations(outputs, 2)):
        raise KMeansError("Two outputs have the same name. Give each its own.")
    for table in filter(None, (args.out, args.summary)):
        check_writable_suffix(table)
    for session in filter(None, (args.save, args.share)):
        if not is_session(session):
            raise KMeansError(f"A session's name ends in {SUFFIX}. Try {session.stem}{SUFFIX}.")


def _split(text: str) -> list[str]:
    return [word.strip() for word in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))]


def _column_name(table: Table, typed: str) -> str:
    alike = [column.name for column in table.columns if column.name.strip().casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else table.column(typed).name


def _with_settings(scene: Scene, args: argparse.Namespace) -> Scene:
    table = scene.setup.table
    changes: dict[str, Any] = {"scaling": args.scale, "metric": args.metric, "fill_missing": args.fill_missing}
    if args.columns is not None:
        changes["columns"] = tuple(dict.fromkeys(_column_name(table, name) for name in _split(args.columns)))
    if args.keep_markers:
        changes["markers_are_missing"] = False
    scene = edits.change_setup(scene, Markers(), **{key: value for key, value in changes.items() if value is not None})
    if args.labels:
        scene = edits.with_display(scene, known_labels=_column_name(table, args.labels))
        if scene.display.known_labels in scene.setup.columns and args.columns is None:
            others = tuple(name for name in scene.setup.columns if name != scene.display.known_labels)
            scene = edits.change_setup(scene, Markers(), columns=others)
    if args.score and args.score != scene.display.outlier_method:
        scene = edits.with_display(scene, outlier_method=args.score, threshold=None)
    return scene


def _clustered(opened: Scene, args: argparse.Namespace, work: Work) -> Scene:
    scene = _with_settings(opened, args)
    k = args.k or (opened.run.fit.k if opened.run else None)
    if k is None:
        sweep = replace(scene.sweep, seed=args.seed or 0)
        verdict = work.get(sweep).verdict
        assert verdict is not None
        scene = edits.show_fit(
            scene, Markers(), Fit(scene.setup, "sweep", verdict.suggested_k, sweep.seed, k_max=sweep.k_max)
        )
    elif args.k or args.seed is not None or scene.run is None:
        before = Markers()
        if scene.run and is_session(args.file):
            centroids = work.get(FeaturesOf(scene.setup)).to_units(work.get(scene.run.fit).centroids)
            before = Markers(as_centroids(centroids), tags_of(scene.run, work))
        elif scene.run:
            scene = edits.delete_run(scene, scene.run.id)
        scene = edits.show_fit(scene, before, Fit(scene.setup, "best", k, args.seed or 0))
    clusters = work.get(current_run(scene).fit).k
    names = _split(args.names) if args.names else []
    if len(names) > clusters:
        raise KMeansError(f"--names gives {len(names)} names for {clusters} clusters. Give fewer, or raise -k.")
    for cluster, name in enumerate(names):
        scene = edits.name_cluster(scene, tags_of(current_run(scene), work), cluster, name)
    return scene


@contextmanager
def _stage(title: str) -> Iterator[Callable[[float], None]]:
    """A progress bar, shown on a terminal once the stage has taken a while."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(desc=title, total=1.0, leave=False, delay=0.3, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(done: float) -> None:
            bar.update(min(done, 1.0) - bar.n)

        yield show


def _run(args: argparse.Namespace) -> str:
    _check_outputs(args)
    options = ReadOptions(args.encoding, args.separator, args.decimal, args.header_row, args.sheet, tuple(args.missing))
    with _stage("Reading") as progress:
        session, results = open_any(args.file, options, progress=progress)
        new_data = args.check and read_data(args.check, options if is_session(args.file) else None, progress=progress)
    with _stage("Clustering") as progress:
        work = Work(results, progress)
        scene = _clustered(session.scene, args, work)
        scene = replace(scene, new_data=new_data) if new_data else scene
        session = session.with_scene(scene)
        if args.json:
            text = json.dumps(report(scene, work, outliers=args.outliers))
        else:
            text = report_text(scene, work, outliers=args.outliers)
    with _stage("Writing") as progress:
        if args.out:
            export_rows(args.out, scene, Work(results, progress), new_data=bool(new_data))
        if args.summary:
            export_summary(args.summary, scene, Work(results, progress))
        if args.save:
            save_session(args.save, session, results, progress=progress)
        if args.share:
            save_shared_copy(args.share, session, results, progress=progress)
            print(f"The shared copy holds: {listed(shared_columns(session), 50)}", file=sys.stderr)
    return text


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        print(_run(_parser().parse_args(arguments)), flush=True)
    except (KMeansError, MemoryError) as error:
        cause = str(error) if isinstance(error, KMeansError) else "There is not enough memory. Use a part of the data."
        print("kmeans-cli:", " ".join(cause.split()), file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader has left; without this, Python complains again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
