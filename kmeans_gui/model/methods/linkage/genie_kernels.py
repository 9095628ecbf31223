"""The loop of Genie, and the clusters that follow from its merges."""

from kmeans_gui.model.basics import Labels, Mask
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.geometry.trees.boruvka_kernels import SmallInts, leader_of


@inner_kernel
def _count_merge(larger_than: SmallInts, small: int, large: int) -> int:
    """Updates `larger_than` for a merge of groups of two sizes, and gives the change in the sum of its squares."""
    change = 0
    for size in range(small):
        change += 2 * (larger_than[large + size] - larger_than[size] + 1)
        larger_than[size] -= 1
        larger_than[large + size] += 1
    return change


@lean_kernel
def merge_all(
    links: SmallInts,
    copies: int,
    threshold: float,
    leaders: SmallInts,
    sizes: SmallInts,
    larger_than: SmallInts,
    merges: SmallInts,
    forced: Mask,
) -> None:
    """Fills `merges` with (edge, absorbed leader, surviving leader). The larger group's leader survives.

    `links` holds (edge, one end, other end) from the shortest edge to the longest, and is used up. The first `copies`
    have no length and are merged first, so that equal rows are never parted.

    `larger_than[s]` counts the groups of more than s rows. The differences in size of all pairs of groups then add
    up to groups * rows - sum(larger_than ** 2), so a merge updates the Gini index in the time of its smaller group.
    """
    rows, count = len(leaders), len(links)
    squares, smallest = rows * rows, 1
    shortest = candidate = 0  # no link before `shortest` is unused, and none before `candidate` has a smallest group
    for done in range(rows - 1):
        groups = rows - done
        if larger_than[smallest] == groups:  # the last group of that size is gone: drop used links and search afresh
            while larger_than[smallest] == groups:
                smallest += 1
            kept = 0
            for link in range(shortest, count):
                for cell in range(2, -1, -1):
                    links[kept, cell] = links[link, cell]
                kept += links[link, 0] >= 0
            count, shortest, candidate = kept, 0, 0
        while links[shortest, 0] < 0:
            shortest += 1
        uneven = done >= copies and groups * rows - squares > threshold * (groups - 1) * rows
        link = max(candidate, shortest) if uneven else shortest
        while True:
            if links[link, 0] >= 0:
                small = links[link, 1] = leader_of(leaders, links[link, 1])
                large = links[link, 2] = leader_of(leaders, links[link, 2])
                if sizes[small] > sizes[large]:
                    small, large = large, small
                if not uneven or sizes[small] == smallest:
                    break
            link += 1
        if uneven:
            candidate = link
        merges[done, 0], merges[done, 1], merges[done, 2] = links[link, 0], small, large
        forced[done], links[link, 0] = link != shortest, -1
        squares += _count_merge(larger_than, sizes[small], sizes[large])
        leaders[small] = large
        sizes[large] += sizes[small]


@lean_kernel
def hand_down(merges: SmallInts, steps: Labels, labels: Labels, joined: Labels) -> None:
    """Gives every position its cluster and the step at which it joins the group of that cluster's leader.

    The leaders that survive `merges` come with their labels, and `joined` starts at 0. `steps` has one for each merge.
    """
    for merge in range(len(merges) - 1, -1, -1):
        absorbed, survivor = merges[merge, 1], merges[merge, 2]
        labels[absorbed] = labels[survivor]
        joined[absorbed] = max(joined[survivor], steps[merge])
