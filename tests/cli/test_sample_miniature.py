from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import sampler
from sampler.cli.main import main
from sampler.tasks.side_by_side import SideBySide


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def shrink(network, options, capsys):
    nx.to_pandas_edgelist(network)[["source", "target"]].to_csv("edges.csv", index=False)
    assert main(f"sample edges.csv --method miniature --out s.csv {options}".split()) == 0
    return " ".join(capsys.readouterr().out.split())


def test_a_bare_graph_in_pieces_is_measured_as_by_networkx(capsys):
    whole = nx.disjoint_union(nx.karate_club_graph(), nx.lollipop_graph(5, 9))
    printed = shrink(whole, "--size 20 --plot", capsys)
    both = whole, whole.subgraph(pd.read_csv("s.csv")["id"])

    def path_length(network):
        lengths = dict(nx.shortest_path_length(network))
        return np.mean([n for row in lengths.values() for n in row.values() if n])

    for name, measure, form in [
        ("edges", nx.number_of_edges, "d"),
        ("components", nx.number_connected_components, "d"),
        ("mean degree", lambda network: 2 * network.size() / len(network), ".2f"),
        ("mean clustering", nx.average_clustering, ".2f"),
        ("mean path length", path_length, ".2f"),
        ("degree assortativity", nx.degree_assortativity_coefficient, ".2f"),
    ]:
        assert f"{name} {measure(both[0]):{form}} {measure(both[1]):{form}}" in printed
    assert "Cannot be kept" not in printed
    assert Path("s.png").stat().st_size


@pytest.mark.parametrize("size", [1, 4])
def test_a_part_of_a_clique_cannot_have_its_degrees(capsys, size):
    printed = shrink(nx.complete_graph(40), f"--size {size} --plot", capsys)
    assert "Not kept, at a distance above 0.1: " in printed
    assert "Cannot be kept: the mean degree of 39.00." in printed
    assert f"more than {size - 1}.00 here" in printed
    assert "40 such nodes (100%)" in printed


@pytest.mark.parametrize("seed", range(5))
def test_no_subgraph_exceeds_the_bound(seed):
    network = nx.gnp_random_graph(10, 0.3, seed)
    pair = SideBySide(sampler.AttributedGraph.from_networkx(network), np.arange(6))
    most = max(network.subgraph(nodes).size() for nodes in combinations(network, 6))
    assert 2 * most / 6 <= pair.highest_mean_degree() < 5


def test_columns_keep_their_names_and_text_stays_text(capsys):
    name, ids = r"[b]$\bad$", np.arange(40)
    columns = {"id": ids, name: np.where(ids % 2, r"$\worse$", "b"), "age": ids + 0.5}
    pd.DataFrame(columns).to_csv("nodes.csv", index=False)
    printed = shrink(nx.path_graph(40), "--nodes nodes.csv --size 12 --plot s.svg", capsys)
    assert f"assortativity of {name} -1.00 -1.00 0.00" in printed
    assert "assortativity of age 1.00" in printed
    assert all(text in Path("s.svg").read_text() for text in (name, r"$\worse$"))
