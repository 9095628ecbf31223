from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import best, ended, generated, get, misplaced, page, placed, unclustered
from kmeans_gui.model.methods.run import MethodName
from kmeans_gui.model.session.requests.runs import RunRequest, SweepRequest
from kmeans_gui.model.session.state import Page, Scene
from kmeans_gui.model.tables.features import Setup

TITLE = "What to use instead"

MIXTURE = r"$$p(x) = \sum_j w_j \, N(x; \mu_j, \Sigma_j)$$"


def titled(fit: RunRequest) -> Scene:
    return ended(fit, {fit.method.title: fit})


def wrong(setup: Setup, k: int, method: MethodName) -> int:
    return misplaced(best(setup, k, method), "group")


def pages() -> Iterator[Page]:
    stripes = generated("stretched")
    yield page(
        "Give each cluster a shape",
        ended(best(stripes, 3, "mixture")),
        rf"""A **Gaussian mixture** gives each cluster a weight $w$, a mean $\mu$ and an ellipse $\Sigma$:

        {MIXTURE}

        A point joins the cluster under which it is likeliest. On these stripes k-means misplaced
        {wrong(stripes, 3, "kmeans")} points, and the mixture misplaces none.""",
    )
    spreads = generated("unequal_spreads")
    start = replace(placed(spreads, *get(best(spreads, 3)).centroids.round(1)), method_name="mixture")
    yield page(
        "Expect, then maximise",
        ended(start, ghosts=False, trails=False),
        """**EM** is k-means with soft borders. Here it starts where k-means ended, and gives the wide group its edge
        back.

        **Try:** press **Play**.""",
        "canvas",
        "pseudocode",
        step=1,
    )
    moons = generated("moons")
    yield page(
        "Follow the short links",
        ended(best(moons, 2, "linkage")),
        """**Linkage** joins near neighbours until k groups are left, so it can follow any shape. The crosses only name
        the groups.

        **Try:** press **Play**.""",
        "canvas",
        "pseudocode",
        step=12,
    )
    smiley = generated("smiley")
    yield page(
        "A mixture is no cure for curves",
        titled(best(smiley, 4, "mixture")),
        f"""No ellipse fits a ring or a smile. The mixture misplaces {wrong(smiley, 4, "mixture")} of these
        {smiley.table.n_rows:,} points. Linkage needs only empty space between the groups, and misplaces none.""",
        beside=titled(best(smiley, 4, "linkage")),
    )
    touching = generated("blobs", count=3, overlap=0.8)
    yield page(
        "Linkage needs a gap",
        titled(best(touching, 3)),
        f"""Where round groups overlap, the links wander from one into the next. Linkage misplaces
        {wrong(touching, 3, "linkage")} points, and k-means only {wrong(touching, 3, "kmeans")}. No method is best for
        all data.""",
        beside=titled(best(touching, 3, "linkage")),
    )
    cloud = generated("stretched", count=1, stretch=4)
    verdict = get(SweepRequest(cloud)).verdict
    assert verdict and verdict.explained
    yield page(
        "When there are no groups",
        ended(RunRequest(cloud, "sweep", verdict.suggested_k)),
        f"""No method can find groups in one cloud. Yet k-means can cut it into useful **segments**, like sizes of
        shirts: these {verdict.suggested_k} explain {verdict.explained:.0%} of the variation. Just do not call them a
        discovery.""",
        "canvas",
        "elbow",
    )
    yield page(
        "Which one, then?",
        unclustered(generated("rings", noise=0.2, points=600), 2),
        """| The groups are | Use |
        |:--|:--|
        | round and alike | k-means |
        | long, or unequal | a mixture |
        | curved, with gaps | linkage |
        | not there | segments |

        Which suits these points?

        **Try:** press **K** for the program's choice.""",
        answer="**Linkage**, with k = 2.",
    )
