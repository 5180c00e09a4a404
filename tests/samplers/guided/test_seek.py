import networkx as nx
import pytest

from sampler import ParameterError, make_sampler
from sampler.sources.memory import GraphSource
from sampler.testing import StrictSource
from tests.graphs import attributed


@pytest.fixture(scope="module")
def campus():
    shape = nx.planted_partition_graph(20, 30, 0.3, 0.015, seed=0)
    hobbies = [["go", "tea"] if n % 100 == 0 else [] for n in shape]
    return attributed(shape, dorm=[f"d{n // 30}" for n in shape], hobbies=hobbies)


@pytest.mark.parametrize("name", ["seek", "most_matching"])
@pytest.mark.parametrize(
    ("where", "members"),
    [
        ({"dorm": "d2"}, range(60, 90)),
        ({"dorm": ["d0", "d1"]}, range(60)),
        ({"hobbies": "go"}, range(0, 600, 100)),
        ({"hobbies": "go", "dorm": "d3"}, [100]),
        (lambda row: row["dorm"].endswith("19"), range(570, 600)),
    ],
)
def test_all_members_and_no_others_are_returned(campus, name, where, members):
    sample = make_sampler(name, where=where).sample(campus, 100)
    assert sorted(sample.nodes) == list(members)
    assert sample.stop_reason


def test_few_profiles_are_read_and_a_remote_source_gives_the_same(campus):
    method, options = make_sampler("seek", where={"dorm": "d2"}), {"start": 60, "max_queries": 120}
    sample = method.sample(campus, None, **options)
    remote = method.sample(StrictSource(GraphSource(campus), 60), None, **options)
    assert len(sample) >= 24  # 120 profiles at random would hold 6
    assert (sample.nodes, sample.cost) == (remote.nodes, remote.cost)


@pytest.mark.parametrize(
    ("where", "message"), [({"drom": 1}, "Did you mean 'dorm'"), ("dorm", "give a dict")]
)
def test_a_bad_group_is_named(campus, where, message):
    with pytest.raises(ParameterError, match=message):
        make_sampler("seek", where=where).sample(campus, 5)


def test_text_is_not_compared_with_numbers():
    with pytest.raises(ParameterError, match="can equal"):
        make_sampler("seek", where={"x": "a"}).sample(attributed(nx.path_graph(2), x=[1.0, 2.5]))


def test_members_held_already_lead_to_the_others(campus):
    method = make_sampler("seek", where={"dorm": "d2"})
    assert len(method.sample(campus, None, start=400, given=[60, 61], max_queries=40)) >= 10
