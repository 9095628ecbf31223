from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import ended, generated, get, page, placed
from kmeans_gui.model.session import edits
from kmeans_gui.model.session.requests.runs import ManyStartsRequest, RunRequest
from kmeans_gui.model.session.state import Page

TITLE = "The start matters"

CHANCE = r"$$P(x) = \frac{D(x)^2}{\sum_y D(y)^2}$$"


def pages() -> Iterator[Page]:
    blobs = generated("blobs", seed=3, points=300, overlap=0.25)
    good = placed(blobs, (28, 46), (30, 6), (55, 42), (70, 58), (76, 6))
    bad = placed(blobs, (2, 34), (62, 38), (70, 58), (98, 48), (76, 6))
    yield page(
        "A good start",
        ended(good),
        f"""The trails show where these five centroids began: one near each group. They end with a group each, at an
        SSE of {get(good).sse:,.0f}.

        k-means only ever goes downhill from its start. Does it always reach the bottom?

        **Try:** press **Play** to replay the run.""",
    )
    yield page(
        "A bad start",
        ended(bad),
        f"""Same points, same k. Now two centroids share one group, while another is stretched over two. The SSE is
        {get(bad).sse / get(good).sse:.1f} times as high.

        Yet the run has converged: neither step changes anything. This trap is a **local minimum**.

        **Try:** drag centroid 4 into the top left group, then press **Play**.""",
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
        "canvas",
        "runs",
    )
    slow = placed(blobs, (37, 37), (55, 45), (69, 46), (78, 47), (83, 24))
    quick = placed(blobs, (40, 38), (42, 28), (50, 30), (59, 38), (60, 29))
    yield page(
        "Which needs fewer iterations?",
        ended(slow),
        "The same points from two starts. Both end in the very same clusters. Which gets there first?",
        beside=ended(quick),
        answer=f"""**B**, in {get(quick).iterations} iterations against {get(slow).iterations}. In A, hardly anything
        moves for a long while, until one centroid breaks free.""",
    )
    picked = ended(RunRequest(blobs, "kmeans++", 5, seed=7), ghosts=False)
    yield page(
        "k-means++",
        picked,
        f"""Pick the first centroid at random. Then give each point a chance by its distance $D$ from the nearest
        centroid so far:

        {CHANCE}

        Far points are likely, so the picks tend to land in different groups.

        **Try:** press **→** for each pick.""",
        step=0,
        picks=1,
    )
    yield page(
        "Pick by pick",
        picked,
        """After three picks, nearly all the chance lies with the two groups that have no centroid yet.

        **Try:** press **→** twice, then **Play**.""",
        "canvas",
        "pseudocode",
        step=0,
        picks=3,
    )
    grid = generated("grid", points=600)
    plain, spread = (
        get(ManyStartsRequest(RunRequest(grid, origin, 12), 100)) for origin in ("random_rows", "kmeans++")
    )
    stuck = RunRequest(grid, "random_rows", 12, plain[len(plain) // 2].seed)
    yield page(
        "Better than luck",
        ended(stuck, trails=False),
        f"""More clusters, more traps. Of 100 random starts on these 12 groups, only {plain[0].times} find them all.
        k-means++ succeeds {spread[0].times} times.

        **Best fit** goes further: it moves centroids from where they are wasted to where they are needed.

        **Try:** press **B** for the best fit.""",
    )
