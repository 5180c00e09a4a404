"""CPU time and memory of the explorers and choosers.

python experiments/benchmark/choosing.py scout|million|pages|miniature [DATA_DIR]
"""

import resource
import sys
import time

import numpy as np
import pandas as pd

import sampler


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def random_edges(n_nodes, rng):
    """Ten links a node, whose far ends lean to a few hubs."""
    tails = (n_nodes * rng.random(10 * n_nodes) ** 2).astype(np.int32)
    return np.column_stack([np.arange(10 * n_nodes, dtype=np.int32) // 10, tails])


def scout():
    rng = np.random.default_rng(0)
    for n_nodes in (1000, 100_000, 1_000_000):  # the first only loads SI's kernel
        columns = {name: rng.zipf(2, n_nodes).clip(max=50) for name in "abc"}
        columns |= {name: rng.lognormal(size=n_nodes) for name in "xy"}
        graph = sampler.AttributedGraph.from_frames(
            pd.DataFrame(random_edges(n_nodes, rng)),
            pd.DataFrame(columns),
            categorical=list("abc"),
            numeric=list("xy"),
        )
        for name in ("scout", "si"):
            taken = seconds(lambda: sampler.make_sampler(name).sample(graph, 0.05))  # noqa: B023
            print(f"{name}, 5% of {n_nodes:,} nodes: {taken:.2f} s", flush=True)


def label_round(name, graph, classes):
    labels = classes.sample(100, random_state=0)
    method = sampler.make_sampler("represent_star")
    chosen = seconds(lambda: method.sample(graph, 100, labels=labels))
    predicted = seconds(lambda: sampler.predict(graph, labels))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{name}: a round of 100 {chosen:.2f} s, a prediction {predicted:.2f} s, {peak:.2f} GB")


def million():
    rng = np.random.default_rng(0)
    points = rng.standard_normal((1_000_000, 64), np.float32)
    graph = sampler.AttributedGraph.from_arrays(random_edges(len(points), rng), points)
    label_round("a million by 64", graph, pd.Series(points[:, :8].argmax(axis=1)))


def pages(data_dir=None):
    graph = sampler.load_dataset("facebook_pages", data_dir)
    label_round("facebook_pages", graph, graph.attributes[graph.targets.classification])


def miniature():
    rng = np.random.default_rng(0)
    for n_nodes in (100, 10_000, 100_000, 1_000_000):  # the first only loads the kernel
        columns = {"a": rng.zipf(2, n_nodes).clip(max=50), "x": rng.lognormal(size=n_nodes)}
        edges = pd.DataFrame(random_edges(n_nodes, rng))
        graph = sampler.AttributedGraph.from_frames(edges, pd.DataFrame(columns), categorical="a")
        taken = seconds(lambda: sampler.make_sampler("miniature").sample(graph, 0.1))  # noqa: B023
        print(f"miniature, 10% of {n_nodes:,} nodes: {taken:.2f} s", flush=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (scout, million, pages, miniature)}
    jobs[sys.argv[1]](*sys.argv[2:])
