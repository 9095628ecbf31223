"""The exported web page, in a real browser where there is one."""

import io
import os
import re
import shutil
from base64 import b64decode
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session import edits, pages
from kmeans_gui.model.session.export.film import MOST_STOPS, Album, Film, stop_order
from kmeans_gui.ui.documents import web_page
from kmeans_gui.ui.slides.subject import Subject
from tests.ui.lab import wait_until

PHONE = {"width": 390, "height": 800}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("There is no chromium on the PATH.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        flags = [*QUIET, "--disable-sync", "--no-first-run"]
        yield driver.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=not is_root)


@pytest.fixture
def visit(browser):
    """Opens a file on an offline phone. The test fails if the page has an error or asks for anything else."""
    problems, phones = [], []

    def opened(path, **options):
        phones.append(browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True, offline=True, **options))
        tab = phones[-1].new_page()
        tab.set_default_timeout(120_000)
        tab.on("pageerror", problems.append)
        tab.on("console", problems.append)
        tab.on("request", lambda asked: asked.url.startswith(("data:", path.as_uri())) or problems.append(asked))
        tab.goto(path.as_uri())
        return tab

    yield opened
    for phone in phones:
        phone.close()
    assert not problems


def told(tab):
    return tuple(tab.locator(f".{part}").first.text_content() for part in ("heading", "sentence", "reading"))


def transport_says(lab):
    line = lab.player.timeline()
    return line.subject, line.sentence, line.reading


def picture(tab):
    """Once the newest shot has faded in."""
    tab.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    while tab.locator("figure").first.locator(".shot").count() > 1:
        tab.wait_for_timeout(20)
    return np.asarray(Image.open(io.BytesIO(tab.locator("figure").first.screenshot())).convert("RGB"), int)


def write_lesson(lab, *changes):
    """A page for each change, of the scene on screen."""

    def written(session):
        first = pages.add_page(session).page
        return replace(session, pages=tuple(replace(first, **change) for change in changes))

    lab.store.edit_session("Write", written)
    lab.settle()


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(web_page, "PAGE_BYTES", 1)
    monkeypatch.setattr(web_page, "LEAST_BYTES", 1)


@pytest.fixture
def started(lab, geyser):
    lab.open(geyser)
    lab.place((2, 76), (4.5, 60))
    return lab


def test_a_run_steps_scrubs_and_plays_as_in_the_window(lab, geyser, visit, tmp_path):
    lab.open(geyser)
    lab.enter(lab.panels["start"].k, 2)
    lab.menu("new_start")
    lab.player.jump(0)
    lab.settle()
    before = lab.store.session
    tab = visit(lab.write("export_web", tmp_path / "run.html"))
    assert lab.store.session == before and told(tab)[1].startswith("Pick 1 of 2")
    first, last = picture(tab), lab.player.timeline().last
    for _ in range(last):
        assert told(tab) == transport_says(lab)
        tab.get_by_label("Step on").tap()
        lab.press("Right")
    end = transport_says(lab)
    assert told(tab) == end and end[2].startswith("SSE ")
    wait_until(lambda: np.abs(picture(tab) - first).mean() > 1, 30)

    tab.get_by_label("Playhead").press("Home")
    assert told(tab)[1].startswith("Pick 1 of 2")
    wait_until(lambda: np.abs(picture(tab) - first).mean() < 0.1, 30)
    tab.get_by_label("Playhead").blur()
    tab.keyboard.press("ArrowRight")
    assert told(tab)[1].startswith("Pick 2 of 2")
    tab.get_by_role("button", name="Play").tap()
    tab.get_by_text(end[1]).wait_for()
    assert tab.get_by_role("button", name="Play").is_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_notes_and_names_stay_text_and_a_slide_prints_on_a_page(lab, visit, tmp_path):
    name = "</script><b>x"
    (path := tmp_path / "a&amp;b.csv").write_text(f"{name},y\n" + "".join(f"{i % 7}.5,{i % 5}.5\n" for i in range(12)))
    lab.explore(path)
    note = "<img src=x onerror=alert(1)> costs $5 and $10, and $\\mu_j$ is a mean.\n\n```\n  if a < b\n```"
    write_lesson(lab, {"title": "<i>One", "note": note}, {"title": "{{ 2 }}", "subjects": ("canvas", "vat")})
    tab = visit(lab.write("export_web", tmp_path / "lesson.html"))
    assert "a&amp;b" in tab.title() and tab.locator("nav a").all_inner_texts() == ["<i>One", "{{ 2 }}"]
    assert "<img src=x onerror=alert(1)> costs $5 and $10" in tab.locator(".note").first.inner_text()
    assert tab.locator("pre").text_content() == "  if a < b\n" and tab.get_by_role("img", name="\\mu_j").is_visible()
    assert name in tab.locator(".lettering text").all_text_contents() and not tab.locator("b, i").count()
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == 2

    still = visit(tmp_path / "lesson.html", java_script_enabled=False)
    assert still.locator("figure img").count() == 3 and still.locator("figure img").first.is_visible()


def test_side_by_side_tells_nothing_until_the_answer_is_opened(started, visit, tmp_path, few_steps):
    lab = started
    other = edits.with_view(lab.scene, step=None)
    write_lesson(lab, {"beside": other, "subjects": ("canvas", "vat"), "crossed": True, "answer": "It is **B**."})
    tab = visit(lab.write("export_web", tmp_path / "question.html"))
    assert tab.locator("h3:visible").all_inner_texts() == ["A", "B", "1", "2"]
    assert not re.search("SSE|Play|It is B", tab.locator("main").inner_text())
    tab.get_by_text("Answer").tap()
    assert tab.locator("h3:visible").all_inner_texts() == ["A", "B", "1 belongs to B", "2 belongs to A"]
    assert "It is B." in tab.locator("main").inner_text() and tab.locator(".play:visible").count() == 2
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == 1


def test_the_vat_walk_plays(lab, visit, tmp_path):
    (path := tmp_path / "five.csv").write_text("x,y\n0,0.5\n1,0.2\n5,5.5\n6,5.1\n9,1.5\n")
    lab.explore(path)
    lab.store.look(walk=0)
    write_lesson(lab, {"subjects": ("vat", "canvas")})
    tab = visit(lab.write("export_web", tmp_path / "walk.html"))
    first = picture(tab)
    tab.get_by_label("Playhead").press("End")
    lab.player.finish()
    assert told(tab) == transport_says(lab) and lab.player.timeline().position == 4
    wait_until(lambda: np.abs(picture(tab) - first).mean() > 1, 30)


def test_a_long_playback_keeps_its_ends_and_no_unseen_cell(lab, shop, tmp_path, few_steps):
    lab.explore(shop)
    lab.best_fit(3)
    lab.press("Home", "Right")
    page, last = lab.write("export_web", tmp_path / "run.html").read_text(encoding="utf-8"), lab.player.timeline().last
    assert list(map(int, re.findall(r'"position": (\d+)', page))) == [0, 1, last]
    assert f"it holds 3 of the {last + 1} steps" in page
    words = re.sub(r"data:image/webp;base64,[\w+/=]+", "", page)
    assert "Süd" not in words and "S\\u00fcd" not in words and "00181" not in words


def test_a_table_gives_only_the_rows_in_its_picture(lab, shop, tmp_path):
    lab.explore(shop)
    write_lesson(lab, {"subjects": ("table",)})
    page = lab.write("export_web", tmp_path / "table.html").read_text(encoding="utf-8")
    numbers = [int(number) for number in re.findall(r'"(0\d{4})"', page)]
    assert numbers == list(range(1, len(numbers) + 1)) and 10 < len(numbers) < 30


def test_only_a_still_page_has_no_player(lab, geyser, tmp_path, few_steps):
    lab.open(geyser)
    lab.best_fit(2)
    write_lesson(lab, {"still": True}, {})
    slides = lab.write("export_web", tmp_path / "fit.html").read_text(encoding="utf-8").split("<section")[1:]
    assert ['class="transport"' in slide for slide in slides] == [False, True]


def test_the_pictures_are_light_for_printing_under_the_dark_look(started, tmp_path, few_steps):
    started.menu("dark")
    started.press("Right")
    write_lesson(started, {"subjects": ("canvas", "working")})
    page = started.write("export_web", tmp_path / "dark.html").read_text(encoding="utf-8")
    pictures = [np.asarray(decoded(url).convert("L")) for url in re.findall(r'src="(data:[^"]+)', page)]
    assert len(pictures) == 2 and all(one.mean() > 220 and one.min() < 60 for one in pictures)


def test_a_cancelled_export_leaves_the_old_file_and_no_widget(started, tmp_path):
    lab, tasks = started, started.window.documents.tasks
    (path := tmp_path / "run.html").write_text("old")
    tasks.changed.connect(lambda: lab.window.findChildren(Subject) and tasks.cancel())
    assert lab.write("export_web", path).read_text() == "old" and "cancelled" in lab.store.problem
    wait_until(lambda: not any(QWidget.isVisible(subject) for subject in lab.window.findChildren(Subject)))


def test_the_window_closes_during_an_export(started, tmp_path):
    lab, path = started, tmp_path / "run.html"
    lab.window.exporter._choose = lambda *_: path
    lab.menu("export_web", settle=False)
    wait_until(lambda: lab.window.findChildren(Subject))
    lab.window.shut_down()
    assert not path.exists()


@pytest.mark.skipif(os.environ.get("HYPOTHESIS_PROFILE") != "long", reason="It takes minutes, so `make soak` runs it.")
@pytest.mark.parametrize(
    "lesson", sorted(one for one in (files("kmeans_gui.resources") / "lessons").iterdir() if one.suffix == ".kmeans")
)
def test_a_shipped_lesson_is_under_5_mb_and_prints_a_slide_a_page(lab, visit, tmp_path, lesson):
    lab.open(lesson)
    path = lab.write("export_web", tmp_path / "lesson.html")
    assert path.stat().st_size < 5e6
    printed = visit(path).pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", printed)) == len(lab.store.session.pages)


def decoded(url):
    return Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGBA")


def test_a_film_keeps_only_what_changes():
    busy = np.random.default_rng(0).integers(256, size=(100, 150, 1), dtype=np.uint8).repeat(4, 2)
    busy[..., 3] = 255
    marked = busy.copy()
    marked[90:, 140:, :3] = 0
    film = Film(album := Album(), "", 150, 100)
    for position, pixels in enumerate([busy, marked, busy, marked]):
        film.add(position, pixels, [])
    assert [shot[:2] for shot in film.shots.values()] == [(0, None), (0, 1), (0, None), (0, 1)]
    shown = np.asarray(Image.alpha_composite(*map(decoded, album.pictures)), int)
    assert np.abs(shown - marked).mean() < 8 and shown[92:, 142:, :3].mean() < 8
    assert len(album.pictures[1]) < len(album.pictures[0]) / 5


@pytest.mark.parametrize(("opening", "last"), [(0, 1), (3, 15), (20, 59), (777, 5000)])
def test_short_playbacks_are_whole_and_long_ones_bounded(opening, last):
    order = stop_order(opening, last)
    assert order[0] == opening and {0, last} <= set(order[:3]) and len(set(order)) == len(order) <= MOST_STOPS + 2
    assert last >= MOST_STOPS - 1 or sorted(order) == list(range(last + 1))
