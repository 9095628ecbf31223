"""Measurements of the real program, each in a process of its own. The last line printed is JSON."""

import io
import json
import os
import sys
import time
from pathlib import Path


def launch_bare():
    import PySide6.QtWidgets  # noqa: F401, I001
    import numpy as np
    import pyqtgraph as pg

    app = pg.mkQApp()
    plot = pg.plot(*np.random.default_rng(0).normal(size=(2, 600)), pen=None, symbol="o")
    plot.resize(1440, 880)
    plot.repaint()
    app.processEvents()
    return {"drawn": time.time()}


def launch():
    """Through the real entry point, watched from its event loop."""
    from PySide6.QtCore import QTimer

    from kmeans_gui.launch import main

    sys.argv[1:] = []
    QTimer.singleShot(0, lambda: finish(_first_moments()))
    main()


def _first_moments():
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtWidgets import QApplication

    (window,) = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    canvas, panels = window.stage.canvas, window.docks.panels

    def when(condition):
        _spin_until(condition)
        return time.time()

    moments = {"drawn": when(lambda: canvas.frame)}
    moments["filled"] = when(lambda: panels["elbow"].sweep.value and panels["vat"].view.matrix)
    from PySide6.QtTest import QTest

    for at in QPoint(200, 200), QPoint(400, 300):
        QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
    window.player.toggle()
    moments["playing"] = when(lambda: window.store.scene.view.step != 0 and canvas.frame.labels is not None)
    return moments


def _lab(path=None):
    from kmeans_gui.ui.shell.app import Application
    from tests.ui.lab import Lab

    return Lab(size=(1440, 880), window=Application().open_window(path))


def _spin_until(condition):
    from PySide6.QtCore import QCoreApplication, QEventLoop

    while not condition():
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QCoreApplication.processEvents()


def frames(path):
    """From the input event until the new picture has been painted in the window, at the 95th percentile."""
    import numpy as np
    from PySide6.QtCore import QPoint

    lab = _lab(Path(path))
    lab.choose(lab.panels["start"].seeding, "Random rows")
    lab.enter(lab.panels["start"].k, 8)
    lab.press("N")

    def percentile(action, count=100):
        times = []
        for index in range(count):
            began = time.perf_counter()
            action(index)
            _spin_until(lambda: not lab.canvas.frames.busy)
            times.append(time.perf_counter() - began)
        return float(np.percentile(times[3:], 95))

    last, rng = min(lab.store.moment.last, 40), np.random.default_rng(0)
    found = {
        # Every one of these is an assign half-step, which recolours; the eased frames between cost less.
        "playback": percentile(lambda index: lab.player.seek((2 * index + 1) % (last - last % 2), eased=True)),
        "scrub": percentile(lambda index: lab.player.jump(int(rng.integers(lab.store.moment.last)))),
        "zoom": percentile(lambda index: lab.canvas.zoom(1.05 if index % 40 < 20 else 1 / 1.05)),
    }
    lab.press("F", "Home")
    lab.down(at := lab.spot_of(lab.centroids[0]))
    found["drag"] = percentile(lambda index: lab.move(at + QPoint(15 + index, index % 30), settle=False))
    return found


def stock_frames(path):
    import PySide6.QtWidgets  # noqa: F401, I001
    import numpy as np
    import pyqtgraph as pg

    app, points, times = pg.mkQApp(), np.load(path), []
    plot, scatter = pg.PlotWidget(), pg.ScatterPlotItem(*points.T[:2], pen=None, size=3)
    plot.addItem(scatter)
    plot.resize(800, 500)
    plot.show()
    brushes = np.array([pg.mkBrush(index) for index in range(8)], object)
    for seed in range(4):
        labels, began = np.random.default_rng(seed).integers(8, size=len(points)), time.perf_counter()
        scatter.setBrush(brushes[labels])
        app.processEvents()
        times.append(time.perf_counter() - began)
    return {"playback": min(times[1:])}


def _watcher(lab):
    """`watch(name, action)` notes its time, and the longest that a 1 ms timer on the GUI thread went unserved."""
    from PySide6.QtCore import Qt, QTimer

    found, beats = {}, []
    heart = QTimer(lab.window, interval=1, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()

    def watch(name, action):
        beats[:] = [time.perf_counter()]
        action()
        lab.settle()
        beats.append(time.perf_counter())
        found[name] = beats[-1] - beats[0], max(b - a for a, b in zip(beats, beats[1:], strict=False))  # noqa: RUF007

    return found, watch


def report_stalls(path):
    from kmeans_gui.model.session.export.report_page import export_report
    from kmeans_gui.model.session.requests.results import Work
    from tests.benchmarks.harness import peak_megabytes

    lab, path = _lab(), Path(path)
    store, (found, watch) = lab.store, _watcher(lab)

    def write(progress):
        export_report(path.with_suffix(".html"), store.scene, Work(store.results, progress))

    watch("open, to the segments", lambda: lab.window.sources.open(path))
    watch("write the report", lambda: lab.window.tasks.run("Report", write))
    found["peak"] = peak_megabytes()
    watch("another k", lambda: lab.enter(lab.panels["segments"].k, 6))
    watch("search the rows", lambda: (lab.press("Ctrl+F"), lab.type("C99")))
    watch("tick a category", lambda: lab.tick("plan"))
    watch("refuse a million names", lambda: lab.tick("customer"))
    lab.window.shut_down()
    return found


def stalls(path):
    from PySide6.QtCore import QPoint, Qt

    from kmeans_gui.model.session.export.tables import export_rows
    from kmeans_gui.model.session.requests.results import Work
    from tests.benchmarks.harness import peak_megabytes

    lab, path = _lab(), Path(path)
    window, store, (found, watch) = lab.window, lab.store, _watcher(lab)

    def stroke(tool):
        lab.press(tool)
        middle = lab.within(lab.canvas)
        lab.drag(*(middle + QPoint(x, y) for x, y in ((0, 0), (90, 0), (90, 90), (0, 90))))

    def save():
        store.path = path.with_suffix(".kmeans")
        lab.menu("save")

    def export():
        out = path.with_name("out.csv")
        window.tasks.run("Export", lambda progress: export_rows(out, store.scene, Work(store.results, progress)))

    watch("open, to the segments", lambda: window.sources.open(path))
    watch("go to Explore, with VAT", lambda: lab.press("Ctrl+1"))
    watch("best fit", lambda: lab.best_fit(8))
    for key in "clusters", "outliers", "table":
        watch(f"{key} panel", lambda key=key: lab.tab(key))
    watch(
        "sort the table",
        lambda: lab.panels["table"].grid.horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder),
    )
    watch("select the whole table", lambda: (lab.click(lab.cell(lab.panels["table"].grid, 1)), lab.press("Ctrl+A")))
    watch("bubbles", lambda: lab.press("U"))
    watch("lasso", lambda: stroke("S"))
    watch("the canvas as PNG", lambda: window.exporter.write_figure(lab.canvas, path.with_suffix(".png")))
    watch("the canvas as SVG", lambda: window.exporter.write_figure(lab.canvas, path.with_suffix(".svg")))
    watch("change the theme", lambda: lab.menu("dark"))
    watch("save", save)
    watch("export rows", export)
    found["peak"] = peak_megabytes()
    watch("reopen", lambda: window.sources.open(store.path))
    watch("erase", lambda: stroke("E"))
    watch("undo", lambda: lab.press("Ctrl+Z"))
    watch("change columns", lambda: lab.tick(store.scene.setup.columns[0]))
    lab.panels["elbow"].k_max.setValue(30)
    began = time.perf_counter()
    _spin_until(lambda: time.perf_counter() > began + 1)
    watch("cancel", lab.panels["elbow"].sweep.stop)
    window.shut_down()
    return found


def photograph(path):
    from tests.benchmarks.harness import peak_megabytes

    lab, path = _lab(), Path(path)
    found, watch = _watcher(lab)
    watch("open the photograph, to its verdict", lambda: lab.window.sources.open(path))
    watch("save it in k colours", lambda: lab.write("save_picture", path.with_name("colours.jpg")))
    return found | {"peak": peak_megabytes()}


def pages():
    from kmeans_gui.model.session.opening import shipped_lessons

    lab, times = _lab(), []
    for title, path in shipped_lessons().items():
        lab.window.documents.open_session(path, copy_named=title)
        lab.settle()
        for _ in lab.store.session.pages[1:]:
            began = time.perf_counter()
            lab.menu("next_page", settle=False)
            _spin_until(lambda: lab.store.plane.value and not lab.canvas.frames.busy)
            times.append(time.perf_counter() - began)
            lab.settle()
    return {"slowest": max(times), "median": sorted(times)[len(times) // 2]}


def command_line(*arguments):
    import contextlib

    from kmeans_gui.cli.command import main
    from tests.benchmarks.harness import peak_megabytes

    with contextlib.redirect_stdout(io.StringIO()):
        sys.argv[1:] = arguments
        assert main() == 0
    return {"peak": peak_megabytes()}


def finish(found):
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    finish(globals()[sys.argv[1]](*sys.argv[2:]))
