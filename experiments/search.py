"""Searches against neighbor queries alone, at equal cost. Prints the tables of docs/search.md.

The one argument is optional: `data_dir=DIR`.
"""

import sys
from collections.abc import Iterator
from typing import Any

import pandas as pd

import sampler
from sampler.study.statistics.differences import paired_differences
from sampler.tasks.attribute_coverage import AttributeCoverage
from sampler.tasks.cluster_coverage import ClusterCoverage

GRAPHS = ("facebook", "nsf_05020000", "nsf_07030000", "twitch_ptbr", "openflights", "wikispeedia")
TRIALS = 20
SIZE = 0.05
BUDGETS = {"max_neighbor_queries": 2, "max_queries": 5}  # per node of the size cap
ARMS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "search": ("search_mix", {}, {}),
    "stingy": ("search_mix", {}, {"page_size": 5, "max_pages": 1}),
    "scout": ("scout", {}, {}),
}
REFERENCES = ("scout",)
METRICS = ("tuple_coverage", "cluster_coverage_k32")


def trials(name: str, data_dir: str | None) -> Iterator[dict[str, Any]]:
    graph = sampler.load_dataset(name, data_dir).largest_component()
    cap = round(SIZE * graph.n_nodes)
    tasks = (AttributeCoverage(), ClusterCoverage())
    for arm, (method, parameters, service) in ARMS.items():
        source = sampler.GraphSource(graph, **service)
        chosen = sampler.make_sampler(method, **parameters)
        for budget, per_node in BUDGETS.items():
            for trial in range(TRIALS):
                sample = chosen.sample(source, cap, seed=trial, **{budget: per_node * cap})
                cost = sample.cost
                lists = cost.neighbor_queries + cost.search_queries
                charged = lists + cost.attribute_queries * (budget == "max_queries")
                values = {
                    "nodes": len(sample.nodes),
                    "spent": charged / (per_node * cap),
                    "searches": cost.search_queries / max(lists, 1),
                }
                for task in tasks:
                    values |= task.score(graph, sample)
                run = {"dataset": name, "task": budget, "size": SIZE, "size_nodes": cap}
                for metric, value in values.items():
                    yield run | {"sampler": arm, "trial": trial, "metric": metric, "value": value}


def differences(table: pd.DataFrame, reference: str) -> pd.DataFrame:
    """The two arms that search, minus the reference. Bold where the interval leaves out zero."""
    found = paired_differences(table, reference)
    cells = [
        ("**{}**" if row.ci_low > 0 or row.ci_high < 0 else "{}").format(
            f"{row.difference:+.3f} ± {row.ci_high - row.difference:.3f}"
        )
        for row in found.itertuples()
    ]
    found = found.assign(cell=cells, sampler=found["sampler"] + f" vs {reference}")
    return found.pivot(index="dataset", columns="sampler", values="cell")


def means(table: pd.DataFrame, metric: str, form: str) -> pd.DataFrame:
    rows = table[table["metric"] == metric]
    return rows.pivot_table("value", "dataset", "sampler")[list(ARMS)].map(form.format)


def show(title: str, cells: pd.DataFrame) -> None:
    rows = [["Graph", *cells.columns], ["---"] * (cells.shape[1] + 1)]
    rows += [[name, *cells.loc[name]] for name in GRAPHS]
    print(f"\n{title}\n", *(f"| {' | '.join(row)} |" for row in rows), sep="\n")


def main(arguments: list[str]) -> None:
    data_dir = arguments[0].removeprefix("data_dir=") if arguments else None
    table = pd.DataFrame(row for name in GRAPHS for row in trials(name, data_dir))
    for budget, part in table.groupby("task"):
        for metric, form in (("nodes", "{:.0f}"), ("spent", "{:.0%}"), ("searches", "{:.0%}")):
            show(f"{budget}: {metric}", means(part, metric, form))
        for metric in METRICS:
            gaps = [differences(part[part["metric"] == metric], arm) for arm in REFERENCES]
            levels = means(part, metric, "{:.3f}")[list(REFERENCES)]
            show(f"{budget}: {metric}", pd.concat([levels, *gaps], axis=1))


if __name__ == "__main__":
    main(sys.argv[1:])
