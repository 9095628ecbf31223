"""Session files: whole on the way back, refused when damaged, and never half written."""

import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_gui.model import KMeansError, lloyd
from kmeans_gui.model.files.atomic import replacing
from kmeans_gui.model.session.export.report import report
from kmeans_gui.model.session.file import schema
from kmeans_gui.model.session.file.document import load_session, save_session
from kmeans_gui.model.session.requests.data import FeaturesRequest, OrderingRequest, VatRequest
from kmeans_gui.model.session.requests.results import Work
from kmeans_gui.model.session.requests.runs import LabelsRequest

FROZEN = Path(__file__).with_name("frozen") / "version-1.kmeans"


def members(source=FROZEN):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, change, **others):
    parts = members()
    document = json.loads(parts["session.json"])
    change(document)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {"session.json": json.dumps(document)} | others).items():
            archive.writestr(name, content)
    return path


def use(path):
    session, results = load_session(path)
    for scene in session.scenes():
        results.get(VatRequest(scene.setup)).image(8, improved=True)
        if scene.run:
            report(scene, Work(results), outliers=1)


def test_a_version_1_session_opens_whole():
    session, results = load_session(FROZEN)
    table, picture = (page.scene for page in session.pages)
    assert [(page.title, page.note) for page in session.pages] == [("Table", "A **note**"), ("Picture", "")]
    assert session.pages[0].stored.display.lines != table.display.lines, "the draft and the stored page both"
    assert [column.text(0) for column in table.setup.table.columns] == ["001", "=1+1", "1.50", "10", "-3"]
    assert (table.setup.metric, table.setup.scaling, table.setup.fill_missing) == ("manhattan", "minmax", True)
    assert 5 not in results.get(FeaturesRequest(table.setup)).rows
    assert [(entry.request.origin, entry.name) for entry in table.runs] == [
        ("placed", "mine"),
        ("sweep", ""),
        ("kmeans++", ""),
        ("best", ""),
    ]
    assert [tag.name for tag in table.run.tags] == ["<b>low", "", ""] and table.compared == table.runs[0].id
    assert (table.view.step, table.view.walk, table.view.zoom, table.view.selection) == (1, 4, (0, 2, -1, 1), b"\x60")
    assert (table.display.matrix, table.display.blocks, table.display.threshold, table.display.known_labels) == (
        "ivat",
        2,
        1.5,
        "kind",
    )
    assert table.new_data.n_rows == 2 and picture.setup.table.picture.alpha.shape == (4, 5)
    assert all(results.peek(request) is not None for request in table.stored_requests())
    assert sum(outcome.times for outcome in results.peek(table.many_starts)) == 20
    assert (
        len(results.peek(OrderingRequest(table.setup)).order) == 23
        and results.peek(table.sweep).verdict.suggested_k == 4
    )
    stored = results.peek(table.runs[0].request)
    again = lloyd(results.get(FeaturesRequest(table.setup)).points, stored.history[0], metric="manhattan")
    assert np.allclose(again.history, stored.history)


def test_a_version_2_session_opens_whole():
    session, results = load_session(FROZEN.with_stem("version-2"))
    scene, setup = session.scene, session.scene.setup
    assert (setup.scaling, setup.columns) == ("auto", ("age", "money", "visits", "region", "opinion"))
    assert setup.treatment("opinion").order == ("Agree", "Neutral", "Disagree") and setup.treatment("age").weight == 2
    assert [one.words for one in (*setup.conditions, *setup.exclusions)] == ["age < 61", "Without 2 selected rows"]
    assert setup.table.column("money").former_name == "spend"
    assert (scene.view.arrangement, scene.display.top, scene.display.row_labels) == ("results", 0.1, "name")
    assert [kept.request.method_name for kept in scene.runs] == ["kmeans", "mixture", "linkage", "kmeans"]
    assert all(results.peek(request) is not None for request in scene.stored_requests())
    for kept in scene.runs:  # The stored centroids lie in the scaled space, so the scaling must still be the same.
        record, points = results.peek(kept.request), results.get(FeaturesRequest(setup)).points
        labels = results.get(LabelsRequest(kept.request))
        assert np.bincount(labels).tolist() == record.sizes.tolist()
        assert np.allclose([points[labels == at].mean(axis=0) for at in range(record.k)], record.centroids, atol=1e-4)


def test_a_version_2_lesson_opens_whole():
    session, results = load_session(FROZEN.with_stem("version-2-lesson"))
    by_hand, starts, picks, question, result = session.pages
    assert session.for_readers and results.peek(result.scene.run.request).metric == "manhattan"
    assert by_hand.subjects == ("canvas", "working") and results.peek(by_hand.scene.run.request).costs[0] == 67
    assert sum(outcome.times for outcome in results.peek(starts.scene.many_starts)) == 20
    assert picks.scene.view.picks == 3 and result.still and not picks.still
    assert question.crossed and question.beside.setup != question.scene.setup and question.answer.startswith("**1 is B")


def test_saving_what_was_loaded_changes_nothing(tmp_path):
    save_session(tmp_path / "a.kmeans", *load_session(FROZEN))
    save_session(tmp_path / "b.kmeans", *load_session(tmp_path / "a.kmeans"))
    assert (tmp_path / "a.kmeans").read_bytes() == (tmp_path / "b.kmeans").read_bytes()
    assert str(tmp_path).encode() not in b"".join(members(tmp_path / "a.kmeans").values())


def test_a_newer_version_is_refused_by_name(tmp_path):
    with pytest.raises(KMeansError, match="newer K-Means Lab"):
        load_session(rewritten(tmp_path / "s.kmeans", lambda document: document.update(version=99, session=None)))


@pytest.mark.parametrize(
    "part",
    [
        lambda document: document,
        lambda document: document["session"]["pages"][0]["scene"]["display"],
        lambda document: document["runs"][0][1],
        lambda document: document["tables"][0]["columns"][0],
    ],
)
def test_a_field_from_a_later_release_is_refused_as_newer(tmp_path, part):
    with pytest.raises(KMeansError, match=r"newer K-Means Lab.*not_known_yet"):
        load_session(rewritten(tmp_path / "s.kmeans", lambda document: part(document).update(not_known_yet=1)))


def test_an_unknown_scaling_is_refused(tmp_path):
    with pytest.raises(KMeansError, match="scaling"):
        load_session(rewritten(tmp_path / "s.kmeans", lambda document: document["tables"][0].update(scaling="other")))


def test_every_field_of_a_stored_class_is_in_the_schema():
    for live, stored in schema._STORED.items():
        assert {field.name for field in fields(live)} == set(stored.__struct_fields__), live


def test_an_array_is_never_unpickled_or_trusted_about_its_size(tmp_path):
    np.save(pickled := io.BytesIO(), np.array([print], object))
    np.lib.format.write_array_header_1_0(
        huge := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (10**13,)}
    )
    for content in pickled, huge:
        with pytest.raises(KMeansError, match="damaged"):
            load_session(rewritten(tmp_path / "s.kmeans", lambda _: None, **{"arrays/0.npy": content.getvalue()}))


def test_an_array_that_swells_from_nothing_is_refused(tmp_path):
    np.save(swollen := io.BytesIO(), np.zeros(2_000_000))
    with pytest.raises(KMeansError, match="from almost nothing"):
        load_session(rewritten(tmp_path / "s.kmeans", lambda _: None, **{"arrays/0.npy": swollen.getvalue()}))


def test_a_table_past_the_limits_is_refused_before_it_is_unpacked(tmp_path):
    with pytest.raises(KMeansError, match="10,000,000"):
        load_session(rewritten(tmp_path / "s.kmeans", lambda document: document["tables"][0].update(rows=10**7 + 1)))


@given(at=st.floats(0, 1, exclude_max=True), flip=st.integers(0, 255))
def test_hard_use_damaged_bytes_are_refused_or_harmless(tmp_path_factory, at, flip):
    whole, path = FROZEN.read_bytes(), tmp_path_factory.mktemp("bytes") / "s.kmeans"
    at = int(at * len(whole))
    path.write_bytes(whole[:at] + bytes([whole[at] ^ flip]) + whole[at + 1 :] if flip else whole[:at])
    try:
        loaded = load_session(path)
    except KMeansError as error:
        assert "\n" not in str(error)
    else:
        save_session(path, *loaded)
        save_session(reference := path.with_name("r.kmeans"), *load_session(FROZEN))
        assert path.read_bytes() == reference.read_bytes()


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


@given(
    where=st.randoms(use_true_random=False),
    value=st.sampled_from([None, -1, 0, 1, 3, 300, 10**30, 1e300, "", "a", [], {}, [0], True]),
)
def test_hard_use_an_edited_document_is_refused_or_works(tmp_path_factory, where, value):
    def change(document):
        node, key = where.choice(list(slots(document[where.choice(list(document)[2:])])))
        node[key] = value

    try:
        use(rewritten(tmp_path_factory.mktemp("json") / "s.kmeans", change))
    except KMeansError as error:
        assert "\n" not in str(error)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    (path := tmp_path / "work.kmeans").write_bytes(b"old")
    with pytest.raises(KMeansError, match="No space"), replacing(path) as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="only Linux has files without a name")
def test_a_kill_in_mid_write_does_too(tmp_path):
    (path := tmp_path / "work.kmeans").write_bytes(b"old")
    code = (
        "import os, pathlib, sys; from kmeans_gui.model.files.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as file: file.write(b'new'); file.flush(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("panels", "subjects"),
    [
        ([], ("canvas",)),
        (["lesson", "start", "vat", "runs"], ("canvas", "vat")),
        (["lesson", "picture"], ("picture",)),
        (["lesson", "picture", "clusters"], ("picture", "clusters")),
    ],
)
def test_a_page_of_format_1_takes_its_subjects_from_its_panels(tmp_path, panels, subjects):
    def change(document):
        document["session"]["pages"][0]["stored"]["view"]["panels"] = panels

    rewritten(path := tmp_path / "old.kmeans", change)
    assert load_session(path)[0].pages[0].subjects == subjects


@pytest.mark.parametrize("fault", ["none", "twice", "three", "no run"])
def test_a_page_with_wrong_subjects_or_a_damaged_second_scene_is_refused(tmp_path, fault):
    session, results = load_session(FROZEN)
    changes = {
        "none": {"subjects": ()},
        "twice": {"subjects": ("vat", "vat")},
        "three": {"subjects": ("canvas", "vat", "elbow")},
        "no run": {"beside": replace(session.scene, current=999)},
    }
    save_session(path := tmp_path / "s.kmeans", session.with_page(replace(session.page, **changes[fault])), results)
    with pytest.raises(KMeansError, match="damaged"):
        load_session(path)
