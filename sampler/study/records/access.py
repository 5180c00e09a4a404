"""How much of a graph a sampler may reach, which decides whom it can fairly be compared with."""

from collections.abc import Collection

LINKS, SEARCH, RANDOM, WHOLE = ACCESS = ("links", "search", "random access", "whole graph")


def access_of(needs: Collection[str]) -> str:
    """From what a sampler declares. A restart is open to all, and does not count."""
    if "all_nodes" in needs:
        return WHOLE
    if "random_node" in needs or "random_edge" in needs:
        return RANDOM
    return SEARCH if "search" in needs else LINKS
