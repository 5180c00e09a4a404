"""Citations among the US patents of one NBER technology category."""

from pathlib import Path

from sampler.graph.attributed import AttributedGraph, Targets
from sampler.io.datasets.delimited import read_delimited

CATEGORICAL = {"COUNTRY": "country", "ASSCODE": "assignee_type", "SUBCAT": "subcategory"}
NUMERIC = {"CLAIMS": "claims", "CMADE": "citations_made", "CRECEIVE": "citations_received"}


def read(citations: Path, patents: Path, category: int) -> AttributedGraph:
    columns = CATEGORICAL | NUMERIC
    # Floats are parsed much faster than integers that may be missing.
    types = dict.fromkeys([*columns, "CAT"], "float32") | {"PATENT": "int32", "COUNTRY": "str"}
    table = read_delimited(patents, usecols=list(types), dtype=types, na_values=[""])
    nodes = table[table["CAT"] == category].set_index("PATENT")[list(columns)]
    nodes = nodes.astype({name: "Int64" for name in columns if name != "COUNTRY"})
    edges = read_delimited(citations, usecols=["CITING", "CITED"], dtype="int32")
    return AttributedGraph.from_frames(
        edges[edges["CITING"].isin(nodes.index) & edges["CITED"].isin(nodes.index)],
        nodes.rename(columns=columns),
        categorical=CATEGORICAL.values(),
        numeric=NUMERIC.values(),
        infer=False,
        targets=Targets(classification="country", regression="claims"),
    )
