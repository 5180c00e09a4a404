"""A graph that was saved in format 2. Never write it anew: add a folder for the next format."""

from pathlib import Path

import sampler


def test_graph():
    graph = sampler.load_graph(Path(__file__).parent / "v2" / "graph.bin")
    assert graph.edge_table().to_numpy().tolist() == [["b", "a", 0.5], ["b", "c", 2]]
    assert [graph.neighbors(node) for node in "abc"] == [[], ["a", "c"], []]
    dense, words, bio = graph.features.vectors
    assert dense.tolist() == words.toarray().tolist() == [[1, 0], [0, 2.5], [3, 0]]
    assert graph.attributes["words"]["b"].toarray().tolist() == [0, 2.5]
    assert graph.schema.text == ("bio",) and bio.count_nonzero(axis=1).tolist() == [2, 0, 1]
