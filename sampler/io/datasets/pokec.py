"""Friendships on Pokec, a Slovak social network."""

import csv
from pathlib import Path

from sampler.graph.attributed import AttributedGraph, Targets
from sampler.io.datasets.delimited import read_delimited

FIELDS = {0: "id", 3: "gender", 7: "age"}


def read(relationships: Path, profiles: Path) -> AttributedGraph:
    # The other fields are free text, in which no quote, carriage return or byte may matter.
    table = read_delimited(
        profiles,
        sep="\t",
        header=None,
        usecols=list(FIELDS),
        dtype={0: "int32", 3: "float32", 7: "float32"},
        na_values=["null"],
        quoting=csv.QUOTE_NONE,
        lineterminator="\n",
        encoding="latin-1",
    )
    nodes = table.rename(columns=FIELDS).set_index("id").sort_index().astype("Int64")
    nodes["age"] = nodes["age"].where(nodes["age"] > 0)
    return AttributedGraph.from_frames(
        read_delimited(relationships, sep="\t", header=None, dtype="int32"),
        nodes,
        categorical=["gender", "age"],
        infer=False,
        targets=Targets(classification="gender"),
    )
