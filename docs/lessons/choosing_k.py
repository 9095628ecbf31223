from collections.abc import Iterator
from typing import Any

from docs.lessons.building import clouds, drawn, ended, generated, get, page
from kmeans_gui.model.session.requests.runs import RunRequest, SweepRequest
from kmeans_gui.model.session.state import Page, Scene
from kmeans_gui.model.tables.features import Setup

TITLE = "Choosing k"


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
        """Why not pick the k with the lowest SSE? Because the SSE falls with every centroid you add. Give each point
        its own, and it is zero.

        Here k = 9 beats every smaller k, just by slicing up four perfectly good groups.

        **Try:** click along the chart to see each k.""",
        "elbow",
    )
    yield page(
        "A clear elbow",
        swept(four, 4),
        f"""Look for the k after which more centroids stop paying. The fourth cuts the SSE by {saving(four, 4)}, the
        fifth by only {saving(four, 5)}.

        That bend is the **elbow**. The buttons under the chart hold other ways to choose k, and here they all say 4.

        **Try:** click **Silhouette** to see its curve peak.""",
        "elbow",
    )
    nested = drawn("Groups of groups", clouds([(12, 18), (27, 20), (18, 33), (73, 46), (88, 48), (82, 33)], 60, 2.2))
    yield page(
        "A misleading elbow",
        swept(nested, 2),
        f"""What an elbow at k = 2! The second centroid cuts the SSE by {saving(nested, 2)}, and the rest of the curve
        looks flat. The silhouette votes for 2 as well.

        Now count the groups on the canvas.

        The first drop is so large that it hides the later ones from your eye. The chart's marker compares drops as
        percentages, and lands on 6.""",
        "elbow",
    )
    yield page(
        "Ask for a second opinion",
        swept(nested, 6, criterion="Calinski-Harabasz"),
        f"""The flat part was not flat. The sixth centroid still cuts what is left by {saving(nested, 6)}, the seventh
        by only {saving(nested, 7)}.

        The dashed curve weighs the spread between clusters against the spread within them. It peaks at 6.

        Two families, or six groups? Both are true. Choose the one that answers your question.""",
        "elbow",
    )
    noise = generated("uniform", points=600)
    yield page(
        "No clusters at all",
        swept(noise, 5),
        """These points are pure chance. Ask for five clusters, and k-means hands you five, with tidy borders. It
        never says no.

        The curve gives it away: it slides down with no sharp bend.

        **Try:** press **R** to hide the regions. Is there a gap along any border?""",
        "elbow",
    )
    yield page(
        "Better than chance?",
        swept(noise, 1, criterion="Gap statistic"),
        f"""The silhouette cannot answer "one": it needs two clusters to compare. The **gap statistic**, dashed, can.
        It asks how much better the points cluster than random ones would.

        Mind the scale: it climbs to only {highest_gap(noise):.2f}, where the four clear groups reached
        {highest_gap(four):.2f}. So it chooses k = 1.

        Ask *whether* there are clusters before you ask *how many*.""",
        "elbow",
    )
