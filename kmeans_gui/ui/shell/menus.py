"""Every command of the program: a table for each menu. `w` is the workspace that a command acts on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path

from PySide6.QtWidgets import QWidget

from kmeans_gui.model.methods.catalogue import method_titles
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.session import edits, pages, setup_edits
from kmeans_gui.model.session.legend import TaggedCentroids
from kmeans_gui.model.session.opening import shipped_lessons
from kmeans_gui.model.session.state import Session
from kmeans_gui.ui.dialogs import help
from kmeans_gui.ui.dialogs.column import ColumnDialog
from kmeans_gui.ui.dialogs.filter import FilterDialog
from kmeans_gui.ui.dialogs.page import PageDialog
from kmeans_gui.ui.documents.exporting import Exporter
from kmeans_gui.ui.look.texts import menu_text
from kmeans_gui.ui.panels.panel import Panel
from kmeans_gui.ui.shell import handlers
from kmeans_gui.ui.shell.commands import SEPARATOR, Command, Group, Handler, Submenu
from kmeans_gui.ui.shell.workspace import Workspace

ZOOM_STEP = 1.4
MOST_LISTED = 30  # columns in a menu


def _has_points(w: Workspace) -> object:
    return not w.store.features.error and w.store.scene.setup.table.n_rows


def _takes_start(w: Workspace) -> object:
    return _can_start(w) and edits.takes_start(w.store.scene)


def _has_run(w: Workspace) -> object:
    return w.store.run_request


def _has_result(w: Workspace) -> object:
    return w.store.finished_request


def _can_play(w: Workspace) -> object:
    return w.store.exploring and w.playback.available


def _can_start(w: Workspace) -> object:
    return w.store.exploring and _has_points(w)


def _is_lesson(w: Workspace) -> object:
    return w.store.session.is_lesson


def _has_page(by: int) -> Handler:
    return lambda w: 0 <= w.store.session.index + by < len(w.store.session.pages)


def _move_page(by: int) -> Handler:
    return _edit_pages("Move page", lambda session: pages.move_page(session, session.index + by))


def _edit_pages(label: str, change: Callable[[Session], Session]) -> Handler:
    return lambda w: w.store.edit_session(label, change)


def _tool(name: str, text: str, keys: str, icon: str, words: str) -> Command:
    return Command(f"tool_{name}", text, lambda w: w.store.set_tool(name), keys, icon, lambda w: w.store.exploring,
                   checked=lambda w: w.store.tool == name, help=words)  # fmt: skip


def _layer(
    name: str, text: str, keys: str = "", icon: str = "", words: str = "", when: Handler | None = None
) -> Command:
    def shown(w: Workspace) -> bool:
        return bool(getattr(w.store.scene.display, name))

    def flip(w: Workspace) -> None:
        w.store.edit(f"Show or hide {name}", edits.with_display, **{name: not shown(w)})

    return Command(name, text, flip, keys, icon, when, shown, help=words)


def _scheme(name: str, text: str) -> Command:
    return Command(name, text, lambda w: w.prefer("scheme", name), checked=lambda w: w.preferences.scheme == name)


def _arrangement(name: str, text: str, keys: str) -> Command:
    return Command(
        name, text, lambda w: w.arrange(name), keys, checked=lambda w: w.store.scene.view.arrangement == name
    )


def _panel(key: str, text: str, short: str = "") -> Command:
    return Command(
        f"show_{key}", text, lambda w: w.docks.toggle(key), checked=lambda w: key in w.docks.in_sight, short=short
    )


def _clusters(w: Workspace) -> Iterator[Command]:
    for at, tag in enumerate(w.store.tags if w.store.ended_run else ()):
        yield Command("", menu_text(tag.title), partial(handlers.look_inside, at))


def _row_labels(w: Workspace) -> Iterator[Command]:
    def choice(name: str | None) -> Command:
        def choose(w: Workspace) -> None:
            w.store.edit("Label the rows", edits.with_display, row_labels=name)

        return Command(
            "", menu_text(name or "Nothing"), choose, checked=lambda w: w.store.scene.display.row_labels == name
        )

    words_first = sorted(w.store.scene.setup.table.columns, key=lambda column: column.values is not None)
    return map(choice, [None, *(column.name for column in words_first[:MOST_LISTED])])


def _lesson(number: int, title: str, path: Path) -> Command:
    text = f"&{number}  {menu_text(title)}"
    return Command(f"lesson_{number}", text, lambda w: w.documents.open_session(path, copy_named=title), icon="lesson")


def _recent(w: Workspace) -> Iterator[Command]:
    for path in w.preferences.recent:
        yield Command("", menu_text(path.name), partial(lambda path, w: w.sources.open(path), path))


def _export_panel(export: Callable[[Exporter, QWidget, str], None], panel: Panel) -> Handler:
    return lambda w: export(w.exporter, panel.figure, f"{panel.title} panel")


def _exportable(export: Callable[[Exporter, QWidget, str], None], w: Workspace) -> Iterator[Command]:
    yield Command("", "Canvas", lambda w: export(w.exporter, w.stage.canvas, "canvas"))
    for panel in w.docks.panels.values():
        if panel.exportable and panel.isVisible():
            yield Command("", panel.title, _export_panel(export, panel))


def _methods(w: Workspace) -> Iterator[Command]:
    def choose(name: MethodName, title: str) -> Command:
        change = partial(handlers.edit_centroids, "Change method", edits.change_method, name=name)
        return Command("", title, change, checked=lambda w: w.store.scene.controls.method_name == name)

    return starmap(choose, method_titles(w.store.scene.setup.metric).items())


def _panels(w: Workspace) -> Iterator[Command]:
    yield from (_panel(panel.key, panel.title) for panel in w.docks.panels.values() if not panel.place.pinned)
    yield Command("", "Reset the layout", lambda w: w.docks.reset())


def figure_menu(panel: Panel) -> Submenu:
    """The menu of the export button in a panel's header."""
    ways = {"Save as PNG or SVG…": Exporter.figure, "Copy as a picture": Exporter.copy}
    tables = [replace(ODD_ROWS, key="", text="Save the rows as a table…")] * (panel.key == "outliers")
    return Submenu(
        "", lambda w: [*tables, *(Command("", text, _export_panel(way, panel)) for text, way in ways.items())]
    )


# Each row: key, text, what it does, shortcut, icon, when it is enabled.
# fmt: off
ODD_ROWS = Command("export_odd_rows", "&Rows, oddest first…", lambda w: w.exporter.odd_rows(),
                   enabled=lambda w: w.store.ended_run)
FILE = (
    Command("new", "&New", lambda w: w.sources.new(), "Ctrl+N", "new"),
    Command("open", "&Open…", lambda w: w.sources.open(), "Ctrl+O", "open"),
    Submenu("Open &recent", _recent),
    SEPARATOR,
    Command("save", "&Save", lambda w: w.documents.save(), "Ctrl+S", "save"),
    Command("save_as", "Save &as…", lambda w: w.documents.save_as(), "Ctrl+Shift+S"),
    Command("share", "Save a copy to s&hare…", lambda w: w.exporter.shared_copy()),
    SEPARATOR,
    Command("export_report", "Export repor&t…", lambda w: w.exporter.report(), "Ctrl+P", "lesson", _has_result,
            short="Report…", help="One HTML file to send or print. It holds no single row's values"),
    Command("export_rows", "&Export rows with clusters…", lambda w: w.exporter.rows(), "Ctrl+E", "export", _has_result,
            short="Export rows"),
    Submenu("Export as PNG or S&VG", partial(_exportable, Exporter.figure)),
    Submenu("&Copy as a picture", partial(_exportable, Exporter.copy)),
    Command("export_web", "Export as &web page…", lambda w: w.exporter.web_page(),
            enabled=lambda w: _is_lesson(w) or _has_result(w),
            help="The lesson, or this run, as one HTML file that plays offline and prints as a handout"),
    Group(
        "Export &more",
        Command("export_summary", "Cluster &summary…", lambda w: w.exporter.summary(), enabled=_has_result),
        Command("export_working", "The &working…", lambda w: w.exporter.working(),
                enabled=lambda w: _has_result(w) or w.player.walking),
        Command("export_new", "&Checked data…", lambda w: w.exporter.new_data(),
                enabled=lambda w: _has_result(w) and w.store.scene.new_data),
        ODD_ROWS,
        Command("export_odd_report", "Report with the &odd rows…", lambda w: w.exporter.report(odd_rows=True),
                enabled=_has_result),
        Command("export_gif", "Playback as &GIF…", lambda w: w.exporter.animation(), enabled=_has_result),
        Command("save_picture", "&Picture in k colours…", lambda w: w.exporter.picture(), icon="save",
                short="Save the picture", enabled=lambda w: _has_result(w) and w.store.scene.setup.table.picture),
    ),
    SEPARATOR,
    Command("quit", "&Quit", lambda w: w.close(), "Ctrl+Q"),
)
EDIT = (
    Command("undo", "&Undo", lambda w: w.store.undo(), "Ctrl+Z", "undo",
            lambda w: w.store.history.undo_label is not None),
    Command("redo", "&Redo", lambda w: w.store.redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo",
            lambda w: w.store.history.redo_label is not None),
    SEPARATOR,
    _tool("centroids", "&Centroids", "C", "centroid",
          "Click to place, drag to move, right-click to remove. Shift stops it snapping to a point"),
    _tool("select", "&Select", "S", "select", "Draw a lasso, or click a point or a centroid. Shift adds"),
    _tool("paint", "&Paint points", "P", "paint", "Drag to spray"),
    _tool("point", "Add single p&oints", "O", "point", "Click to add one"),
    _tool("erase", "&Erase points", "E", "erase", "Drag over them"),
    SEPARATOR,
    Command("click", "Click at the cross&hair", lambda w: w.stage.canvas.click_at_crosshair(), "Ctrl+Return"),
    Command("remove", "Re&move centroid", lambda w: w.stage.canvas.remove_centroid(), "Del; Backspace", "",
            lambda w: w.store.exploring and _has_run(w)),
    Command("clear", "C&lear centroids", lambda w: w.store.edit("Clear centroids", edits.place, TaggedCentroids()),
            "Shift+Del", "delete", _has_run, short="Clear"),
    Command("escape", "Select &nothing, or cancel", handlers.escape, "Esc"),
)
DATA = (
    Command("samples", "&Samples…", lambda w: w.sources.sample(), "Ctrl+L", "samples"),
    Command("generate", "&Generate…", lambda w: w.sources.generate(), "Ctrl+G", "generate"),
    Command("import", "&Import with options…", lambda w: w.sources.import_table(), "Ctrl+I"),
    Command("paste", "&Paste a table", lambda w: w.sources.paste(), "Ctrl+V", "copy"),
    SEPARATOR,
    Group(
        "&Tick columns",
        Command("tick_usual", "Tick the &usual columns", handlers.tick_columns),
        Command("tick_all", "Tick &all columns of numbers", partial(handlers.tick_columns, every=True)),
        Command("tick_none", "Tick &no column",
                lambda w: w.store.edit("Tick no column", setup_edits.change_setup, TaggedCentroids(), columns=())),
    ),
    Command("column", "Column s&ettings…", lambda w: ColumnDialog(w, w.store).ask(), icon="edit",
            help="Rename a column, or choose its transform, weight or order"),
    SEPARATOR,
    Command("filter", "&Filter rows…", lambda w: FilterDialog(w, w.store).ask(), "Ctrl+Shift+F", "filter"),
    Command("leave_out", "&Leave the selection out", handlers.leave_selection_out,
            enabled=lambda w: w.store.scene.view.selection),
    Submenu("L&ook inside a cluster", _clusters),
    Command("search", "Searc&h for a row", handlers.search, "Ctrl+F"),
    Command("unerase", "&Restore erased rows",
            partial(handlers.edit_centroids, "Restore erased rows", setup_edits.restore_erased),
            enabled=lambda w: w.store.scene.setup.erased),
    SEPARATOR,
    Command("check_new_data", "&Check new data…", handlers.check_new_data, "", "open", _has_result),
)
CLUSTER = (
    Command("new_start", "&New start", partial(handlers.edit_centroids, "New start", edits.new_start), "N", "dice",
            _takes_start, help="Choose k centroids, ready to play"),
    Command("start_from_rows", "Start from the se&lected rows", handlers.start_from_selection, "Ctrl+Shift+N",
            "centroid", lambda w: _can_start(w) and w.store.scene.view.selection, short="Start from these",
            help="A centroid on each, numbered in the order of the rows"),
    Command("type_centroids", "&Type the centroids…", handlers.type_centroids, "", "edit", _can_start, short="Type"),
    Command("best_fit", "&Best fit", partial(handlers.edit_centroids, "Best fit", edits.find_best_fit), "B", "star",
            _has_points, help="Search for the lowest cost with k clusters"),
    Command("suggested", "Ta&ke the suggested k and method", handlers.show_suggested_k, "K", "", _has_points),
    Submenu("&Method", _methods),
    Command("many_starts", "Run 20 &random starts", handlers.run_many_starts, "M", "grid", _takes_start,
            short="20 starts"),
    Command("delete_run", "&Delete this run",
            lambda w: w.store.edit("Delete run", edits.delete_run, w.store.scene.current), "", "delete", _has_run),
    SEPARATOR,
    Command("play", "&Play or pause", lambda w: w.playback.toggle(), "Space", "play", _can_play),
    Group(
        "Pla&yback",
        Command("on", "Step &forward", lambda w: w.playback.step(1), "Right", "step-forward", _can_play),
        Command("back", "Step b&ack", lambda w: w.playback.step(-1), "Left", "step-back", _can_play),
        Command("to_start", "To the &start", lambda w: w.playback.jump(0), "Home", "to-start", _can_play),
        Command("to_end", "To the &end", lambda w: w.playback.finish(), "End", "to-end", _can_play),
        Command("faster", "Fas&ter", lambda w: w.playback.change_speed(2), "]"),
        Command("slower", "Slo&wer", lambda w: w.playback.change_speed(0.5), "["),
        Command("loop", "&Loop", lambda w: w.store.look(loop=not w.store.scene.view.loop), icon="loop",
                checked=lambda w: w.store.scene.view.loop),
    ),
    SEPARATOR,
    Command("walk", "Play the &VAT ordering", handlers.toggle_walk, "V", "play", _can_start,
            checked=lambda w: w.player.walking),
    Command("start_from_blocks", "Start from the VAT bl&ocks", handlers.start_from_blocks, enabled=_can_start),
    Command("take_blocks", "Take the VAT blo&cks as the clusters", handlers.take_blocks, enabled=_has_points),
)
VIEW = (
    _layer("regions", "&Regions", "R", "regions",
           "Where a point would join each cluster. Drawn when no column is hidden",
           when=lambda w: len(w.store.scene.setup.columns) <= 2),
    _layer("trails", "&Trails", "T", "trails", "Where each centroid has been"),
    _layer("lines", "&Lines to centroids", "L", "lines"),
    _layer("ghosts", "&Where would it end?", "G", "ghost",
           "Ghosts show where a run would converge, while you place or drag"),
    _layer("bubbles", "&Bubbles", "U", "bubbles",
           "Size each point by its distance from its centre, at the end of a run"),
    _layer("rings", "Ring the &outliers"),
    SEPARATOR,
    Command("zoom_in", "Zoom &in", lambda w: w.stage.canvas.zoom(ZOOM_STEP), "+; ="),
    Command("zoom_out", "&Zoom out", lambda w: w.stage.canvas.zoom(1 / ZOOM_STEP), "-"),
    Command("fit", "&Fit to the data", lambda w: w.store.look(zoom=None, matrix_zoom=None), "F", "fit"),
    SEPARATOR,
    Submenu("Label rows b&y", _row_labels),
    SEPARATOR,
    _arrangement("explore", "&Explore", "Ctrl+1"),
    _arrangement("results", "Res&ults", "Ctrl+2"),
    _panel("table", "The t&able of rows", "Rows"),
    _panel("working", "The workin&g", "Working"),
    _panel("outliers", "The o&dd rows", "Odd rows"),
    Submenu("&Panels", _panels),
    Command("present", "Pre&sent", Workspace.toggle_presenting, "F11", "present", checked=lambda w: w.presenting),
    SEPARATOR,
    Group(
        "The&me",
        *(_scheme(name, f"{name.capitalize()} theme") for name in ("light", "dark", "system")),
    ),
    Command("shapes", "A s&hape for each cluster", lambda w: w.prefer("shapes", not w.store.theme.shapes),
            checked=lambda w: w.store.theme.shapes),
)
LESSONS = (
    *(_lesson(number, *lesson) for number, lesson in enumerate(shipped_lessons().items(), 1)),
    SEPARATOR,
    Command("next_page", "&Next page", lambda w: w.pager.forward(), "PgDown", "next",
            lambda w: w.pager.can_go_forward, help="Shows the page's answer first, if it has one"),
    Command("previous_page", "&Previous page", lambda w: w.pager.back(), "PgUp", "previous",
            lambda w: w.pager.can_go_back),
    SEPARATOR,
    Command("add_page", "&Add page", Workspace.add_page, icon="add", help="Keep what is on screen as a new page"),
    Command("write_page", "&Edit page…", lambda w: PageDialog(w, w.store).ask(), "", "edit", _is_lesson),
    Command("update_page", "&Update page", _edit_pages("Update page", pages.update_page), "", "check", _is_lesson,
            help="Store what is on screen in this page"),
    Command("reset_page", "&Reset page", _edit_pages("Reset page", pages.reset_page), "Ctrl+R", "reset",
            lambda w: pages.has_draft(w.store.session.page)),
    Command("page_earlier", "Move page ear&lier", _move_page(-1), enabled=_has_page(-1)),
    Command("page_later", "Move page la&ter", _move_page(1), enabled=_has_page(1)),
    Command("delete_page", "&Delete page", _edit_pages("Delete page", pages.delete_page), "", "delete", _is_lesson),
)
HELP = (
    Command("keys", "&Keys and gestures", lambda w: help.KeysDialog(w, w.store, w.actions()).ask(), "F1"),
    Command("log", "&Log", help.show_log),
    Command("about", "&About", help.show_about, icon="info"),
)
# fmt: on
MENUS = {
    "&File": FILE,
    "&Edit": EDIT,
    "&Data": DATA,
    "&Cluster": CLUSTER,
    "&View": VIEW,
    "&Lessons": LESSONS,
    "&Help": HELP,
}
