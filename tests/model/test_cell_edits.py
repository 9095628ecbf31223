"""Points and centroids that are typed or pasted."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_gui.model.basics import KMeansError
from kmeans_gui.model.files.reading import parse_table, read_table
from kmeans_gui.model.files.writing import write_table
from kmeans_gui.model.session import cell_edits, edits, setup_edits
from kmeans_gui.model.session.file.document import load_session, save_session
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.requests.results import Results
from kmeans_gui.model.session.state import Page, Session, new_scene
from kmeans_gui.model.tables.features import build_features
from kmeans_gui.model.tables.filters import Exclusion
from kmeans_gui.model.tables.rowsets import pack
from kmeans_gui.model.tables.table import empty_sheet
from kmeans_gui.model.tables.typed_text import textbook_points, typed_number

NONE = TaggedCentroids()
NAMED = [["A1", "2", "10"], ["A2", "2.5", "-5"], ["A3", "8", "4"]]
UNNAMED = [["", *row[1:]] for row in NAMED]


def pasted(text, scene=None, row=0, column=0):
    return cell_edits.paste(scene or new_scene(empty_sheet()), NONE, row, column, text)


def cells(scene):
    table = scene.setup.table
    return [[column.text(row) for column in table.columns] for row in range(table.n_rows)]


@pytest.fixture
def sheet():
    return pasted("A1(2,10) A2(2.5,-5) A3(8,4)")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cluster A1=(2, 10), A2 = (2.5, \u22125) and A3(8,4) into (two) groups.", NAMED),
        ("A1 (2; 10)\nA2 (2,5; -5)\nA3 (8|4)", NAMED),
        ("(2,10), (2.5,-5) and (8,4)", UNNAMED),
        ("[[2, 10], [5/2, -5], [8, 4]]", UNNAMED),
        ("A1\t2\t10\r\nA2\t2,5\t-5\r\nA3\t8\t4\r\n", NAMED),
        ("Point\tx\ty\nA1\t2\t10\nA2\t2.5\t-5\n\t\t\nA3\t8\t4", NAMED),
        ("\tx\ty\nA1\t2\t10\nA2\t2.5\t-5\nA3\t8\t4", NAMED),
        ("x y\nA1 2 10\nA2 2,5 -5\nA3 8 4", NAMED),
        ("x,y,name\n2,10,A1\n2.5,-5,A2\n8,4,A3", NAMED),
        ("x;y\n2;10\n2,5;-5\n8;4", UNNAMED),
        ("2,10\n2.5,-5\n8,4", UNNAMED),
    ],
)
def test_each_way_of_writing_the_points_gives_them_unscaled(text, expected):
    scene = pasted(text)
    assert cells(scene) == expected and scene.display.row_labels == ("name" if expected is NAMED else None)
    assert build_features(scene.setup).points.tolist() == [[2, 10], [2.5, -5], [8, 4]]
    assert cells(pasted(text, scene, 3)) == expected * 2


def test_an_empty_sheet_takes_on_the_pasted_columns():
    assert pasted("who\tage\tpay\nAnn\t30\t2").setup.columns == ("age", "pay")
    assert pasted("P(1,2,3) Q(4,5,6)").setup.columns == ("x", "y", "z")
    assert pasted("a 1\nb 4").setup.columns == ("x",)
    assert pasted("1\t5\t6\n2\t7\t8\n3\t9\t9").setup.columns == ("x", "y")


def test_a_column_with_decimal_commas_goes_where_it_is_pasted(sheet):
    assert [row[2] for row in cells(pasted("1,5\n2,125", sheet, 1, 2))] == ["10", "1.5", "2.125"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("B1(1,2) B2(3,x)", "Row 5, y: 'x' is not a number"),
        ("B1(1,2) B2(3,4,5)", "differ in their number of cells"),
        ("B1(1,2,3,4)", "room only for name, x and y"),
        ("B1\t1,234\t2", "could mean 1.234 or 1234"),
        ("B1\t1e999\t2", "too large"),
        (" \n", "no cells"),
        ("1\t2\n" * 20_000, "Up to 20,000 cells"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_paste_is_refused_with_its_cause(sheet, text, words):
    with pytest.raises(KMeansError, match=words):
        pasted(text, sheet, 3)


@pytest.mark.parametrize("text", ["nan", "inf", "1/0", "1_000", "2 3", "-"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(KMeansError, match="not a number"):
        typed_number(text)


PIECES = [*'\t\n ,;()"', "1", "2", "2,5", "-3", "A1", "x", "name", "(1,2)", "\t4\t5\n"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.booleans(), st.integers(0, 1), st.integers(0, 2))
def test_any_text_is_taken_or_refused(text, empty, row, column):
    scene = new_scene(empty_sheet()) if empty else pasted("A1(2,10)")
    with suppress(KMeansError):
        setup = pasted(text, scene, 0 if empty else row, column).setup
        assert {len(one) for one in setup.table.columns} == {setup.table.n_rows}
        assert np.isfinite(build_features(setup).points).all()
    with suppress(KMeansError):
        cell_edits.type_cell(scene, NONE, 0 if empty else row, column, text)
    with suppress(KMeansError):
        run = cell_edits.type_centroids(scene, NONE, text).run
        assert run is None or np.shape(run.request.start) == (run.request.k, 2)


def test_brackets_in_a_table_are_no_points():
    assert not textbook_points("name\tprofit\tstaff\nSmith (1990)\t(1,200)\t4")


def test_a_half_typed_first_row_is_no_error():
    scene = cell_edits.type_cell(new_scene(empty_sheet()), NONE, 0, 0, "A1")
    assert cells(scene) == [["A1", "", ""]] and not len(build_features(scene.setup).points)


def test_a_corrected_point_keeps_the_start_and_takes_its_centroid_along(sheet):
    scene = edits.start_from_rows(sheet, build_features(sheet.setup), [2, 0], None)
    assert scene.run.request.start == ((8, 4), (2, 10))
    assert cell_edits.type_cell(scene, NONE, 0, 2, "11").run.request.start == ((8, 4), (2, 11))
    assert cell_edits.type_cell(scene, NONE, 0, 2, "").run.request.start == ((8, 4), (2, 10))


def test_a_sheet_closes_up_and_the_same_rows_stay_left_out(sheet):
    scene = setup_edits.add_filter(sheet, NONE, Exclusion("Without A3", pack(np.array([2]))))
    scene = cell_edits.remove_rows(scene, NONE, pack(np.array([0])))
    assert cells(scene) == NAMED[1:] and build_features(scene.setup).points.tolist() == [[2.5, -5]]


def test_an_imported_table_keeps_its_other_cells_and_its_row_numbers():
    before = new_scene(parse_table("town;rain;sun\nAyr;1,50;3,25\nBath;2,75;4,5\nCork;0,5;9,5\n", "towns"))
    scene = pasted("7.5\n8", cell_edits.remove_rows(before, NONE, pack(np.array([1]))), 0, 2)
    assert cells(scene) == [["Ayr", "1,50", "7,5"], ["Bath", "2,75", "4,5"], ["Cork", "0,5", "8"]]
    assert scene.setup.table.column("sun").values.tolist() == [7.5, 4.5, 8] and cells(before)[0][2] == "3,25"


def test_a_saved_sheet_is_still_one(sheet, tmp_path):
    save_session(tmp_path / "s.kmeans", Session((Page(sheet),)), Results())
    scene = load_session(tmp_path / "s.kmeans")[0].scene
    assert scene.setup.table.is_sheet and cells(scene) == NAMED


def test_centroids_are_typed_as_coordinates_or_names(sheet):
    scene = cell_edits.type_centroids(sheet, NONE, "a3, A1\n(11/3, 9)\n\n1,5 2")
    assert scene.run.request.start == ((8, 4), (2, 10), (11 / 3, 9), (1.5, 2))
    assert cell_edits.type_centroids(sheet, NONE, "A1, A2 and A3").run.request.k == 3
    shown = TaggedCentroids(scene.run.request.start, scene.run.tags)
    assert cell_edits.type_centroids(scene, shown, "(3.66667, 9)").run.request.start == ((11 / 3, 9),)
    for text, words in {"A9": "neither", "1, 2, 3": "2 numbers, for x and y", "4": "2 numbers"}.items():
        with pytest.raises(KMeansError, match=words):
            cell_edits.type_centroids(sheet, NONE, text)


def typed(scene, text, column=0, row=None):
    return cell_edits.type_cell(scene, NONE, scene.setup.table.n_rows if row is None else row, column, text)


@pytest.mark.parametrize(
    "text",
    [
        "2 4 10 12 3",
        "2,4,10,12,3",
        "{2, 4, 10, 12 and 3}",
        "2\t4\t10\t12\t3\n",
        "2\n4\n10\n12\n3\n",
        "a(2) b(4) c(10) d(12) e(3)",
    ],
)
def test_a_series_of_numbers_is_points_on_a_line(text):
    empty = new_scene(empty_sheet())
    for scene in pasted(text), typed(empty, text), pasted(text, column=1):
        assert build_features(typed(scene, "20").setup).points.tolist() == [[2], [4], [10], [12], [3], [20]]


def test_a_column_of_a_sheet_counts_from_its_first_value_on():
    scene = typed(typed(new_scene(empty_sheet()), "2", 1), "4", 1)
    assert build_features(scene.setup).points.tolist() == [[2], [4]]
    assert build_features(typed(scene, "7", 2, row=0).setup).points.tolist() == [[2, 7]]
    assert cell_edits.remove_rows(scene, NONE, pack(np.arange(2))).setup.columns == ("x", "y")


def test_one_more_coordinate_adds_a_column_and_an_unticked_one_stays_so(sheet):
    scene = typed(setup_edits.change_setup(sheet, NONE, columns=("y",)), "P1(1,2,3)")
    assert cells(scene) == [*([*row, ""] for row in NAMED), ["P1", "1", "2", "3"]]
    assert scene.setup.columns == ("y", "z")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A5(7,5", [["A5", "7", "5"]]),
        ("A5(7,5 A6(6,4) A7(1, 2", [["A5", "7", "5"], ["A6", "6", "4"], ["A7", "1", "2"]]),
        ("A6 6 44", [["A6", "6", "44"]]),
        ("A6: 6,4", [["A6", "6", "4"]]),
        ("2,10", [["", "2", "10"]]),
        ("Store 12", [["Store 12", "", ""]]),
        ("Smith (1990)", [["Smith (1990)", "", ""]]),
        ("17", [["17", "", ""]]),
    ],
)
def test_a_loosely_typed_point_is_read_and_a_name_stays_one(sheet, text, expected):
    assert cells(typed(sheet, text)) == NAMED + expected


@pytest.mark.parametrize("text", ["A57,5)", "A5(75)", "A6 6 x", "A1 2 10 A2 2 5"])
def test_a_point_that_cannot_be_read_is_no_name(sheet, text):
    with pytest.raises(KMeansError, match=r"Type a point as A1\(2, 10\)"):
        typed(sheet, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, [2, 4]) for text in ("2,4", "2, 4", "2 and 4", "2\n4", "(2), (4)", "(2, 4)", "#1 and #2")),
        ("2,5\n(4,5)", [2.5, 4.5]),
        ("2,5; 4", [2.5, 4]),
    ],
)
def test_centroids_on_a_line_are_typed_as_a_series(text, expected):
    scene = pasted("2 4 10 12 3")
    assert cell_edits.type_centroids(scene, NONE, text).run.request.start == tuple((one,) for one in expected)
    assert cell_edits.centroid_examples(scene).startswith("Such as 2 or 11/3, ")


def test_a_corrected_cell_takes_its_columns_unit(tmp_path):
    scene = new_scene(parse_table("cut,limit,load\n3.4%,€14,2 kg\n9.1%,€53,7 kg\n5%,€20,4 kg\n", "t"))
    for column, text in enumerate(["3", "€15", "2.5"]):
        scene = typed(scene, text, column, row=0)
    scene = setup_edits.paint(typed(scene, "4.5%", row=1), NONE, {"cut": np.array([8.0])})
    assert cells(scene)[0] == ["3%", "€15", "2.5 kg"]
    write_table(path := tmp_path / "t.xlsx", scene.setup.table.columns)
    assert read_table(path).column("cut").values == pytest.approx([3, 4.5, 5, 8])


def test_the_note_on_unreadable_cells_follows_their_correction():
    scene = new_scene(parse_table("a,b\n1,1\n12O0,2\n3,5\n4x4,4\nn/a,1\n6,2\n7,8\n", "t"))
    assert "12O0" in scene.setup.table.notes[-1]
    scene = typed(scene, "1200", row=1)
    assert scene.setup.table.notes == ('In "a", what is not a number counts as missing: the Table\'s row 4.',)
    assert not typed(scene, "44", row=3).setup.table.notes
