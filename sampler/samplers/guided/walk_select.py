"""The hardest cheap baseline: a walk, and then the best choice among all that it saw."""

from dataclasses import dataclass

import numpy as np

from sampler.checks import require_number
from sampler.kernels.compilation import inlined, kernel, routine
from sampler.kernels.driver import Launch
from sampler.kernels.heap import heap_top
from sampler.kernels.primitives import uniform
from sampler.kernels.run import Run, start_node
from sampler.kernels.view import (
    EXCLUDED,
    QUERIED,
    View,
    random_node,
)
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.guided.looking import look_around, notice_alone
from sampler.samplers.guided.metric import add_point
from sampler.samplers.guided.ranking import (
    HOPS,
    KEY,
    N_SEEN,
    SIGHTINGS,
    Survey,
    most_wanted,
    new_survey,
)
from sampler.samplers.guided.search import admit, rescale_and_rank
from sampler.samplers.guided.weights import survey_weights
from sampler.samplers.sample import WeightParts
from sampler.samplers.walks.steps import degree, random_neighbor
from sampler.sources.meter import (
    BUDGET_SPENT,
    FRONTIER_DRY,
    PATIENCE,
    TRIES_PER_NODE,
    Stop,
    queries_left,
)


@dataclass
class WalkSelect(CompiledSampler):
    """Walks for `queries_per_node * size` neighbor queries, reading every neighbor's attributes.

    It then takes, from all nodes seen, the most novel by scout's measure again and again, and
    weighs them as scout does. The sample need not be connected. A query limit shortens the walk,
    not the sample. The walk's length depends on the size, so samples are not prefixes.
    """

    name = "walk_select"
    needs = frozenset({"attributes"})
    link_trace = False
    nested = False
    weighted = True
    weights_need_symmetry = False

    queries_per_node: float = 2.0

    def check_params(self) -> None:
        require_number("queries_per_node", self.queries_per_node, 0, below=True)

    def prepare(self, run: Run) -> Launch:
        return (
            _choose,
            new_survey(run.graph, len(run.order), 1.0, 0.0),
            float(self.queries_per_node),
        )

    def weigh(self, run: Run, arguments: Launch, drawn: np.ndarray) -> WeightParts:
        return WeightParts(np.arange(len(drawn)), survey_weights(run.graph, arguments[0], drawn))


@inlined
def _affordable(view: View) -> int:
    """How many nodes can still be read after one more neighbor query."""
    if view.meter.neighbor_queries == view.meter.max_neighbor_queries:
        return 0
    return min(
        view.meter.max_attribute_queries - view.meter.attribute_queries,
        queries_left(view.meter) - 1,
    )


@inlined
def _unseen_node(run: Run, survey: Survey) -> int:
    for _ in range(TRIES_PER_NODE * survey.state[N_SEEN] * run.state.can_restart):
        node = random_node(run.graph, uniform(run.rng))
        if not survey.facts[node, SIGHTINGS]:
            run.graph.meter.restarts += 1
            notice_alone(run, survey, node)
            return node
    return -1


@routine
def _walk(run: Run, survey: Survey, queries: float) -> None:
    view, node = run.graph, start_node(run)
    notice_alone(run, survey, node)
    stall = counted = eligible = 0
    while node >= 0 and _affordable(view) > 0:
        for other in survey.seen[counted : survey.state[N_SEEN]]:
            counted, eligible = counted + 1, eligible + (view.marks[other] & EXCLUDED == 0)
        enough = eligible >= run.state.wanted
        if enough and view.meter.neighbor_queries + 1 > queries:
            return
        stall += 1
        if not view.marks[node] & QUERIED:
            look_around(run, survey, node, _affordable(view))
            stall = 0
        elif heap_top(survey.unexplored) < 0:
            node = -1 if enough else _unseen_node(run, survey)
        elif stall >= PATIENCE or not degree(run, node):
            node = heap_top(survey.unexplored)
        else:
            node = random_neighbor(run, node)


@kernel
def _choose(run: Run, survey: Survey, queries_per_node: float) -> None:
    _walk(run, survey, queries_per_node * run.state.wanted)
    for node in survey.seen[: survey.state[N_SEEN]]:
        # Nearly equal keys turn scout's draw into the maximum, and still break ties at random.
        survey.facts[node, HOPS], survey.scores[node, KEY] = 1, 1 + 1e-9 * survey.scores[node, KEY]
    rescale_and_rank(run, survey)
    while heap_top(survey.wanted) >= 0:
        node = most_wanted(run.graph, survey)
        admit(run, survey, node)
        add_point(run.graph, survey.metric, node)
    if _affordable(run.graph) > 0:
        raise Stop(FRONTIER_DRY)
    raise Stop(BUDGET_SPENT)
