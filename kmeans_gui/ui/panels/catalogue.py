"""Every panel of the program."""

from typing import Any

import kmeans_gui.ui.panels.results.panel
import kmeans_gui.ui.panels.vat.panel
import kmeans_gui.ui.panels.working.panel  # noqa: F401
from kmeans_gui.model.session.state import CANVAS
from kmeans_gui.ui.panels import clusters, data, elbow, lesson, outliers, picture, runs, start, table  # noqa: F401
from kmeans_gui.ui.panels.panel import Panel

# Those whose modules are imported above.
PANELS: list[Any] = sorted(Panel.__subclasses__(), key=lambda kind: kind.place.order)
SUBJECTS = {kind.key: kind for kind in PANELS if kind is not lesson.LessonPanel}  # what a slide can show, by key


def subject_titles() -> dict[str, str]:
    return {CANVAS: "Canvas"} | {key: kind.title for key, kind in SUBJECTS.items()}
