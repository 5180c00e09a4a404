"""How often intervals hold the truth, and the error of each way to estimate, as Markdown.

python experiments/estimates.py DATA_DIR [TRIALS] [DATASET ...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import sampler
from sampler.estimates.surroundings import Surroundings
from sampler.estimates.values import declared_kind, indicators
from sampler.graph.features import as_numbers

DATASETS = ["twitch_de", "twitch_engb", "twitch_fr", "twitch_ptbr", "blogcatalog", "reed98"]
DATASETS += ["tolokers", "wikispeedia", "deezer_hu", "facebook_pages", "openflights", "facebook"]
DATASETS += ["cora", "cora_abstracts", "nsf_05020000", "nsf_05050000", "nsf_07020000"]
DATASETS += ["nsf_07030000", "nsf_11090000"]
METHODS = {
    "random_walk": sampler.make_sampler("random_walk"),
    "poll": sampler.make_sampler("poll"),
    "poll without degrees": sampler.make_sampler("poll", degree=False),
    "uniform": sampler.make_sampler("uniform"),
    "random_walk, size unknown": sampler.make_sampler("random_walk"),
}
SIZES = (0.05, 0.1)
#: Intervals for rarer values nearly always hold, and would flatter the count.
LEAST_SHARE = 0.05


def truths(graph):
    schema, found = graph.schema, {}
    for name in filter(None, {*schema.discrete, *schema.numeric, graph.targets.classification}):
        cells, kind = graph.attributes[name], declared_kind(graph, name)
        if kind == "numeric":
            found[name] = {"mean": np.nanmean(as_numbers(cells))}
            continue
        matrix, labels = indicators(cells, kind)
        shares = dict(zip(labels, matrix.mean(axis=0), strict=True))
        least = min(LEAST_SHARE, max(shares.values()))
        found[name] = {label: share for label, share in shares.items() if share >= least}
    return found


def as_from_a_live_network(sample):
    """Without the graph's size and components, which a crawler is not told."""
    around = Surroundings(sample.design.around.neighbors, population=None)
    return replace(sample, design=replace(sample.design, around=around))


def trials(data_dir, n_trials, name):
    graph, rows = sampler.load_dataset(name, data_dir=data_dir), []
    truth = truths(graph)
    for method, drawer in METHODS.items():
        for seed in range(n_trials):
            largest = drawer.sample(graph, max(SIZES), seed)
            if method.endswith("size unknown"):
                largest = as_from_a_live_network(largest)
            for size in SIZES:
                sample = largest.head(round(size * graph.n_nodes))
                for column, values in truth.items():
                    table = sample.estimate(column)
                    found = dict(zip(table.index, table.to_numpy()[:, :3].tolist(), strict=True))
                    unseen = [np.nan if table["estimate"].isna().all() else 0, np.nan, np.nan]
                    rows += [
                        (name, method, size, f"{column} {value}", true, *found.get(value, unseen))
                        for value, true in values.items()
                    ]
    names = ["graph", "method", "size", "quantity", "truth", "estimate", "low", "high"]
    return pd.DataFrame(rows, columns=names)


def summary(rows):
    rows = rows.assign(
        given=rows["low"].notna(),
        holds=rows["truth"].between(rows["low"], rows["high"]).where(rows["low"].notna()),
        width=rows["high"] - rows["low"],
        square=(rows["estimate"] - rows["truth"]) ** 2,
    ).astype({"holds": float})
    keys = ["graph", "size", "method"]
    each = rows.groupby([*keys, "quantity"], sort=False)[["width", "square"]].mean()
    error = np.sqrt(each["square"])
    walk = error.xs("random_walk", level="method").reindex(error.index.droplevel("method"))
    ratios = pd.DataFrame({"width": each["width"] / (3.92 * error), "error": error / walk.values})
    counts = rows.groupby(keys, sort=False)[["given", "holds"]].mean()
    return counts.join(ratios.groupby(keys).mean())


if __name__ == "__main__":
    data_dir, n_trials, *names = sys.argv[1:] + ["200"] * (len(sys.argv) == 2)
    print("| Graph | Size | Method | Given | Hold | Width | Error |\n|---|--:|---|--:|--:|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for rows in pool.map(partial(trials, data_dir, int(n_trials)), names or DATASETS):
            for (graph, size, method), row in summary(rows).sort_index(level="size").iterrows():
                cells = " | ".join("" if np.isnan(cell) else f"{cell:.3f}" for cell in row)
                print(f"| {graph} | {size:.0%} | {method} | {cells} |", flush=True)
