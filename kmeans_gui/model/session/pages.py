"""Pure edits of a session's pages, and what a page puts on show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kmeans_gui.model.session.edits import restore_run, with_display, with_view
from kmeans_gui.model.session.state import CANVAS, Page, Scene, Session, View

COMPARABLE = CANVAS, "vat", "elbow", "picture"  # can stand side by side; the rest are tables, which tell all


@dataclass(frozen=True)
class Exhibit:
    """One subject of one scene."""

    scene: Scene
    subject: str
    caption: str = ""


def _rewound(scene: Scene) -> Scene:
    """With nothing that shows where its run ends."""
    scene = with_display(scene, ghosts=False, bubbles=False, rings=False)
    return with_view(scene, step=0, picks=None, walk=None, selection=b"")


def exhibits(page: Page, revealed: bool) -> list[list[Exhibit]]:
    """What the page shows, row by row. Two scenes make a row for each subject, and tell nothing before the answer."""
    if page.beside is None:
        return [[Exhibit(page.scene, subject) for subject in page.subjects]]
    concealed = bool(page.answer) and not revealed
    first, *others = [subject for subject in page.subjects if subject in COMPARABLE] or [CANVAS]
    sides = [(letter, _rewound(one) if concealed else one) for letter, one in (("A", page.scene), ("B", page.beside))]
    names = [f": {scene.run.name}" if scene.run and scene.run.name else "" for _, scene in sides]
    rows = [[Exhibit(scene, first, letter + name) for (letter, scene), name in zip(sides, names, strict=True)]]
    for subject in others:
        numbered = enumerate(reversed(sides) if page.crossed else sides, 1)
        rows.append(
            [Exhibit(one, subject, f"{n}" if concealed else f"{n} belongs to {of}") for n, (of, one) in numbered]
        )
    return rows


def natural_subjects(scene: Scene) -> tuple[str, ...]:
    """What a slide shows of a scene when nothing else was chosen."""
    table = scene.setup.table
    if scene.view.arrangement == "results":
        return "segments", CANVAS
    return ("picture",) if table.picture else (CANVAS, "picture") if table.tile else (CANVAS,)


def _with_panels(scene: Scene, subjects: Sequence[str]) -> Scene:
    """In the window, a page shows its note and the panels that are its subjects."""
    return with_view(scene, panels=("lesson", *(subject for subject in subjects if subject != CANVAS)))


def _as_draft(scene: Scene, subjects: Sequence[str]) -> Scene:
    """The author keeps the Start panel, which makes the next page's run."""
    controls = ["start"] if "start" in scene.view.panels and "start" not in subjects else []
    return _with_panels(scene, [*controls, *subjects])


def turn_to(session: Session, index: int) -> Session:
    return replace(session, index=min(max(index, 0), len(session.pages) - 1))


def _new_page(scene: Scene, subjects: tuple[str, ...]) -> Page:
    return Page(_as_draft(scene, subjects), "New page", stored=_with_panels(scene, subjects), subjects=subjects)


def insert_page(session: Session, scene: Scene, subjects: tuple[str, ...]) -> Session:
    """A new page of a lesson, after the current one."""
    pages, at = session.pages, session.index + 1
    return Session((*pages[:at], _new_page(scene, subjects), *pages[at:]), at)


def add_page(session: Session, subjects: tuple[str, ...] = (CANVAS,)) -> Session:
    """Keep what is on screen as a page. In a lesson, the page that it was tried on goes back to what it stores."""
    if not session.is_lesson:
        return session.with_page(_new_page(session.scene, subjects))
    return insert_page(reset_page(session), session.scene, subjects)


def _stored_form(page: Page) -> Scene:
    """The draft, without the author's Start panel."""
    panels = tuple(key for key in page.scene.view.panels if key != "start" or key in page.subjects)
    return with_view(page.scene, panels=panels)


def update_page(session: Session) -> Session:
    return session.with_page(replace(session.page, stored=_stored_form(session.page)))


def reset_page(session: Session) -> Session:
    """The Start panel stays, if it is in sight."""
    if (stored := session.page.stored) is None:
        return session
    kept = tuple(key for key in session.scene.view.panels if key == "start" and key not in stored.view.panels)
    return session.with_scene(with_view(stored, panels=(*stored.view.panels, *kept)))


def write_page(session: Session, title: str, note: str, answer: str = "") -> Session:
    return session.with_page(replace(session.page, title=title.strip(), note=note, answer=answer.strip()))


def compose_page(session: Session, subjects: tuple[str, ...], beside: Scene | None, *, crossed: bool) -> Session:
    """Choose what the page's slide shows."""
    page = session.page
    if page.stored and subjects != page.subjects:
        page = replace(page, scene=_as_draft(page.scene, subjects), stored=_with_panels(page.stored, subjects))
    beside = beside and replace(beside, new_data=None)
    crossed = crossed and beside is not None and len(subjects) == 2
    return session.with_page(replace(page, subjects=subjects, beside=beside, crossed=crossed))


def with_answer(note: str, answer: str) -> str:
    return f"{note}\n\n---\n\n{answer}" if answer else note


def only_run(scene: Scene, id: int) -> Scene:
    """The scene with one of its kept runs on show, and no other."""
    scene = restore_run(scene, id)
    runs = tuple(kept for kept in scene.runs if kept.id == id)
    return replace(scene, runs=runs, compared=None, many_starts=None, new_data=None)


def in_place_of(old: Scene, new: Scene) -> Scene:
    """Other data on a page, with the page's panels."""
    return with_view(new, panels=old.view.panels, arrangement=old.view.arrangement)


def update_all(session: Session) -> Session:
    return replace(session, pages=tuple(replace(one, stored=one.stored and _stored_form(one)) for one in session.pages))


def reset_all(session: Session) -> Session:
    """The lesson as it was written, without whatever was tried on its pages."""
    return replace(session, pages=tuple(replace(one, scene=one.stored or one.scene) for one in session.pages))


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
