"""Whether the chances that a method rests on held in a run."""

from collections.abc import Callable

import numpy as np

from sampler.estimates.designs import Design, Spoiled, Walked, WeightParts
from sampler.estimates.surroundings import InGraph, Surroundings
from sampler.sources.base import Source
from sampler.sources.meter import TRACE_COLUMNS
from sampler.sources.request import Request

ASYMMETRIC = (
    "links are not mutual in this source, so visits say nothing about a node's share; "
    "use poll, on a source that also lists incoming links"
)
PARTIAL_LISTS = (
    "some lists were cut, hidden or failed, so the degrees that weights need are wrong; use poll"
)
SEVERAL_STARTS = "walks from several chosen starts lean toward those starts"
GIVEN = "the given nodes are left out, so this sample stands only for the rest; draw one whole"


def in_reach(source: Source) -> str:
    """The nodes that a walk stands for if it keeps off the closed ones."""
    return f"{source.open_nodes or 'nodes with whole lists'}, as far as links among them lead"


def walk_design(
    source: Source,
    request: Request,
    is_symmetric: bool,
    totals: np.ndarray,
    parts: WeightParts,
    around: Callable[[], Surroundings | InGraph],
) -> Design:
    """`totals` is the sample's trace. `around` is called only if the chances held."""
    for has_failed, reason in (
        (source.directed, ASYMMETRIC),
        (source.has_partial_lists, PARTIAL_LISTS),
        (not is_symmetric, ASYMMETRIC),
    ):
        if has_failed:
            return Spoiled(reason)
    return balanced_design(request, totals, parts, around)


def balanced_design(
    request: Request,
    totals: np.ndarray,
    parts: WeightParts,
    around: Callable[[], Surroundings | InGraph],
) -> Design:
    """For a walk that could have taken each of its steps back."""
    for has_failed, reason in (
        (len(request.starts) > 1, SEVERAL_STARTS),
        (request.given, GIVEN),
        (not len(totals), "the sample is empty"),
    ):
        if has_failed:
            return Spoiled(reason)
    restarts = totals[:, TRACE_COLUMNS.index("restarts")]
    return Walked(len(totals), parts, around(), restarted_at=int(np.searchsorted(restarts, 1)))
