from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import best, ended, generated, get, page, placed
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest
from kmeans_gui.model.session.state import Page

TITLE = "The start matters"


def pages() -> Iterator[Page]:
    blobs = generated("blobs", seed=3, points=300, overlap=0.25)
    good = placed(blobs, (28, 46), (30, 6), (55, 42), (70, 58), (76, 6))
    bad = placed(blobs, (2, 34), (62, 38), (70, 58), (98, 48), (76, 6))
    slow = placed(blobs, (37, 37), (55, 45), (69, 46), (78, 47), (83, 24))
    both = {"Good start": good, "Bad start": bad}
    yield page(
        "A good start",
        ended(good, {"Good start": good}),
        f"""The trails show where these five centroids began: one near each group. They end with a group each, at an
        SSE of {get(good).sse:,.0f}.

        k-means only ever goes downhill from its start. Does it always reach the bottom?

        **Try:** press **Space** to replay the run.""",
        "runs",
    )
    yield page(
        "A bad start",
        ended(bad, both),
        f"""Same points, same k. Now two centroids share one group, while another is stretched over two. The SSE is
        {get(bad).sse / get(good).sse:.1f} times as high.

        Yet the run has converged: neither step changes anything. This trap is a **local minimum**.

        **Try:** drag centroid 4 into the top left group, then press **Space**.""",
        "runs",
    )
    starts = ManyStartsRequest(RunRequest(blobs, "random_rows", 5))
    ends = get(starts)
    yield page(
        "Many starts",
        edits.with_controls(replace(ended(starts.with_seed(ends[0].seed)), many_starts=starts), seed=starts.count),
        f"""Here are {starts.count} runs, each started from five points picked at random. They came to
        {len(ends)} different ends, and {ends[0].times} of them found the best.

        So never trust a single run. Start many times, and keep the lowest SSE.

        **Try:** click the small pictures to see how the others got stuck.""",
        "runs",
    )
    yield page(
        "Quick or slow",
        ended(slow, {"Quick start": good, "Slow start": slow}),
        f"""The start decides the time, too. This huddle needs {get(slow).iterations} iterations to reach the very
        clusters that the quick start found in {get(good).iterations}.

        For a long while hardly anything moves, and then a centroid breaks free. Stopping early would have missed it.

        **Try:** press **Space**, and **]** to speed it up.""",
        "runs",
    )
    grid = generated("grid", points=600)
    plain, spread = (
        get(ManyStartsRequest(RunRequest(grid, origin, 12), 100)) for origin in ("random_rows", "kmeans++")
    )
    stuck = RunRequest(grid, "random_rows", 12, plain[len(plain) // 2].seed)
    yield page(
        "Better than luck",
        ended(stuck, {"Random start": stuck, "Best fit": best(grid, 12)}, trails=False),
        f"""More clusters, more traps. Of 100 random starts on these 12 groups, only {plain[0].times} find them all.

        **k-means++** picks starting points that tend to lie far apart, and succeeds {spread[0].times} times.

        **Best fit** goes further: it moves centroids from where they are wasted to where they are needed.

        **Try:** press **B** for the best fit.""",
        "runs",
    )
