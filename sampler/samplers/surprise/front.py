"""Finds the points of the Pareto front, in (discrete, continuous) surprise, one after another.

The nodes sit in a radix priority search tree (McCreight 1985). Each outranks those below it in
discrete surprise, and the bits of its distance spell the way down to it. So the tree needs no
balancing, and is never deeper than a distance and a node's number have bits.
"""

import numpy as np

from sampler.kernels.compilation import Table, inlined, new_table, routine
from sampler.kernels.primitives import prefetch

# The exponent and the 31 stored digits of a distance that was rounded to 32 bits.
LEVEL_BITS = 42
# The two children of an item.
NEARER, FARTHER = 0, 1
# Items are nodes plus 1. Item 0 stands for none, and its nearer child is the root.
ROOT = NEARER


def new_front(n_nodes: int) -> Table:
    """A `level` is a distance as an integer of the same order. Clear the front before its use.

    An item is in the tree if its `era` is that of item 0.
    """
    ranks = dict.fromkeys(("unseen", "finite", "level", "tie_break"), np.int64)
    return new_table(n_nodes + 1, children=(np.int32, 2), **ranks, era=np.int64)


@inlined
def _outranks(front: Table, item: int, other: int) -> bool:
    first, second = front[item], front[other]
    if first.unseen != second.unseen:
        return first.unseen > second.unseen
    if first.finite != second.finite:
        return first.finite > second.finite
    if first.level != second.level:
        return first.level > second.level
    return first.tie_break > second.tie_break


@inlined
def _side(level: int, item: int, depth: int) -> int:
    """Where the way to an item turns at this depth. Items of one level part by their numbers."""
    bits = level >> (LEVEL_BITS - 1 - depth) if depth < LEVEL_BITS else item >> (depth - LEVEL_BITS)
    return FARTHER if bits & 1 else NEARER


@routine
def next_point(front: Table, last: int) -> int:
    """The most discretely surprising node of those more distant than `last`, or -1.

    With -1 for `last`, it is the most discretely surprising of all.
    """
    item, level, best, depth = front[0].children[ROOT], front[last + 1].level, 0, 0
    if last < 0:
        return item - 1
    while item and depth < LEVEL_BITS and (not best or _outranks(front, item, best)):
        if front[item].level > level:
            return item - 1
        side, farther = _side(level, 0, depth), front[item].children[FARTHER]
        if side == NEARER and farther and (not best or _outranks(front, farther, best)):
            best = farther
        item, depth = front[item].children[side], depth + 1
    return best - 1


@routine
def front_drop(front: Table, node: int) -> None:
    """Remove the node if it is in."""
    item, parent, side, depth = node + 1, 0, ROOT, 0
    if front[item].era != front[0].era:
        return
    front[item].era = 0
    while front[parent].children[side] != item:
        parent = front[parent].children[side]
        side, depth = _side(front[item].level, item, depth), depth + 1
    # The better child moves up into the gap, and leaves a gap of its own.
    nearer, farther = front[item].children[NEARER], front[item].children[FARTHER]
    while nearer or farther:
        for way in (NEARER, FARTHER):
            prefetch(front, front[nearer].children[way])
            prefetch(front, front[farther].children[way])
        from_nearer = not farther or (nearer != 0 and _outranks(front, nearer, farther))
        heir = front[parent].children[side] = nearer if from_nearer else farther
        its_children = front[heir].children[NEARER], front[heir].children[FARTHER]
        front[heir].children[NEARER], front[heir].children[FARTHER] = nearer, farther
        parent, side = heir, NEARER if from_nearer else FARTHER
        nearer, farther = its_children
    front[parent].children[side] = 0


@routine
def front_put(front: Table, node: int, score: tuple[float, float, float, float]) -> None:
    """Add the node, or change its score: unseen share, finite surprise, distance and tie break."""
    item, parent, side, depth = node + 1, 0, ROOT, 0
    own, level = front[item], np.float64(score[2]).view(np.int64) >> (63 - LEVEL_BITS)
    # An item whose score has only sunk stays in place if it still outranks those below it.
    stays = own.era == front[0].era and own.level == level
    stays = stays and own.unseen == score[0] and own.finite >= score[1]
    own.unseen, own.finite, own.tie_break = score[0], score[1], score[3] * 2.0**53
    for way in (NEARER, FARTHER):
        stays = stays and (own.children[way] == 0 or _outranks(front, item, own.children[way]))
    if stays:
        return
    front_drop(front, node)
    own.level, own.era = level, front[0].era
    while front[parent].children[side]:
        other = front[parent].children[side]
        if _outranks(front, item, other):
            front[parent].children[side] = item
            front[item].children[NEARER] = front[other].children[NEARER]
            front[item].children[FARTHER] = front[other].children[FARTHER]
            item, other = other, item
        parent, side, depth = other, _side(front[item].level, item, depth), depth + 1
    front[parent].children[side] = item
    front[item].children[NEARER] = front[item].children[FARTHER] = 0


@inlined
def front_clear(front: Table) -> None:
    front[0].children[ROOT] = 0
    front[0].era += 1
