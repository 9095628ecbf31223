"""The steps of a round of Borůvka's method, and the walk that roots the tree that it gives."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.model.basics import Floats, Ints
from kmeans_gui.model.engine.compiled import inner_kernel, lean_kernel
from kmeans_gui.model.geometry.trees.kd_kernels import LEAF, MIXED

SmallInts = NDArray[np.int32]  # halves the memory in which a walk or a union-find jumps about


class Forest(NamedTuple):
    """What is known of each slot of a k-d tree, between rounds."""

    components: Ints  # numbered from 0
    nearest: Ints  # its nearest slot in another component, or -1 if that is not known
    costs: Floats  # the cost to that slot; if it is not known, a lower bound


@inner_kernel
def leader_of(leaders: Ints | SmallInts, member: int) -> int:
    """The member that stands for a set: the find of union-find, with path halving."""
    while leaders[member] != member:
        leaders[member] = leaders[leaders[member]]
        member = leaders[member]
    return member


@lean_kernel
def mark_nodes(components: Ints, node_components: Ints) -> None:
    """Gives each node the component that all its slots are in, or `MIXED`."""
    leaves = len(node_components) // 2
    for leaf in range(len(components) // LEAF):
        first, differs = components[leaf * LEAF], False
        for slot in range(leaf * LEAF, (leaf + 1) * LEAF):
            differs |= components[np.uint64(slot)] != first
        node_components[leaves + leaf] = MIXED if differs else first
    for node in range(leaves - 1, 0, -1):
        left = node_components[2 * node]
        node_components[node] = left if left == node_components[2 * node + 1] else MIXED


@lean_kernel
def find_shortest(forest: Forest, shortest: Floats, slots: Ints) -> None:
    """Lowers `shortest` to each component's cheapest known edge and notes its slot. Forgets edges that lead inside."""
    components, nearest, costs = forest
    for slot in range(len(components)):
        if nearest[slot] >= 0:
            own = components[slot]
            if components[nearest[slot]] == own:
                nearest[slot] = -1
            elif costs[slot] < shortest[own]:
                shortest[own], slots[own] = costs[slot], slot


@lean_kernel
def link(forest: Forest, slots: Ints, leaders: Ints, ends: SmallInts, lengths: Floats) -> int:
    """Adds the edge of each of `slots` unless it closes a cycle, renumbers the components, and gives their count."""
    components, nearest, costs = forest
    added = 0
    for own in range(len(slots)):
        slot = slots[own]
        one, other = leader_of(leaders, own), leader_of(leaders, components[nearest[slot]])
        if one != other:
            leaders[max(one, other)] = min(one, other)
            ends[added, 0], ends[added, 1], lengths[added] = slot, nearest[slot], costs[slot]
            added += 1
    count = 0
    for own in range(len(leaders)):  # a leader comes before its members, so it has its new number by then
        is_leader = leaders[own] == own
        leaders[own] = count if is_leader else leaders[leaders[own]]
        count += is_leader
    for slot in range(len(components)):
        components[slot] = leaders[np.uint64(components[slot])]
    return count


@lean_kernel
def walk(
    ends: SmallInts,
    lengths: Floats,
    first: int,
    shortest_first: bool,
    heads: SmallInts,
    chain: SmallInts,
    heap: SmallInts,
    keys: Floats,
    order: Ints,
    joins: Floats,
    parents: Ints,
) -> None:
    """Walks a tree from slot `first`: in Prim's order if `shortest_first`, and else depth first, which is quicker.

    Edge e runs between the slots `ends[2e]` and `ends[2e + 1]`. `heads` starts at -1.
    """
    for end in range(len(ends)):  # chains together the ends that each slot has
        chain[end], heads[ends[end]] = heads[ends[end]], end
    slot, arrival, size = first, -1, 0
    order[0] = first
    for position in range(1, len(order)):
        end, heads[slot] = heads[slot], position - 1  # a visited slot's head is its position
        while end >= 0:
            if end != arrival:
                place, key = size, lengths[end >> 1]
                while shortest_first and place > 0 and keys[(place - 1) >> 1] > key:
                    heap[place], keys[place] = heap[(place - 1) >> 1], keys[(place - 1) >> 1]
                    place = (place - 1) >> 1
                heap[place], keys[place] = end, key
                size += 1
            end = chain[end]
        size -= 1
        place = 0 if shortest_first else size
        end, joins[position] = heap[place], keys[place]
        while 2 * place + 1 < size:
            child = 2 * place + 1
            child += keys[child + 1] < keys[child]
            if keys[child] >= keys[size]:
                break
            heap[place], keys[place], place = heap[child], keys[child], child
        heap[place], keys[place] = heap[size], keys[size]
        arrival = end ^ 1
        slot = order[position] = ends[arrival]
        parents[position] = heads[ends[end]]
