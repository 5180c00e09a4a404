"""Diffusion sampling."""

from dataclasses import dataclass

from sampler.kernels.compilation import kernel
from sampler.kernels.driver import Launch
from sampler.kernels.run import (
    Run,
    frontier_node,
    has_frontier,
    is_taken,
    keep_edge,
    oldest_open_node,
    random_taken,
    restart,
    start_node,
    take,
)
from sampler.samplers.compiled import CompiledSampler
from sampler.samplers.walks.steps import degree, random_neighbor
from sampler.sources.meter import PATIENCE


@dataclass
class Diffusion(CompiledSampler):
    """A uniform sampled node passes to a uniform neighbor, which joins if it is new.

    Rozemberczki and Sarkar, "Fast sequence-based embedding with diffusion graphs", CompleNet 2018.
    """

    name = "diffusion"

    def prepare(self, run: Run) -> Launch:
        return (_diffuse,)


class DiffusionTree(Diffusion):
    """Diffusion whose `edges` are only those along which it spread."""

    name = "diffusion_tree"
    keeps_edges = True


@kernel
def _diffuse(run: Run) -> None:
    take(run, start_node(run))
    misses = 0
    while True:
        source = random_taken(run)
        node = random_neighbor(run, source) if degree(run, source) else source
        if is_taken(run, node):
            misses += 1
            if not has_frontier(run):
                take(run, restart(run))
                continue
            if misses < PATIENCE:
                continue
            run.graph.meter.jumps += 1
            node = frontier_node(run)
            source = oldest_open_node(run)
        keep_edge(run, source, node)
        take(run, node)
        misses = 0
