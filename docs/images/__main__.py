"""Makes the manual's pictures by driving the real window. Run it with `make pictures`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from kmeans_gui.ui.shell.app import Application
from kmeans_gui.ui.widgets.note import Note
from tests.ui.lab import Answer, Lab, press_button, wait_until

FOLDER = Path(__file__).parent
SIZE = 1360, 800
EXERCISE = "A1(2,10) A2(2,5) A3(8,4) A4(5,8) A5(7,5) A6(6,4) A7(1,2) A8(4,9)"
SEGMENTS = {
    (True, True): "Affluent spenders",
    (True, False): "Affluent savers",
    (False, True): "Young spenders",
    (False, False): "Careful pensioners",
}


def shoot(lab: Lab, name: str) -> None:
    lab.move(QPoint(700, 4))
    lab.window.tasks.said.emit("")
    lab.settle()
    lab.window.grab().save(str(FOLDER / f"{name}.png"), None, 0)


def main() -> None:
    lab = Lab(size=SIZE, window=Application().open_window(None))
    lab.place((6, 20), (17, 11), (48, 10), (86, 40), (66, 28))
    lab.press("End")
    lab.write("export_gif", FOLDER / "playback.gif")
    lab.tab("clusters")
    shoot(lab, "window")

    with lab.answering(press_button(Answer.Discard)):
        lab.press("Ctrl+N")
    QGuiApplication.clipboard().setText(EXERCISE)
    lab.press("Ctrl+V")
    lab.place((2, 10), (5, 8), (1, 2))
    lab.tab("working")
    lab.press("Esc", "Right")
    shoot(lab, "working")

    with lab.answering(press_button(Answer.Discard)):
        lab.menu("lesson_4")
    lab.press("PgDown", "Right", "Right")
    shoot(lab, "lesson")

    lab.menu("lesson_1")
    lab.press("PgDown", "PgDown", "F11")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
    wait_until(lambda: all(note.ready for note in lab.window.findChildren(Note) if note.isVisible()))
    shoot(lab, "slide")
    lab.press("F11")
    lab.window.resize(*SIZE)

    lab.press("Ctrl+N")
    lab.menu("dark")
    lab.sample("Shop customers")
    lab.press("K")
    lab.choose(lab.stage.axes.across, "income")
    lab.choose(lab.stage.axes.up, "spending score")
    lab.press("T")
    clusters = lab.tab("clusters")
    for row, (_, income, spending) in enumerate(lab.centroids):
        name = "Mainstream" if 35 < spending < 65 else SEGMENTS[income > 60_000, spending > 50]
        lab.rename(clusters.grid, row, name)
    lab.press("Esc", "Ctrl+2")
    shoot(lab, "segments")
    lab.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_STATE_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
        main()
