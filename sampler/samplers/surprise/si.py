"""SI, the surprise sampler, and the paper's three variants of it."""

from dataclasses import dataclass
from typing import ClassVar

from sampler.checks import require_number
from sampler.errors import unknown_name
from sampler.kernels.driver import Launch, node_array
from sampler.kernels.run import Run
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.surprise.candidates import AGGREGATES, new_candidates
from sampler.samplers.surprise.search import search


@dataclass
class SI(CompiledSampler):
    """Adds the frontier node whose unsampled neighborhood is most surprising, given the sample.

    A category's surprise is -ln p / ||ln p|| under the sample's shares p. A vector of numbers has
    the squared standardized distance to its nearest sampled node. With both kinds, each pick is
    drawn uniformly from the Pareto front of the two.

    Kumar and Sundaram, "Attribute-guided network sampling mechanisms", ACM TKDD,
    doi:10.1145/3441445.

    Parameters
    ----------
    refresh
        The scales are recomputed each time the sample has grown by this factor. 1 is the paper's
        rule to the letter, and rescores the whole frontier at every step.
    aggregate
        How distances combine over a neighborhood: "mean", "max" or "min".

    >>> import networkx as nx
    >>> star = nx.star_graph(5)
    >>> nx.set_node_attributes(star, {n: "rare" if n == 4 else "common" for n in star}, "kind")
    >>> SI().sample(star, size=2, start=0).nodes
    [0, 4]
    """

    name = "si"
    needs = frozenset({"attributes"})
    _look_ahead: ClassVar[bool] = True
    _whole_neighborhood: ClassVar[bool] = False

    refresh: float = 1.25
    aggregate: str = "mean"

    def check_params(self) -> None:
        require_number("refresh", self.refresh, 1, below=True)
        if self.aggregate not in AGGREGATES:
            raise unknown_name("aggregate", self.aggregate, AGGREGATES)

    def prepare(self, run: Run) -> Launch:
        return (
            search,
            new_candidates(run.graph, len(run.order), self._look_ahead, self.aggregate),
            node_array(run),
            float(self.refresh),
            "all_nodes" in self.needs,
            self._whole_neighborhood,
        )


class BAL(SI):
    """SI without look-ahead: each frontier node is scored alone."""

    name = "bal"
    _look_ahead = False


class SIStar(SI):
    """SI with random access: every unsampled node is a candidate, scored alone."""

    name = "si_star"
    needs = frozenset({"attributes", "all_nodes"})
    link_trace = False
    _look_ahead = False


class SIDelta(SI):
    """SI that adds the winner's unsampled neighbors along with it, in random order."""

    name = "si_delta"
    _whole_neighborhood = True
