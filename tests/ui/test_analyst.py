"""From a messy spreadsheet to named segments and a ranked list of outliers."""

import csv
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from kmeans_gui.model.session.file.document import load_session
from kmeans_gui.model.tables.rowsets import as_mask
from tests.ui.lab import LEFT, Answer, choose_file, press_button, wait_until


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def column_of(grid, heading):
    at = [one.text for one in grid.model().headings].index(heading)
    return [grid.text(row, at) for row in range(grid.rows)]


@pytest.fixture
def segments(lab, shop):
    lab.explore(shop)
    lab.best_fit(3)
    return lab


def test_the_analysts_story(lab, shop, tmp_path):
    lab.explore(shop)
    data = lab.panels["data"]
    assert lab.scene.setup.columns == ("Alter", "Einkommen €", "Punkte")
    assert data.rows.text().startswith("180 of 181 rows") and "1 row with a missing value" in data.notes.text
    lab.best_fit(3)

    clusters = lab.tab("clusters")
    rich = next(row for row, words in enumerate(column_of(clusters.grid, "Sets it apart")) if "high Einkommen" in words)
    assert column_of(clusters.grid, "Region")[rich].startswith("Süd")
    assert float(column_of(clusters.grid, "Einkommen €")[rich].split()[0].replace(",", "")) == pytest.approx(
        90_000, rel=0.02
    )
    assert set(column_of(clusters.grid, "Stability")) == {"100%"}
    lab.rename(clusters.grid, rich, "Savers")

    outliers = lab.tab("outliers")
    assert [outliers.grid.text(0, at) for at in (0, 3)] == ["181", "Alter: 103"] and outliers.grid.text(
        0, 1
    ).startswith("●")

    rows = rows_of(lab.write("export_rows", tmp_path / "out.csv"))
    assert [row["Nr"] for row in rows] == [f"{number:05d}" for number in range(1, 182)]
    assert {row["cluster_name"] for row in rows if row["Region"] == "Süd"} == {"Savers", ""}
    assert (rows[7]["Einkommen €"], rows[7]["cluster"]) == ("n/a", "")
    assert rows[180]["outlier"] == "1" and not rows[180]["Region"].startswith("=")
    sheet = openpyxl.load_workbook(lab.write("export_summary", tmp_path / "summary.xlsx")).active
    assert [cell.value for cell in sheet[rich + 2]][:3] == [rich + 1, "Savers", 59]
    lab.reopen(tmp_path / "shop.kmeans")
    assert lab.store.tags[rich].name == "Savers"


def test_gaps_are_filled_on_request_and_marked(segments):
    lab = segments
    lab.choose(lab.panels["data"].missing, "Fill with median")
    assert len(lab.points) == 181 and "filled" in lab.panels["data"].notes.text
    median = np.nanmedian(lab.scene.setup.table.column("Einkommen €").numbers)
    assert column_of(lab.tab("table").grid, "Einkommen €")[7] == f"({median:.6g})"
    assert not lab.tab("outliers").scores.value.outliers.flagged[7]


def test_a_missing_marker_can_be_taken_as_a_number(lab, tmp_path):
    values = np.random.default_rng(0).normal(20, 3, (200, 3)).round(1)
    values[::25] = -999
    np.savetxt(path := tmp_path / "sensors.csv", values, "%.1f", ",", header="a,b,c", comments="")
    lab.explore(path)
    assert len(lab.points) == 192 and lab.panels["data"].missing_codes.text() == "-999 means missing"
    lab.click(lab.within(lab.panels["data"].missing_codes, QPoint(8, 8)))
    assert len(lab.points) == 200


def test_the_profile_silhouette_and_known_labels(segments):
    lab, clusters = segments, segments.tab("clusters")
    lab.click(clusters.views.buttons["profile"])
    assert sorted(round(float(text)) for text in column_of(clusters.grid, "Alter")[:3]) == pytest.approx(
        [25, 45, 65], abs=1
    )
    lab.click(clusters.views.buttons["silhouette"])
    assert clusters.chart.isVisible() and len(clusters.chart.plotItem.listDataItems()) == 3
    lab.click(clusters.views.buttons["labels"])
    assert clusters.is_empty
    lab.choose(lab.panels["data"].labels, "Region")
    assert sorted(column_of(clusters.grid, "West")) == ["0", "0", "60"]
    assert float(re.search(r"index ([\d.]+)", clusters.caption.text())[1]) > 0.98
    lab.press("Home")
    assert clusters.is_empty, "it describes the end of the run, and so waits for it"


def test_the_table_sorts_and_shares_the_selection(segments):
    lab, table = segments, segments.tab("table")
    header = table.grid.horizontalHeader()
    for _ in range(2):
        lab.click(lab.within(header.viewport(), QPoint(header.sectionViewportPosition(4) + 20, 8)))
    ages = [int(age) for age in column_of(table.grid, "Alter")]
    assert ages == sorted(ages, reverse=True) and not lab.scene.view.selection
    lab.click(lab.cell(table.grid, 0, 4))
    lab.press("Return")
    assert [int(age) for age in column_of(table.grid, "Alter")] == sorted(ages)
    lab.click(lab.cell(table.grid, 1))
    assert list(np.flatnonzero(as_mask(lab.scene.view.selection, 181))) == [int(table.grid.text(1, 0)) - 1]
    lab.press("S")
    lab.click(lab.spot_of(lab.centroids[0]))
    lab.click(lab.within(table.only, QPoint(8, 8)))
    assert column_of(table.grid, "Cluster") == ["Cluster 1"] * lab.record.sizes[0]


def test_the_threshold_rings_points_live_and_bubbles_show(segments, tmp_path):
    lab, panel = segments, segments.tab("outliers")
    scores, default = panel.scores.value.outliers.scores, lab.canvas.frame.points.emphasis.ring_above
    handle = lab.within(panel.threshold, QPoint(7 + (panel.threshold.width() - 14) * panel.threshold.value() // 400, 9))
    lab.down(handle)
    lab.move(handle - QPoint(25, 0))
    lower = lab.canvas.frame.points.emphasis.ring_above
    assert lower < default and panel.count.text() == f"{(scores > lower).sum()} of 180 flagged"
    lab.up(handle - QPoint(25, 0))
    lab.press("U")
    assert lab.canvas.frame.points.emphasis.bubbles
    lab.reopen(tmp_path / "threshold.kmeans")
    lab.choose(panel.method, "Distance to the centre")
    found = panel.scores.value.outliers
    assert np.allclose(found.scores, np.linalg.norm(lab.points - lab.record.centroids[lab.canvas.frame.labels], axis=1))


def test_new_data_is_matched_by_name_and_scored(segments, tmp_path):
    lab, new = segments, tmp_path / "new.csv"
    new.write_text("punkte,Alter,Einkommen €\n20,45,90000\n80,25,20000\n50,64,300000\n", encoding="utf-8")
    with lab.answering(choose_file(new)):
        lab.menu("check_new_data")
    panel = lab.panels["outliers"]
    assert panel.count.text() == "1 of 3 flagged" and panel.grid.text(0, 3) == "Einkommen €: 300000"
    checked = list(csv.DictReader(lab.write("export_new", tmp_path / "checked.csv").open(encoding="utf-8-sig")))
    assert lab.centroids[int(checked[0]["cluster"]) - 1][1] == pytest.approx(90_000, rel=0.02)
    lab.reopen(tmp_path / "checked.kmeans")
    new.write_text("Alter,Punkte\n1.5,2\n3,4\n")
    with lab.answering(choose_file(new)):
        lab.menu("check_new_data")
    assert "Einkommen €" in panel.notice.text


def test_an_ambiguous_file_opens_the_import_dialog(lab, tmp_path):
    (path := tmp_path / "mixed.csv").write_text(
        "a;b\n" + "".join(f"{i % 7 + 1},{200 + i};{i % 5 + 1}.{300 + i}\n" for i in range(30))
    )

    def settle_it(dialog):
        wait_until(lambda: dialog.problem.text)
        lab.choose(dialog.choices["decimal"], "Comma: 1.234,5")
        wait_until(dialog.ok.isEnabled)
        assert [dialog.grid.text(0, at) for at in (0, 1)] == ["1.2", "1300"]
        QTest.mouseClick(dialog.ok, LEFT)

    with lab.answering(choose_file(path), settle_it):
        lab.press("Ctrl+O")
    assert lab.scene.setup.table.column("b").numbers[0] == 1300


def test_a_pasted_table(lab):
    QGuiApplication.clipboard().setText("height\tweight\n1.62\t55\n1.80\t81\n1.75\t70.5\n")
    lab.press("Ctrl+V")
    assert lab.scene.setup.columns == ("height", "weight") and len(lab.points) == 3


def test_a_shared_copy_holds_only_what_is_in_use(segments, tmp_path):
    lab, path = segments, tmp_path / "shared.kmeans"
    lab.press("E")
    lab.click(lab.spot_of((103, 41_000, 52)))

    def agree(box):
        assert "Alter, Einkommen € and Punkte" in box.text()
        press_button(Answer.Ok)(box)

    with lab.answering(agree, choose_file(path)):
        lab.menu("share")
    session, results = load_session(path)
    table = session.scene.setup.table
    assert [column.name for column in table.columns] == ["Alter", "Einkommen €", "Punkte"]
    assert np.isnan(table.column("Punkte").numbers[180])
    # The copy's run is fitted afresh, without the erased row, so its sum may differ by rounding.
    assert results.peek(session.scene.run.request).sse == pytest.approx(lab.record.sse, rel=1e-12)
    with zipfile.ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert not any(secret in content for secret in (b"Nord", b"00017", b"Kunden", b"Region"))


def test_no_export_overwrites_its_input(segments, shop):
    kept = shop.read_bytes()
    with segments.answering(choose_file(shop)):
        segments.menu("export_rows")
    assert shop.read_bytes() == kept and "never overwritten" in segments.notices.problem.text


@pytest.mark.parametrize("key", ["canvas", "data", "elbow", "vat", "runs", "clusters", "outliers", "table"])
def test_any_panel_is_exported(segments, tmp_path, key):
    lab = segments
    if key != "canvas":
        lab.window.docks.reveal(key)
        lab.settle()
    figure = lab.canvas if key == "canvas" else lab.panels[key].figure
    for name in "figure.png", "figure.svg":
        with lab.answering(choose_file(tmp_path / name)):
            lab.window.exporter.figure(figure, key)
    with Image.open(tmp_path / "figure.png") as picture:
        assert picture.size == (2 * figure.width(), 2 * figure.height()) and len(picture.getcolors(10**6)) > 20
    assert ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}text")
    lab.window.exporter.copy(figure, key)
    assert QGuiApplication.clipboard().image().width() == 2 * figure.width()
