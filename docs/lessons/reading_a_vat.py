from collections.abc import Iterator

import numpy as np

from docs.lessons.building import best, clouds, drawn, ended, get, named_by, page, sample, unclustered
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
        unclustered(drawn("Three points", [(0, 0), (4, 0), (4, 3)]), 2, matrix="given"),
        """Three points make a 3 × 3 table of distances. Points 1 and 2 are 4 apart, 2 and 3 are 3 apart, and 1 and 3
        are 5 apart.

        Now shade the cells: **near is dark, far is light**. The diagonal is black, since each point is 0 from itself.

        **Try:** point at a cell to see its pair.""",
        "vat",
    )
    seven = drawn("Seven points", SEVEN)
    walk = get(OrderingRequest(seven))
    leap = int(walk.joins.argmax())
    yield page(
        "The walk",
        unclustered(seven, 2),
        f"""**VAT**, the visual assessment of tendency, puts the rows in a helpful order. Start at one end of the
        farthest pair. Then always take the point nearest to *any* visited so far.

        This walk has used up one group. Next it must leap {walk.joins[leap]:.1f} to point {walk.order[leap] + 1}.

        **Try:** press **→** four times, and watch a second dark block grow.""",
        "vat",
        walk=leap - 1,
    )
    sixteen = drawn("Sixteen points", np.random.RandomState(0).permutation(SIXTEEN))
    yield page(
        "Shuffled",
        unclustered(sixteen, 3, matrix="shuffled"),
        """Here are 16 points in three plain groups, with the rows of the table in random order.

        Every distance is there, but the dark cells are scattered. Could you count the groups from the table alone?

        **Try:** click **VAT** above the table.""",
        "vat",
    )
    sizes = [end - begin for begin, end in get(BlocksRequest(sixteen, 3)).spans]
    yield page(
        "Ordered",
        unclustered(sixteen, 3),
        f"""The same distances, in the order of the walk. Neighbours now sit side by side, so each group is a **dark
        block** on the diagonal.

        Three blocks, three groups, of {sizes[0]}, {sizes[1]} and {sizes[2]} points. Nobody had to choose k.

        **Try:** choose **Use blocks > Start from the VAT blocks** to give each a centroid.""",
        "vat",
    )
    centres = [(25, 18), (50, 52), (78, 22)]
    yield page(
        "Crisp blocks",
        unclustered(drawn("Tight groups", clouds(centres, 100, 4)), 3),
        """With 300 points the cells shrink to specks, and the table becomes a picture.

        Dark blocks with sharp edges on a light ground mean tight groups with empty space between them.

        **Try:** press **V**, then **Space**, to watch the walk finish each group before it leaps.""",
        "vat",
    )
    yield page(
        "Fuzzy blocks",
        unclustered(drawn("Loose groups", clouds(centres, 100, 11)), 3),
        """The same three centres, but the groups have spread until they touch. The walk strays from one into the next
        before it is done, so the blocks blur.

        Fuzzy blocks warn you that any border will cut through a crowd.

        **Try:** press **B** to see where k-means cuts.""",
        "vat",
    )
    petals = "petal length (cm)", "petal width (cm)"
    yield page(
        "Three species, two blocks",
        named_by(ended(best(sample("iris", scaling="none"), 3), axes=petals, contrast=0.6), "species"),
        """These 150 irises are of three species, yet VAT shows two blocks.

        The small block is the 50 *setosa*, far from all the rest. The large one holds *versicolor* and *virginica*,
        which touch. With no gap between them, the walk has no leap to make.

        VAT shows **gaps**, not names. Take its count as a hint for k.""",
        "vat",
    )
