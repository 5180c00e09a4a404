"""The base of every sampler."""

import inspect
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, ClassVar

from sampler.errors import CapabilityError
from sampler.samplers.plain import Access, draw_in_python
from sampler.samplers.sample import Sample
from sampler.sources.base import Source
from sampler.sources.meter import UNLIMITED
from sampler.sources.request import (
    Request,
    as_source,
    n_available,
    resolve_ids,
    resolve_limits,
    resolve_size,
    resolve_starts,
    seed_streams,
)

__all__ = ["Sampler", "resolve_size"]


class Sampler:
    """A sampling method. The constructor only stores parameters.

    To write one in plain Python, implement `pick`.
    """

    name: ClassVar[str] = "Sampler"
    #: "attributes", and any of the optional methods of `Source`.
    needs: ClassVar[frozenset[str]] = frozenset()
    #: Whether each node after the first is a neighbor of an earlier one, restarts apart.
    link_trace: ClassVar[bool] = True
    #: Whether a smaller sample is a prefix of a larger one from the same seed.
    nested: ClassVar[bool] = True
    #: Whether `size=None` needs no limit, because only some nodes can join a sample.
    size_is_optional: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def pick(self, access: Access) -> Iterator[Hashable]:
        """Yield nodes, from `access.start` on. Returning means that the frontier ran dry."""
        raise NotImplementedError(f"{type(self).__name__} must implement pick(self, access).")

    def sample(
        self,
        graph: Any,
        size: int | float | None = 0.05,
        seed: int | None = 0,
        start: Hashable | list[Hashable] = None,
        *,
        exclude: Iterable[Hashable] | None = None,
        given: Iterable[Hashable] | Sample | None = None,
        max_neighbor_queries: int | None = None,
        max_attribute_queries: int | None = None,
        max_queries: int | None = None,
    ) -> Sample:
        """Draw a sample.

        Parameters
        ----------
        graph
            An `AttributedGraph`, a networkx or igraph graph, or a `Source`.
        size
            A count (int) or a share (float). With a limit, None asks for all that it pays for.
        seed
            The same seed gives the same sample.
        start
            The node to begin at, or a list of them. The default is a random node.
        exclude
            Ids that may be passed through, but never join the sample.
        given
            Ids, or a `Sample`, that you hold already. They count as covered, and are not returned.
        max_neighbor_queries, max_attribute_queries, max_queries
            The run stops before a query that would pass a limit. `max_queries` counts lists,
            profiles and search pages together.

        Returns
        -------
        Sample
            The nodes in order, with their cost. If it is short, `stop_reason` says why.
        """
        source = as_source(graph)
        self.check_params()
        self.check_source(source)
        limits = resolve_limits(
            max_neighbor_queries=max_neighbor_queries,
            max_attribute_queries=max_attribute_queries,
            max_queries=max_queries,
        )
        exclude, given = (
            resolve_ids(source, "exclude", exclude),
            resolve_ids(source, "given", given),
        )
        available = n_available(source, exclude + given)
        if size is None and (self.size_is_optional or min(limits.values()) < UNLIMITED):
            size = UNLIMITED if available is None else max(available, 1)
        count = resolve_size(resolve_size(size, source.population), available)
        start_draw, stream = seed_streams(seed)
        starts = resolve_starts(source, start, start_draw)
        request = Request(count, stream, starts, **limits, exclude=exclude, given=given)
        return self._draw(source, request)

    def get_params(self) -> dict[str, Any]:
        names = inspect.signature(type(self)).parameters
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    def check_params(self) -> None:
        """Raise `ParameterError` for a parameter that is out of range."""

    def check_source(self, source: Source) -> None:
        """Raise `CapabilityError` unless the source offers all that this sampler needs."""
        if "attributes" in self.needs and not source.schema.columns:
            raise CapabilityError(
                f"{self.name} chooses nodes by their attributes, and this graph has none. Name "
                "categorical, numeric or tag columns, or use a sampler such as random_walk."
            )
        lacking = sorted(self.needs - {"attributes"} - source.capabilities)
        if lacking:
            raise CapabilityError(
                f"{self.name} needs {' and '.join(lacking)}, which this source does not offer. "
                "Use a link-trace sampler such as si or random_walk."
            )

    def _draw(self, source: Source, request: Request) -> Sample:
        return draw_in_python(self.pick, source, request, self.needs)
