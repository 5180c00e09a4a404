"""Airports, linked where an airline flies between them."""

from pathlib import Path

import pandas as pd

from sampler.graph.attributed import AttributedGraph, Targets

AIRPORT_FIELDS = {
    0: "id",
    1: "name",
    3: "country",
    6: "latitude",
    7: "longitude",
    8: "altitude",
    10: "dst",
}
ROUTE_FIELDS = {3: "source", 5: "target"}
NUMERIC = ["latitude", "longitude", "altitude"]


def read(routes: Path, airports: Path, numeric_only: bool = False) -> AttributedGraph:
    nodes, edges = _table(airports, AIRPORT_FIELDS).set_index("id"), _table(routes, ROUTE_FIELDS)
    edges = edges[edges.isin(nodes.index.tolist()).all(axis=1)].astype("int64")
    categorical = [] if numeric_only else ["country", "dst"]
    return AttributedGraph.from_frames(
        edges,
        nodes.loc[nodes.index.isin(edges.stack()), ["name", *categorical, *NUMERIC]],
        categorical=categorical,
        numeric=NUMERIC,
        infer=False,
        targets=Targets(classification=None if numeric_only else "dst", regression="altitude"),
    )


def _table(path: Path, fields: dict[int, str]) -> pd.DataFrame:
    table = pd.read_csv(
        path, header=None, usecols=list(fields), na_values=["\\N"], keep_default_na=False
    )
    return table.rename(columns=fields)
