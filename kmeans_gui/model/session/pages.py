"""Pure edits of a session's pages."""

from dataclasses import replace

from kmeans_gui.model.session.edits import with_view
from kmeans_gui.model.session.state import Page, Scene, Session, View


def turn_to(session: Session, index: int) -> Session:
    return replace(session, index=min(max(index, 0), len(session.pages) - 1))


def add_page(session: Session) -> Session:
    """Keep what is on screen as a page: the first of an ordinary session, or a new one after the current."""
    if not session.is_lesson:
        # The note takes the place of the data panel.
        scene = with_view(session.scene, panels=tuple(key for key in session.scene.view.panels if key != "data"))
        return session.with_page(Page(scene, "Page 1", stored=scene))
    page = Page(session.scene, f"Page {len(session.pages) + 1}", stored=session.scene)
    pages, at = reset_page(session).pages, session.index + 1
    return Session((*pages[:at], page, *pages[at:]), at)


def update_page(session: Session) -> Session:
    return session.with_page(replace(session.page, stored=session.scene))


def reset_page(session: Session) -> Session:
    return session.with_scene(session.page.stored or session.scene)


def write_page(session: Session, title: str, note: str) -> Session:
    return session.with_page(replace(session.page, title=title.strip(), note=note))


def move_page(session: Session, to: int) -> Session:
    pages = list(session.pages)
    to = min(max(to, 0), len(pages) - 1)
    pages.insert(to, pages.pop(session.index))
    return Session(tuple(pages), to)


def delete_page(session: Session) -> Session:
    """Without its last page, a lesson is an ordinary session again."""
    if len(session.pages) == 1:
        return Session((Page(session.scene),))
    pages = session.pages[: session.index] + session.pages[session.index + 1 :]
    return Session(pages, min(session.index, len(pages) - 1))


def has_draft(page: Page) -> bool:
    """Whether the page was played with in a way that Update would store or Reset would drop."""

    def compared(scene: Scene) -> tuple[Scene, View]:
        return replace(scene, view=View()), replace(scene.view, panels=(), placing=False)

    return page.stored is not None and compared(page.stored) != compared(page.scene)
