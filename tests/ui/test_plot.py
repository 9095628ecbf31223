"""The pan, zoom and axes that pyqtgraph gives the canvas and the VAT heatmap."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kmeans_gui.model.tables.projection import Axis
from kmeans_gui.ui.canvas.axes import tick_label
from kmeans_gui.ui.canvas.drawing.marks import pixels_of
from kmeans_gui.ui.canvas.drawing.regions import region_labels
from kmeans_gui.ui.documents.figures import figure_svg
from tests.ui.lab import PLAIN


@pytest.fixture(params=["canvas", "heatmap"])
def plot(request, lab):
    plot = lab.canvas if request.param == "canvas" else lab.panels["vat"].view
    lab.window.move(QPoint(300, 300) - lab.within(plot))  # Qt delivers a pinch only on the screen, which is small here
    lab.settle()
    return plot


def under(lab, plot, at):
    """The place on the plane at a pixel of the window, as the `ViewBox` has it."""
    return plot.box.mapSceneToView(QPointF(plot.mapFrom(lab.window, at))).toTuple()


def same_place(plot, place, pixels=1):
    return pytest.approx(place, abs=pixels / plot.mapping.unit)


def test_the_wheel_zooms_about_the_pointer_within_limits(lab, plot):
    at, unit = lab.within(plot) + QPoint(20, -15), plot.mapping.unit
    place = under(lab, plot, at)
    lab.wheel(plot, at, 4)
    assert plot.mapping.unit > 2 * unit and under(lab, plot, at) == same_place(plot, place)
    for _ in range(2):  # the first lengthens the labels, which narrows the plot
        lab.wheel(plot, at, 300)
    closest, place = plot.mapping.unit, under(lab, plot, at)
    lab.wheel(plot, at, 1)
    assert plot.mapping.unit == pytest.approx(closest, rel=1e-3) and under(lab, plot, at) == same_place(plot, place)
    lab.wheel(plot, at, -600)
    assert unit / 70 < plot.mapping.unit <= unit * 1.001 and lab.scene.view.matrix_zoom is None


def test_two_fingers_pan_and_with_ctrl_zoom(lab, plot):
    at, by = lab.within(plot), QPoint(17, -9)
    unit, place = plot.mapping.unit, under(lab, plot, at)
    lab.scroll(at, QPoint(0, 200), Qt.KeyboardModifier.ControlModifier)
    assert (zoomed := plot.mapping.unit) > 1.5 * unit
    lab.scroll(at, by)
    assert plot.mapping.unit == pytest.approx(zoomed) and under(lab, plot, at + by) == same_place(plot, place)
    # On X11 a scroll has no phases, and only its device tells it from a wheel.
    touchpad = QTest.createTouchDevice(QInputDevice.DeviceType.TouchPad)
    buttons, phase, source = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase, Qt.MouseEventSource(0)
    on_screen = lab.window.mapToGlobal(QPointF(at))
    event = QWheelEvent(QPointF(at), on_screen, -by, -by, buttons, PLAIN, phase, False, source, touchpad)
    QApplication.sendEvent(lab.window.windowHandle(), event)
    assert plot.mapping.unit == pytest.approx(zoomed) and under(lab, plot, at) == same_place(plot, place)


def test_a_pinch_on_a_touchpad_zooms(lab, plot):
    at = lab.within(plot) + QPoint(-20, 10)
    unit, place = plot.mapping.unit, under(lab, plot, at)
    places = plot.mapFrom(lab.window, QPointF(at)), QPointF(at), lab.window.mapToGlobal(QPointF(at))
    zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(lab.window.windowHandle(), QNativeGestureEvent(zoom, device, 2, *places, 0.5, QPointF()))
    assert plot.mapping.unit == pytest.approx(1.5 * unit) and under(lab, plot, at) == same_place(plot, place)


def test_a_pinch_on_a_touch_screen_zooms_and_is_no_click(lab, plot):
    screen, window, at = QTest.createTouchDevice(), lab.window.windowHandle(), lab.within(plot)
    unit, place = plot.mapping.unit, under(lab, plot, at)

    def fingers(action, apart):
        touch = QTest.touchEvent(window, screen, False)
        for finger, side in enumerate((-1, 1)):
            getattr(touch, action)(finger, at + QPoint(side * apart, 0), window)
        touch.commit()
        lab.settle()

    fingers("press", 30)
    for apart in range(31, 62, 3):
        fingers("move", apart)
    fingers("release", 61)
    assert plot.mapping.unit == pytest.approx(2 * unit, rel=0.1) and under(lab, plot, at) == same_place(plot, place, 2)
    assert lab.store.run_request is None and not lab.scene.view.selection


def test_a_tap_is_a_click(lab):
    screen, window, at = QTest.createTouchDevice(), lab.window.windowHandle(), lab.spot(60, 30)
    QTest.touchEvent(window, screen, False).press(0, at, window).commit()
    QTest.touchEvent(window, screen, False).release(0, at, window).commit()
    lab.settle()
    assert lab.centroids == pytest.approx(np.array([(60, 30)]), abs=0.3)


@pytest.mark.parametrize("middle,spread", [(50, 20), (5e9, 1), (0, 1e-60), (0, 1e60)])
def test_the_image_is_shown_pixel_for_pixel(lab, tmp_path, middle, spread):
    np.save(path := tmp_path / "points.npy", np.random.default_rng(0).normal(middle, spread, (300, 2)))
    lab.explore(path)
    lab.choose(lab.panels["data"].scaling, "None")
    lab.canvas.zoom(1e8)
    lab.canvas.grab()  # with the last image stretched, as the next is still on its way
    lab.canvas.setFocus()
    lab.press("F")
    lab.press("Ctrl+Right", "+")
    shown = lab.canvas.grab(lab.canvas.area).toImage()
    apart = np.abs((pixels_of(shown) >> 16 & 255).astype(int) - lab.canvas.frame.pixels[..., 0])
    assert apart[60:-2, 2:-2].max() < 25, "only the faint grid lies over it"


def drawn(lab, tag):
    return ElementTree.fromstring(figure_svg(lab.canvas, lab.store.theme)).findall(f".//{{*}}{tag}")


@pytest.mark.parametrize("middle,spread", [(-50_000, 60_000), (5_403_210, 2), (-1e12, 40), (0, 1e-9)])
def test_axis_labels_are_whole_and_in_the_files_units(lab, tmp_path, middle, spread):
    values = np.random.default_rng(0).normal(middle, spread, (60, 2))
    np.savetxt(path := tmp_path / "far.csv", values, "%.17g", ",", header="<i>a,b&amp;", comments="")
    lab.explore(path)
    texts = [text.text for text in drawn(lab, "text")]
    assert {"<i>a", "b&amp;"} <= set(texts) and len(drawn(lab, "path")) >= 60
    for item, axis in zip(lab.canvas.axes.values(), lab.store.plane.value.axes, strict=True):
        ticks = [(at, label) for at, label in item._tickLevels[0] if label in texts]
        assert len(ticks) >= max(2, len(item._tickLevels[0]) - 2) and len({label for _, label in ticks}) == len(ticks)
        for at, label in ticks:
            assert float(label.replace(",", "")) == pytest.approx(axis.to_units(at), rel=0, abs=spread / 1000)


def test_a_curved_scale_is_labelled_along_its_length(lab):
    class Log(Axis):
        def to_units(self, scaled):
            return 10 ** (scaled / 20)

        def from_units(self, value):
            return 20 * np.log10(value)

    plane = replace(lab.store.plane.value, axes=(Log("a"), Log("b")))
    lab.canvas.show_plane(plane, plane.bounds, lab.store.theme)
    for item in lab.canvas.axes.values():
        places, labels = zip(*sorted(item._tickLevels[0]), strict=True)
        assert [float(label.replace(",", "")) for label in labels] == pytest.approx(10 ** (np.array(places) / 20))
        assert np.diff(places).min() * lab.canvas.mapping.unit > 25
        assert np.diff([item.range[0], *places, item.range[1]]).max() * lab.canvas.mapping.unit < 130


def test_tick_labels_are_short_where_they_can_be():
    cases = (-150_000, 50_000), (0.30000000000000004, 0.1), (-1e-17, 0.5), (4e6, 2e6), (5e9, 1e9), (1.00000002, 2e-8)
    assert [tick_label(*case) for case in cases] == ["-150,000", "0.3", "0.0", "4M", "5B", "1.00000002"]


def test_regions_are_those_of_the_model_whatever_their_shape():
    class Disc:
        def assign(self, points):
            return (np.hypot(*points.T) < 1).astype(np.uint8)

    labels = region_labels(Disc(), np.array([-2.0, 2.0]), np.array([[0.02, 0], [0, -0.02]]), 200, 200)
    x, y = np.meshgrid(*[(np.arange(200) + 0.5) * 0.02 - 2] * 2)
    assert np.mean(labels != (np.hypot(x, y) < 1)) < 0.001


def labelled(lab, side):
    return [label for _, label in sorted(lab.canvas.axes[side]._tickLevels[0])]


def test_the_axes_show_the_datas_range_and_share_a_scale_where_distances_are_true(lab, tmp_path):
    rng, canvas = np.random.default_rng(0), lab.canvas
    values = np.column_stack([rng.uniform(0, 24, 200), rng.uniform(0, 90, 200), rng.uniform(0, 50_000, 200)])
    np.savetxt(path := tmp_path / "card.csv", values, "%.2f", ",", header="hour,amount,income", comments="")
    lab.explore(path)
    lab.choose(lab.panels["data"].scaling, "None")
    assert canvas.mapping.stretch == 1, "principal components"
    lab.choose(lab.stage.axes.across, "hour")
    assert canvas.mapping.bounds == pytest.approx((0, 24, 0, 90), abs=10) and canvas.mapping.left > -2
    corner = lab.points[:, :2].sum(axis=1).argmax()
    at = lab.spot(*lab.points[corner, :2])
    lab.wheel(canvas, at, 3)
    lab.drag(at, at := at + QPoint(-40, 30))
    assert (lab.spot(*lab.points[corner, :2]) - at).manhattanLength() <= 3
    lab.move(at)
    assert canvas.hovered == corner

    lab.tick("income")
    assert canvas.mapping.stretch == 1 and canvas.mapping.left < -30
    assert len(hours := labelled(lab, "bottom")) > 1 and all(0 <= float(label) <= 30 for label in hours)
    lab.tick("income")
    lab.tick("amount")
    assert labelled(lab, "bottom") == [" to ".join(f"{end(lab.points[:, 0]):.4g}" for end in (min, max))]


def test_a_straight_scale_is_labelled_evenly(lab):
    for right in range(60_000, 260_000, 9_000):
        lab.canvas.show_plane(lab.store.plane.value, (0, right, 0, 10), lab.store.theme)
        for item in lab.canvas.axes.values():
            gaps = np.diff(sorted(at for at, _ in item._tickLevels[0]))
            assert len(gaps) > 1 and gaps == pytest.approx(gaps[0])
