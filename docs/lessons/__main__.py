"""Writes the shipped lessons and the first sample's results to resources. Run it with `make lessons`."""

import json
from pathlib import Path

from docs.lessons import choosing_k, failures, how_it_works, outliers, reading_a_vat, remedies, scaling, starts, uses
from docs.lessons.building import save
from kmeans_gui.model.session.file.document import SUFFIX
from kmeans_gui.model.session.first_sample import write_results

FOLDER = Path(__file__).parents[2] / "resources" / "lessons"
LESSONS = how_it_works, starts, choosing_k, reading_a_vat, scaling, outliers, failures, remedies, uses


def main() -> None:
    index = {}
    for number, lesson in enumerate(LESSONS, 1):
        name = f"{number:02}-{lesson.__name__.rpartition('.')[2].replace('_', '-')}{SUFFIX}"
        save(FOLDER / name, tuple(lesson.pages()))
        index[name] = lesson.TITLE
    for path in FOLDER.glob(f"*{SUFFIX}"):
        if path.name not in index:
            path.unlink()
    (FOLDER / "index.json").write_text(json.dumps(index, indent=2) + "\n", encoding="utf-8", newline="\n")
    write_results()


if __name__ == "__main__":
    main()
