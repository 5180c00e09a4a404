from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from sampler import DataError, read_graph
from sampler.cli.main import main
from tests.io.reading import cells, edge_set, pairs

RING = [(a, (a + step) % 12) for a in range(12) for step in (1, 3)]


def written(header, row, edges=RING):
    lines = [
        row.format(a=a, b=b, n=n, t=9000 + 20 * n, w=n % 3 + 1) for n, (a, b) in enumerate(edges)
    ]
    return "\n".join([header] * bool(header) + lines) + "\n"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("citing,cited", "{a},{b}"),
        ("caller,callee", "{a},{b}"),
        ("user_id,friend_id,since", "{a},{b},{t}"),
        ("t,i,j", "{t},{a},{b}"),
        ("X,V1,V2", "{t},{a},{b}"),
        ("node_id,node_id", "{a},{b}"),
        ("start,end,p,q", "2024-01-01,2024-02-01,{a},{b}"),
        ("from,to,p,q", "2024-01-01,2024-02-01,{a},{b}"),
        (":START_ID(T),m:int,:END_ID(T)", "{a},{w},{b}"),
        (",0,1", "{n},{a},{b}"),
        ("", "{a} {b} {w}"),
        ("", "{a} {b} 0.{w}"),
        ("", "{a} {b} {w} {t}"),
        ("", "{t} {a} {b}"),
        ("", "{a} likes {b}"),
        ("", "{a:.18e} {b:.18e}"),
        ("%notes\n%12 24", "{a},{b}"),
    ],
)
def test_evidence_finds_the_ends(read, header, row):
    assert edge_set(read(written(header, row))) == pairs(*RING)


def test_a_short_weighted_list_needs_no_option(read):
    assert edge_set(read("1 2 5\n2 3 1\n")) == pairs((1, 2), (2, 3))


def test_the_node_table_is_evidence(read):
    edges = "shop,buyer,seller\nx,ann,cy\ny,bob,di\n"
    with pytest.raises(DataError, match=r"'shop'.*'buyer'.*'seller'.*source_column"):
        read(edges, header=True)
    graph = read(edges, "id\nann\nbob\ncy\ndi\n", header=True)
    assert edge_set(graph) == pairs(("ann", "cy"), ("bob", "di"))


@pytest.mark.parametrize(
    ("text", "message", "option", "n_edges"),
    [
        (written("", "{b} {a} {b}"), "candidates", {"source_column": 1, "target_column": 2}, 24),
        (written("12 24", "{a} {b}"), "skip_rows=1", {"skip_rows": 1}, 24),
        (written("12 24", "{a} {b}"), "header=false", {"header": False}, 25),
        (written("0,1", "2{a},2{b}"), "header=true", {"header": True}, 24),
        ("reader_id,book_id\n1,2\n2,1\n", "bipartite=false", {"bipartite": False}, 1),
        ("0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix", {"source_column": 1, "target_column": 2}, 1),
    ],
)
def test_a_question_names_the_option_that_answers_it(read, text, message, option, n_edges):
    with pytest.raises(DataError, match=message):
        read(text)
    assert read(text, **option).n_edges == n_edges


def test_a_matrix_is_not_a_list_of_edges(read):
    with pytest.raises(DataError, match="adjacency matrix"):
        read_graph(nx.to_pandas_adjacency(nx.karate_club_graph()))
    with pytest.raises(DataError, match="transposed"):
        read("0,0,1,2,3,4\n1,2,2,3,4,5\n")


def test_the_id_column_needs_evidence(read):
    edges = "from,to\n1,2\n2,3\n"
    with pytest.raises(DataError, match=r"'age', 'soil'.*id_column"):
        read(edges, "age,soil\n3,clay\n31,loam\n17,clay\n")
    assert cells(read(edges, "id,new_id\n71,1\n72,2\n73,3\n"), "id") == [71, 72, 73]
    assert read(edges, "person,age\n1,30\n").report.nodes_without_row == 2


def test_r_writes_round_ids_short(read):
    assert read("from,to\n299999,3e+05\n").ids.tolist() == [299999, 300000]
    with pytest.raises(DataError, match="rounded"):
        read("from,to\n1,1.23457e+06\n")


def random_table(rng):
    """A graph's edges, and a table that has them among other columns, in any order."""
    n, seed = int(rng.integers(8, 150)), int(rng.integers(2**31))
    graph = [
        nx.gnm_random_graph(n, 3 * n, seed),
        nx.barabasi_albert_graph(n, 2, seed),
        nx.barabasi_albert_graph(n, 1, seed),
        nx.watts_strogatz_graph(n, 4, 0.2, seed),
    ][rng.integers(4)]
    edges = np.array(graph.edges) + rng.choice([0, 1, 500])
    if rng.random() < 0.3:
        edges = np.char.add("p", edges.astype(str))
    m = len(edges)
    extras = {
        "time": np.sort(rng.integers(rng.choice([30, 1000, 10**9]), size=m)),
        "weight": rng.integers(1, rng.choice([2, 6, 100]), m)
        if rng.random() < 0.7
        else rng.random(m),
        "relation": rng.choice(["likes", "knows", "cites"], m),
    }
    names = [("source", "target"), ("who", "whom"), ("user1", "user2")][rng.integers(3)]
    columns = dict(zip(names, edges.T, strict=True))
    for name in rng.permutation(list(extras))[: rng.integers(1, 4)]:
        columns[name if rng.random() < 0.5 else f"some{name}"] = extras[name]
    return edges.tolist(), pd.DataFrame(columns)[rng.permutation(list(columns))]


def test_shuffled_columns_are_read_right_or_refused(read):
    right = 0
    for seed in (*range(150), 1003, 5812):  # in the last two, the weights span the ids
        rng = np.random.default_rng(seed)
        edges, table = random_table(rng)
        try:
            graph = read(table.to_csv(index=False, header=bool(rng.integers(2))))
        except DataError as error:
            if "source_column" not in str(error) and "header=" not in str(error):
                raise
            continue
        assert edge_set(graph) == pairs(*edges), seed
        right += 1
    assert right > 100  # refusing everything is no way to pass


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("reader_id,book_id", {"bipartite": True}),
        (":START_ID(Reader),:END_ID(Book)", {}),
        ("% bip unweighted", {"format": "text"}),
    ],
)
def test_two_kinds_of_node_stay_apart(read, header, options):
    graph = read(f"{header}\n1,1\n1,2\n2,1\n", **options)
    assert (graph.n_nodes, graph.n_edges) == (4, 3)


def test_edges_keep_their_direction_and_other_columns(read):
    graph = read("weight,to,code,from\n1.5,1,007,2\n2,3,010,2\n", directed=True)
    assert graph.directed
    assert graph.edge_table().to_numpy().tolist() == [[2, 1, 1.5, "007"], [2, 3, 2, "010"]]


@pytest.mark.parametrize("command", ["inspect", "sample", "run"])
def test_commands_print_the_columns_used(tmp_path, capsys, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.csv").write_text(written("t,i,j", "{t},{a},{b}"))
    (tmp_path / "n.csv").write_text("who,age\n" + "".join(f"{n},{n + 30}\n" for n in range(12)))
    arguments = {
        "inspect": "e.csv --nodes n.csv",
        "sample": "e.csv --nodes n.csv --method uniform --size 3 --out s.csv",
        "run": "dataset=file dataset.edges=e.csv dataset.nodes=n.csv sizes=[99]",
    }
    main([command, *arguments[command].split()])
    printed = capsys.readouterr().out
    assert "from column 'i' to column 'j'" in printed
    assert "ids are in column 'who'" in printed


@pytest.mark.parametrize("order", list(permutations(["reader", "book", "days"])))
@pytest.mark.parametrize("nodes", [None, "id\n" + "".join(f"{n}\n" for n in range(1, 21))])
def test_a_weight_that_spans_one_side_is_not_taken_for_the_other(read, order, nodes):
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 21, (120, 3)), columns=sorted(order))
    table["book"] += 500
    text = table[list(order)].to_csv(index=False, header=False)
    with pytest.raises(DataError, match=r"column_1.*column_2.*column_3.*source_column"):
        read(text, nodes)


@pytest.mark.parametrize("row", ["{a} {b} 160000{t}", "50{a} 50{b} {n}", "{a} {b} {n}"])
def test_a_loop_does_not_put_a_plain_list_in_doubt(read, row):
    assert read(written("", row, [*RING, (3, 3)])).n_edges == len(RING)
