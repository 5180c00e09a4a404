"""Finds the points of the Pareto front, in (discrete, continuous) surprise, one after another.

The nodes sit in a radix priority search tree (McCreight 1985). Each outranks those below it in
discrete surprise, and the bits of its distance spell the way down to it. So the tree needs no
balancing, and is never deeper than a distance and a node's number have bits.
"""

import numpy as np

from sampler.kernels.compilation import inlined, routine

# A level is a distance as an integer of the same order.
UNSEEN, FINITE, LEVEL, TIE_BREAK, NEARER, FARTHER = range(6)
# The exponent and the 31 stored digits of a distance that was rounded to 32 bits.
LEVEL_BITS = 42
# Items are nodes plus 1. Item 0 stands for none, and its row holds the root.
ROOT = NEARER


def new_front(n_nodes: int) -> np.ndarray:
    return np.zeros((n_nodes + 1, FARTHER + 1), np.int64)


@inlined
def _outranks(front: np.ndarray, item: int, other: int) -> bool:
    for column in range(TIE_BREAK):
        if front[item, column] != front[other, column]:
            return front[item, column] > front[other, column]
    return front[item, TIE_BREAK] > front[other, TIE_BREAK]


@inlined
def _side(level: int, item: int, depth: int) -> int:
    """Where the way to an item turns at this depth. Items of one level part by their numbers."""
    bits = level >> (LEVEL_BITS - 1 - depth) if depth < LEVEL_BITS else item >> (depth - LEVEL_BITS)
    return NEARER + (bits & 1)


@routine
def next_point(front: np.ndarray, last: int) -> int:
    """The most discretely surprising node of those more distant than `last`, or -1.

    With -1 for `last`, it is the most discretely surprising of all.
    """
    item, level, best, depth = front[0, ROOT], front[last + 1, LEVEL], 0, 0
    if last < 0:
        return item - 1
    while item and depth < LEVEL_BITS and (not best or _outranks(front, item, best)):
        if front[item, LEVEL] > level:
            return item - 1
        side, farther = _side(level, 0, depth), front[item, FARTHER]
        if side == NEARER and farther and (not best or _outranks(front, farther, best)):
            best = farther
        item, depth = front[item, side], depth + 1
    return best - 1


@routine
def front_drop(front: np.ndarray, node: int) -> None:
    """Remove the node if it is in."""
    item, parent, side, depth = node + 1, 0, ROOT, 0
    while front[parent, side] != item:
        parent = front[parent, side]
        if not parent:
            return
        side, depth = _side(front[item, LEVEL], item, depth), depth + 1
    # The better child moves up into the gap, and leaves a gap of its own.
    nearer, farther = front[item, NEARER], front[item, FARTHER]
    while nearer or farther:
        from_nearer = not farther or (nearer != 0 and _outranks(front, nearer, farther))
        heir = front[parent, side] = nearer if from_nearer else farther
        its_children = front[heir, NEARER], front[heir, FARTHER]
        front[heir, NEARER], front[heir, FARTHER] = nearer, farther
        parent, side = heir, NEARER if from_nearer else FARTHER
        nearer, farther = its_children
    front[parent, side] = 0


@routine
def front_put(front: np.ndarray, node: int, score: tuple[float, float, float, float]) -> None:
    """Add the node, or change its score: unseen share, finite surprise, distance and tie break."""
    front_drop(front, node)
    item, parent, side, depth = node + 1, 0, ROOT, 0
    front[item, UNSEEN], front[item, FINITE] = score[0], score[1]
    front[item, LEVEL] = np.float64(score[2]).view(np.int64) >> (63 - LEVEL_BITS)
    front[item, TIE_BREAK] = score[3] * 2.0**53
    while front[parent, side]:
        other = front[parent, side]
        if _outranks(front, item, other):
            front[parent, side] = item
            front[item, NEARER], front[item, FARTHER] = front[other, NEARER], front[other, FARTHER]
            item, other = other, item
        parent, side, depth = other, _side(front[item, LEVEL], item, depth), depth + 1
    front[parent, side] = item
    front[item, NEARER] = front[item, FARTHER] = 0


@inlined
def front_clear(front: np.ndarray) -> None:
    front[0, ROOT] = 0
