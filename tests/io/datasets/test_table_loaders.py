import gzip
from zipfile import ZipFile

import pytest
import scipy.io

from sampler import DataError, Schema, Targets, load_dataset
from sampler.io.datasets import deezer, openflights, twitch, wikispeedia

PATENTS = """\
"PATENT","GYEAR","COUNTRY","ASSCODE","CLAIMS","CAT","SUBCAT","CMADE","CRECEIVE"
11,1963,"NA",1,,2,21,,4
12,1980,"",2,7,2,22,3,0
13,1990,"US",2,9,2,22,0,0
14,1990,"US",3,1,6,69,1,1
15,1991,"JP",3,2,6,69,1,0
"""


def saved(folder, *texts):
    paths = [folder / f"{number}.txt" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def contents(graph):
    network = graph.to_networkx()
    return list(network.edges), {node: [*row.values()] for node, row in network.nodes(data=True)}


def test_twitch_joins_on_new_id_and_keeps_the_first_repeat(tmp_path):
    rows = "id,days,mature,views,partner,new_id\n0,5,True,9,False,1\n1,6,False,2,True,0\n"
    graph = twitch.read(*saved(tmp_path, "from,to\n0,1\n", rows + "0,5,True,8,False,1\n"))
    assert contents(graph) == ([(0, 1)], {0: [False, True, 6, 2], 1: [True, False, 5, 9]})
    assert graph.targets == Targets("mature", "days")


def test_deezer_genres_are_tags(tmp_path):
    graph = deezer.read(*saved(tmp_path, "a,b\n0,1\n", '{"1": ["Pop"], "0": ["Pop", "R&B"]}'))
    assert contents(graph) == ([(0, 1)], {0: [["Pop", "R&B"]], 1: [["Pop"]]})
    assert graph.schema == Schema(tags="genres")


def test_openflights_keeps_routes_between_known_airports(tmp_path):
    routes = "X,1,A,1,B,2\nX,1,B,2,A,1\nX,1,C,3,D,\\N\nX,1,C,3,E,9\n"
    airports = "".join(
        f'{number},"Port, {number}","City","Peru","A","B",1.5,-2,30,1,{dst}\n'
        for number, dst in [(1, '"S"'), (2, "\\N"), (3, '"S"')]
    )
    paths = saved(tmp_path, routes, airports)
    assert contents(openflights.read(*paths)) == (
        [(1, 2)],
        {1: ["Port, 1", "Peru", "S", 1.5, -2, 30], 2: ["Port, 2", "Peru", 1.5, -2, 30]},
    )
    numeric = openflights.read(*paths, numeric_only=True)
    assert numeric.schema == Schema(numeric=["latitude", "longitude", "altitude"])
    assert numeric.targets == Targets(regression="altitude")


def test_wikispeedia_decodes_titles(tmp_path):
    texts = ["C%23\tNaN\nNaN\tC%23\n", "C%23\nNaN\n007\n", "C%23\ts.IT\nC%23\ts.Music\n"]
    graph = wikispeedia.read(*saved(tmp_path, *(f"# About\n\n{text}" for text in texts)))
    assert contents(graph) == (
        [("C#", "NaN")],
        {"C#": [["s.IT", "s.Music"]], "NaN": [[]], "007": [[]]},
    )


@pytest.mark.parametrize("text", ["", "a", "<html>Sign in</html>"])
def test_a_wrong_wikispeedia_file_names_its_archive(tmp_path, text):
    for name in ("links", "articles", "categories"):
        (tmp_path / f"{name}.tsv").write_text(text)
    with pytest.raises(DataError, match=r"graph/links\.tsv from https://snap"):
        load_dataset("wikispeedia", tmp_path)


@pytest.fixture
def archives(tmp_path):
    citations = '"CITING","CITED"\n12,11\n12,5\n14,11\n15,14\n'
    for name, text in {"apat63_99": PATENTS, "acite75_99": citations}.items():
        with ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.txt", text)
    profiles = "".join(
        "\t".join([user, "1", "14", gender, "kraj", "null", "null", age, *[text] * 51]) + "\t\n"
        for user, gender, age, text in [
            ("2", "0", "0", '"a'),
            ("1", "1", "26", "ž\rb"),
            ("3", "null", "null", "null"),
        ]
    )
    for name, text in {"profiles": profiles, "relationships": "1\t2\n2\t1\n3\t2\n"}.items():
        (tmp_path / f"soc-pokec-{name}.txt.gz").write_bytes(gzip.compress(text.encode()))
    return tmp_path


def test_patents_give_one_graph_for_each_category(archives):
    graph = load_dataset("patents_computers", archives)
    assert contents(graph) == (
        [(11, 12)],
        {11: ["NA", 1, 21, 4], 12: [2, 22, 7, 3, 0], 13: ["US", 2, 22, 9, 0, 0]},
    )
    assert graph.targets == Targets("country", "claims")
    assert contents(load_dataset("patents_others", archives))[0] == [(14, 15)]


def test_pokec_ignores_quotes_and_takes_age_0_as_missing(archives):
    graph = load_dataset("pokec", archives)
    assert contents(graph) == ([(1, 2), (2, 3)], {1: [1, 26], 2: [0], 3: []})
    assert (graph.schema, graph.targets) == (Schema(["gender", "age"]), Targets("gender"))


@pytest.mark.parametrize(
    ("name", "file"), [("patents_others", "apat63_99.zip"), ("pokec", "soc-pokec-profiles.txt.gz")]
)
def test_a_cut_off_archive_is_named(archives, name, file):
    (archives / file).write_bytes((archives / file).read_bytes()[:-30])
    with pytest.raises(DataError, match=f"{file} is damaged"):
        load_dataset(name, archives)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("twitch_de", (9498, 153138)),
        ("twitch_engb", (7126, 35324)),
        ("twitch_fr", (6549, 112666)),
        ("twitch_ptbr", (1912, 31299)),
        ("deezer_hu", (47538, 222887)),
        ("openflights", (3214, 18858)),
        ("openflights_numeric", (3214, 18858)),
        ("wikispeedia", (4604, 106537)),
    ],
)
def test_published_counts(data_dir, name, counts):
    graph = load_dataset(name, data_dir)
    assert (graph.n_nodes, graph.n_edges, graph.report.nodes_without_row) == (*counts, 0)


@pytest.mark.parametrize(
    ("name", "counts", "schema", "width", "target", "n_classes"),
    [
        ("cora", (2708, 5278), Schema(vectors="features"), 1433, "label", 7),
        ("cora_abstracts", (2277, 4771), Schema(text="abstract"), None, "label", 7),
        ("blogcatalog", (5196, 171743), Schema(vectors="features"), 8189, "label", 6),
        ("facebook_pages", (22470, 170823), Schema(vectors="features"), 4714, "page_type", 4),
        ("tolokers", (11758, 519000), Schema(vectors="features"), 10, "label", 2),
    ],
)
def test_the_class_is_a_target_and_no_content(
    data_dir, name, counts, schema, width, target, n_classes
):
    graph = load_dataset(name, data_dir)
    assert (graph.n_nodes, graph.n_edges, graph.report.nodes_without_row) == (*counts, 0)
    assert (graph.schema, graph.targets) == (schema, Targets(target))
    assert graph.attributes[target].nunique() == n_classes
    if width:
        assert graph.features.vectors[0].shape == (counts[0], width)


def test_reed98_has_seven_categories_with_0_as_missing(data_dir):
    graph = load_dataset("reed98", data_dir)
    codes = scipy.io.loadmat(data_dir / "reed98" / "Reed98.mat")["local_info"]
    assert (graph.n_nodes, graph.n_edges, graph.targets) == (962, 18812, Targets("gender"))
    content = graph.attributes[list(graph.schema.categorical)]
    assert (content.isna().to_numpy() == (codes == 0)).all()
    assert (content.astype(float).fillna(0).to_numpy() == codes).all()
