"""Opens each shipped lesson from the Lessons menu, turns every page, and prints what each showed as JSON."""

import argparse
import json
from pathlib import Path

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.ui.canvas.canvas import Canvas
from kmeans_gui.ui.panels.panel import Panel
from kmeans_gui.ui.shell.app import Application
from kmeans_gui.ui.widgets.note import Note
from tests.ui.lab import Lab, wait_until

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, help="save a picture of every page here")
parser.add_argument("--slides", action="store_true", help="as F11 shows them")
parser.add_argument("--lesson", type=int, action="append", help="only this one")
options = parser.parse_args()
lab, seen = Lab(window=Application().open_window(None)), []


def in_sight(kind):
    return [one for one in lab.window.findChildren(QWidget) if isinstance(one, kind) and one.isVisible()]


def look(name):
    wait_until(lambda: all(note.ready for note in in_sight(Note)))
    lab.settle()
    if options.folder:
        lab.window.grab().save(str(options.folder / f"{name}.png"))


def faults(page):
    shown, setups = in_sight(Panel), [scene.setup for scene in (page.scene, page.beside) if scene]
    panels = {*page.subjects} - {"canvas"}
    if not options.slides:
        panels = {"lesson", *(panels if page.beside else page.scene.view.panels)}
    heading = lab.window.slide.script.title if options.slides else lab.panels["lesson"].heading
    found = {
        "another page": heading.text() != page.title,
        "other panels": {panel.key for panel in shown} != panels,
        "a problem": lab.notices.problem.text or any(panel.notice.text for panel in shown),
        "nothing drawn": any(one.frame is None or one.frame.setup not in setups for one in in_sight(Canvas)),
        "a note that scrolls": any(note.verticalScrollBar().maximum() for note in in_sight(Note)),
        "a window past 1280x720": (lab.window.width(), lab.window.height()) != (1280, 720),
        "not a clean copy": lab.store.path or lab.store.modified,
    }
    return [name for name, is_so in found.items() if is_so]


if options.slides:
    lab.press("F11")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
for number, path in enumerate(shipped_lessons().values(), 1):
    if options.lesson and number not in options.lesson:
        continue
    lab.menu(f"lesson_{number}")
    for index, page in enumerate(lab.store.session.pages):
        if index:
            lab.press("PgDown")
        look(f"{number}-{index + 1}")
        if page.answer:
            lab.press("PgDown", *["End"] * bool(page.beside))
            look(f"{number}-{index + 1}-answer")
        seen.append({"file": str(path), "page": page.title, "faults": faults(page)})
lab.close()
print(json.dumps(seen))
