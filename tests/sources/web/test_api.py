"""APIs that a YAML file describes."""

import re

import pytest

import sampler
from sampler.cli.main import main
from sampler.errors import ParameterError
from tests.stand_ins import API, InMemory

CURSOR = "paging: cursor, next: meta.next, parameter: at"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CURSOR, "paging: link"),
        (CURSOR, "paging: url, next: meta.url"),
        (CURSOR, "paging: page, parameter: page"),
        (CURSOR, "paging: offset, parameter: at"),
        (CURSOR, f"{CURSOR}, has_attributes: true"),
        ('"/users?ids={ids}", items: data, batch: 10', '"/users/{id}"'),
    ],
)
def test_every_form_gives_the_same_sample(api, out, old, new):
    assert old in API
    api.description = API.replace(old, new)
    expected = sampler.Scout().sample(InMemory(api), 20, start=api.start)
    assert sampler.crawl(api.source(), api.start, out, 20).sample.nodes == expected.nodes


def test_search_as_in_memory(api, out):
    class Searchable(InMemory):
        capabilities = frozenset({"search"})

        def search(self, column, value, page):
            found = api.holders(column, value)[page * 20 :][:20]
            return [api.name(i) for i in found], bool(found) and page < 4

    api.failing = 0.2
    expected = sampler.make_sampler("search_mix").sample(Searchable(api), 40, start=api.start)
    sample = sampler.crawl(api.source(), api.start, out, 40, "search_mix").sample
    assert (sample.nodes, sample.cost) == (expected.nodes, expected.cost)
    assert sample.cost.search_queries > 0 and max(api.finished.values()) == 1


def test_lists_of_bare_integer_ids(api, out):
    api.description = "server: SERVER\ninteger_ids: true\nneighbors: {url: '/{id}', paging: none}"
    api.intercept = lambda path: (200, [str(int(path[1:]) + 1)], {})
    sample = sampler.crawl(api.source(attributes=None), "8", out, 4, "random_walk").sample
    assert sample.nodes == sampler.read_graph(out).ids.tolist() == [8, 9, 10, 11]


def test_a_changed_description_is_refused(api, out):
    sampler.crawl(api.source(), api.start, out, 3)
    api.description = API.replace("profile.domain", "profile.name")
    with pytest.raises(ParameterError, match="a crawl with categorical"):
        sampler.crawl(api.source(), api.start, out, 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("neighbors:", "neighbours:", "Did you mean 'neighbors'"),
        ("batch:", "bach:", "Did you mean 'nodes.batch'"),
        ("batch: 10", "batch: ten", "nodes.batch must be a whole number"),
        ("server: SERVER", "", "server is missing"),
        ("paging: cursor", "paging: cursors", "Did you mean 'cursor'"),
        ("next: meta.next,", "", "needs neighbors.next"),
        ("{id}/follows", "{user}/follows", "hold {id}"),
        ('"/users/{id}/follows"', "/users/{id}/follows", "line 3"),
        ("opt_out: private", "tags: {a: b}", "duplicate key tags"),
        ("{posts: profile.posts}", "[posts]", "numeric must be like {name: path}"),
        ("{posts:", "{domain:", "named twice"),
        ("[403]", "[429]", "Status 429"),
        ("opt_out: private", "token: abc", "token must have keys: env"),
        ("opt_out: private", "version: 2", "version is 2"),
        ("field={column}&", "", "has no {column}"),
        ("nodes:", "#", "No reply has the attributes"),
    ],
)
def test_a_mistyped_description(api, old, new, message):
    api.description = API.replace(old, new)
    with pytest.raises(ParameterError, match=f"api.yaml.*{re.escape(message)}"):
        api.source()


def test_a_cut_list_withholds_the_weights_of_mutual_links(api, out):
    api.description = "server: SERVER\ndirected: false\nneighbors: {url: '/{id}', paging: none}"
    api.intercept = lambda path: (200, ["a", "b", "c"], {})
    source = api.source(attributes=None, max_neighbors=2)
    result = sampler.crawl(source, "a", out, 2, "random_walk")
    assert result.sample.weights is None and "cut" in result.facts["weights_withheld"]


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("opt_out: privat", "private"),
        ("opt_out: profile.private", "private"),
        ("hidden: topics.nmae", "topics.name"),
    ],
)
def test_a_flag_that_no_account_has_is_warned_of(api, out, line, nearest):
    api.description = API.replace("opt_out: private", line)
    flag, path = line.split(": ")
    with pytest.warns(UserWarning, match=f"{flag} is '{path}'.*seen is '{nearest}'") as caught:
        sampler.crawl(api.source(), api.start, out, 20)
    assert [each.filename for each in caught if each.category is UserWarning] == [__file__]


def test_the_command_warns_of_a_mistyped_flag(api, out, capsys):
    api.description = API.replace("opt_out: private", "opt_out: privat")
    api.source()
    options = ["--out", str(out), "--size", "3", "--rate", "10000"]
    assert main(["crawl", str(api.path), api.start, *options]) == 0
    assert "warning: opt_out is 'privat'" in capsys.readouterr().err


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("value", [None, False, True])
def test_a_flag_that_one_account_has_is_no_mistake(api, out, value):
    user, rare = api.user, api.network.follows[0][0]
    api.user = lambda i: user(i) | ({"shy": value} if i == rare else {})
    api.description = API.replace("opt_out: private", "opt_out: shy").replace(
        CURSOR, f"{CURSOR}, has_attributes: true"
    )
    for size in (10, 60 if value else 10):  # the second run does not fetch that account's list
        assert len(sampler.crawl(api.source(), api.start, out, size).sample) == size
