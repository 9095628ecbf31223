"""kmeans-cli, as a script would call it."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from kmeans_gui.cli import command
from kmeans_gui.cli.command import run as kmeans_cli
from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session.file.document import load_session

PROGRAM = [sys.executable, "-c", "from kmeans_gui.cli.command import main; raise SystemExit(main())"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's links, devices and signals")
CENTRES = np.array([(0, 100), (8, 100), (4, 900)])
VALUES = (CENTRES[np.arange(90) % 3] + np.random.default_rng(0).normal(size=(90, 2)) * (0.5, 40)).round(2)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{index + 1},{'abc'[index % 3]},{x},{y}\n" for index, (x, y) in enumerate(VALUES))
    (tmp_path / "in.csv").write_text('id,kind,x,"y, far"\n' + rows)
    return tmp_path / "in.csv"


@pytest.fixture
def run(table, capsys):
    def call(*arguments):
        status = kmeans_cli([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return call


def test_the_suggested_k_with_centroids_in_the_files_units(run):
    found = run("in.csv", "--labels", "kind")
    assert (found["rows"], found["features"], found["k"], found["sizes"]) == (90, ["x", "y, far"], 3, [30, 30, 30])
    assert found["sse"] == pytest.approx(KMeans(3, n_init=10, random_state=0).fit(scale(VALUES)).inertia_)
    assert np.allclose(sorted(found["centroids"]), sorted(VALUES[group::3].mean(axis=0).tolist() for group in range(3)))
    assert found["known_labels"]["adjusted_rand"] == 1


def test_auto_takes_the_method_that_the_verdict_names(run):
    rings = generate("rings")
    np.save("rings.npy", np.column_stack([rings.column(name).values for name in "xy"]))
    plain, chosen = run("rings.npy"), run("rings.npy", "--method", "auto", "--save", "s.kmeans")
    assert (plain["method"], plain["status"], plain["suggested_method"]) == ("kmeans", "shapes", "linkage")
    assert sorted(chosen["sizes"]) == sorted(np.bincount(rings.column("group").values.astype(int))[1:])
    again = run("s.kmeans", "--check", "rings.npy", "--flag", "2%")
    assert (again["method"], again["sizes"], again["new_data"]["flagged"]) == ("linkage", chosen["sizes"], 18)


def test_a_mixture_exports_probabilities_and_the_top_rows_are_flagged(run):
    assert run("in.csv", "-k", 3, "--method", "mixture", "--flag", 4, "--out", "o.csv")["sizes"] == [30, 30, 30]
    rows = list(csv.DictReader(Path("o.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert min(float(row["probability"]) for row in rows) > 0.99 and sum(row["outlier"] == "1" for row in rows) == 4


@pytest.mark.parametrize("rows", [(1, 4, 7), (7, 1, 4)])
def test_a_run_from_chosen_rows_is_plain_lloyd_numbered_in_their_order(run, rows):
    found = run("in.csv", "--scale", "none", "--start-rows", ",".join(map(str, rows)), "--save", "s.kmeans")
    start = VALUES[np.subtract(rows, 1)]
    oracle = KMeans(3, init=start, n_init=1, tol=0).fit(VALUES)
    assert found["history"][0] == start.tolist() and np.allclose(found["history"][-1], oracle.cluster_centers_)
    costs = [((VALUES[:, None] - step) ** 2).sum(axis=2).min(axis=1).sum() for step in np.array(found["history"])]
    assert np.allclose(found["costs"], costs) and run("s.kmeans") == found


@pytest.mark.parametrize("options", [["--where", "id>2"], ["--method", "mixture"], ["--metric", "manhattan", "-k", 2]])
def test_start_rows_count_in_the_file_and_history_is_in_its_units(run, options):
    assert np.allclose(run("in.csv", "--start-rows", "6, 4", *options)["history"][0], VALUES[[5, 3]])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(([rows], "such as 1,4,7") for rows in ("", "0,1", "1,,2", "a", "1.5", "1-3", "9" * 5000)),
        (["1,91"], "has 90 rows"),
        (["2,2"], "twice"),
        (["1,5", "--where", "id>2"], "Row 1 is left out"),
        (["1,2", "-k", "3"], "gives 2 rows"),
        (["1,2", "--seed", "0"], "--seed"),
        (["1,2", "--method", "linkage"], "takes no start"),
        (["1,2", "--method", "auto"], "takes no start"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_start_is_refused(table, capsys, options, words):
    assert kmeans_cli(["in.csv", "--start-rows", *options]) == 2
    assert words in capsys.readouterr().err


def test_columns_and_scaling_are_chosen(run):
    found = run("in.csv", "-k", 1, "--columns", '"Y, far"', "--scale", "none")
    assert found["features"] == ["y, far"] and found["sse"] == pytest.approx(VALUES[:, 1].var() * 90)


def test_a_session_gives_its_stored_run_and_keeps_it_beside_a_new_one(run, table):
    before = run("in.csv", "-k", 3, "--names", "low,high", "--save", "s.kmeans")
    table.unlink()
    assert run("s.kmeans") == before and before["names"] == ["low", "high", "Cluster 3"]
    assert run("s.kmeans", "--scale", "minmax", "--save", "s.kmeans")["names"] == ["low", "high", "Cluster 3"]
    assert len(load_session(table.with_name("s.kmeans"))[0].scene.runs) == 2


def test_outputs(run, table):
    table.with_name("new.csv").write_text('"y, far",x\n100.5,0.1\n5000.5,4.2\n')
    run("in.csv", "-k", 3, "--out", "out.csv", "--summary", "summary.csv", "--share", "shared.kmeans")
    found = run("shared.kmeans", "--check", "new.csv", "--out", "checked.csv")
    assert found["unused"] == {} and found["new_data"]["flagged"] == 1 and found["new_data"]["oddest"][0]["row"] == 2
    run("out.csv", "-k", 3, "--columns", "x", "--out", "again.csv")

    def read(name):
        return list(csv.DictReader(table.with_name(name).read_text(encoding="utf-8-sig").splitlines()))

    assert len({(row["kind"], row["cluster"]) for row in read("out.csv")}) == 3
    assert [row["size"] for row in read("summary.csv")] == ["30"] * 3
    assert [row["outlier"] for row in read("checked.csv")] == ["0", "1"]
    assert {"cluster", "cluster_2"} <= set(read("again.csv")[0])


def test_the_plain_report(table, capsys):
    assert kmeans_cli(["in.csv", "--outliers", "2"]) == 0
    printed = capsys.readouterr().out
    assert "Not used: id" in printed and "k = 3" in printed and printed.count("odd in") == 2


@pytest.mark.parametrize(
    "arguments,cause",
    [
        ("absent.csv", "absent.csv"),
        ("in.csv -k 0", "1 to 256"),
        ("in.csv -k 200", "90"),
        ("in.csv --columns z", "no column named 'z'"),
        ("in.csv --where kind<b", "holds text"),
        ("in.csv --scale log", "zscore"),
        ("in.csv --out ./in.csv", "never overwritten"),
        ("in.csv --save in.csv", "never overwritten"),
        ("in.csv --save work.zip", ".kmeans"),
        ("in.csv --out a.csv --summary a.csv", "same name"),
        ("in.csv --out nowhere/a.csv", "does not exist"),
        ("in.csv -k 2 --names a,b,c", "3 names"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(table, capsys, arguments, cause):
    assert kmeans_cli(arguments.split()) == 2
    printed = capsys.readouterr()
    assert not printed.out and printed.err.count("\n") == 1 and cause in printed.err
    assert list(table.parent.iterdir()) == [table]


def test_a_checked_file_has_the_same_missing_value_codes(run, table):
    table.with_name("new.csv").write_text('x,"y, far"\n0.1,100.5\n4.2,77\n')
    found = run("in.csv", "--seed", 5, "--missing", 77, "--check", "new.csv")
    assert found["new_data"]["rows_scored"] == 1 and found["suggested_k"] == 3


def test_a_session_that_changed_meanwhile_is_not_overwritten(run, table, monkeypatch, capsys):
    run("in.csv", "-k", 4, "--save", "theirs.kmeans")
    run("in.csv", "-k", 2, "--save", "s.kmeans")
    report = command.report_text
    monkeypatch.setattr(
        command, "report_text", lambda *a, **k: (shutil.copy("theirs.kmeans", "s.kmeans"), report(*a, **k))[1]
    )
    assert kmeans_cli(["s.kmeans", "-k", "3", "--save", "s.kmeans", "--out", "out.csv"]) == 2
    assert "changed by another" in capsys.readouterr().err
    assert run("s.kmeans")["k"] == 4 and not table.with_name("out.csv").exists()


@linux_only
@pytest.mark.parametrize(
    "arguments",
    [
        *(f"loop.{suffix}" for suffix in ("csv", "xlsx", "png", "kmeans")),
        "loop.csv --out a.csv",
        "in.csv --check loop.csv",
        "in.csv --out loop.csv",
        "in.csv --out loop.csv/a.csv",
        "in.csv --save loop.kmeans",
        f"in.csv --out {'n' * 300}.csv",
        f"{'n' * 300}.csv --out a.csv",
    ],
    ids=lambda arguments: arguments[:40],
)
def test_a_name_that_the_system_refuses(table, capsys, arguments):
    for suffix in "csv", "xlsx", "png", "kmeans":
        Path(f"loop.{suffix}").symlink_to(f"loop.{suffix}")
    assert kmeans_cli(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "symbolic links" in line or "too long" in line


@linux_only
@pytest.mark.parametrize(
    ("words", "cause"),
    [("in.csv -k 2 >/dev/full", "No space"), ("--help >/dev/full", "No space"), ("in.csv -k 2 >&-", "closed")],
)
def test_a_standard_output_that_takes_nothing(table, words, cause):
    done = subprocess.run(
        ["sh", "-c", f'"$@" {words}', "sh", *PROGRAM], env=ENVIRONMENT, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and "standard output" in line and cause in line


@linux_only
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_standard_error_that_takes_nothing(table, redirection):
    done = subprocess.run(
        ["sh", "-c", f'"$@" absent.csv {redirection}', "sh", *PROGRAM], env=ENVIRONMENT, capture_output=True
    )
    assert (done.returncode, done.stdout) == (2, b"")


def open_files(process):
    """Also those that have no name yet."""
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            yield link.readlink()


@linux_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_no_scratch_file(tmp_path, number):
    np.save(source := tmp_path / "in.npy", np.random.default_rng(0).random((1_000_000, 4)))
    (scratch := tmp_path / "scratch").mkdir()
    arguments = [*PROGRAM, source, "-k", "1", "--out", scratch / "out.xlsx"]
    with subprocess.Popen(arguments, env=ENVIRONMENT | {"TMPDIR": str(scratch)}, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(scratch in file.parents for file in open_files(process)):
            time.sleep(0.02)
        process.send_signal(number)
        assert not process.communicate()[1]
    assert process.returncode == 128 + number and not list(scratch.iterdir())
