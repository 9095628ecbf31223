from collections.abc import Iterator

import numpy as np

from docs.lessons.building import best, clouds, drawn, ended, get, lettered, named_by, page, sample, unclustered
from kmeans_gui.model.session.requests.data import BlocksRequest, OrderingRequest
from kmeans_gui.model.session.state import Page

TITLE = "Reading a VAT"

SEVEN = [(9, 6), (2, 0), (11, 6), (0, 0), (9, 9), (2, 3), (12, 10)]
SIXTEEN = [
    *((14, 12), (22, 9), (18, 20), (26, 17), (10, 21), (21, 26)),
    *((44, 56), (52, 60), (51, 50), (59, 55)),
    *((78, 16), (86, 12), (85, 22), (93, 19), (77, 26), (90, 29)),
]


def pages() -> Iterator[Page]:
    yield page(
        "A table of distances",
        unclustered(lettered("Three points", [(0, 0), (4, 0), (4, 3)]), 2, matrix="given", row_labels="name"),
        """Three points make a 3 × 3 table: A and B are 4 apart, B and C are 3 apart, A and C are 5 apart. Shade it so
        that **near is dark and far is light**.

        **Try:** point at a cell to see its pair.""",
        "canvas",
        "vat",
    )
    seven = lettered("Seven points", SEVEN)
    walk = get(OrderingRequest(seven))
    leap = int(walk.joins.argmax())
    far = seven.table.column("name").text(walk.order[leap])
    yield page(
        "The walk",
        unclustered(seven, 2, row_labels="name"),
        f"""**VAT**, the visual assessment of tendency, orders the rows by a walk: always take the point nearest to
        *any* visited so far. One group is used up, so it must leap {walk.joins[leap]:.1f} to {far}.

        **Try:** press **→** four times.""",
        "canvas",
        "vat",
        walk=leap - 1,
    )
    yield page(
        "The walk as an algorithm",
        unclustered(seven, 2, row_labels="name"),
        """The walk is **Prim's algorithm**: its steps make the shortest tree that joins all the points.

        **Try:** press **→** and follow the lit lines.""",
        "canvas",
        "pseudocode",
        walk=0,
    )
    sixteen = drawn("Sixteen points", np.random.RandomState(0).permutation(SIXTEEN))
    yield page(
        "Shuffled",
        unclustered(sixteen, 3, matrix="shuffled"),
        """Here are 16 points in three plain groups, with the rows in random order. Every distance is there, but could
        you count the groups from the table?

        **Try:** click **VAT** above the table.""",
        "canvas",
        "vat",
    )
    sizes = [end - begin for begin, end in get(BlocksRequest(sixteen, 3)).spans]
    yield page(
        "Ordered",
        unclustered(sixteen, 3),
        f"""In the order of the walk, each group is a **dark block** on the diagonal: here of {sizes[0]}, {sizes[1]} and
        {sizes[2]} points. Nobody had to choose k.

        **Try:** choose **Use blocks > Start from the VAT blocks**.""",
        "canvas",
        "vat",
    )
    centres = [(25, 18), (50, 52), (78, 22)]
    yield page(
        "Crisp blocks",
        unclustered(drawn("Tight groups", clouds(centres, 100, 4)), 3),
        """With 300 points the table becomes a picture. Dark blocks with sharp edges mean tight groups with empty space
        between them.

        **Try:** press **V**, then **Play**, to watch the walk.""",
        "canvas",
        "vat",
    )
    yield page(
        "Fuzzy blocks",
        unclustered(drawn("Loose groups", clouds(centres, 100, 11)), 3, blocks=3, trails=False),
        """The same three groups have spread until they touch. The walk strays from one into the next, so the blocks
        blur. Any border will cut through a crowd.

        **Try:** press **B** to see where k-means cuts.""",
        "canvas",
        "vat",
    )
    even = clouds([(14, 16), (50, 54), (86, 16)], 60, 4)
    uneven = np.vstack([clouds([(20, 35), (20, 35), (20, 35), (20, 35)], 30, 5), clouds([(70, 44), (84, 22)], 30, 3)])
    yield page(
        "Which VAT belongs to which data?",
        unclustered(drawn("Equal groups", even), 3),
        """Each set has three groups. Match the two VATs to them.

        Look at the sizes of the blocks, and at the greys between them.""",
        "canvas",
        "vat",
        beside=unclustered(drawn("Unequal groups", uneven), 3),
        crossed=True,
        answer="""**1 is B.** A block's side counts its points, and B has one large group. Its two small groups are
        near each other, so they share a darker grey.""",
    )
    petals = "petal length (cm)", "petal width (cm)"
    yield page(
        "Three species, two blocks",
        named_by(ended(best(sample("iris", scaling="none"), 3), axes=petals, contrast=0.6), "species"),
        """Of these 150 irises, the 50 *setosa* make the small block. *Versicolor* and *virginica* touch, so the walk
        has no leap to make between them.

        VAT shows **gaps**, not names. Its count is only a hint for k.""",
        "canvas",
        "vat",
    )
