"""64-bit digests, and an open-addressed table of them."""

import numpy as np

from sampler.kernels.compilation import inlined
from sampler.kernels.primitives import scramble
from sampler.kernels.view import View


@inlined
def absorb(digest: np.uint64, bits: np.uint64) -> np.uint64:
    return scramble(digest + bits + np.uint64(0x9E3779B97F4A7C15))


@inlined
def discrete_digest(view: View, node: int) -> np.uint64:
    """A 64-bit hash of the node's tuple of categories and tag sets."""
    digest = np.uint64(0)
    for column in range(view.codes.shape[1]):
        digest = absorb(digest, np.uint64(view.codes[node, column] + 1))
    for column in range(view.tag_first.shape[1]):
        for slot in range(view.tag_first[node, column], view.tag_last[node, column]):
            digest = absorb(digest, np.uint64(view.tags[slot]))
    return digest


@inlined
def table_place(digests: np.ndarray, digest: np.uint64) -> tuple[int, bool]:
    """The digest's place in the table, which it claims if need be, and whether it is new."""
    digest |= np.uint64(1)
    place = int(np.int64(digest % np.uint64(len(digests))))
    while digests[place] and digests[place] != digest:
        place = (place + 1) % len(digests)
    is_new = digests[place] == 0
    digests[place] = digest
    return place, is_new
