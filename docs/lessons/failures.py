from collections.abc import Iterator

import numpy as np

from docs.lessons.building import agreement, best, clouds, drawn, ended, generated, misplaced, page
from kmeans_gui.model.session.state import Page

TITLE = "Where k-means fails"


def pages() -> Iterator[Page]:
    moons = best(generated("moons"), 2)
    yield page(
        "Two moons",
        ended(moons, known_labels="group", blocks=2),
        f"""Two centroids can only draw a straight border, and no straight line parts these moons. Even the best fit
        puts {misplaced(moons, "group")} of the 600 points with the wrong moon. More starts will not help.

        Plain VAT is murky too: a moon's two tips are far apart.

        **Try:** click **iVAT**.""",
        "vat",
    )
    yield page(
        "What iVAT sees",
        ended(moons, known_labels="group", matrix="ivat", blocks=2),
        """**iVAT** asks another question. Hopping from point to point, what is the longest hop you cannot avoid?

        Along a moon every hop is short. Between moons you must leap. So two clean blocks appear, one for each moon.

        The strips along the edges show the k-means colours, mixed within each block.

        **Try:** press **K**. **Linkage** follows the short hops, and finds both moons.""",
        "vat",
    )
    yield page(
        "Rings",
        ended(best(generated("rings", noise=0.2, points=1200), 2), known_labels="group", matrix="ivat", blocks=2),
        """Both rings have the same middle, so no pair of centroids can tell them apart. k-means cuts them like a
        cake, and each cluster gets about half of each ring.

        iVAT sees a large block for the outer ring and a small one for the inner.

        **Try:** click a block to select its ring.""",
        "vat",
    )
    yield page(
        "Stretched groups",
        ended(best(generated("stretched"), 3), known_labels="group", matrix="ivat", blocks=3),
        """k-means likes its clusters round. The ends of a long group are far from its middle, so it is cheaper to cut
        across the stripes than between them.

        iVAT finds all three.

        **Try:** choose **Use blocks > Start from the VAT blocks**, then press **End**. Now the stripes are right,
        but the SSE is *higher*.
        The search did not fail. The cost did.""",
        "vat",
    )
    crowd = best(generated("unequal_sizes"), 3)
    yield page(
        "A crowd and two villages",
        ended(crowd, known_labels="group", matrix="ivat", blocks=3),
        f"""Every point adds to the SSE, so crowds get their way. k-means spends two centroids on the
        {agreement(crowd, "group").counts.sum(axis=0).max()} points of the large group, and leaves the small groups to
        share one.

        iVAT shows one huge block and two tiny ones.

        When a border runs through the thick of the points, be suspicious.""",
        "vat",
    )
    bridge = np.column_stack([np.linspace(40, 60, 26), np.full(26, 33)])
    bridged = drawn("Two groups and a bridge", np.vstack([clouds([(25, 33), (75, 33)], 250, 14, reach=1.2), bridge]))
    yield page(
        "iVAT can fail too",
        ended(best(bridged, 2), matrix="ivat"),
        """A thin bridge joins these two groups. With short hops all the way across, iVAT finds no leap, and the
        clean blocks are gone. k-means hardly notices the bridge, and gets the groups right.

        Each method has its own idea of a cluster. Look with both.

        **Try:** press **E** and rub out the bridge to bring the blocks back.""",
        "vat",
    )
