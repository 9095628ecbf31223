from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from docs.lessons.building import best, ended, get, misplaced, named_by, page, placed, sample
from kmeans_gui.model.session.requests.runs import RunRequest
from kmeans_gui.model.session.state import Page

TITLE = "Customers, pixels and digits"


def pages() -> Iterator[Page]:
    shop = best(sample("customers"), 5)
    (named,) = named_by(ended(shop), "segment").runs
    # Without the true segments, which would fill most of the profile.
    table = shop.setup.table.with_columns(map(shop.setup.table.column, shop.setup.columns))
    bare = replace(named, request=best(replace(shop.setup, table=table), 5))
    yield page(
        "Customers",
        replace(ended(bare.request, axes=("income", "spending score")), runs=(bare,)),
        """A shop cannot write 400 different letters, but it can write five. k-means sorts these made-up customers
        into **segments** by age, income and spending.

        Each centroid is a typical customer. The affluent savers earn much and spend little, and the young spenders do
        the opposite.

        **Try:** the names are ours, so double-click one in the table to change it.""",
        "canvas",
        "clusters",
        cluster_view="profile",
    )
    ageless = best(sample("customers", columns=("income", "spending score")), 5)
    ages = shop.setup.table.column("age").values
    codes, names = shop.setup.table.column("segment").categories
    yield page(
        "People are not centroids",
        named_by(ended(ageless), "segment"),
        f"""Segments that choose a letter can also choose who pays more, or who is refused.

        Hiding a column is no cure. This run never saw age, yet it still singles out the pensioners, who average
        {np.mean(ages[codes == names.index("careful pensioners")]):.0f} years. Other columns can betray sex, health or
        origin in the same way.

        Ask who is harmed if a segment is wrong, and who if it is right.""",
    )
    photo = sample("photo")
    colours = len(np.unique(np.column_stack([photo.table.column(name).values for name in photo.columns]), axis=0))
    yield page(
        "Pixels",
        ended(placed(photo, *[(grey, grey, grey) for grey in (20, 50, 80, 110)])),
        f"""A pixel is a point too: so much red, green and blue. This photograph has {photo.table.n_rows:,} of them.

        Each is painted in the colour of its centroid. These four start as dull greys, a poor guess.

        **Try:** press **Play**, and watch k-means find the colours. Tick **Original** to compare.""",
        "picture",
        step=1,
    )
    yield page(
        "Sixteen colours",
        ended(best(photo, 16)),
        f"""The original has {colours:,} different colours. These 16 keep
        {1 - get(best(photo, 16)).sse / get(best(photo, 1)).sse:.0%} of its variance.

        A pixel now needs 4 bits in place of 24: a sixth of the space.

        **Try:** open a photograph of your own with **Ctrl+O**.""",
        "picture",
    )
    # A short run, since each of its steps puts ten more images in the file.
    digits = RunRequest(sample("digits"), "random_rows", 10, seed=5)
    scene = ended(digits, known_labels="digit", trails=False)
    yield page(
        "Digits",
        scene,
        """Each point is now a whole image: one of 2,000 handwritten digits, with a column for each of its 784 pixels.

        So a centroid is an image too. These ten start as digits picked at random.

        **Try:** press **Play**, and watch each turn into the average of its cluster.""",
        "picture",
        step=0,
    )
    yield page(
        "Reading without a teacher",
        scene,
        f"""k-means never saw a label. Still, name each cluster after its commonest digit, and
        {1 - misplaced(digits, "digit") / digits.setup.table.n_rows:.0%} of the images are read correctly. Guessing
        gets 10%.

        The table shows the mix-ups. Most nines share a cluster with fours or sevens, which put their ink in much
        the same places.

        Near in pixels is not always near in meaning.""",
        "picture",
        "clusters",
        cluster_view="labels",
    )
