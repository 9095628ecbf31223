from collections.abc import Iterator
from dataclasses import replace

from docs.lessons.building import best, ended, get, misplaced, page, sample
from kmeans_gui.model.session.requests.data import FeaturesRequest
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Page
from kmeans_gui.model.tables.features import Setup

TITLE = "Scale your columns"

Z_SCORE = r"$$z = \frac{x - \bar{x}}{\sigma}$$"


def both_ways(setup: Setup, k: int) -> dict[str, RunRequest]:
    return {"Unscaled": best(replace(setup, scaling="none"), k), "Scaled": best(replace(setup, scaling="zscore"), k)}


def pages() -> Iterator[Page]:
    shop = both_ways(sample("customers", columns=("income", "spending score")), 5)
    incomes, scores = get(FeaturesRequest(shop["Unscaled"].setup)).points.T
    yield page(
        "One column shouts",
        ended(shop["Unscaled"], shop, known_labels="segment"),
        f"""Made-up customers, by income and spending score. Where did the scores go?

        Incomes span {incomes.max() - incomes.min():,.0f}, and scores only {scores.max() - scores.min():.0f}. Drawn
        to one scale, as k-means sees them, the points are a flat line. So it cuts them into five bands of income,
        and spending has no say.""",
    )
    yield page(
        "Give each an equal voice",
        ended(shop["Scaled"], shop, known_labels="segment"),
        f"""A **z-score** takes away a column's mean and divides by its standard deviation:

        {Z_SCORE}

        The units drop out, and five groups appear. Unscaled, {misplaced(shop["Unscaled"], "segment")} of the 400
        customers were in the wrong cluster. Scaled: {misplaced(shop["Scaled"], "segment")}.

        **Try:** click each run in the table.""",
        "canvas",
        "runs",
    )
    wine = both_ways(sample("wine"), 3)
    variances = get(FeaturesRequest(wine["Unscaled"].setup)).points.var(axis=0)
    yield page(
        "Wine, unscaled",
        ended(wine["Unscaled"], wine, known_labels="cultivar"),
        f"""Real data: 178 wines from three cultivars, measured in 13 ways. One column, proline, has
        {variances.max() / variances.sum():.1%} of all the variance, only because its numbers are large.

        The table counts the cultivars in each cluster. They are badly mixed:
        {misplaced(wine["Unscaled"], "cultivar")} wines sit in another cultivar's cluster.""",
        "canvas",
        "clusters",
        cluster_view="labels",
    )
    yield page(
        "Wine, scaled",
        ended(wine["Scaled"], wine, known_labels="cultivar"),
        f"""With z-scores all 13 columns count, and only {misplaced(wine["Scaled"], "cultivar")} wines are misplaced.
        k-means never saw the cultivars. It found them in the chemistry.

        So K-Means Lab scales the tables that you open, and first takes the logarithm of a column with a long
        tail.

        **Try:** click **Profile** to see what sets each cluster apart.""",
        "canvas",
        "clusters",
        cluster_view="labels",
    )
    iris = both_ways(sample("iris"), 3)
    yield page(
        "When not to scale",
        ended(iris["Unscaled"], iris, known_labels="species"),
        f"""Scaling is a choice. These irises are measured in centimetres throughout, and petal length, which varies
        most, says much about the species.

        Unscaled, {misplaced(iris["Unscaled"], "species")} flowers are misplaced. Scaled, it is
        {misplaced(iris["Scaled"], "species")}.

        Scale when the units differ. When they are the same, as with pixels, think first.""",
        "canvas",
        "clusters",
        cluster_view="labels",
    )
