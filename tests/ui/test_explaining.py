"""What the canvas tells: the picks of a start, why a point is where it is, and the names."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from scipy.stats import multivariate_normal

from kmeans_gui.model.samples.generators import generate
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.narration import cost_at, narrate
from kmeans_gui.model.session.requests.results import Results, Work
from kmeans_gui.model.session.state import new_session
from kmeans_gui.ui.canvas.drawing.lettering import centroid_radius, square
from tests.ui.lab import wait_until

EIGHT = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], float)
AWAY = QPoint(2, 2)


@pytest.fixture
def eight(lab, tmp_path):
    rows = "".join(f"A{number},{x:g},{y:g}\n" for number, (x, y) in enumerate(EIGHT, 1))
    (path := tmp_path / "eight.csv").write_text("name,x,y\n" + rows)
    lab.explore(path)
    lab.choose(lab.panels["data"].scaling, "None")
    lab.store.edit("Name points", edits.with_display, row_labels="name")
    lab.settle()
    return lab


def start_from(lab, *rows):
    tagged = lab.store.shown_centroids
    for row in rows:
        tagged = tagged.added(tuple(EIGHT[row - 1].tolist()))
    lab.store.edit("Start", edits.place, tagged)
    lab.settle()


def show(lab, key, **options):
    lab.store.replace(new_session(generate(key, **options)), Results(), key)
    lab.settle()


def card_at(lab, place):
    lab.move(lab.spot(*place))
    return card(lab)


def card(lab):
    return {row.text: row.value for row in lab.canvas.card.value.rows}


def ways(lab):
    return [way.tolist() for way in lab.canvas.card.value.ways]


def names(lab):
    return {name.owner: name.text for name in lab.canvas.frame.lettering.names}


def colour_of(lab, point):
    lab.move(AWAY)
    return lab.window.grab().toImage().pixelColor(lab.spot(*lab.points[point]))


def test_kmeans_plus_plus_plays_pick_by_pick_with_the_chances(eight):
    lab, transport = eight, eight.stage.transport
    lab.click(lab.panels["start"].new_start)
    picked = [EIGHT.tolist().index(centroid) for centroid in lab.record.history[0].tolist()]
    assert lab.sentence.startswith(f"Pick 1 of 3: A{picked[0] + 1}, at random")
    for count in 1, 2:
        costs = ((EIGHT[:, None] - EIGHT[picked[:count]]) ** 2).sum(axis=2).min(axis=1)
        assert np.allclose(lab.canvas.frame.trails[-1], EIGHT[picked[:count]]) and len(lab.centroids) == count
        assert transport.reading.text() == f"SSE {costs.sum():g}" and transport.scrubber.value() == count - 1
        shown = [float(names(lab)[point].partition(": ")[2].rstrip("%") or 0) for point in range(8)]
        assert shown == pytest.approx(100 * costs / costs.sum(), abs=0.5)
        chance = names(lab)[picked[count]].partition(": ")[2]
        assert f"Chance of being picked next: {chance}" in card_at(lab, EIGHT[picked[count]])
        assert lab.canvas.annotations.ending.last is None, "no ghosts hide the chances"
        lab.press("Right")
        assert lab.sentence.startswith(f"Pick {count + 1} of 3: A{picked[count] + 1}, whose chance was {chance}")
    assert (lab.scene.view.step, lab.scene.view.picks) == (0, None) and names(lab)[0] == "A1"
    lab.press("Right")
    assert lab.sentence.startswith("Assign") and lab.store.moment.position == 1
    lab.click(lab.within(transport.scrubber, QPointF(1, 20)))
    assert len(lab.canvas.frame.tags) == 1


def test_farthest_point_plays_to_the_end_and_a_pick_is_saved(eight, tmp_path):
    lab, said = eight, {}
    lab.choose(lab.panels["start"].seeding, "Farthest point")
    lab.press("N")
    apart = np.linalg.norm(EIGHT - lab.record.history[0, 0], axis=1)
    assert names(lab)[apart.argmax()] == f"A{apart.argmax() + 1}: {apart.max():.3g}"
    lab.press("Right")
    assert lab.sentence == f"Pick 2 of 3: A{apart.argmax() + 1}, the farthest point"
    lab.reopen(tmp_path / "picks.kmeans")
    lab.choose(lab.stage.transport.speed, "8×")
    lab.click(lab.stage.transport.play)
    wait_until(lambda: not lab.player.playing)
    assert lab.store.moment.at_end
    for _ in range(lab.player.timeline().last + 1):  # what is exported is what is shown
        scene, work = lab.scene, Work(lab.store.results)
        lab.settle()
        said[lab.player.timeline().position] = lab.sentence
        assert narrate(scene.run, scene.display, work, scene.view.step, scene.view.picks) == lab.sentence
        cost = cost_at(scene.run.request, work, scene.view.step, scene.view.picks)
        assert lab.stage.transport.reading.text() == f"SSE {cost:.6g}"
        lab.press("Left")
    assert [said[position][:6] for position in range(4)] == ["Pick 1", "Pick 2", "Pick 3", "Assign"]


def test_among_many_points_the_likelier_are_darker(lab):
    show(lab, "blobs", points=3000)
    lab.press("N")
    apart = np.linalg.norm(lab.points - lab.record.history[0, 0], axis=1)
    near, far = (colour_of(lab, point) for point in apart.argsort()[[300, -1]])
    assert far.lightness() < 80 and near.lightness() > 130 and "likelier" in lab.canvas.caption


def test_points_are_grey_until_the_first_assign(eight):
    lab = eight
    lab.press("R")
    plain = colour_of(lab, 2)
    start_from(lab, 1, 4, 7)
    assert colour_of(lab, 2) == plain and "It joins Cluster 2 at the first assign" in card_at(lab, EIGHT[2])
    lab.press("Right")
    assert abs(colour_of(lab, 2).hue() - lab.store.colours[1].hue()) < 3 and plain.saturation() < 60


def test_the_card_follows_the_playhead_under_a_still_pointer(eight):
    lab = eight
    start_from(lab, 1, 4, 7)
    lab.press("Right")
    assert card_at(lab, EIGHT[7]) == {
        "A8": "Cluster 2",
        "x": "4",
        "y": "9",
        "Distance": "",
        "Cluster 2, nearest": "1.414",
        "Cluster 1, runner-up": "2.236",
        "Cluster 3": "7.616",
    }
    assert ways(lab) == [[[4, 9], [5, 8]], [[4, 9], [2, 10]]]
    assert lab.canvas.annotations.ending.last is None, "no ghosts cross the lines"
    lab.press("Right")
    moved = {"A8": "Cluster 2", "Cluster 1, nearest": "2.236", "Cluster 2": "3.606"}
    assert moved.items() <= card(lab).items() and "It goes to Cluster 1 at the next assign" in card(lab)
    assert ways(lab) == [[[4, 9], [6, 6]], [[4, 9], [2, 10]]]
    lab.press("Right")
    assert card(lab)["A8"] == "Cluster 1" and list(card(lab))[-1] == "Cluster 3"
    lab.move(AWAY)
    assert lab.canvas.card.last is None and not lab.canvas.card_view.isVisible()


def test_a_centroid_tells_its_place_and_size_at_that_step(eight):
    lab = eight
    start_from(lab, 1, 4, 7)
    assert card_at(lab, (5, 8)) == {"Cluster 2": "no points yet", "x": "5", "y": "8"}
    lab.press("Right", "Right")
    assert card_at(lab, (6, 6)) == {"Cluster 2": "5 points (62%)", "x": "6", "y": "6"}
    lab.press("End")
    lab.move(number := lab.spot(7, 13 / 3) + lab.canvas.frame.lettering.numbers[1].toPoint())
    assert card(lab) == {"Cluster 2": "3 points (38%)", "x": "7", "y": "4.333"}
    lab.drag(number, number + lab.spot(9, 0) - lab.spot(7, 0))
    assert lab.centroids[1] == pytest.approx((9, 13 / 3), abs=0.1), "the number is a handle too"


def test_a_manhattan_distance_goes_round_the_corner_and_a_tie_is_told(eight):
    lab = eight
    lab.choose(lab.panels["start"].distance, "Manhattan")
    start_from(lab, 3, 5)
    lab.press("Right")
    shown = card_at(lab, EIGHT[5])
    assert (shown["Cluster 1, nearest"], shown["Cluster 2, runner-up"], shown["A6"]) == ("2", "2", "Cluster 1")
    assert {"Manhattan distance", "A tie goes to the lower number"} <= set(shown)
    assert ways(lab)[1] == [[6, 4], [7, 4], [7, 5]]


def test_distances_are_in_all_the_scaled_columns_and_the_list_is_short(lab):
    lab.sample("Iris")
    lab.best_fit(9)
    plane = lab.store.plane.value
    shown = card_at(lab, (plane.x[point := plane.x.argmin()], plane.y[point]))
    apart = np.sort(np.linalg.norm(lab.points[point] - lab.record.centroids, axis=1))
    listed = [float(value) for text, value in shown.items() if text.startswith("Cluster")]
    assert "Distance in all 4 columns, scaled" in shown and listed == pytest.approx(apart[:4], rel=1e-3)


def test_the_card_stands_beside_a_plot_that_is_too_small_for_it(lab):
    lab.sample("Iris")
    lab.press("Ctrl+2")
    plane, view = lab.store.plane.value, lab.canvas.card_view
    lab.move(lab.spot(plane.x[70], plane.y[70]))
    assert view.isVisible() and lab.window.rect().contains(view.geometry())
    assert sum(view.geometry().contains(lab.spot(x, y)) for x, y in zip(plane.x, plane.y, strict=True)) < 5


def test_a_mixture_gives_probabilities_and_linkage_its_neighbours(lab):
    show(lab, "stretched")
    lab.choose(lab.panels["start"].method, "Gaussian mixture")
    lab.place((40, 20), (50, 33), (60, 46))
    lab.press("Right", "Right")
    fitted = lab.canvas.frame.model.gaussians
    parts = zip(fitted.weights, fitted.means, fitted.covariances, strict=True)
    densities = np.array([weight * multivariate_normal(*shape).pdf(lab.points) for weight, *shape in parts]).T
    shares = densities / densities.sum(axis=1, keepdims=True)
    shown = card_at(lab, lab.points[shares.max(axis=1).argmin()])
    expected = shares[lab.canvas.hovered]
    assert "Probability" in shown and shown[f"Cluster {expected.argmax() + 1}, likeliest"] == f"{expected.max():.0%}"

    show(lab, "rings")
    lab.press("K")
    shown, point, labels = (
        card_at(lab, lab.points[lab.points[:, 0].argmin()]),
        lab.canvas.hovered,
        lab.canvas.frame.labels,
    )
    apart = np.linalg.norm(lab.points - lab.points[point], axis=1)
    apart[point] = np.inf
    own, other = (np.where((labels == labels[point]) == same, apart, np.inf).argmin() for same in (True, False))
    assert float(shown[f"Cluster {labels[other] + 1}: #{other + 1}, runner-up"]) == pytest.approx(apart[other], 1e-3)
    assert [way[-1] for way in ways(lab)] == lab.points[[own, other]].tolist()
    lab.press("Home", "Right")
    assert "It has not joined a cluster yet" in card(lab)


def assert_nothing_collides(lab, count):
    frame, mapping, theme = lab.canvas.frame, lab.canvas.mapping, lab.store.theme
    centroids, points = ([mapping.point(*at) for at in places] for places in (frame.trails[-1], lab.points))
    radius, lettering = centroid_radius(len(centroids), theme), frame.lettering
    boxes = [name.box.translated(points[name.owner]) for name in lettering.names]
    boxes += [title.box.translated(centroids[title.owner]) for title in lettering.titles]
    discs = [square(at + aside, radius) for at, aside in zip(centroids, lettering.numbers, strict=True)]
    assert len(boxes) == count and all(map(mapping.pixel_rect.contains, boxes))
    assert not any(a.adjusted(2, 2, -2, -2).intersects(b) for a, b in combinations(boxes + discs, 2))
    assert not any(box.contains(at) for box in boxes + discs * (len(points) < 30) for at in points + centroids)


def test_names_and_numbers_hide_neither_points_nor_each_other(eight):
    lab = eight
    start_from(lab, 1, 4, 7, 5, 6)
    for _ in range(4):
        assert_nothing_collides(lab, 8)
        lab.press("Right")
    lab.store.edit("No names", edits.with_display, row_labels=None)
    lab.settle()
    assert names(lab)[2] == "#3", "a bare number is a centroid"
    show(lab, "blobs")
    lab.best_fit(5)
    lab.store.edit("Name", edits.name_clusters, lab.store.tags, [f"The {word} ones" for word in "abcde"])
    lab.settle()
    assert_nothing_collides(lab, 5)


def test_the_narration_is_never_cut_short(lab):
    show(lab, "rings")
    lab.press("K", "Home", "F11")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
    sentence, longest = lab.stage.transport.sentence, 0
    while not lab.store.moment.at_end:
        lab.press("Right")
        needed = sentence.fontMetrics().boundingRect(sentence.rect(), Qt.TextFlag.TextWordWrap, sentence.text())
        assert sentence.visibleRegion().boundingRect().contains(needed), sentence.text()
        longest = max(longest, sentence.fontMetrics().horizontalAdvance(sentence.text()))
    assert longest > sentence.width() * 0.6 and lab.window.height() == 720
