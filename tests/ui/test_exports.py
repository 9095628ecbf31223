"""What is exported is what is shown, wherever the playhead stands."""

import csv
import io
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from kmeans_gui.cli.command import run as kmeans_cli
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.legend import TaggedCentroids, plain_tags
from kmeans_gui.ui.playback import animation
from tests.ui.lab import choose_file

HALF_STEPS = pytest.mark.parametrize("steps", [0, 1, 2, 3], ids=["never played", "assign", "move", "second assign"])


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def numbers(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])


def listed(table, column):
    return [table.grid.text(row, column) for row in range(table.grid.rows)]


def clusters_shown(lab, table):
    """Before the first assign the table shows none, and an export has those of that step."""
    if lab.scene.view.step == 0:
        assert not any(listed(table, 1))
        lab.canvas.setFocus()
        lab.press("Right")
    return listed(table, 1)


@pytest.fixture
def started(lab, geyser):
    """A poor start, from which many rows change cluster at each of the first steps."""
    lab.open(geyser)
    lab.place((4, 76), (4.5, 78), (4.8, 88))
    lab.tab("table")
    return lab


@HALF_STEPS
def test_rows_and_summary_are_those_at_the_playhead(started, tmp_path, steps):
    lab, table = started, started.panels["table"]
    lab.store.edit("Score", edits.with_display, outlier_method="distance")
    lab.press(*["Right"] * steps)
    centroids = lab.centroids
    rows = rows_of(lab.write("export_rows", tmp_path / "rows.csv"))
    summary = rows_of(lab.write("export_summary", tmp_path / "summary.csv"))
    shown = clusters_shown(lab, table)
    assert [row["cluster_name"] for row in rows] == shown

    values, labels = numbers(rows, "length", "wait"), numbers(rows, "cluster")[:, 0].astype(int) - 1
    distances = np.linalg.norm((values - centroids[labels]) / values.std(axis=0), axis=1)
    assert np.allclose(numbers(rows, "distance", "outlier_score").T, distances, atol=1e-5)

    assert [int(row["size"]) for row in summary] == np.bincount(labels).tolist()
    assert np.allclose(numbers(summary, "length centre", "wait centre"), centroids)
    typical = [np.where(labels == cluster, distances, np.inf).argmin() + 1 for cluster in range(3)]
    assert [int(row["typical_row"]) for row in summary] == typical
    lab.press("End")
    assert listed(table, 1) != shown


@HALF_STEPS
def test_checked_rows_get_the_clusters_at_the_playhead(started, geyser, tmp_path, steps):
    lab = started
    with lab.answering(choose_file(geyser)):
        lab.menu("check_new_data")
    table = lab.tab("table")
    lab.canvas.setFocus()
    lab.press("Home", *["Right"] * steps)
    rows = rows_of(lab.write("export_new", tmp_path / "checked.csv"))
    assert [row["cluster_name"] for row in rows] == clusters_shown(lab, table)


def test_a_start_with_an_empty_cluster(lab, geyser, tmp_path):
    lab.open(geyser)
    lab.store.edit("Place", edits.place, TaggedCentroids(((3, 70), (90, 900)), plain_tags(2)))
    lab.settle()
    assert {row["cluster"] for row in rows_of(lab.write("export_rows", tmp_path / "rows.csv"))} == {"1"}
    assert [row["size"] for row in rows_of(lab.write("export_summary", tmp_path / "summary.csv"))] == ["240", "0"]


def test_exporting_pauses_the_playback(started, tmp_path):
    started.press("Space", settle=False)
    assert started.player.playing
    rows = rows_of(started.write("export_rows", tmp_path / "rows.csv"))
    assert not started.player.playing and [row["cluster_name"] for row in rows] == listed(started.panels["table"], 1)


def test_the_tables_button_writes_the_rows_that_it_lists(started, tmp_path):
    lab, table = started, started.panels["table"]

    def written():
        with lab.answering(choose_file(tmp_path / "listed.csv")):
            lab.click(table.export)
        return [row["rownames"] for row in rows_of(tmp_path / "listed.csv")]

    header = table.grid.horizontalHeader()
    lab.click(lab.within(header, QPoint(header.sectionViewportPosition(3) + 12, 8)))
    assert written() == listed(table, 0) != [str(row) for row in range(1, 241)]
    lab.click(lab.cell(table.grid, 2))
    lab.click(lab.within(table.only, QPoint(8, 8)))
    assert written() == listed(table, 0) and table.grid.rows == 1
    assert len(rows_of(lab.write("export_rows", tmp_path / "all.csv"))) == 240
    lab.press("Esc")
    assert not table.export.isEnabled()


def test_the_command_line_writes_the_end_of_a_run_that_was_saved_midway(started, tmp_path):
    started.press("Right")
    session = started.write("save_as", tmp_path / "midway.kmeans")
    assert kmeans_cli([str(session), "--out", str(tmp_path / "cli.csv")]) == 0
    started.press("End")
    assert rows_of(tmp_path / "cli.csv") == rows_of(started.write("export_rows", tmp_path / "end.csv"))


def test_the_gif_says_what_the_transport_says(lab, geyser, tmp_path, monkeypatch):
    captions, draw = [], animation._draw_caption
    monkeypatch.setattr(
        animation, "_draw_caption", lambda *arguments: (captions.append(arguments[2]), draw(*arguments))
    )
    lab.open(geyser)
    lab.enter(lab.panels["start"].k, 2)
    lab.menu("new_start")
    lab.write("export_gif", tmp_path / "run.gif")
    lab.press("Home")
    said = []
    for _ in range(lab.player.timeline().last + 1):
        line = lab.player.timeline()
        said.append((line.subject, line.reading, line.sentence))
        lab.press("Right")
    assert list(dict.fromkeys(captions)) == said and said[2][0] == "Iteration 1" and said[2][1].startswith("SSE ")


def test_an_svg_of_many_points_holds_their_picture_under_the_axes(lab, tmp_path):
    values = np.random.default_rng(0).normal(size=(2000, 2))
    np.savetxt(path := tmp_path / "many.csv", values, "%.3f", ",", header="x,y", comments="")
    lab.open(path)
    lab.canvas.setAccessibleName("XML cannot hold \x01")
    lab.window.exporter.write_figure(lab.canvas, tmp_path / "many.svg")
    lab.settle()
    drawing = ElementTree.parse(tmp_path / "many.svg")
    kinds = [one.tag.partition("}")[2] for one in drawing.iter()]
    assert kinds.count("image") == 2 and "image" not in kinds[kinds.index("text") :]
    for image in drawing.findall(".//{*}image"):
        packed = b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
        assert Image.open(io.BytesIO(packed)).width == 2 * lab.canvas.area.width() == 2 * float(image.get("width"))
    clips = [clip.get("id") for clip in drawing.findall(".//{*}clipPath")]
    assert len(clips) == len(set(clips))
