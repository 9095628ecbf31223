from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import (
    best,
    ended,
    generated,
    get,
    lettered,
    misplaced,
    named_by,
    page,
    placed,
    sample,
    unclustered,
)
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.runs import MovedCostRequest
from kmeans_gui.model.session.state import Page

TITLE = "How k-means works"

SSE = r"$$\mathrm{SSE} = \sum_j \sum_{x \in C_j} \| x - c_j \|^2$$"
MEAN = r"$$c_j = \frac{1}{|C_j|} \sum_{x \in C_j} x$$"
MANHATTAN = r"$$d(x, y) = \sum_i | x_i - y_i |$$"
EIGHT = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]


def pages() -> Iterator[Page]:
    yield from _watched()
    yield from _by_hand()


def _watched() -> Iterator[Page]:
    penguins = sample("penguins", columns=("bill length (mm)", "flipper length (mm)"))
    found, count = best(penguins, 3), len(get(FeaturesRequest(penguins)).points)
    yield page(
        "Learning without answers",
        named_by(ended(found), "species"),
        f"""A **supervised** method learns from examples that come with answers: *this penguin is a Gentoo*.

        k-means is **unsupervised**. It got only two measurements of {count} penguins, and grouped those that are alike.

        We named its three **clusters** afterwards. They match the species of {count - misplaced(found, "species")}
        birds.""",
    )
    blobs = generated("blobs", seed=3, points=300, overlap=0.25)
    fit = placed(blobs, (38, 15), (26, 23), (38, 29), (47, 53), (79, 14))
    run, scene = get(fit), ended(fit, ghosts=False)
    yield page(
        "Start with a guess",
        scene,
        f"""You see five groups. The computer sees {blobs.table.n_rows} pairs of numbers, and is told only **k**, how
        many groups to look for.

        Each numbered cross is a **centroid**: a guess at the middle of one. These are poor guesses. Where will each
        end up?

        **Try:** press **→** to take a step, and **←** to take it back.""",
        step=0,
    )
    yield page(
        "Step one: assign",
        ended(fit, ghosts=False, lines=True),
        f"""Each point $x$ joins the cluster $C_j$ whose centroid $c_j$ is **nearest**.

        Square the lines and add them up. That is the cost, the **sum of squared errors**:

        {SSE}

        For now it is {run.costs[0]:,.0f}.

        **Try:** press **→** and watch the lines shrink.""",
        step=1,
    )
    yield page(
        "Step two: move",
        ended(fit, ghosts=False, lines=True),
        f"""Each centroid moves to the **mean** of its own points, which gives k-means its name:

        {MEAN}

        The borders moved too, so some points now lie on the wrong side.

        **Try:** spot a few, then press **→** to assign them again.""",
        step=2,
    )
    yield page(
        "And again",
        scene,
        f"""Assign once more: {run.changed[1]} points change cluster, and the SSE is down to {run.costs[1]:,.0f}.
        Repeating the two steps is **Lloyd's algorithm**.

        **Try:** press **Play**, or **Space**, for the rest.""",
        "canvas",
        "pseudocode",
        step=3,
    )
    yield page(
        "Why it must stop",
        scene,
        f"""Neither step can raise the SSE: assigning picks the nearest centroid, and the mean is the cheapest place
        for one.

        While the SSE falls, no grouping can come back, and there are only so many. So the run must end. This one
        took {run.iterations} iterations, to an SSE of {run.sse:,.0f}.

        **Try:** press **Play** and watch the curve fall.""",
    )
    yield page(
        "Another distance",
        ended(best(replace(blobs, metric="manhattan"), 5)),
        f"""**Manhattan** distance counts steps across plus steps up:

        {MANHATTAN}

        The borders bend, and the cheapest place for a centroid is now the **median** of each column. This is
        **k-medians**.

        A far point pulls a median much less than a mean.""",
    )


def _by_hand() -> Iterator[Page]:
    eight = lettered("Eight points", EIGHT, [f"A{number}" for number in range(1, 9)])
    fit = placed(eight, EIGHT[0], EIGHT[3], EIGHT[6])
    run, scene = get(fit), ended(fit, ghosts=False, regions=False, row_labels="name")
    yield page(
        "Now by hand",
        unclustered(eight, 3, ghosts=False, row_labels="name"),
        """Cluster these eight points, starting from A1, A4 and A7:

        ```
        A1 (2, 10)   A5 (7, 5)
        A2 (2, 5)    A6 (6, 4)
        A3 (8, 4)    A7 (1, 2)
        A4 (5, 8)    A8 (4, 9)
        ```

        Which start does each point join, and what is the SSE?""",
        answer=f"""A1 stays alone, A2 joins A7, and the rest join A4. The SSE is
        {run.costs[0]:g}.""",
    )
    yield page(
        "By hand: assign",
        scene,
        f"""Each point takes the least distance in its row. The squares of those add up to {run.costs[0]:g}.

        Now work out the three new centroids.""",
        "canvas",
        "working",
        step=1,
    )
    yield page(
        "By hand: move",
        scene,
        f"""Each mean is a sum over a count. The SSE falls to {get(MovedCostRequest(fit, 1)):g}.

        **Try:** work out the rest, down to {run.sse:.2f}, and check each step with **→**.""",
        "canvas",
        "working",
        step=2,
    )
