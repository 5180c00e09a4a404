"""A failure costs no more of a crawl than it must, and its error names the cause."""

import errno
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import pytest

import sampler
from sampler.errors import FetchError, ParameterError
from tests.stand_ins import API, InMemory

CURSOR = "paging: cursor, next: meta.next, parameter: at"


def crawl(server, out, size=40, method="random_walk", seed=0, **options):
    return sampler.crawl(server.source(**options), server.start, out, size, method, seed)


def in_memory(server, size=40, method="random_walk"):
    return sampler.make_sampler(method).sample(InMemory(server), size, start=server.name(0)).nodes


def is_later_page(path):
    return any(f"{name}=" in path for name in ("cursor", "max_id", "at"))


def results(out):
    names = ("sample.csv", "edges.csv", "graph.bin", "crawl.json")
    return [(out / name).read_bytes() for name in names]


def break_list(server, node, status):
    def intercept(path):
        if "follow" in path.lower() and node in unquote(path):
            return status, {"error": "Broken"}, {}

    server.intercept = intercept


@pytest.mark.parametrize("status", [400, 404, 410, 500])
def test_an_expired_cursor(server, out, status):
    crawl(server, out, max_requests=2)
    seen = len(server.requests)

    def expire(path):
        # A first page gives a new cursor. The first such request may be a mere check, though.
        since = [each for each, _ in server.requests[seen:]]
        if is_later_page(path) and sum(not is_later_page(each) for each in since) < 2:
            return status, {"error": "Expired cursor"}, {}

    server.intercept = expire
    result = crawl(server, out)
    assert result.sample.nodes == in_memory(server)
    assert result.facts["web"]["gone"] == result.facts["web"]["failed"] == []


def test_a_cache_that_took_an_expired_cursor_for_a_gone_account(mastodon, out):
    crawl(mastodon, out)
    with closing(sqlite3.connect(out / "cache.sqlite")) as cache, cache:
        cache.execute(
            """UPDATE replies SET reply = '{"state": "gone"}' WHERE key LIKE '%max_id%'"""
        )
    assert crawl(mastodon, out).sample.nodes == in_memory(mastodon)


def test_a_later_page_that_never_comes(mastodon, out):
    mastodon.intercept = lambda path: (404, {}, {}) if is_later_page(path) else None
    result = crawl(mastodon, out, 5, "snowball")
    start = mastodon.name(0)
    assert result.watched.lists[start] == InMemory(mastodon).neighbors(start)[:80]
    assert (result.facts["web"]["gone"], result.facts["web"]["failed"]) == ([], [start])


@pytest.mark.parametrize("status", [500, 403, 400])
def test_one_list_that_always_fails(server, out, status):
    server.description = API.replace("hidden_status: [403]", "")
    expected = in_memory(server)
    break_list(server, expected[1], status)
    for _ in range(30):
        if (result := crawl(server, out, max_requests=12)).sample.stop_reason is None:
            break
    assert (len(result.sample), result.facts["web"]["failed"]) == (40, [expected[1]])
    server.intercept = lambda path: None
    result = crawl(server, out)
    assert (result.sample.nodes, result.facts["web"]["failed"]) == (expected, [])


def test_one_profile_that_always_fails(api, out):
    bad = in_memory(api)[2]
    api.intercept = lambda path: (500, {}, {}) if "ids=" in path and bad in unquote(path) else None
    result = crawl(api, out)
    assert (len(result.sample), result.facts["web"]["failed"]) == (40, [bad])
    assert bad not in result.sample.nodes


def test_one_profile_does_not_take_its_batch_along(api, out):
    source, nodes = api.source(), [api.name(i) for i in range(1, 11)]
    api.intercept = lambda path: (400, {}, {}) if nodes[6] in unquote(path) else None
    out.mkdir()
    with source.opened(out / "cache.sqlite"):
        source.begin_run([api.start], 100)
        assert list(source.attributes(nodes)) == nodes[:6] + nodes[7:]


def test_one_search_that_always_fails(api, out):
    def second_search(path):
        searches = [*dict.fromkeys(p for p, _ in api.requests if p.endswith("page=1"))]
        return (500, {}, {}) if searches[1:2] == [path] else None

    api.intercept = second_search
    result = crawl(api, out, 80, "search_mix")
    assert (len(result.sample), result.facts["web"]["failed_searches"]) == (80, 1)


@pytest.mark.parametrize("status", [500, 400])
def test_an_outage_of_lists_alone_is_not_gone_round(server, out, status):
    def fail(path):
        return (status, {}, {}) if len(server.requests) > 15 and "follow" in path.lower() else None

    server.intercept = fail
    with pytest.raises(FetchError, match=f"status {status}"):
        crawl(server, out)
    server.intercept = lambda path: None
    assert crawl(server, out).sample.nodes == in_memory(server)


@pytest.mark.parametrize("paging", [CURSOR, "paging: page, parameter: page"])
def test_the_404_of_a_proxy_before_any_api(api, out, paging):
    api.description = API.replace(CURSOR, paging)
    api.intercept = lambda path: (404, b"<html>", {}) if len(api.requests) > 3 else None
    with pytest.raises(FetchError, match="status 404"):
        crawl(api, out)
    api.intercept = lambda path: None
    assert crawl(api, out).sample.nodes == in_memory(api)


def test_a_bare_404_from_an_api_that_is_up(api, out):
    gone = in_memory(api)[1]
    api.intercept = lambda path: (404, b"", {}) if f"{gone}/follows" in unquote(path) else None
    result = crawl(api, out)
    assert (len(result.sample), result.facts["web"]["gone"]) == (40, [gone])


@pytest.mark.parametrize("earlier_release", [False, True])
def test_a_finished_sample_outlasts_unfinished_ones(mastodon, out, earlier_release):
    crawl(mastodon, out, 80)
    if earlier_release:
        facts = json.loads((out / "crawl.json").read_text())
        facts.pop("finished", None)
        (out / "crawl.json").write_text(json.dumps(facts))
    before = results(out)
    mastodon.intercept = lambda path: (503, {}, {})
    with pytest.raises(FetchError):
        crawl(mastodon, out, 80, seed=1)
    assert results(out) == before
    mastodon.intercept = lambda path: None
    assert not crawl(mastodon, out, 80, seed=1, max_requests=15).written
    assert results(out) == before
    result = crawl(mastodon, out, 80, seed=1)
    assert result.written and sampler.read_graph(out).ids.tolist() == result.sample.nodes


@pytest.mark.parametrize(
    ("status", "body", "match"),
    [
        (400, {"error": "ExpiredToken", "message": "It ran out"}, "Token: It ran out.*valid token"),
        (422, {"error": {"message": "No\x1b[2J"}}, r"422 'No\\x1b\[2J'"),
        (503, {"detail": "Back at noon"}, "503 'Back at noon'"),
    ],
)
def test_an_error_has_the_words_of_the_service(bluesky, out, status, body, match):
    bluesky.intercept = lambda path: (status, body, {})
    with pytest.raises(FetchError, match=match):
        crawl(bluesky, out)


@pytest.mark.parametrize("reply", [(404, b"<html>"), (200, b"<html>"), (404, {})])
def test_a_host_that_serves_only_webfinger(mastodon, out, reply):
    mastodon.intercept = lambda path: (*reply, {})
    with pytest.raises((FetchError, ParameterError), match=r"another domain.*--server"):
        crawl(mastodon, out)


def test_no_room_for_the_cache(mastodon, out, monkeypatch):
    def small(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 12")
        return database

    with monkeypatch.context() as patch, pytest.raises(OSError, match="is full"):
        patch.setattr(sqlite3, "connect", small)
        crawl(mastodon, out)
    assert crawl(mastodon, out).sample.nodes == in_memory(mastodon)


def test_no_room_for_the_sample(mastodon, out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    crawl(mastodon, out, 5)
    before = results(out)
    monkeypatch.setattr("sampler.io.crawl_folder.write_csv", full)
    with pytest.raises(OSError, match="is full"):
        crawl(mastodon, out, 6)
    assert results(out) == before


@pytest.mark.skipif(sys.platform not in ("linux", "win32"), reason="cannot see what is mapped")
def test_continuing_a_crawl_whose_graph_is_open(mastodon, out):
    crawl(mastodon, out, 5)
    graph = sampler.read_graph(out)
    if sys.platform == "linux":
        # Windows would refuse to replace a mapped file.
        assert str(out) not in Path("/proc/self/maps").read_text()
    crawl(mastodon, out, 9)
    assert (graph.n_nodes, sampler.read_graph(out).n_nodes) == (5, 9)
