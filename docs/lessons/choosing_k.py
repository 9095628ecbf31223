from collections.abc import Iterator
from typing import Any

from docs.lessons.building import clouds, drawn, ended, generated, get, page
from kmeans_gui.model.session.requests.runs import RunRequest, SweepRequest
from kmeans_gui.model.session.state import Page, Scene
from kmeans_gui.model.tables.features import Setup

TITLE = "Choosing k"

SILHOUETTE = r"$$s = \frac{b - a}{\max(a, b)}$$"


def swept(setup: Setup, k: int, **display: Any) -> Scene:
    return ended(RunRequest(setup, "sweep", k), **display)


def saving(setup: Setup, k: int) -> str:
    """How much of the SSE the k-th centroid takes away."""
    before, after = get(SweepRequest(setup)).records[k - 2 : k]
    return f"{1 - after.sse / before.sse:.0%}"


def highest_gap(setup: Setup) -> float:
    return next(max(one.values) for one in get(SweepRequest(setup)).verdict.criteria if one.name == "Gap statistic")


def pages() -> Iterator[Page]:
    four = generated("blobs", count=4, points=400, overlap=0.3)
    yield page(
        "More is always cheaper",
        swept(four, 9),
        """Why not take the k with the lowest SSE? Because it falls with every centroid you add. Here k = 9 beats every
        smaller k, by slicing up four good groups.

        **Try:** click along the chart to see each k.""",
        "canvas",
        "elbow",
    )
    yield page(
        "A clear elbow",
        swept(four, 4),
        f"""Look for the **elbow**, after which centroids stop paying. The fourth cuts the SSE by {saving(four, 4)}, the
        fifth by only {saving(four, 5)}. The other criteria all say 4 as well.

        **Try:** click **BIC** to see its curve.""",
        "canvas",
        "elbow",
    )
    yield page(
        "The silhouette",
        swept(four, 4, criterion="Silhouette"),
        f"""Let $a$ be a point's mean distance to its own cluster, and $b$ to the next nearest one.

        {SILHOUETTE}

        Near 1, the point is at home. The dashed mean of $s$ peaks at k = 4.""",
        "canvas",
        "elbow",
    )
    nested = drawn("Groups of groups", clouds([(12, 18), (27, 20), (18, 33), (73, 46), (88, 48), (82, 33)], 60, 2.2))
    yield page(
        "A misleading elbow",
        swept(nested, 2),
        f"""An elbow at k = 2? The second centroid cuts the SSE by {saving(nested, 2)}, and the silhouette votes for 2
        as well. But that drop hides the later ones from your eye. The chart's marker compares them as percentages, and
        lands on 6.""",
        "canvas",
        "elbow",
    )
    yield page(
        "Ask for a second opinion",
        swept(nested, 6, criterion="Calinski-Harabasz"),
        f"""The sixth centroid still cuts what is left by {saving(nested, 6)}, the seventh by only {saving(nested, 7)}.
        The dashed curve, spread between clusters over spread within, peaks at 6.

        Two families or six groups? Both are true.""",
        "canvas",
        "elbow",
    )
    noise = generated("uniform", points=600, seed=3)
    yield page(
        "No clusters at all",
        swept(noise, 5),
        """These points are pure chance. Ask for five clusters, and k-means hands you five: it never says no. But the
        curve has no sharp bend.

        **Try:** press **R** to hide the regions. Is there any gap?""",
        "canvas",
        "elbow",
    )
    yield page(
        "Better than chance?",
        swept(noise, 1, criterion="Gap statistic"),
        f"""The **gap statistic** asks how much better the points cluster than random ones would. Four clear groups
        reached {highest_gap(four):.1f}. Here no k does better than a single cluster, so it chooses k = 1.

        Ask *whether* before you ask *how many*.""",
        "canvas",
        "elbow",
    )
