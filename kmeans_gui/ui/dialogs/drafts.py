"""The question about pages that were changed and not updated, before a lesson is handed out."""

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session import pages
from kmeans_gui.model.session.state import Session
from kmeans_gui.model.words import listed
from kmeans_gui.ui.core.store import Store
from kmeans_gui.ui.dialogs.messages import Button, ask


def without_drafts(parent: QWidget, store: Store) -> Session | None:
    """The session as it should be handed out, after a question about any page not updated. None means cancel."""
    numbers = [str(number) for number, page in enumerate(store.session.pages, 1) if pages.has_draft(page)]
    if numbers:
        which = f"Page {numbers[0]} has" if len(numbers) == 1 else f"Pages {listed(numbers, 12)} have"
        question = f"{which} changes that were not stored with Update page.\n\nShould your readers see them?"
        names = {Button.Yes: "&Update first", Button.No: "&Leave the changes out"}
        answer = ask(parent, "Pages not updated", question, Button.Yes | Button.No | Button.Cancel, Button.Yes, names)
        if answer == Button.Cancel:
            return None
        if answer == Button.Yes:
            store.edit_session("Update the pages", pages.update_all)
    return pages.reset_all(store.session)
