"""Tables as public collections and other programs write them."""

import pytest

from sampler import DataError
from sampler.io.id_lists import read_ids
from tests.io.reading import EDGES, cells, edge_set, kinds, pairs


def test_a_commented_header_names_a_node_table(read):
    graph = read(EDGES, "# index, soil\n1,clay\n2,peat\n3,clay\n")
    assert cells(graph, "soil") == ["clay", "peat", "clay"]
    assert list(read(EDGES, "# Trees, 2020\n1,clay\n2,peat\n").attributes) == ["column_2"]


@pytest.mark.parametrize("nodes", [None, "id,age\n2,30\n3,40\nNA,1\nNA,2\n"])
def test_a_missing_end_is_no_node_and_its_partner_stays(read, nodes):
    edges = "parent,child\nNA,1\nNA,2\n2,3\nNA,NA\n"
    with pytest.raises(DataError, match=r"row 2.*'NA'.*missing"):
        read(edges, nodes)
    graph = read(edges, nodes, missing="NA")
    assert (sorted(graph.ids), edge_set(graph), graph.report.loops) == ([1, 2, 3], pairs((2, 3)), 0)


def test_a_marker_of_digits_is_still_an_id(read):
    assert read(EDGES, "id,age\n1,2\n2,30\n3,40\n", missing="2").n_edges == 2


def test_many_graphs_are_refused_only_if_they_share_ids(read):
    with pytest.raises(DataError, match="graph_id"):
        read("graph_id,src,dst\n0,1,2\n1,1,3\n")
    assert read("graph_id,src,dst\n0,1,2\n1,3,4\n").n_edges == 2


def test_a_gapless_run_of_repeating_codes_is_categorical(read_column):
    assert kinds(read_column([*range(42)] * 2)) == {"v": "categorical"}
    assert kinds(read_column([*range(30), 41] * 2)) == {"v": "numeric"}


@pytest.mark.parametrize(
    ("name", "values"),
    [("batch", [7] * 4), ("city", [f"t{min(n, 40)}" for n in range(60)]), ("label", "abab")],
)
def test_columns_that_steer_only_when_named(read_column, name, values):
    assert read_column(values, name).schema.columns == ()
    assert read_column(values, name, categorical=name).schema.columns == (name,)


def test_a_label_is_the_target_unless_it_names_the_nodes(read_column):
    assert read_column("abab", "label").targets.classification == "label"
    assert read_column(["ann", "bo", "cy"], "Label").targets.classification is None


def test_a_program_s_own_columns_are_left_out(read):
    nodes = "id,SUID,selected,x,y,color,age\n1,71,true,.5,.1,#fff,30\n2,72,false,.2,.3,#000,41\n"
    assert read(EDGES, nodes).schema.columns == ("age",)


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ("subject,predicate,object\na,eats,b\nb,eats,c\n", [("a", "b"), ("b", "c")]),
        ("1\t2\tx\n2\t3\tx\ty\n3\t1\tx\ty\tz\n", [(1, 2), (2, 3), (3, 1)]),
        ("(0, 0) (0, 1)\n(0, 1) (1, 1)\n", [("(0, 0)", "(0, 1)"), ("(0, 1)", "(1, 1)")]),
    ],
)
def test_edge_layouts(read, edges, expected):
    assert edge_set(read(edges)) == pairs(*expected)


def test_a_short_last_row_is_whole_if_others_are_as_short(read):
    assert cells(read(EDGES, "id,a,b\n1,x,y\n2,x\n3,z"), "b") == ["y", None, None]


def test_word2vec_counts_are_no_node(read):
    graph = read(EDGES, "3 2\n1 0.5 0.1\n2 0.2 0.3\n3 0.7 0.9\n")
    assert cells(graph, "column_3") == [0.1, 0.3, 0.9]


def test_networkx_edge_data_is_kept(read):
    table = read("# made\n1 2 {'w': 4}\n2 3 {}\n3 1 {'w': np.float64(0.5)}\n").edge_table()
    assert table["w"].fillna(0).tolist() == [4, 0, 0.5]


def test_the_advice_on_long_features_leads_to_tags(read):
    with pytest.raises(DataError, match="one row for each node and feature"):
        read(EDGES, "id,f\n1,40\n1,41\n2,40\n")
    assert read(EDGES, "id,f\n1,40|41\n2,40\n", tags="f").schema.tags == ("f",)


def test_a_list_of_ids_is_read_in_the_given_encoding(tmp_path):
    (path := tmp_path / "ids.txt").write_text("zoë\nbo\n", "utf-16")
    assert read_ids(path, "utf-16") == ["zoë", "bo"]
    with pytest.raises(DataError, match=r"ids\.txt.*encoding"):
        read_ids(path)


@pytest.mark.parametrize("mark", ["NA", ""])
def test_roots_among_text_ids_are_not_joined(read, mark):
    edges = f"name,boss\nann,{mark}\nbo,{mark}\ncy,ann\ndi,bo\n"
    ends = {"source_column": "name", "target_column": "boss"}
    with pytest.raises(DataError, match="under missing"):
        read(edges, None, **ends)
    graph = read(edges, None, missing=[mark], **ends)
    assert (graph.n_nodes, graph.n_edges) == (4, 2)


def test_the_state_of_a_force_layout_is_no_content(read):
    rows = "".join(f"{n},{'ab'[n % 2]},{n / 3},{n / 7},{n / 9},{n / 11}\n" for n in range(8))
    assert read("source,target\n0,1\n", "id,kind,x,y,vx,vy\n" + rows).schema.columns == ("kind",)
