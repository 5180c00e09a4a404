"""The pictures of the README and of the four guides: our samplers against their simplest rivals.

python experiments/pictures.py DATA_DIR [TRIALS]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from jobs import a_group
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, ScalarFormatter

import sampler
from sampler import make_sampler
from sampler.tasks import AttributeCoverage, Draw, Estimation, NodeClassification

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "img"
LOOKS = [("#D55E00", "o"), ("#E69F00", "s"), ("#0072B2", "^"), ("#000000", "v")]


def cover(graph, seeds):
    score, size = AttributeCoverage().prepare(graph), round(0.05 * graph.n_nodes)
    for name in ("scout", "bal", "random_walk", "si"):
        for lists in (10, 30, 100, 300):
            for seed in seeds:
                sample = make_sampler(name).sample(graph, size, seed, max_neighbor_queries=lists)
                draw = Draw(graph.positions(sample.nodes))
                yield name, lists, score(draw).values["tuple_coverage"]


def label(graph, seeds):
    task = NodeClassification()
    score, source = task.prepare(graph), sampler.GraphSource(graph, hide=task.protocol(graph).hide)
    for name in ("represent_star", "represent", "random_walk", "uniform"):
        every = 10 if name == "random_walk" else 1  # as many queries as represent makes
        for size in (15, 30, 60, 120):
            for seed in seeds:
                nodes = make_sampler(name).sample(source, size * every, seed).nodes[::every]
                yield name, size, score(Draw(graph.positions(nodes), seed=seed)).values["accuracy"]


def find(graph, seeds, name):
    for seed in seeds:
        where, members, start = a_group(name, graph, seed)
        for budget in (1, 2, 4, 8):
            for method in ("seek", "most_matching", "snowball"):
                drawer = make_sampler(method, **{} if method == "snowball" else {"where": where})
                found = drawer.sample(graph, None, seed, start, max_queries=budget * len(members))
                yield method, budget, members.isin(found.nodes).mean()


def estimate(graph, seeds):
    score = Estimation().prepare(graph)
    methods = {
        "poll": make_sampler("poll"),
        "poll without degrees": make_sampler("poll", degree=False),
        "random_walk": make_sampler("random_walk"),
        "uniform": make_sampler("uniform"),
    }
    for name, method in methods.items():
        for seed in seeds:
            largest = method.sample(graph, 400, seed)
            for size in (50, 100, 200, 400):
                sample = largest.head(size)
                draw = Draw(graph.positions(sample.nodes), sample=sample)
                yield name, size, score(draw).values["estimation_error"]


JOBS = {
    "cover": (cover, "Neighbor queries", "Combinations covered"),
    "label": (label, "Nodes labelled", "Accuracy"),
    "find": (find, "Queries for each member", "Share of the group found"),
    "estimate": (estimate, "Nodes drawn", "Error of a share"),
}
GRAPHS = {
    "cover": ("openflights", "nsf_07030000", "facebook"),
    "label": ("cora", "cora_abstracts", "blogcatalog"),
    "find": ("openflights", "reed98", "facebook"),
    "estimate": ("twitch_de", "blogcatalog", "cora"),
}


def measure(data_dir, trials, panel):
    job, name = panel
    graph = sampler.load_dataset(name, data_dir).largest_component()
    run = partial(find, name=name) if job == "find" else JOBS[job][0]
    return pd.DataFrame(run(graph, range(trials)), columns=["sampler", "x", "score"])


def draw(axes, job, title, rows):
    for (name, curve), (color, marker) in zip(
        rows.groupby("sampler", sort=False), LOOKS, strict=False
    ):
        points = curve.groupby("x")["score"]
        mean, margin = points.mean(), 1.96 * points.sem()
        axes.plot(mean, color=color, marker=marker, markersize=4, label=name)
        axes.fill_between(mean.index, mean - margin, mean + margin, color=color, alpha=0.13, lw=0)
    axes.set(title=title, xlabel=JOBS[job][1], ylabel=JOBS[job][2], xscale="log")
    axes.set_xticks(np.unique(rows["x"]))
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_locator=NullLocator())
    axes.spines[["top", "right"]].set_visible(False)


def main(data_dir, trials="30"):
    panels = [(job, name) for job, names in GRAPHS.items() for name in names]
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(measure, data_dir, int(trials)), panels)
        rows = dict(zip(panels, measured, strict=True))
    overview = Figure(figsize=(8, 6), layout="constrained")
    for corner, (job, names) in zip(overview.subplots(2, 2).flat, GRAPHS.items(), strict=True):
        draw(corner, job, f"{job.capitalize()}: {names[0]}", rows[job, names[0]])
        corner.legend(frameon=False, fontsize=9)
        figure = Figure(figsize=(8, 3), layout="constrained")
        for axes, name in zip(figure.subplots(1, 3), names, strict=True):
            draw(axes, job, name, rows[job, name])
            axes.yaxis.label.set_visible(name == names[0])
        handles = axes.get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=4, frameon=False)
        figure.savefig(FOLDER / f"{job}.png", dpi=130)
    overview.savefig(FOLDER / "jobs.png", dpi=130)


if __name__ == "__main__":
    main(*sys.argv[1:])
