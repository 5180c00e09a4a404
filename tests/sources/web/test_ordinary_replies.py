"""What real APIs do every day, and slips in their descriptions."""

import json
import sqlite3
from contextlib import closing

import pytest

import sampler
from sampler.cli.main import main
from sampler.errors import FetchError, ParameterError
from tests.stand_ins import API, InMemory

LISTS = "server: SERVER\nneighbors: {url: '/{id}', items: page.links, paging: none}"


def crawl_lists(api, out, replies, description=LISTS):
    api.description, api.intercept = description, lambda path: (200, replies[path[1:]], {})
    return sampler.crawl(api.source(attributes=None), "a", out, 9, "snowball")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "last",
    [{"links": None}, {}, None, {"links": [None]}, {"links": [{"id": None}]}, [{"links": []}, {}]],
)
def test_nulls_and_absent_lists_are_no_links(api, out, last):
    first = {"links": [None, {"id": None}, {"id": "b"}, {"name": "deleted"}, "c"]}
    result = crawl_lists(api, out, {"a": {"page": first}, "b": {"page": last}, "c": {}})
    assert sorted(result.sample.nodes) == ["a", "b", "c"] and result.facts["finished"]


def test_an_error_with_status_200_is_not_an_empty_list(api, out):
    replies = {"a": {"page": {"links": ["b"]}}, "b": {"error": {"info": "busy"}}}
    assert crawl_lists(api, out, replies).facts["web"]["failed"] == ["b"]
    replies |= {"b": {"page": {"links": ["c"]}}, "c": {}}
    assert crawl_lists(api, out, replies).sample.nodes == ["a", "b", "c"]


def test_a_wrong_path_of_a_list_or_an_id_is_an_error(api, out):
    for _ in range(2):
        with pytest.raises(ParameterError, match=r"neighbors\.items is 'page\.links', but no"):
            crawl_lists(api, out / "list", {"a": {"results": ["b"]}})
    with pytest.raises(FetchError, match="has an id at 'id'"):
        crawl_lists(api, out / "id", {"a": {"page": {"links": [{"key": "b"}]}}})


def test_both_lists_in_one_reply(api, out):
    both = "\nincoming: {url: '/{id}', items: fans, paging: none}\nboth_ways: true"
    replies = {"a": {"page": {"links": ["b"]}, "fans": ["c"]}, "b": {}, "c": {}}
    crawl_lists(api, out, replies, LISTS + both)
    assert set(sampler.read_graph(out).to_networkx().edges) == {("a", "b"), ("c", "a")}


def test_nested_lists_are_tags(api, out):
    groups = [{"tags": [{"name": "a"}, {"name": "b"}]}, {"tags": None}, {"tags": [{"name": ["c"]}]}]
    api.user = lambda i, usual=api.user: usual(i) | {"groups": groups}
    api.description = API.replace("topics.name", "groups.tags.name")
    sampler.crawl(api.source(), api.start, out, 1)
    assert sorted(sampler.read_graph(out).attributes["hashtags"].iloc[0]) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "headers", [{"Retry-After": 90}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 90}]
)
def test_a_403_that_says_to_wait_is_a_rate_limit(api, out, headers):
    due = api.clock.now() + 90
    api.intercept = lambda p: (
        (403, {}, headers) if "follows" in p and api.clock.now() < due else None
    )
    result = sampler.crawl(api.source(), api.start, out, 5, "snowball")
    web = result.facts["web"]
    assert (len(result.sample), web["hidden_lists"], web["retries"]) == (5, [], 1)


@pytest.mark.parametrize("wrong", ["profile.domian", "profil.domain", "domain"])
def test_a_misspelt_attribute_fails_the_command_each_time(api, out, capsys, wrong):
    api.description = API.replace("profile.domain", wrong)
    api.source()
    options = ["--out", str(out), "--size", "3", "--rate", "10000"]
    for _ in range(2):
        assert main(["crawl", str(api.path), api.start, *options]) == 2
        assert "nearest key seen is 'profile.domain'" in capsys.readouterr().err


def test_an_attribute_that_may_just_be_rare_is_warned_of(api, out):
    api.description = API.replace("profile.domain", "profile.award")
    with pytest.warns(UserWarning, match="attribute domain is 'profile.award'"):
        assert len(sampler.crawl(api.source(), api.start, out, 3).sample) == 3


def test_a_batch_that_is_too_large_shrinks_for_good(api, out):
    api.intercept = lambda path: (400, {"error": "too many"}, {}) if path.count(",") > 4 else None
    with pytest.warns(UserWarning, match="with [345] a request in place of 10"):
        sample = sampler.crawl(api.source(), api.start, out, 20).sample
    assert sample.nodes == sampler.Scout().sample(InMemory(api), 20, start=api.start).nodes
    assert sum(path.count(",") > 4 for path, _ in api.requests) <= 4


def test_a_folder_from_before_the_newer_keys_continues(api, out):
    expected = sampler.crawl(api.source(), api.start, out, 5).sample.nodes
    with closing(sqlite3.connect(out / "cache.sqlite")) as cache, cache:
        (note,) = cache.execute("SELECT value FROM notes WHERE name = 'identity'").fetchone()
        old = {k: v for k, v in json.loads(note).items() if k not in ("random", "id_prefix")}
        for section in ("neighbors", "search", "nodes"):
            old[section] = {
                k: v for k, v in old[section].items() if k not in ("page_size", "separator")
            }
        cache.execute("REPLACE INTO notes VALUES ('identity', ?)", [json.dumps(old)])
    assert sampler.crawl(api.source(max_requests=0), api.start, out, 5).sample.nodes == expected
