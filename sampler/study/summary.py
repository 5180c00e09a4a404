"""Means over trials with 95% intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sampler import samplers
from sampler.study.records.record import COSTS

KEYS = ["dataset", "sampler", "size", "size_nodes", "task", "metric"]
CURVE = ["dataset", "task", "metric", "sampler"]
BOTH_QUERIES = "neighbor_and_attribute_queries"
HEADLINE_SHARE = 0.05


def summarize(table: pd.DataFrame) -> pd.DataFrame:
    """Student's t interval of each mean. `trials` counts those that gave a value."""
    groups = table.groupby(KEYS, sort=False)
    summary = groups["value"].agg(mean="mean", trials="count")
    # In a unit of each group's own, so that huge or tiny scores can be squared.
    values, group = table["value"].to_numpy(float), groups.ngroup().to_numpy()
    exponents = np.frexp(pd.Series(np.abs(values)).groupby(group).max().to_numpy())[1]
    small = pd.Series(np.ldexp(values, -exponents[group]))
    error = np.ldexp(small.groupby(group).sem().to_numpy(), exponents)
    half = stdtrit(summary["trials"] - 1, 0.975) * error
    summary.insert(1, "ci_low", summary["mean"] - half)
    summary.insert(2, "ci_high", summary["mean"] + half)
    summary["ceiling"] = groups["ceiling"].mean()
    summary = summary.join(groups[["n_nodes", *COSTS]].mean())
    summary[BOTH_QUERIES] = summary["neighbor_queries"] + summary["attribute_queries"]
    return summary.reset_index()


def random_access(rows: pd.DataFrame) -> set[str]:
    """The samplers in these summary rows that reach nodes without following links."""
    unlinked = (rows["neighbor_queries"] == 0) & (rows["n_nodes"] > 1)
    return set(rows.loc[unlinked | (rows["random_queries"] > 0), "sampler"])


def beyond_links(rows: pd.DataFrame, methods: Mapping[str, str]) -> set[str]:
    """The samplers in these summary rows that use random access, search or the whole graph."""
    built_in = (getattr(samplers, name) for name in samplers.__all__)
    whole = {cls.name for cls in built_in if "all_nodes" in getattr(cls, "needs", ())}
    others = rows["sampler"].map(methods).isin(whole) | (rows["search_queries"] > 0)
    return random_access(rows) | set(rows.loc[others, "sampler"])


def headline_rows(summary: pd.DataFrame, graph_nodes: Mapping[str, int]) -> pd.DataFrame:
    """Each curve's row at the size nearest to 5%, with that size as a `share` of the graph."""
    whole = summary["dataset"].map(graph_nodes).astype(float)
    rows = summary.assign(share=summary["size_nodes"] / whole)
    rows["distance"] = (rows["share"] - HEADLINE_SHARE).abs().round(12)
    nearest = rows.sort_values(["distance", "size_nodes", "size"]).drop_duplicates(CURVE)
    return nearest.sort_index().drop(columns="distance")
