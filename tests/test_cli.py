"""kmeans-cli, as a script would call it."""

import csv
import json

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from kmeans_gui.cli.command import run as kmeans_cli
from kmeans_gui.model.session.file.document import load_session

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
        ("in.csv --columns kind", "holds text"),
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


def test_a_checked_file_has_the_same_missing_markers(run, table):
    table.with_name("new.csv").write_text('x,"y, far"\n0.1,100.5\n4.2,77\n')
    found = run("in.csv", "--seed", 5, "--missing", 77, "--check", "new.csv")
    assert found["new_data"]["rows_scored"] == 1 and found["suggested_k"] == 3
