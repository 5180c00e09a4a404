"""The non-backtracking random walk."""

from dataclasses import dataclass

from sampler.kernels.compilation import inlined, kernel
from sampler.kernels.driver import Launch
from sampler.kernels.run import Run, start_node
from sampler.samplers.walks.steps import arrive, degree, random_neighbor
from sampler.samplers.walks.visits import Visits, WeightedWalk, new_visits, visit


@dataclass
class NonBacktracking(WeightedWalk):
    """Walk at random, but never straight back unless there is no other way.

    In the long run it visits each node as often as a simple walk does, so a node's weight is its
    number of visits divided by its degree. It wastes fewer steps on nodes that it has seen.

    Little Ball of Fur's counterpart is `NonBackTrackingRandomWalkSampler`.

    References
    ----------
    Lee, Xu and Eun, "Beyond random walk and Metropolis-Hastings samplers", SIGMETRICS 2012.

    Examples
    --------
    On a path, the walk keeps to the direction of its first step.

    >>> import networkx as nx
    >>> from sampler.samplers import NonBacktracking
    >>> sample = NonBacktracking().sample(nx.path_graph(100), size=6, start=50)
    >>> [abs(node - 50) for node in sample.nodes]
    [0, 1, 2, 3, 4, 5]
    """

    name = "non_backtracking"

    def prepare(self, run: Run) -> Launch:
        return _walk, new_visits(run)


@inlined
def step_on(run: Run, visits: Visits, node: int, previous: int) -> tuple[int, int]:
    """Visit the node. Returns the next one, and the one not to go back to from there."""
    visit(run, visits, node, 1 / max(degree(run, node), 1))
    detour = arrive(run, node)
    if detour >= 0:
        return detour, -1
    following = random_neighbor(run, node)
    while following == previous and degree(run, node) > 1:
        following = random_neighbor(run, node)
    return following, node


@kernel
def _walk(run: Run, visits: Visits) -> None:
    node, previous = start_node(run), -1
    while True:
        node, previous = step_on(run, visits, node, previous)
