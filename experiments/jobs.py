"""Our samplers against the simplest rivals at three jobs, as Markdown tables.

python experiments/jobs.py cover|label|find DATA_DIR [TRIALS] [DATASET ...]
"""

import sys

import numpy as np
from scipy import stats

import sampler
from sampler import make_sampler
from sampler.tasks import (
    AttributeCoverage,
    ClusterCoverage,
    Draw,
    NodeClassification,
    Regression,
    hold_out,
)

NSF = ["nsf_05020000", "nsf_07020000", "nsf_05050000", "nsf_07030000", "nsf_11090000"]
COVERED = ["facebook", *NSF, "wikispeedia", "twitch_ptbr", "twitch_engb", "twitch_de", "twitch_fr"]
COVERED += ["openflights", "reed98", "deezer_hu"]
LABELLED = ["cora", "facebook_pages", "tolokers", "cora_abstracts", "blogcatalog", "twitch_engb"]
LABELLED += ["reed98", *NSF]
GROUPED = {
    "reed98": "dorm",
    "openflights": "country",
    "wikispeedia": None,  # its one tag column
    "nsf_05020000": "awad",
    "nsf_07030000": "awad",
    "facebook": "locale",
    "deezer_hu": None,
}
RIVALS = ("walk_select", "bal", "snowball", "random_walk")


def versus(ours, theirs):
    """Our mean, theirs, and the paired difference with half its 95% interval."""
    gaps = np.subtract(ours, theirs)
    margin = stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps)
    return [f"{np.mean(ours):.3f}", f"{np.mean(theirs):.3f}", f"{gaps.mean():+z.3f} ± {margin:.3f}"]


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cover(name, graph, seeds):
    size = round(0.05 * graph.n_nodes)
    scorers = AttributeCoverage().prepare(graph), ClusterCoverage().prepare(graph)

    def scores(method, **limits):
        samples = (make_sampler(method).sample(graph, size, seed, **limits) for seed in seeds)
        draws = [Draw(graph.positions(sample.nodes)) for sample in samples]
        return np.array([[v for s in scorers for v in s(d).values.values()] for d in draws]).T

    for metric, ours, theirs in zip(
        ("tuples", "values", "clusters"), scores("scout"), scores("si"), strict=True
    ):
        show(name, metric, "si", *versus(ours, theirs))
    for budget, limits in {
        "0.1 lists a node": {"max_neighbor_queries": round(size / 10)},
        "1 list a node": {"max_neighbor_queries": size},
        "2 queries a node": {"max_queries": 2 * size},
    }.items():
        rivals = {rival: scores(rival, **limits)[0] for rival in RIVALS}
        best = max(rivals, key=lambda rival: rivals[rival].mean())
        show(name, budget, best, *versus(scores("scout", **limits)[0], rivals[best]))


def label(name, graph, seeds):
    is_regression = name in NSF
    task = Regression(use_weights=False) if is_regression else NodeClassification()
    score, hide = task.prepare(graph), task.protocol(graph).hide
    sizes = [round(0.02 * graph.n_nodes)]
    if not is_regression:
        n_classes = graph.attributes[graph.targets.classification].nunique()
        sizes = [5 * n_classes, 20 * n_classes]

    def scores(method, size, every=1):
        found = []
        for seed in seeds:
            held_out = hold_out(graph, seed=seed) if is_regression else None
            source = sampler.GraphSource(graph, held_out, hide)
            nodes = make_sampler(method).sample(source, min(size * every, source.population), seed)
            rows = graph.positions(nodes.nodes[:: len(nodes) // size][:size])
            found.append(score(Draw(rows, None, held_out, seed)).values)
        return {metric: [each[metric] for each in found] for metric in found[0]}

    for size in sizes:
        for ours, rival, every in (
            ("represent_star", "uniform", 1),
            ("represent", "non_backtracking", 10),
        ):
            mine, theirs = scores(ours, size), scores(rival, size, every)
            for metric in mine:
                show(name, size, metric, ours, *versus(mine[metric], theirs[metric]))


def a_group(name, graph, seed):
    """A value that 0.5% to 10% of the nodes have, those nodes, and one of them to start at."""
    column, rng = GROUPED[name] or graph.schema.tags[0], np.random.default_rng(seed)
    cells = graph.attributes[column].explode().dropna()
    counts = cells.value_counts()
    groups = counts.index[counts.between(max(0.005 * graph.n_nodes, 20), 0.1 * graph.n_nodes)]
    value = groups[rng.integers(len(groups))]
    members = cells.index[cells == value]
    return {column: value}, members, members[rng.integers(len(members))]


def find(name, graph, seeds):
    recalls = {}
    for seed in seeds:
        where, members, start = a_group(name, graph, seed)
        for budget, limits in {
            "free": {"max_neighbor_queries": len(members) // 4},
            "charged": {"max_queries": 2 * len(members)},
        }.items():
            for method in ("seek", "most_matching"):
                seeker = make_sampler(method, where=where)
                found = seeker.sample(graph, None, seed, start, **limits)
                recalls.setdefault((budget, method), []).append(len(found) / len(members))
    for budget in ("free", "charged"):
        show(
            name, *where, budget, *versus(recalls[budget, "seek"], recalls[budget, "most_matching"])
        )


if __name__ == "__main__":
    job, data_dir, *rest = sys.argv[1:]
    run, names = {"cover": (cover, COVERED), "label": (label, LABELLED), "find": (find, GROUPED)}[
        job
    ]
    for name in rest[1:] or names:
        graph = sampler.load_dataset(name, data_dir).largest_component()
        run(name, graph, range(int(rest[0]) if rest else 30))
