"""One row of against.py, for whichever `sampler` is on the path: against_jobs.py ROW DATA OUT.

It prints CPU seconds and wall seconds. A study writes to the folder OUT.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from graphs import generate
from timing import SHARE

import sampler
from sampler.tasks import Structure

REPEATS = 7
WALK_NODES = 5_000
BASELINES = "bal random_walk mhrw snowball forest_fire expansion edge uniform"
# One of each kind of graph in the paper's experiments.
PAPER_GRAPHS = "facebook nsf_05020000 twitch_ptbr openflights_numeric wikispeedia"


class PlainWalk(sampler.Sampler):
    """A random walk as a user would write it."""

    def pick(self, access: Any) -> Iterator[Hashable]:
        node = access.start
        while True:
            if node not in access.taken:
                yield node
            neighbors = access.neighbors(node)
            node = neighbors[access.rng.integers(len(neighbors))]


def generated(name: str) -> sampler.AttributedGraph:
    edges, nodes = generate(name)
    return sampler.AttributedGraph.from_frames(pd.DataFrame(edges), nodes)


def clocks() -> np.ndarray:
    """CPU seconds, with those of child processes that have ended, and wall seconds."""
    children = os.times().children_user + os.times().children_system
    return np.array([time.process_time() + children, time.perf_counter()])


def sampling(method: Any, graph: sampler.AttributedGraph, size: float = SHARE) -> np.ndarray:
    """The median over seeds, after a first sample that loads the kernels."""
    chosen = sampler.make_sampler(method) if isinstance(method, str) else method
    chosen.sample(graph, 2, seed=0)
    times = []
    for seed in range(REPEATS):
        began = clocks()
        chosen.sample(graph, size, seed=seed)
        times.append(clocks() - began)
    return np.median(times, axis=0)


def compile_kernels(names: str, graphs: list[sampler.AttributedGraph]) -> None:
    """Fill the cache of kernels. SI compiles once for each mix of kinds of columns."""
    edges, nodes = generate("mixed_20k")
    few = pd.DataFrame(edges[edges.max(axis=1) < 999])
    mixes = (nodes, nodes.filter(like="category"), nodes.filter(like="number"))
    for graph in [*graphs, *(sampler.AttributedGraph.from_frames(few, mix[:999]) for mix in mixes)]:
        for name in f"{names} {BASELINES}".split():
            sample = sampler.make_sampler(name).sample(graph, 10, seed=0)
    Structure().score(graph, sample)


def study(out: str, *overrides: str) -> np.ndarray:
    """A whole `sampler run` in one process, from its start to its report."""
    command = [sys.executable, "-m", "sampler", "run", "workers=1", f"output_dir={out}"]
    began = clocks()
    subprocess.run([*command, *overrides], stdout=sys.stderr, check=True)
    return clocks() - began


def paper_quick(data: str, out: str) -> np.ndarray:
    graphs = [sampler.load_dataset(name, data) for name in PAPER_GRAPHS.split()]
    compile_kernels("si si_star si_delta", graphs)
    return study(out, "experiment=paper", "profile=quick", f"data_dir={data}")


def default_study(_: str, out: str) -> np.ndarray:
    compile_kernels("si scout represent", [])
    return study(out)


def plain_over_compiled(*_: str) -> np.ndarray:
    """A ratio of times, unlike the other rows."""
    graph = generated("mixed_30k")
    return sampling(PlainWalk(), graph, WALK_NODES) / sampling("random_walk", graph, WALK_NODES)


JOBS: dict[str, Callable[[str, str], np.ndarray]] = {
    "paper_quick": paper_quick,
    "default_study": default_study,
    "si_mixed_300k": lambda *_: sampling("si", generated("mixed_300k")),
    "si_mixed_20k": lambda *_: sampling("si", generated("mixed_20k")),
    "scout_twitch_de": lambda data, _: sampling("scout", sampler.load_dataset("twitch_de", data)),
    "plain_over_compiled_walk": plain_over_compiled,
}

if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]](*sys.argv[2:]).tolist()))
