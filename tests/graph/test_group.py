import networkx as nx
import pytest

import sampler
from sampler.tasks.recall import Recall

COLUMNS = {
    "dorm": [1, 2, 3, 3],
    "flag": [True, False, False, True],
    "code": ["3", "03", "nan", "no"],
    "height": [1.5, 2.0, 2.0, 3.0],
    "floors": [[1, 2], [2], [], [3]],
}


@pytest.mark.parametrize(
    ("where", "members"),
    [
        ({"dorm": "3"}, [2, 3]),
        ({"dorm": ["1", 2]}, [0, 1]),
        ({"flag": "True"}, [0, 3]),
        ({"flag": "no"}, [1, 2]),
        ({"code": "03"}, [1]),
        ({"code": "nan"}, [2]),
        ({"code": "no"}, [3]),
        ({"height": "1.5"}, [0]),
        ({"height": "2"}, [1, 2]),
        ({"floors": "2"}, [0, 1]),
    ],
)
def test_text_matches_the_number_or_boolean_that_it_spells(where, members):
    shape = nx.path_graph(4)
    for name, cells in COLUMNS.items():
        nx.set_node_attributes(shape, dict(enumerate(cells)), name)
    graph = sampler.AttributedGraph.from_networkx(
        shape, categorical=["dorm", "flag", "code"], numeric="height", tags="floors"
    )
    assert sorted(sampler.make_sampler("seek", where=where).sample(graph, 4).nodes) == members
    assert Recall(where).score(graph, members[:1])["recall"] == 1 / len(members)
