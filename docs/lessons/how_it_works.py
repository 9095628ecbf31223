from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import best, ended, generated, get, page, placed, unclustered
from kmeans_gui.model.session.state import Page

TITLE = "How k-means works"


def pages() -> Iterator[Page]:
    blobs = generated("blobs", seed=3, points=300, overlap=0.25)
    fit = placed(blobs, (38, 15), (26, 23), (38, 29), (47, 53), (79, 14))
    run, scene = get(fit), ended(fit, ghosts=False)
    yield page(
        "Five clusters",
        unclustered(blobs, 5, ghosts=False),
        f"""You see five groups at a glance. The computer sees {blobs.table.n_rows} pairs of numbers.

        **k-means** finds the groups with two simple steps, repeated until nothing changes. All you tell it is
        **k**, how many to look for.

        Press **Page Down** to watch it work.""",
    )
    yield page(
        "Start with a guess",
        scene,
        """Each numbered disc is a **centroid**: a guess at the middle of a cluster. These five are poor guesses, and
        that is fine.

        Where will each one end up? Make your bet.

        **Try:** press **→** to take one step, and **←** to take it back.""",
        step=0,
    )
    yield page(
        "Step one: assign",
        ended(fit, ghosts=False, lines=True),
        f"""Every point joins its **nearest** centroid. Each border runs halfway between two centroids.

        Square the length of every line and add them up. That is the cost, the sum of squared errors or **SSE**:
        {run.costs[0]:,.0f} for now.

        **Try:** press **→** and watch the lines shrink.""",
        step=1,
    )
    yield page(
        "Step two: move",
        ended(fit, ghosts=False, lines=True),
        """Every centroid moves to the **mean** of its own points, which gives k-means its name. The trails show
        where they came from.

        The borders moved too, so some points now lie on the wrong side.

        **Try:** spot a few, then press **→**.""",
        step=2,
    )
    yield page(
        "And again",
        scene,
        f"""Assign once more: {run.changed[1]} points change cluster, and the SSE is down to {run.costs[1]:,.0f}.

        That shifts the means, so the centroids must move again. Assign, move, assign, move: there is no more to it.

        **Try:** press **Space** to play the rest.""",
        step=3,
    )
    yield page(
        "Why it must stop",
        scene,
        f"""Neither step can raise the SSE: assigning picks the nearest centroid, and the mean is the cheapest place
        for one.

        While the SSE falls, no grouping can come back, and there are only so many groupings. So the run must end.
        This one took {run.iterations} iterations, to an SSE of {run.sse:,.0f}.

        **Try:** press **Space** and watch the curve under the canvas fall.""",
    )
    yield page(
        "Another distance",
        ended(best(replace(blobs, metric="manhattan"), 5)),
        """**Manhattan** distance counts steps across plus steps up. Borders bend, and centroids move to the
        **median**: this is k-medians.

        **Try:** set **Distance** to Euclidean.""",
        "start",
    )
