"""Makes the manual's pictures by driving the real window. Run it with `make pictures`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint

from kmeans_gui.ui.shell.app import Application
from tests.ui.lab import Answer, Lab, press_button

FOLDER = Path(__file__).parent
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
    lab = Lab(size=(1360, 800), window=Application().open_window(None))
    lab.place((6, 20), (17, 11), (48, 10), (86, 40), (66, 28))
    lab.press("End")
    lab.write("export_gif", FOLDER / "playback.gif")
    lab.tab("clusters")
    shoot(lab, "window")

    with lab.answering(press_button(Answer.Discard)):
        lab.menu("lesson_4")
    lab.press("PgDown", "Right", "Right")
    shoot(lab, "lesson")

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
