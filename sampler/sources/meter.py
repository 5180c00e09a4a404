"""What a run has spent, and what it may still spend.

Kernels compile these same functions, and hold a record with the fields of `Meter`.
"""

from dataclasses import dataclass

UNLIMITED = 2**62

NEIGHBOR_BUDGET_SPENT = "the budget of neighbor queries is spent"
ATTRIBUTE_BUDGET_SPENT = "the budget of attribute queries is spent"
BUDGET_SPENT = "the budget of queries is spent"
FRONTIER_DRY = "the frontier ran dry and the source has no random node to restart from"
NO_NEW_NODE = "the source's random nodes are all in the sample already"

#: Steps without a new node after which a walk is moved on.
PATIENCE = 50_000
#: Random draws per node taken, after which a source is taken to have no other node.
TRIES_PER_NODE = 64


class Stop(Exception):
    """Ends a run. Its argument is the reason for a short sample, if the sample is short."""


@dataclass
class Meter:
    max_neighbor_queries: int = UNLIMITED
    max_attribute_queries: int = UNLIMITED
    max_queries: int = UNLIMITED
    neighbor_queries: int = 0
    attribute_queries: int = 0
    random_queries: int = 0
    search_queries: int = 0
    restarts: int = 0
    jumps: int = 0


TRACE_COLUMNS = (
    "neighbor_queries",
    "attribute_queries",
    "random_queries",
    "search_queries",
    "restarts",
    "jumps",
)


def totals(meter: Meter) -> tuple[int, int, int, int, int, int]:
    """The values of `TRACE_COLUMNS`."""
    return (
        meter.neighbor_queries,
        meter.attribute_queries,
        meter.random_queries,
        meter.search_queries,
        meter.restarts,
        meter.jumps,
    )


def lists_bought(meter: Meter) -> int:
    """A page of search results is a list too, and is paid for like a list of neighbors."""
    return meter.neighbor_queries + meter.search_queries


def queries_left(meter: Meter) -> int:
    """Under the limit on lists and attributes together."""
    return meter.max_queries - lists_bought(meter) - meter.attribute_queries


def lists_left(meter: Meter) -> int:
    return min(meter.max_neighbor_queries - lists_bought(meter), queries_left(meter))


def rows_left(meter: Meter) -> int:
    return min(meter.max_attribute_queries - meter.attribute_queries, queries_left(meter))


def afford_list(meter: Meter) -> None:
    if lists_bought(meter) == meter.max_neighbor_queries:
        raise Stop(NEIGHBOR_BUDGET_SPENT)
    if not queries_left(meter):
        raise Stop(BUDGET_SPENT)


def afford_rows(meter: Meter, count: int) -> None:
    if meter.attribute_queries + count > meter.max_attribute_queries:
        raise Stop(ATTRIBUTE_BUDGET_SPENT)
    if count > queries_left(meter):
        raise Stop(BUDGET_SPENT)


def count_restart(meter: Meter, can_restart: bool) -> None:
    if not can_restart:
        raise Stop(FRONTIER_DRY)
    meter.restarts += 1
