"""The options of `kmeans-cli`, and what is refused before any work is done."""

import argparse
import re
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NoReturn, get_args

from kmeans_gui.model.analysis.outliers.scores import Score
from kmeans_gui.model.basics import KMeansError, Metric, Scaling
from kmeans_gui.model.files.atomic import check_writable, same_file
from kmeans_gui.model.files.writing import check_writable_suffix
from kmeans_gui.model.limits import LARGEST_COUNT, MAX_K
from kmeans_gui.model.methods.catalogue import method_for
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.session.file.document import SUFFIX
from kmeans_gui.model.session.opening import is_session
from kmeans_gui.model.tables.feature import Transform
from kmeans_gui.model.words import counted
from kmeans_gui.terminal import Parser

PROGRAM = "kmeans-cli"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "blanks": " ", "comma": ",", "semicolon": ";"}


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        raise KMeansError(f"{message}. See kmeans-cli --help.")


def _whole(low: int, high: int = LARGEST_COUNT) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def _count_or_share(text: str) -> float:
    if not text.endswith("%"):
        return _whole(0)(text)
    if not re.fullmatch(r"\d{1,2}(\.\d+)?%", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a share below 100%")
    return float(text[:-1]) / 100


def _rows(text: str) -> list[int]:
    """Counted from 1 as typed, and from 0 as returned."""
    words = [word.strip() for word in text.split(",")]
    if not all(re.fullmatch(r"0*[1-9][0-9]{0,17}", word) for word in words):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of rows such as 1,4,7, counted from 1")
    return [int(word) - 1 for word in words]


def _setting(text: str) -> tuple[str, str]:
    column, found, value = text.partition("=")
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not a column, = and a value")
    return column.strip(), value.strip()


def _parser() -> _Parser:
    parser = _Parser(prog=PROGRAM, description="Cluster a table, a picture or a saved session.")
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, a picture or a .kmeans session")
    add = parser.add_argument_group("clustering").add_argument
    add("-k", type=_whole(1, MAX_K), metavar="N", help="clusters (default: the suggested k, or a session's run)")
    add("--columns", metavar="A,B", help="the columns to cluster (default: the measurements)")
    add("--scale", choices=get_args(Scaling), help="default: auto for tables")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--transform", type=_setting, metavar="COLUMN=HOW", help=f"one of {', '.join(get_args(Transform))}", **many)
    add("--weight", type=_setting, metavar="COLUMN=N", help="let a column count N times", **many)
    add("--order", type=_setting, metavar="COLUMN=A<B<C", help="the order of a column's answers", **many)
    add("--where", metavar="CONDITION", help='cluster only rows such as "Income<100000" or "Region=North"', **many)
    add("--metric", choices=get_args(Metric), help="manhattan gives k-medians")
    add("--method", choices=[*get_args(MethodName), "auto"], help="default: kmeans, or a session's own")
    add("--seed", type=_whole(0), metavar="N", help="of the search for the best fit (default: 0)")
    add("--start-rows", type=_rows, metavar="1,4,7", help="run from a centroid on each of these rows, with no search")
    add("--fill-missing", action="store_true", default=None, help="fill gaps with the median; keep their rows")
    add("--keep-markers", action="store_true", help="take missing-value codes such as -999 as real numbers")
    add("--names", metavar="A,B", help="names for the clusters, in order")
    add("--labels", metavar="COLUMN", help="known labels to compare the clusters with")
    add("--outliers", type=_whole(0), default=0, metavar="N", help="list the N oddest rows")
    add("--flag", type=_count_or_share, metavar="N|P%", help="flag the N oddest rows, or that share of them")
    add("--score", choices=get_args(Score), help="the outlier score (default: neighbours)")
    add("--check", type=Path, metavar="FILE", help="assign and score a second table; --out then writes that one")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="FILE", help="the rows with their clusters, as .csv, .tsv or .xlsx")
    add("--summary", type=Path, metavar="FILE", help="one row a cluster, as .csv, .tsv or .xlsx")
    add("--report", type=Path, metavar="FILE.html", help="a report to send; it lists odd rows only with --outliers")
    add("--save", type=Path, metavar="NAME.kmeans", help="the session")
    add("--share", type=Path, metavar="NAME.kmeans", help="the session with only the columns in use")
    add = parser.add_argument_group("reading (each is worked out from the file unless given)").add_argument
    add("--encoding")
    add("--separator", type=lambda text: SEPARATOR_NAMES.get(text, text), help="a character, tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--header-row", type=_whole(0), metavar="N", help="counted from 1; 0 for no header")
    add("--sheet", metavar="NAME")
    add("--missing", action="append", default=[], metavar="TEXT", help="a further missing-value code; repeatable")
    return parser


def _check_outputs(args: argparse.Namespace) -> None:
    outputs = list(filter(None, (args.out, args.summary, args.report, args.save, args.share)))
    for output in outputs:
        for source in filter(None, (args.file, args.check)):
            if same_file(output, source) and not (output is args.save and is_session(source)):
                raise KMeansError(f"{output.name} is the input, which is never overwritten. Choose another name.")
        check_writable(output)
    if any(same_file(a, b) for a, b in combinations(outputs, 2)):
        raise KMeansError("Two outputs have the same name. Give each its own.")
    for table in filter(None, (args.out, args.summary)):
        check_writable_suffix(table)
    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise KMeansError(f"A report's name ends in .html. Try {args.report.stem}.html.")
    for session in filter(None, (args.save, args.share)):
        if not is_session(session):
            raise KMeansError(f"A session's name ends in {SUFFIX}. Try {session.stem}{SUFFIX}.")


def _check_start(args: argparse.Namespace) -> None:
    if args.k not in (None, count := len(args.start_rows)):
        raise KMeansError(f"-k is {args.k}, but --start-rows gives {counted(count, 'row')}. Leave -k out.")
    if args.seed is not None:
        raise KMeansError("A run from --start-rows leaves nothing to chance. Leave --seed out.")
    if args.method == "auto" or (args.method and not method_for("euclidean", args.method).takes_start):
        raise KMeansError(f"--method {args.method} takes no start. Leave it or --start-rows out.")


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    args = _parser().parse_args(arguments)
    if args.start_rows:
        _check_start(args)
    _check_outputs(args)
    return args
