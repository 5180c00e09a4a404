"""Scout: more content than SI finds, for at most two neighbor queries per node."""

from dataclasses import dataclass

import numpy as np

from sampler.checks import require_number, require_whole
from sampler.kernels.driver import Launch
from sampler.kernels.run import Run
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.guided.ranking import new_survey
from sampler.samplers.guided.search import search
from sampler.samplers.guided.weights import survey_weights
from sampler.samplers.sample import WeightParts


@dataclass
class Scout(CompiledSampler):
    """Draws nodes by how far they lie from the sample, over all attributes at once.

    A node's novelty is its squared distance to the nearest sampled node, plus `bonus` if its
    combination of discrete values is new. It is drawn with odds (novelty / hops^2)^2 through a
    fixed reservoir key, and reached along the shortest known path. Weights say how many nodes
    each sampled one stands for. docs/scout.md has the details and the evidence.

    Parameters
    ----------
    look_ahead
        Neighbor queries per sampled node that go to unsampled nodes, beyond the one for itself.
    bonus
        The worth of a new combination. One differing category is worth 0.5.
    structure
        The weight of degree and clustering as two further numeric attributes; 0 leaves them out.
    max_neighbors
        The most new neighbors to read from one list. Lower it where each profile costs a request.

    >>> import networkx as nx
    >>> star = nx.star_graph(5)
    >>> nx.set_node_attributes(star, {n: "rare" if n == 4 else "common" for n in star}, "kind")
    >>> sample = Scout().sample(star, size=2, start=0)
    >>> sample.nodes, bool(sample.weights[0] > sample.weights[1])
    ([0, 4], True)
    """

    name = "scout"
    needs = frozenset({"attributes"})
    nested = False  # its nodes are prefixes, but its weights rest on all that the run saw
    weighted = True
    weights_need_symmetry = False

    look_ahead: float = 1.0
    bonus: float = 1.0
    structure: float = 0.0
    max_neighbors: int = 2000

    def check_params(self) -> None:
        require_number("look_ahead", self.look_ahead, 0, below=True)
        require_number("bonus", self.bonus, 0, 1e6)
        require_number("structure", self.structure, 0, 1e3)
        require_whole("max_neighbors", self.max_neighbors, 1)

    def prepare(self, run: Run) -> Launch:
        survey = new_survey(run.graph, len(run.order), float(self.bonus), float(self.structure))
        return search, survey, float(self.look_ahead), int(self.max_neighbors)

    def weigh(self, run: Run, arguments: Launch, drawn: np.ndarray) -> WeightParts:
        return WeightParts(np.arange(len(drawn)), survey_weights(run.graph, arguments[0], drawn))
