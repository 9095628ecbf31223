from collections.abc import Iterator

import numpy as np

from docs.lessons.building import best, ended, get, page, sample
from kmeans_gui.model.analysis.outliers.scores import DEFAULT_SCORE, Score
from kmeans_gui.model.session.requests.findings import ScoresRequest
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Page
from kmeans_gui.model.tables import rowsets

TITLE = "Find the intruder, find the fraud"


def caught(fit: RunRequest, method: Score = DEFAULT_SCORE) -> int:
    """How many of the planted rows are flagged."""
    codes, words = fit.setup.table.column("truth").categories
    return int(get(ScoresRequest(fit, method)).outliers.flagged[codes != words.index("normal")].sum())


def pages() -> Iterator[Page]:
    traffic, cards = sample("traffic"), sample("cards")
    yield page(
        "Learn what is normal",
        ended(best(traffic, 3)),
        f"""Here are {traffic.table.n_rows} made-up network connections. Most are browsing, streaming or calls, and
        three centroids sum up those habits.

        Six are intruders. Nobody has told k-means what an attack looks like. Can you find them?

        **Try:** press **U** to size each point by its distance from its centroid.""",
    )
    yield page(
        "Find the intruder",
        ended(best(traffic, 3), bubbles=True),
        f"""An **outlier** is far from every crowd. Its score grows with its distance from the nearest tenth of the
        rows, and above 1 it gets a ring.

        The *truth* column, which k-means never saw, confirms it: {caught(best(traffic, 3))} of the 6 intruders are
        caught, with no false alarm.

        **Try:** click a row of the list to find it on the canvas.""",
        "canvas",
        "outliers",
    )
    axes = "hour of day", "amount"
    yield page(
        "Find the fraud",
        ended(best(cards, 4), axes=axes),
        f"""One made-up card, {cards.table.n_rows} payments, four habits: coffee, lunch, groceries and evenings out.
        The same method flags {caught(best(cards, 4))} of the 8 frauds.

        The list names the column in which each is oddest. Some give themselves away in one that this view hides.

        **Try:** set **y**, above the canvas, to *distance from home*.""",
        "canvas",
        "outliers",
    )
    amounts, hours = (cards.table.column(name).values for name in ("amount", "hour of day"))
    row = int(np.hypot(amounts - 205, hours - 8.4).argmin())
    yield page(
        "Odd only together",
        ended(best(cards, 4), axes=axes, rings=True),
        f"""The highlighted fraud is a payment of {amounts[row]:.0f}, soon after 8 in the morning. The amount is normal
        for an evening out. The hour is normal for coffee.

        No limit on a single column could catch it without stopping honest payments. Clusters can, since they know
        which values go **together**.""",
        selection=rowsets.pack(np.array([row])),
    )
    yield page(
        "Too few clusters",
        ended(best(traffic, 1), outlier_method="relative"),
        f"""This score is **relative to its cluster**, so it depends on k. With one centroid, "normal" is one wide
        cloud, and intruders hide inside it: only {caught(best(traffic, 1), "relative")} of the 6 are flagged.

        **Try:** click on two of the crowds to add centroids, then press **End** to catch them all.""",
        "canvas",
        "outliers",
    )
    many = best(traffic, 7)
    yield page(
        "Too many clusters",
        ended(many, outlier_method="distance"),
        f"""With k = 7, intruders get centroids of their own, and so look perfectly at home. Plain distance now flags
        only {caught(many, "distance")} of the 6.

        A tiny cluster is itself a warning.

        **Try:** change the score from **Distance to the centre** to **Far from other rows**. That does not need the
        right k, and flags all 6.""",
        "canvas",
        "outliers",
    )
