"""The working of each method against plain arithmetic, and the textbook's exercise against its answers."""

import csv
from dataclasses import replace
from itertools import groupby

import numpy as np
import openpyxl
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.writing import text_column
from kmeans_gui.model.methods.run import moment_of
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.export.working import export_working
from kmeans_gui.model.session.requests.data import OrderingRequest
from kmeans_gui.model.session.requests.results import Results, Work
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.requests.working import SHOWN_ROWS, pseudocode_at, working_request
from kmeans_gui.model.session.state import Display, KeptRun, new_scene
from kmeans_gui.model.tables.names import point_name
from kmeans_gui.model.tables.rowsets import pack
from kmeans_gui.model.tables.table import Column, Table

POINTS = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], float)
NAMES = [f"A{number}" for number in range(1, 9)]
START = POINTS[[0, 3, 6]]


class Exercise:
    def __init__(self, points=POINTS, names=NAMES, start=START, origin="placed", method="kmeans", k=3, **setup):
        columns = [Column(f"x{index + 1}", values.copy()) for index, values in enumerate(points.T)]
        columns += [text_column("name", np.arange(len(points)), names)] if names else []
        scene = new_scene(Table("exercise", columns, scaling="none"))
        setup, placed = replace(scene.setup, **setup), tuple(map(tuple, start.tolist())) * (origin == "placed")
        run = RunRequest(setup, origin, len(placed) or k, start=placed, method_name=method)
        display = Display(row_labels="name" if names else None)
        self.scene = replace(scene, setup=setup, runs=(KeptRun(1, run),), current=1, display=display)
        self.work = Work(Results())
        self.record = self.work.get(run)
        self.last = moment_of(self.record, None).last

    def at(self, step=0, **view):
        return self.work.get(working_request(edits.with_view(self.scene, step=step, **view), self.scene.run.own_tags))

    def lit(self, step=0, **view):
        code = pseudocode_at(edits.with_view(self.scene, step=step, **view), self.record, len(POINTS))
        return [code.lines[index].words.split()[0] for index in code.lit]

    def export(self, path, **view):
        export_working(path, edits.with_view(self.scene, **view), self.work)
        return path


def cells(working, heading):
    (field,) = (field for field in working.fields if field.heading == heading)
    return list(field.cells)


def by_cluster(working, part="cells"):
    return np.column_stack([getattr(field, part) for field in working.fields if field.cluster])


def blocks_of(path):
    """The rows of each exported step, under its title."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, *blocks = (list(rows) for filled, rows in groupby(csv.reader(file), any) if filled)
    return {
        title[0].split(",")[0]: [dict(zip(head, row, strict=True)) for row in rows] for title, head, *rows in blocks
    }


def blobs(rows, columns):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)) + rng.integers(3, size=(rows, 1)) * 2.5


def test_the_exercise_is_worked_as_in_the_book():
    exercise = Exercise()
    assert cells(exercise.at(0), "Point") == ["A1", "A4", "A7"]
    first, move, last = exercise.at(1), exercise.at(2), exercise.at(None)
    assert cells(first, "Point") == NAMES and cells(first, "Cluster") == [1, 3, 2, 2, 2, 2, 3, 2]
    assert (first.total.name, first.total.terms) == ("SSE", "0 + 10 + 25 + 0 + 13 + 17 + 0 + 2")
    assert first.total.value == pytest.approx(67) and not first.notes
    assert (
        cells(move, "Points")[2] == "A3, A4, A5, A6, A8" and cells(move, "Written out")[2] == "(8 + 5 + 7 + 6 + 4) / 5"
    )
    assert cells(move, "Sum") == pytest.approx([2, 10, 30, 30, 3, 7]) and cells(move, "Count") == [1, 1, 5, 5, 2, 2]
    assert cells(move, "Mean") == pytest.approx([2, 10, 6, 6, 1.5, 3.5]) and move.total.value == pytest.approx(37)
    assert np.nan_to_num(cells(exercise.at(3), "Cluster before")).tolist() == [0] * 7 + [2]
    assert last.total.value == pytest.approx(43 / 3) and last.title == "At the end: assign"
    assert [exercise.lit(step) for step in (0, 1, 2, None)] == [["choose"], ["assign"], ["move"], ["until"]]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_every_step_agrees_with_plain_arithmetic(metric):
    points, squared = blobs(60, 3), metric == "euclidean"
    exercise, centroids = Exercise(points, None, points[:3], metric=metric), points[:3]
    for step in range(1, exercise.last, 2):
        distances = cdist(points, centroids, "euclidean" if squared else "cityblock")
        labels, assigned, moved = distances.argmin(axis=1), exercise.at(step), exercise.at(step + 1)
        assert np.allclose(by_cluster(assigned), distances)
        assert np.array_equal(by_cluster(assigned, "marked"), np.eye(3)[labels])
        assert assigned.total.value == pytest.approx((distances.min(axis=1) ** (1 + squared)).sum())
        centroids = np.array([(np.mean if squared else np.median)(points[labels == j], axis=0) for j in range(3)])
        assert np.allclose(cells(moved, "Mean" if squared else "Median"), centroids.ravel())
        assert cells(moved, "Count") == np.bincount(labels).repeat(3).tolist()
        assert moved.total.value == pytest.approx((np.abs(points - centroids[labels]) ** (1 + squared)).sum())


def test_a_tie_and_an_empty_cluster_are_explained():
    tied = Exercise(np.array([[0.0], [1.0], [2.0]]), None, np.array([[0.0], [2.0]])).at(1)
    assert cells(tied, "Cluster") == [1, 1, 2] and tied.notes == ["A tie goes to the lower number."]
    exercise = Exercise(start=np.array([(2, 10), (5, 8), (90, 90.0)]))
    move = exercise.at(2)
    assert move.notes == ["Cluster 3 was empty, and took A7."] and cells(move, "Points")[-1] == "A7"
    assert np.allclose(cells(move, "Mean"), exercise.record.history[1].ravel())


def test_a_polished_move_shows_the_points_that_made_it():
    fits = (Exercise(blobs(rows, 5), None, origin="best", k=6) for rows in range(40, 80))
    exercise = next(one for one in fits if one.record.polished)
    move = exercise.at(exercise.last - 1)
    assert np.allclose(cells(move, "Mean"), exercise.record.centroids.ravel()) and "Single points" in move.notes[0]


def test_scaled_figures_say_so_and_give_the_way_back():
    exercise, scaled = Exercise(scaling="zscore"), (POINTS - POINTS.mean(axis=0)) / POINTS.std(axis=0)
    first, move = exercise.at(1), exercise.at(2)
    assert first.notes == move.notes == ["Values are z-scores, not in the file's units."]
    distances = cdist(scaled, scaled[[0, 3, 6]])
    assert np.allclose(by_cluster(first), distances)
    means = [POINTS[distances.argmin(axis=1) == j].mean(axis=0) for j in range(3)]
    assert np.allclose(cells(move, "In the file's units"), np.ravel(means))


def test_a_long_wide_table_lists_a_part_and_totals_the_whole():
    points = blobs(700, 200)
    exercise = Exercise(points, None, points[:3])
    first, move, chosen = exercise.at(1), exercise.at(2), exercise.at(1, selection=pack(np.array([5, 699])))
    assert first.rows == SHOWN_ROWS and first.notes == ["Listed: the first 500 of 700 points."]
    assert first.total.value == chosen.total.value == pytest.approx((cdist(points, points[:3]).min(axis=1) ** 2).sum())
    assert move.notes == ["Listed: the first 166 of 200 dimensions."] and sum(cells(move, "Count")[::166]) == 700
    assert cells(chosen, "Point") == ["#6", "#700"] and chosen.notes == [
        "Listed: 2 selected of 700 points. Select none to list others."
    ]


def test_a_mixture_shows_responsibilities_and_weighted_means():
    points = blobs(80, 2)
    exercise = Exercise(points, None, points[:3], method="mixture")
    learnt = exercise.record.parameters
    gaussians = zip(learnt["weights"][1], exercise.record.history[1], learnt["covariances"][1], strict=True)
    densities = np.column_stack([weight * multivariate_normal(*shape).pdf(points) for weight, *shape in gaussians])
    shares, expect, maximise = densities / densities.sum(axis=1, keepdims=True), exercise.at(3), exercise.at(4)
    assert np.allclose(by_cluster(expect), shares)
    assert np.array_equal(by_cluster(expect, "marked").argmax(axis=1), shares.argmax(axis=1))
    assert expect.total.value == pytest.approx(-np.log(densities.sum(axis=1)).mean())
    assert np.allclose(cells(maximise, "Weighted sum"), (shares.T @ points).ravel())
    assert np.allclose(cells(maximise, "Sum of responsibilities"), shares.sum(axis=0).repeat(2))
    assert cells(maximise, "Written out")[0].endswith(
        f"… + {shares[-1, 0]:.2f}×{points[-1, 0]:.4g}) / {shares[:, 0].sum():.4g}".replace("-", "−")
    )
    assert [exercise.lit(step) for step in (3, 4)] == [["expect:"], ["maximise:"]]


def test_linkage_shows_each_link_and_who_joins():
    exercise, apart, total = Exercise(origin="best", method="linkage"), cdist(POINTS, POINTS), 0
    for step in range(2, exercise.last, 2):
        link = exercise.at(step)
        ends = [[NAMES.index(name) for name in cells(link, heading)] for heading in ("Point", "Linked to")]
        assert cells(link, "Length") == pytest.approx(apart[*ends]) and exercise.lit(step) in (["else"], ["if", "link"])
        assert link.total.value == pytest.approx(total := total + apart[*ends].sum())
    assert total == pytest.approx(2 * 2**0.5 + 2**0.5 + 5**0.5 + 10**0.5)
    assert cells(exercise.at(1), "State").count("waits") == exercise.at(1).total.value == 5
    assert "waits" not in cells(exercise.at(None), "State")


@pytest.mark.parametrize("origin", ["kmeans++", "farthest"])
def test_a_pick_shows_each_points_chance(origin):
    exercise = Exercise(origin=origin)
    pick, squares = exercise.at(picks=2), cdist(POINTS, exercise.record.history[0, :2]).min(axis=1) ** 2
    chances = squares / squares.sum() if origin == "kmeans++" else np.eye(8)[squares.argmax()]
    assert np.allclose(cells(pick, "Distance to nearest"), squares**0.5) and np.allclose(cells(pick, "Chance"), chances)
    assert exercise.lit(picks=1) == ["pick", "measure"] and exercise.lit(picks=2) == ["measure", "pick"]


def test_the_walk_shows_what_each_place_was_chosen_from(tmp_path):
    exercise, apart = Exercise(), cdist(POINTS, POINTS)
    order = exercise.work.get(OrderingRequest(exercise.scene.setup)).order
    assert exercise.at(walk=0).total.value == pytest.approx(apart.max())
    for position in range(1, 8):
        step = exercise.at(walk=position)
        assert cells(step, "Distance") == pytest.approx(
            np.sort(apart[order[position:]][:, order[:position]].min(axis=1))
        )
        assert cells(step, "Point")[0] == NAMES[order[position]]
    assert [exercise.lit(walk=at) for at in (0, 3, 7)] == [["find", "place"], ["measure", "place"], ["until"]]
    (rows,) = blocks_of(exercise.export(tmp_path / "w.csv", walk=2)).values()
    assert [row["Point"] for row in rows] == [NAMES[i] for i in order]


def test_every_iteration_is_exported_and_names_stay_text(tmp_path):
    exercise = Exercise(names=["=1+1", *NAMES[1:]])
    blocks = blocks_of(exercise.export(tmp_path / "working.csv"))
    assert list(blocks)[-3:] == ["Iteration 3: assign", "Iteration 3: move", "At the end: assign"]
    totals = [
        float(rows[-1]["Point"] == "SSE" and rows[-1]["x1"]) for title, rows in blocks.items() if "assign" in title
    ]
    assert totals == pytest.approx([67, 29, 19.6875, 43 / 3])
    assert [row["Sum"] for row in blocks["Iteration 3: move"][:-1]] == ["11", "27", "21", "13", "3", "7"]
    first, second, *_ = blocks["Iteration 1: assign"]
    assert (first["Point"], second["Distance to 1 (2, 10)"]) == ("'=1+1", "5")
    book = openpyxl.load_workbook(exercise.export(tmp_path / "working.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in book[11][:3]] == [("=1+1", "s"), (2, "n"), (10, "n")]


@pytest.mark.parametrize(("origin", "method"), [("kmeans++", "mixture"), ("best", "linkage")])
def test_other_methods_export_every_step_and_count_as_their_run(origin, method, tmp_path):
    exercise = Exercise(origin=origin, method=method)
    titles = list(blocks_of(exercise.export(tmp_path / "working.csv")))
    assert len(titles) == exercise.last + 1 + len(exercise.scene.run.request.pick_stops)
    assert titles[-2].startswith(f"Iteration {exercise.record.iterations}:") and titles[-1].startswith("At the end")


def test_a_table_that_is_listed_whole_only_marks_the_selected():
    first = Exercise().at(1, selection=pack(np.array([3])))
    assert cells(first, "Point") == NAMES and np.flatnonzero(first.fields[0].marked).tolist() == [3]


def test_the_median_is_explained():
    assert "median" in Exercise(metric="manhattan").at(2).notes[0] and not Exercise().at(2).notes


def test_too_much_working_is_refused_unless_some_points_are_selected(tmp_path):
    points = blobs(60_000, 2)
    exercise, path = Exercise(points, None, points[:3]), tmp_path / "working.csv"
    with pytest.raises(KMeansError, match=r"limit is 5,000,000\. Select some points"):
        exercise.export(path)
    assert not path.exists()
    rows = blocks_of(exercise.export(path, selection=pack(np.array([41]))))["Iteration 1: assign"]
    assert [row["Point"] for row in rows if row["Cluster"]] == ["#42"]


def test_no_point_is_called_by_a_bare_number():
    table = Table("t", [text_column("name", np.array([0, 1, -1]), ["two\nlines", "7"])])
    assert [point_name(table, "name", row) for row in range(3)] == ["two lines", "#7", "#3"]
