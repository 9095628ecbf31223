"""The line that says what was skipped or filled in when a file was read."""

from kmeans_gui.model.session.export.report import gap_notes
from kmeans_gui.model.tables.features import Features
from kmeans_gui.model.tables.table import Table
from kmeans_gui.ui.dialogs.messages import tell
from kmeans_gui.ui.widgets.controls import Notice

LONGEST_LINE = 110  # letters
LONGEST_FIRST_NOTE = 77  # which leaves room for the More button


class ReadingNotes(Notice):
    def __init__(self) -> None:
        super().__init__("info")
        self.whole = ""  # every note, also those behind More

    def show_notes(self, table: Table | None, features: Features | None, *more: str) -> None:
        notes = [*(gap_notes(features) if features else ()), *table.notes, *more] if table else []
        self.whole = " ".join(notes)
        if len(self.whole) <= LONGEST_LINE:
            self.say(self.whole)
        else:
            first = notes[0] if len(notes[0]) < LONGEST_FIRST_NOTE else "There are notes on how the file was read."
            self.say(first, {"More": lambda: tell(self, "What was read", "\n\n".join(notes))})
