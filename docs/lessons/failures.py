from collections.abc import Iterator

import numpy as np

from docs.lessons.building import agreement, best, clouds, drawn, ended, generated, get, misplaced, page
from kmeans_gui.model.session.state import Page

TITLE = "Where k-means fails"

MINIMAX = r"$$d'(x, y) = \min_{\mathrm{paths}} \; \max_{\mathrm{hops}} \; d$$"


def pages() -> Iterator[Page]:
    moons = best(generated("moons"), 2)
    yield page(
        "Two moons",
        ended(moons, known_labels="group", blocks=2),
        f"""Two centroids can only draw a straight border. Even the best fit puts {misplaced(moons, "group")} of the 600
        points with the wrong moon. Plain VAT is murky too, as a moon's tips are far apart.

        **Try:** click **iVAT**.""",
        "canvas",
        "vat",
    )
    yield page(
        "What iVAT sees",
        ended(moons, known_labels="group", matrix="ivat", blocks=2),
        f"""**iVAT** measures the longest hop that no path between two points can avoid:

        {MINIMAX}

        So each moon is a clean block.""",
        "canvas",
        "vat",
    )
    yield page(
        "Rings",
        ended(best(generated("rings", noise=0.2, points=1200), 2), known_labels="group", matrix="ivat", blocks=2),
        """Both rings have the same middle, so k-means cuts them like a cake. iVAT sees a large block for the outer ring
        and a small one for the inner.

        **Try:** click a block to select its ring.""",
        "canvas",
        "vat",
    )
    stripes = best(generated("stretched"), 3)
    yield page(
        "Stretched groups",
        ended(stripes, known_labels="group", matrix="ivat", blocks=3),
        f"""The ends of a long group are far from its middle, so it is cheaper to cut across the stripes, at an SSE of
        {get(stripes).sse:,.0f}. The cost itself is wrong here.

        **Try:** **Use blocks > Start from the VAT blocks**, then **End**. The right stripes cost *more*.""",
        "canvas",
        "vat",
    )
    crowd = best(generated("unequal_sizes"), 3)
    yield page(
        "A crowd and two villages",
        ended(crowd, known_labels="group", matrix="ivat", blocks=3),
        f"""Every point adds to the SSE, so crowds get their way. k-means spends two centroids on the
        {agreement(crowd, "group").counts.sum(axis=0).max()} points of the large group, and the small groups share one.
        iVAT shows one huge block and two tiny ones.""",
        "canvas",
        "vat",
    )
    bridge = np.column_stack([np.linspace(40, 60, 26), np.full(26, 33)])
    bridged = drawn("Two groups and a bridge", np.vstack([clouds([(25, 33), (75, 33)], 250, 14, reach=1.2), bridge]))
    yield page(
        "iVAT can fail too",
        ended(best(bridged, 2), matrix="ivat"),
        """A thin bridge gives short hops all the way across, and the clean blocks are gone. k-means hardly notices it.
        Each method has its own idea of a cluster.

        **Try:** press **E** and rub out the bridge.""",
        "canvas",
        "vat",
    )
