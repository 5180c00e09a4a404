"""Layouts that researchers really have are read as the right graph, or refused by name."""

import json
import re

import numpy as np
import pytest

from sampler import DataError, read_graph
from tests.conftest import SHARED
from tests.io.reading import cells, kinds

CASES = SHARED / "cases"
EXPECTED = CASES / "expected.json"
# What a refusal has to name, where one is allowed.
NAMED = {
    "time-first": "source_column and target_column",
    "relation-in-middle": "target_column",
    "sif": "SIF",
    "cytoscape-edge-table": "which two columns hold the ends",
    "no-labels": "adjacency matrix",
    "header-only": "adjacency matrix",
    "r-labels": "adjacency matrix",
    "one-blank-label": "adjacency matrix",
    "two-mode": "adjacency matrix",
    "edge-index-2xE": "transposed",
    "user-item": "bipartite=true",
    "spaces-in-ids": "spaces",
    "attribute-taken-as-id": "id_column",
    "ogb-raw": "id_column",
    "pandas-0-1-header": "header=true",
    "count-line": "skip_rows=1",
    "ucinet-dl": "UCINET",
    "adjacency-list": "adjacency list",
    "vosviewer-json": "VOSviewer",
    "nodexl-layout": "NodeXL",
    "neo4j-single-csv": "one table",
}
KINDS = {
    "binary-vector-cell": {"feature": "vectors"},
    "binary-vector-list": {"x": "vectors"},
    "float-vector-list": {"x": "vectors"},
    "graph-tool-vector": {"pos": "vectors"},
    "one-semicolon-makes-tags": {"district": "categorical"},
    "typed-header-ignored": {"floors:int": "numeric"},
    "graph-tool-hex-float": {"height": "numeric"},
    "cytoscape-json": {"soil": "categorical"},
    "vosviewer-json": {"cluster": "categorical"},
    "nodexl-layout": {"Soil": "categorical"},
}


def heights(graph):
    return min(cells(graph, "height")), max(cells(graph, "height"))


ALSO = {
    "binary-vector-cell": lambda g: len(np.unique(list(cells(g, "feature")), axis=0)) == 8,
    "r-scientific-id": lambda g: 300000 in g.ids,
    "savetxt-float-ids": lambda g: sorted(g.ids) == list(range(8)),
    "one-semicolon-makes-tags": lambda g: "quay &amp; dock" in cells(g, "district"),
    "case-variant-category": lambda g: g.features.n_values == 3,
    "graph-tool-hex-float": lambda g: heights(g) == (2.5, 9.5),
    "pajek": lambda g: "alder" in g.ids,
    "features-json": lambda g: len(g.schema.tags) == 1,
    "second-id-column": lambda g: sorted(g.ids) == list(range(8)),
}


@pytest.mark.skipif(not EXPECTED.exists(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    "case",
    json.loads(EXPECTED.read_text()) if EXPECTED.exists() else [{"name": "absent"}],
    ids=lambda case: case["name"],
)
def test_case(case):
    name, nodes = case["name"].split("/")[1], case["nodes"] and CASES / case["nodes"]
    try:
        graph = read_graph(CASES / case["edges"], nodes)
    except DataError as error:
        refusal = re.sub(rf"{re.escape(str(CASES))}\S*", "", str(error))
        if case["may_refuse"] and NAMED[name] in refusal:
            return
        raise
    assert (graph.n_nodes, graph.n_edges) == (case["n_nodes"], case["n_edges"])
    assert KINDS.get(name, {}).items() <= kinds(graph).items()
    if nodes and not case["name"].startswith("column-kind"):
        assert graph.report.nodes_without_row == 0
    if name in ALSO:
        assert ALSO[name](graph)
