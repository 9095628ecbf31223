"""Opens each shipped lesson from the Lessons menu, turns every page, and prints what each showed as JSON.

With a folder as its argument, it saves a picture of every page there.
"""

import json
import sys
from pathlib import Path

from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.ui.shell.app import Application
from tests.ui.lab import Lab

lab, seen = Lab(window=Application().open_window(None)), []
for number, path in enumerate(shipped_lessons().values(), 1):
    lab.menu(f"lesson_{number}")
    for index, page in enumerate(lab.store.session.pages):
        if index:
            lab.press("PgDown")
        if page.answer:
            lab.press("PgDown", "End")
        shown = [panel for panel in lab.panels.values() if panel.isVisible()]
        note = lab.panels["lesson"].note
        canvas = lab.window.slide.pair.sides[0][0].subject.figure if page.beside else lab.canvas
        faults = {
            "another page": lab.panels["lesson"].heading.text() != page.title,
            "other panels": {panel.key for panel in shown} != set(("lesson",) if page.beside else page.scene.view.panels),
            "a problem": lab.notices.problem.text or any(panel.notice.text for panel in shown),
            "nothing drawn": canvas.frame is None or canvas.frame.setup != page.scene.setup,
            "a note that scrolls": note.verticalScrollBar().maximum() > 0,
            "a window past 1280x720": (lab.window.width(), lab.window.height()) != (1280, 720),
            "not a clean copy": lab.store.path or lab.store.modified,
        }
        seen.append(
            {"file": str(path), "page": page.title, "faults": [name for name, found in faults.items() if found]}
        )
        for folder in sys.argv[1:]:
            lab.window.grab().save(str(Path(folder) / f"{number}-{index + 1}.png"))
lab.close()
print(json.dumps(seen))
