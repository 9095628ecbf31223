"""A shared copy depends on nothing that it leaves out."""

import json
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_gui.model import KMeansError
from kmeans_gui.model.files.reading import parse_table
from kmeans_gui.model.session import edits, pages, setup_edits
from kmeans_gui.model.session.export.tables import tags_of
from kmeans_gui.model.session.file.document import load_session, save_session
from kmeans_gui.model.session.file.sharing import replaces_a_start, save_shared_copy
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.requests.data import FeaturesRequest, PlaneRequest
from kmeans_gui.model.session.requests.results import Results, Work
from kmeans_gui.model.session.state import Page, Session, new_scene
from kmeans_gui.model.tables.rowsets import pack
from kmeans_gui.model.tables.table import Column, Picture, Table, empty_sheet

ERASED = np.array([3, 29])


def table_with(secret):
    """Three groups in x and y. The erased rows, the salaries and the remarks come from `secret`."""
    points = np.random.default_rng(0).normal(np.repeat([(0, 0), (9, 1), (4, 8)], 10, axis=0))
    rng = np.random.default_rng(secret)
    points[ERASED] = rng.normal(0, 60, (2, 2))
    salaries = rng.normal(50, 20, 30)
    lines = (f"{x:.3f},{y:.3f},{pay:.3f},note {secret}" for (x, y), pay in zip(points, salaries, strict=True))
    return parse_table("\n".join([f"Title {secret}", "x,y,salary,remark", *lines]), "staff.csv")


def on_screen(scene, work):
    if scene.run is None:
        return TaggedCentroids()
    centroids = work.get(scene.run.request).history[0 if scene.view.step == 0 else -1]
    return TaggedCentroids.at(centroids, work.get(FeaturesRequest(scene.setup)), tags_of(scene.run, work))


def erase(scene, work):
    """As the eraser does, which first holds the view still."""
    held = edits.with_view(scene, zoom=work.get(PlaneRequest(scene.setup, ())).bounds)
    return setup_edits.erase(held, on_screen(scene, work), pack(ERASED)) if not scene.setup.erased else scene


def select_a_cluster(scene, work):
    labels = scene.run.request.model(work).labels() if scene.run else 0
    rows = work.get(FeaturesRequest(scene.setup)).rows
    return edits.with_view(scene, selection=pack(rows[labels == np.zeros(len(rows))]))


def place(scene, work):
    return edits.place(scene, on_screen(scene, work).added((1.0 + len(scene.runs),) * len(scene.setup.columns)))


GESTURES = {
    "erase": erase,
    "untick": lambda scene, work: setup_edits.change_setup(scene, on_screen(scene, work), columns=("x", "y")),
    "best fit": lambda scene, work: edits.find_best_fit(scene, on_screen(scene, work)),
    "new start": lambda scene, work: edits.new_start(scene, on_screen(scene, work)),
    "place": place,
    "play": lambda scene, work: edits.with_view(scene, step=None, placing=False),
    "rescale": lambda scene, work: setup_edits.change_setup(scene, on_screen(scene, work), scaling="minmax"),
    "z-scores": lambda scene, work: setup_edits.change_setup(scene, on_screen(scene, work), scaling="zscore"),
    "name the run": lambda scene, work: edits.name_run(scene, scene.current, "mine"),
    "select": select_a_cluster,
    "axes": lambda scene, work: edits.change_axes(scene, scene.setup.columns[-2:]),
}


def after(gestures, secret=0):
    scene, work = new_scene(table_with(secret)), Work(Results())
    for gesture in gestures:
        scene = GESTURES[gesture](scene, work)
        for request in scene.stored_requests() if gesture == gestures[-1] else ():
            with suppress(KMeansError):
                work.get(request)
    return Session((Page(scene),)), work.results


def shared(tmp_path, session, results):
    save_shared_copy(path := tmp_path / "shared.kmeans", session, results)
    return path


some_gestures = st.lists(st.sampled_from(sorted(GESTURES)), max_size=3)


@settings(max_examples=40)
@given(some_gestures, st.permutations(["erase", "untick"]), some_gestures, some_gestures)
def test_tables_that_differ_only_in_what_is_left_out_give_the_same_copy(tmp_path_factory, before, both, between, later):
    gestures, folder = ["best fit", *before, both[0], *between, both[1], *later], tmp_path_factory.mktemp("copy")
    one, other = (shared(folder, *after(gestures, secret)).read_bytes() for secret in (1, 2))
    assert one == other


def test_an_erased_outlier_is_no_centroid_of_the_copy(tmp_path):
    session, results = after(["z-scores", "untick", "best fit", "erase"])
    outlier = session.scene.setup.table.column("x").numbers[ERASED]
    assert np.isclose(np.array(session.scene.run.request.start)[:, :1], outlier).any() and replaces_a_start(session)
    copy = load_session(shared(tmp_path, session, results))[0].scene
    assert (copy.run.request.origin, copy.run.request.start, copy.run.request.k) == ("best", (), 3)


def test_cluster_names_follow_to_the_best_fit(tmp_path):
    session, results = after(["untick", "erase", "best fit", "rescale"])
    scene = edits.name_cluster(session.scene, tags_of(session.scene.run, Work(results)), 1, "Middle")
    scene = replace(scene, runs=tuple(replace(kept, inherited="start") for kept in scene.runs))
    copy, stored = load_session(shared(tmp_path, Session((Page(scene),)), results))
    named = [tag.name for tag in copy.scene.run.tags].index("Middle")
    assert np.allclose(
        stored.peek(copy.scene.run.request).centroids[named], results.get(scene.run.request).centroids[1]
    )


def test_a_start_placed_by_hand_stays(tmp_path):
    session, results = after(["untick", "erase", "place", "place"])
    copy = load_session(shared(tmp_path, session, results))[0]
    assert copy.scene.run.request.start == session.scene.run.request.start and not replaces_a_start(session)


def test_a_lesson_keeps_what_any_page_shows(tmp_path):
    session, results = after(["best fit"])
    session = pages.add_page(session.with_scene(edits.with_display(session.scene, known_labels="remark")))
    session = pages.add_page(session.with_scene(GESTURES["untick"](session.scene, Work(results))))
    copy = load_session(shared(tmp_path, session, results))[0]
    assert [column.name for column in copy.scene.setup.table.columns] == ["x", "y", "salary", "remark"]
    assert copy.index == 0 and copy.pages[1].scene.run.request.start == session.scene.run.request.start


def test_the_scene_beside_a_page_gives_nothing_away_either(tmp_path):
    def copy(secret):
        session, results = after(["best fit", "untick", "erase"], secret)
        other = GESTURES["new start"](session.scene, Work(results))
        results.get(other.run.request)
        lesson = pages.add_page(Session((Page(new_scene(parse_table("a,b\n1,2\n3,5\n4,4", "open.csv"))),)))
        return shared(tmp_path, pages.compose_page(lesson, ("canvas",), other, crossed=False), results)

    assert copy(1).read_bytes() == copy(2).read_bytes()
    session, stored = load_session(copy(1))
    table = session.page.beside.setup.table
    assert [column.name for column in table.columns] == ["x", "y"] and np.isnan(table.column("x").values[ERASED]).all()
    assert stored.peek(session.page.beside.run.request) is not None


def test_typed_points_keep_their_names(tmp_path):
    sheet = empty_sheet()
    names = replace(sheet.columns[0], cells=pl.Series(["A1", "A2"]))
    columns = [names, *(replace(column, values=np.array([1.0, 2.0])) for column in sheet.columns[1:])]
    session = Session((Page(new_scene(Table("typed", columns, scaling="none"))),))
    table = load_session(shared(tmp_path, session, Results()))[0].scene.setup.table
    assert table.is_sheet and table.columns[0].text(1) == "A2"


@pytest.mark.parametrize("how", ["Carried over", ""])
def test_a_start_in_a_format_1_file_is_taken_to_be_inherited(tmp_path, how):
    save_session(path := tmp_path / "new.kmeans", *after(["best fit", "erase"]))
    with zipfile.ZipFile(path) as new, zipfile.ZipFile(old := tmp_path / "old.kmeans", "w") as archive:
        document = json.loads(new.read("session.json")) | {"version": 1}
        for run in document["session"]["pages"][0]["scene"]["runs"]:
            run.update(inherited="nothing", how=how)
        for name in new.namelist():
            archive.writestr(name, json.dumps(document) if name == "session.json" else new.read(name))
    assert replaces_a_start(load_session(old)[0])


def test_an_erased_pixel_does_not_leave_its_alpha(tmp_path):
    columns = [Column(name, np.uint8([10, 20, 30])) for name in ("red", "green", "blue")]
    scene = new_scene(Table("p.png", columns, scaling="none", picture=Picture(2, 2, np.uint8([[9, 0], [77, 1]]))))
    scene = setup_edits.erase(scene, TaggedCentroids(), pack(np.array([1])))
    copy = load_session(shared(tmp_path, Session((Page(scene),)), Results()))[0]
    assert copy.scene.setup.table.picture.alpha.tolist() == [[9, 0], [255, 1]]
