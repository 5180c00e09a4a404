import gzip
import json
import pickle

import networkx as nx
import pytest

from sampler import AttributedGraph, DataError
from sampler.io.formats import read_graph_file
from tests.io.formats.files import graphml, plain, read

NODES = {
    "007": {"country": "NA", "count": 5, "x": 0.1},
    "7": {"country": '<b> & "é"', "x": -2e-9},
    "New York": {},
}
WRITERS = {
    ".graphml": nx.write_graphml,
    ".gml": nx.write_gml,
    ".gexf": nx.write_gexf,
    ".json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
}


def written(folder, suffix, nodes=NODES):
    graph = nx.Graph([("007", "7")])
    graph.add_nodes_from(nodes.items())
    WRITERS[suffix](graph, folder / f"g{suffix}")
    return folder / f"g{suffix}"


@pytest.mark.parametrize("suffix", [".graphml", ".gml", ".gexf", ".json"])
def test_what_networkx_writes_comes_back(tmp_path, suffix):
    path = written(tmp_path, suffix)
    assert plain(path) == ([("007", "7")], NODES)
    assert read(tmp_path, f"G{suffix.upper()}.GZ", gzip.compress(path.read_bytes())) == plain(path)


@pytest.mark.parametrize("suffix", [".gml", ".json"])
def test_lists_come_back(tmp_path, suffix):
    nodes = {"007": {"tags": ["a", "b"]}, "7": {"tags": ["a"]}, "c": {"tags": []}}
    assert plain(written(tmp_path, suffix, nodes))[1] == nodes


@pytest.mark.parametrize("suffix", [".graphml", ".gml", ".gexf", ".json"])
@pytest.mark.parametrize("packed", [False, True])
def test_a_file_cut_anywhere_is_refused(tmp_path, suffix, packed):
    content = written(tmp_path, suffix).read_bytes().strip()
    content, name = (gzip.compress(content), f"c{suffix}.gz") if packed else (content, f"c{suffix}")
    for length in range(len(content)):
        with pytest.raises(DataError, match=rf"{name}: .*(empty|cut off)"):
            read(tmp_path, name, content[:length])


@pytest.mark.parametrize("suffix", [".graphml", ".gml", ".gexf", ".json"])
def test_a_pickle_is_refused(tmp_path, suffix):
    with pytest.raises(DataError, match=f"g{suffix}: "):
        read(tmp_path, f"g{suffix}", pickle.dumps(NODES))


TWICE = '<node id="a"><data key="k">1</data></node>\n<node id="a"><data key="k">x</data></node>'
LINK = '"links": [{"source": 0, "target": 1}]'
REFUSED = [
    ("graphml", graphml(TWICE), "'a' .* on 'k': '1' at line 1, 'x' at line 2"),
    ("graphml", graphml(TWICE, '<key id="k" attr.type="int"/>'), "line 2, 'k' is declared int"),
    ("graphml", '<!DOCTYPE g [<!ENTITY e "x">]>' + graphml(""), "line 1.* entity 'e'"),
    ("gexf", '<!DOCTYPE g [<!ENTITY e SYSTEM "absent.txt">]><gexf/>', "entity 'e'"),
    ("graphml", graphml("<a>" * 99 + "</a>" * 99), "line 1, nesting"),
    ("graphml", graphml('\n<edge source="a"/>'), "line 2, an edge has no target"),
    ("graphml", graphml("<hyperedge/>"), "hyperedge"),
    ("graphml", graphml("</graph>\n<graph>"), "line 2, a second graph"),
    ("graphml", graphml(""), "no nodes"),
    ("graphml", '<?xml version="1.0" encoding="odd"?><graphml/>', "encoding"),
    ("xml", "<svg/>", "<svg>, not <graphml>"),
    ("gml", "graph [ node [ id 1 x 1 ]\rnode [ id 1 ] ]", "'x': 1 at line 1, None at line 2"),
    ("gml", "graph [ node [ x 1 ] ]", "a node has no id"),
    ("gml", "graph [ ]\ngraph [ ]", "line 2, a second graph"),
    ("gml", "a [ " * 101, "nesting"),
    ("json", '{"nodes": [{"id": 1, "x": 1}, {"id": "1"}], "links": []}', r"None at nodes\[1\]"),
    ("json", '{"nodes": [{"id": 1}, {"id": 2}], ' + LINK + "}", "ids or positions"),
    ("json", '{"nodes": [{"id": {}}], "links": []}', r"nodes\[0\], a node has the id"),
    ("json", '{"nodes": [null], "links": []}', "not an object"),
    ("json", '{"nodes": ' + "[" * 100 + "]" * 100 + "}", "'nodes', nesting"),
    ("json", "[" * 100_000, "nesting"),
    ("json", "[1]", "layout is not supported"),
    ("dot", "graph {}", "'.dot' is not a supported"),
]


@pytest.mark.parametrize(("suffix", "text", "message"), REFUSED, ids=[row[2] for row in REFUSED])
def test_refusals_name_the_file_and_the_place(tmp_path, suffix, text, message):
    with pytest.raises(DataError, match=f"g.{suffix}: .*{message}"):
        read(tmp_path, f"g.{suffix}", text)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("sampler.io.formats.MAX_GRAPH_FILE_BYTES", 1000)
    content = b"graph [ node [ id 1 ] ]".ljust(1000)
    assert read(tmp_path, "g.gml.gz", gzip.compress(content)) == ([], {1: {}})
    with pytest.raises(DataError, match="limit of 1,000 bytes"):
        read(tmp_path, "g.gml.gz", gzip.compress(content + b" "))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("polblogs.gml", (1490, 16715)),
        ("football.gml", (115, 613)),
        ("Les Miserables.gexf", (77, 254)),
        ("arctic.gexf", (1715, 6228)),
        ("v1_3.gexf", (2, 1)),
        ("quakers-network.graphml", (96, 162)),
        ("piedmont.graphml", (346, 479)),
        ("yed_created_edges.graphml", (5, 3)),
    ],
)
def test_files_of_other_tools(formats_dir, name, counts):
    graph = AttributedGraph.from_frames(*read_graph_file(formats_dir / name))
    assert (graph.n_nodes, graph.n_edges, graph.report.nodes_without_row) == (*counts, 0)
