"""Every command of the program, menu by menu."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.session import edits, pages
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.lessons import shipped_lessons
from kmeans_gui.model.session.requests.findings import BlockCentresRequest
from kmeans_gui.model.session.requests.runs import SweepRecord
from kmeans_gui.ui.dialogs import help
from kmeans_gui.ui.look.texts import menu_text
from kmeans_gui.ui.shell.commands import SEPARATOR, Command, Entry, Submenu
from kmeans_gui.ui.shell.docks import AREAS, TABBED

if TYPE_CHECKING:
    from kmeans_gui.ui.shell.window import Window

TOOLS = (
    ("centroids", "&Centroids", "C", "centroid", "Click to place, drag to move, right-click to remove"),
    ("select", "&Select", "S", "select", "Draw a lasso, or click a point or a centroid. Shift adds"),
    ("paint", "&Paint points", "P", "paint", "Drag to spray"),
    ("point", "Add single p&oints", "O", "point", "Click to add one"),
    ("erase", "&Erase points", "E", "erase", "Drag over them"),
)
SHOWN = (
    ("regions", "&Regions", "R", "Where each centroid is the nearest. Drawn when no column is hidden"),
    ("trails", "&Trails", "T", "Where each centroid has been"),
    ("lines", "&Lines to centroids", "L", ""),
    ("ghosts", "&Where would it end?", "G", "Ghosts show where a run would converge, while you place or drag"),
    ("bubbles", "&Bubbles", "U", "Size each point by its distance from its centre, at the end of a run"),
    ("rings", "Ring the &outliers", "", ""),
)
PANEL_NAMES = {key: "VAT" if key == "vat" else key.capitalize() for key in (*AREAS, *TABBED) if key != "lesson"}


def figure_commands(window: Window, figure: QWidget, name: str) -> list[Command]:
    return [
        Command("", "Save as PNG or SVG…", partial(window.exporter.figure, figure, name)),
        Command("", "Copy as a picture", partial(window.exporter.copy, figure, name)),
    ]


def _file(window: Window) -> Iterator[Entry]:
    store, documents, sources, exporter = window.store, window.documents, window.sources, window.exporter

    def recent() -> Iterator[Command]:
        for path in window.preferences.recent:
            yield Command("", menu_text(path.name), partial(sources.open, path))

    def figures(export: Callable[[QWidget, str], None]) -> Iterator[Command]:
        yield Command("", "Canvas", partial(export, window.stage.canvas, "canvas"))
        for panel in window.docks.panels.values():
            if panel.exportable and panel.isVisible():
                yield Command("", panel.title, partial(export, panel.figure, f"{panel.title} panel"))

    def has_run() -> object:
        return store.finished_request

    yield Command("new", "&New", sources.new, "Ctrl+N", "new")
    yield Command("open", "&Open…", sources.open, "Ctrl+O", "open")
    yield Submenu("Open &recent", recent)
    yield SEPARATOR
    yield Command("save", "&Save", documents.save, "Ctrl+S", "save")
    yield Command("save_as", "Save &as…", documents.save_as, "Ctrl+Shift+S")
    yield Command("share", "Save a copy to s&hare…", exporter.shared_copy)
    yield SEPARATOR
    yield Command(
        "export_rows", "&Export rows with clusters…", exporter.rows, "Ctrl+E", "export", has_run, short="Export rows"
    )
    yield Command("export_summary", "Export cluster su&mmary…", exporter.summary, enabled=has_run)
    yield Command(
        "export_new", "Export chec&ked data…", exporter.new_data, enabled=lambda: has_run() and store.scene.new_data
    )
    yield Command("export_gif", "Export playback as &GIF…", exporter.animation, enabled=has_run)
    yield Command(
        "save_picture",
        "Save &picture in k colours…",
        exporter.picture,
        "",
        "save",
        lambda: has_run() and store.scene.setup.table.picture,
    )
    yield Submenu("Export as PNG or S&VG", partial(figures, exporter.figure))
    yield Submenu("&Copy as a picture", partial(figures, exporter.copy))
    yield SEPARATOR
    yield Command("quit", "&Quit", window.close, "Ctrl+Q")


def _edit(window: Window) -> Iterator[Entry]:
    store = window.store
    yield Command("undo", "&Undo", store.undo, "Ctrl+Z", "undo", lambda: store.history.undo_label is not None)
    yield Command(
        "redo", "&Redo", store.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", lambda: store.history.redo_label is not None
    )
    yield SEPARATOR
    for name, text, key, icon, words in TOOLS:
        is_current = partial(lambda tool: store.tool == tool, name)
        yield Command(f"tool_{name}", text, partial(store.set_tool, name), key, icon, checked=is_current, help=words)
    yield SEPARATOR
    yield Command("click", "Click at the cross&hair", lambda: window.stage.canvas.click_at_crosshair(), "Ctrl+Return")
    yield Command(
        "remove",
        "Re&move centroid",
        lambda: window.stage.canvas.remove_centroid(),
        "Del; Backspace",
        enabled=lambda: store.run_request,
    )
    clear = partial(store.edit, "Clear centroids", edits.place, TaggedCentroids())
    yield Command("clear", "C&lear centroids", clear, "Shift+Del", "delete", lambda: store.run_request, short="Clear")
    yield Command("escape", "Select &nothing, or cancel", window.escape, "Esc")


def _data(window: Window) -> Iterator[Entry]:
    store, sources = window.store, window.sources

    def tick(label: str, everything: bool) -> None:
        columns = store.scene.setup.table.columns
        names = tuple(one.name for one in columns if one.suggested or (everything and one.values is not None))
        store.edit(label, edits.change_setup, store.shown_centroids, columns=names)

    def check_new_data() -> None:
        window.docks.reveal("outliers")
        store.look(step=None, walk=None)
        sources.check_new_data()

    yield Command("samples", "&Samples…", sources.sample, "Ctrl+L", "samples")
    yield Command("generate", "&Generate…", sources.generate, "Ctrl+G", "generate")
    yield Command("import", "&Import with options…", sources.import_table, "Ctrl+I")
    yield Command("paste", "&Paste a table", sources.paste, "Ctrl+V", "copy")
    yield SEPARATOR
    yield Command("tick_usual", "Tick the &usual columns", partial(tick, "Tick the usual columns", False))
    yield Command("tick_all", "Tick &all columns of numbers", partial(tick, "Tick all columns", True))
    yield Command(
        "tick_none",
        "Tick &no column",
        lambda: store.edit("Tick no column", edits.change_setup, TaggedCentroids(), columns=()),
    )
    restore = partial(window.edit_centroids, "Restore erased rows", edits.restore_erased)
    yield Command("unerase", "&Restore erased rows", restore, enabled=lambda: store.scene.setup.erased)
    yield SEPARATOR
    yield Command("check_new_data", "&Check new data…", check_new_data, "", "open", lambda: store.finished_request)


def _cluster(window: Window) -> Iterator[Entry]:
    store, player = window.store, window.player

    def has_points() -> object:
        return not store.features.error and store.scene.setup.table.n_rows

    def many_starts() -> None:
        window.docks.reveal("runs")
        window.edit_centroids("Run 20 random starts", lambda scene, _: edits.run_many_starts(scene))

    def show_suggested(sweep_record: SweepRecord) -> None:
        assert sweep_record.verdict is not None
        store.edit(
            "Show the suggested k", edits.show_from_sweep, store.shown_centroids, sweep_record.verdict.suggested_k
        )

    def suggested() -> None:
        window.awaiting.when(store.scene.sweep, "Waiting for the verdict on k…", show_suggested)

    def from_blocks() -> None:
        start = partial(store.edit, "Start from the VAT blocks", edits.place, how="From the VAT blocks")
        window.awaiting.when(
            BlockCentresRequest(store.scene.setup, store.scene.display.blocks), "Finding the blocks…", start
        )

    def delete_run() -> None:
        store.edit("Delete run", edits.delete_run, store.scene.current)

    def walk() -> None:
        if not player.walking:
            window.docks.reveal("vat")
        store.look(walk=None if player.walking else 0)

    def can_play() -> bool:
        return player.available

    new_start = partial(window.edit_centroids, "New start", edits.new_start)
    best_fit = partial(window.edit_centroids, "Best fit", edits.find_best_fit)
    yield Command(
        "new_start", "&New start", new_start, "N", "dice", has_points, help="Choose k centroids, ready to play"
    )
    yield Command(
        "best_fit", "&Best fit", best_fit, "B", "star", has_points, help="Search for the lowest cost with k clusters"
    )
    yield Command("suggested", "Show the suggested &k", suggested, "K", enabled=has_points)
    yield Command("many_starts", "Run 20 &random starts", many_starts, "M", "grid", has_points, short="20 starts")
    yield Command("delete_run", "&Delete this run", delete_run, "", "delete", lambda: store.run_request)
    yield SEPARATOR
    yield Command("play", "&Play or pause", player.toggle, "Space", "play", can_play)
    yield Command("on", "Step &forward", partial(player.step, 1), "Right", "step-forward", can_play)
    yield Command("back", "Step b&ack", partial(player.step, -1), "Left", "step-back", can_play)
    yield Command("to_start", "To the &start", partial(player.jump, 0), "Home", "to-start", can_play)
    yield Command("to_end", "To the &end", player.finish, "End", "to-end", can_play)
    yield Command("faster", "Fas&ter", partial(player.change_speed, 2), "]")
    yield Command("slower", "Slo&wer", partial(player.change_speed, 0.5), "[")
    yield Command(
        "loop",
        "&Loop",
        lambda: store.look(loop=not store.scene.view.loop),
        "",
        "loop",
        checked=lambda: store.scene.view.loop,
    )
    yield SEPARATOR
    yield Command("walk", "Play the &VAT ordering", walk, "V", "play", has_points, lambda: player.walking)
    yield Command("start_from_blocks", "Start k-means from the VAT bl&ocks", from_blocks, enabled=has_points)


def _view(window: Window) -> Iterator[Entry]:
    store, preferences = window.store, window.preferences

    def shown(name: str) -> bool:
        return bool(getattr(store.scene.display, name))

    def flip(name: str) -> None:
        store.edit(f"Show or hide {name}", edits.with_display, **{name: not shown(name)})

    def shapes() -> None:
        window.prefer("shapes", not store.theme.shapes)

    def regions_are_true() -> bool:
        return len(store.scene.setup.columns) <= 2

    def panels() -> Iterator[Command]:
        for key, name in PANEL_NAMES.items():
            in_sight = partial(window.docks.in_sight.__contains__, key)
            yield Command("", name, partial(window.docks.toggle, key), checked=in_sight)
        yield Command("", "Reset the layout", window.docks.reset)

    for name, text, key, words in SHOWN:
        icon = {"ghosts": "ghost", "rings": ""}.get(name, name)
        possible = regions_are_true if name == "regions" else None
        yield Command(name, text, partial(flip, name), key, icon, possible, partial(shown, name), help=words)
    yield SEPARATOR
    yield Command("zoom_in", "Zoom &in", lambda: window.stage.canvas.zoom(1.4), "+; =")
    yield Command("zoom_out", "&Zoom out", lambda: window.stage.canvas.zoom(1 / 1.4), "-")
    yield Command("fit", "&Fit to the data", partial(store.look, zoom=None, matrix_zoom=None), "F", "fit")
    yield SEPARATOR
    yield Submenu("&Panels", panels)
    yield Command("present", "Pre&sent", window.toggle_presenting, "F11", "present", checked=lambda: window.presenting)
    yield SEPARATOR
    for scheme in "light", "dark", "system":
        is_current = partial(lambda name: preferences.scheme == name, scheme)
        yield Command(
            scheme, f"{scheme.capitalize()} theme", partial(window.prefer, "scheme", scheme), checked=is_current
        )
    yield Command("shapes", "A s&hape for each cluster", shapes, checked=lambda: store.theme.shapes)


def _lessons(window: Window) -> Iterator[Entry]:
    store = window.store

    def is_lesson() -> bool:
        return store.session.is_lesson

    def has_page(by: int) -> Callable[[], bool]:
        return lambda: 0 <= store.session.index + by < len(store.session.pages)

    def turn(by: int) -> None:
        store.browse(lambda session: pages.turn_to(session, session.index + by))

    def move(by: int) -> None:
        store.edit_session("Move page", lambda session: pages.move_page(session, session.index + by))

    for number, (title, path) in enumerate(shipped_lessons().items(), 1):
        opening = partial(window.documents.open_session, path, copy_named=title)
        yield Command(f"lesson_{number}", f"&{number}  {menu_text(title)}", opening, icon="lesson")
    yield SEPARATOR
    yield Command("next_page", "&Next page", partial(turn, 1), "PgDown", "next", has_page(1))
    yield Command("previous_page", "&Previous page", partial(turn, -1), "PgUp", "previous", has_page(-1))
    yield SEPARATOR
    edit = store.edit_session
    yield Command(
        "add_page",
        "&Add page",
        partial(edit, "Add page", pages.add_page),
        "",
        "add",
        help="Keep what is on screen as a new page",
    )
    yield Command("write_page", "&Edit note…", window.write_page, "", "edit", is_lesson)
    yield Command(
        "update_page",
        "&Update page",
        partial(edit, "Update page", pages.update_page),
        "",
        "check",
        is_lesson,
        help="Store what is on screen in this page",
    )
    yield Command(
        "reset_page",
        "&Reset page",
        partial(edit, "Reset page", pages.reset_page),
        "Ctrl+R",
        "reset",
        lambda: pages.has_draft(store.session.page),
    )
    yield Command("page_earlier", "Move page ear&lier", partial(move, -1), enabled=has_page(-1))
    yield Command("page_later", "Move page la&ter", partial(move, 1), enabled=has_page(1))
    yield Command(
        "delete_page", "&Delete page", partial(edit, "Delete page", pages.delete_page), "", "delete", is_lesson
    )


def _help(window: Window) -> Iterator[Entry]:
    yield Command(
        "keys", "&Keys and gestures", lambda: help.KeysDialog(window, window.store, window.actions()).ask(), "F1"
    )
    yield Command("log", "&Log", partial(help.show_log, window))
    yield Command("about", "&About", partial(help.show_about, window), icon="info")


def menus(window: Window) -> dict[str, Iterator[Entry]]:
    makers = {
        "&File": _file,
        "&Edit": _edit,
        "&Data": _data,
        "&Cluster": _cluster,
        "&View": _view,
        "&Lessons": _lessons,
        "&Help": _help,
    }
    return {title: make(window) for title, make in makers.items()}
