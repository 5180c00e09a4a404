"""An opt-out holds wherever and whenever it is seen."""

import json
import os

import pandas as pd
import pytest

import sampler
from sampler.errors import ParameterError


def crawl(server, out, size=100, method="snowball", seed=0, **options):
    return sampler.crawl(server.source(**options), server.start, out, size, method, seed)


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def mark_rows(server):
    for i, row in enumerate(server.network.rows):
        row["hashtags"] = [f"own{i}tag"]


def test_an_opt_out_between_two_invocations(server, out):
    mark_rows(server)
    network = server.network
    first = [server.number(node) for node in crawl(server, out, 30).sample.nodes]
    network.opted_out = set(first[1::2])
    # Lists that are yet to be read show them.
    for i in set(range(240)) - set(first):
        network.follows[i] = [*network.opted_out, *network.follows[i]]
    result = crawl(server, out, 200)
    assert len(result.sample) > 150 and result.facts["web"]["opted_out"] >= 15
    assert not network.opted_out & set(map(server.number, result.sample.nodes))
    kept = stored(out)
    assert [i for i in first if f"own{i}tag".encode() in kept] == first[::2]
    again = crawl(server, out, 200)
    assert (again.sample.nodes, again.facts["web"]["requests"]) == (result.sample.nodes, 0)
    shorter = crawl(server, out, 30).sample.nodes
    assert not network.opted_out & set(map(server.number, shorter))


def test_a_finished_sample_that_is_kept_loses_the_account(server, out):
    mark_rows(server)
    first = crawl(server, out, 20).sample.nodes
    before = pd.read_csv(out / "sample.csv", dtype=str)
    server.network.opted_out = {leaving := server.number(first[3])}
    for follows in server.network.follows[1:]:
        follows.insert(0, leaving)
    assert crawl(server, out, 200, "random_walk", max_requests=9).sample.stop_reason
    assert sampler.read_graph(out).ids.tolist() == first[:3] + first[4:]
    after = pd.read_csv(out / "sample.csv", dtype=str)
    assert after.equals(before.drop(3).reset_index(drop=True))
    assert len(edges := pd.read_csv(out / "edges.csv", dtype=str)) >= 18
    assert not edges.isin([first[3]]).any(axis=None)
    assert f"own{leaving}tag".encode() not in stored(out)
    assert json.loads((out / "crawl.json").read_text())["sampled"] == 19


def test_a_start_that_opts_out(mastodon, out):
    mark_rows(mastodon)
    crawl(mastodon, out, 5)
    mastodon.network.opted_out = {0}
    with pytest.raises(ParameterError, match="has opted out"):
        crawl(mastodon, out, 240)
    assert b"own0tag" not in stored(out)
    assert mastodon.name(0) not in sampler.read_graph(out).ids


@pytest.mark.parametrize(
    ("account", "opted_out"),
    [
        ({"acct": "a@far.test"}, True),
        ({"acct": "a@far.test", "indexable": False, "discoverable": None}, True),
        ({"acct": "a@far.test", "indexable": True, "discoverable": False}, False),
        ({"acct": "a@far.test", "discoverable": True}, False),
        ({"acct": "a", "noindex": False, "indexable": False, "discoverable": False}, False),
        ({"acct": "a", "noindex": True, "discoverable": True}, True),
        ({"acct": "a", "note": "<p>\uff03NoBot</p>"}, True),
        ({"acct": "a", "note": "<p>#nobotany</p>"}, False),
        ({"acct": "a", "fields": [{"name": "Bots", "value": "#<span>nobot</span>"}]}, True),
    ],
)
def test_what_counts_on_mastodon(mastodon, out, account, opted_out):
    page = 200, [{"id": "7", **account}], {}
    mastodon.intercept = lambda path: page if f"{mastodon.name(0)}/following" in path else None
    result = crawl(mastodon, out, 2)
    assert (len(result.sample), result.facts["web"]["opted_out"]) == (2 - opted_out, opted_out)


def test_a_list_that_is_hidden_later_is_not_used(mastodon, out):
    mastodon.network.follows[:4] = [[1], [2], [3], [1]]
    crawl(mastodon, out, 3, "random_walk")
    mastodon.network.hidden = {1}
    result = crawl(mastodon, out, 5, "random_walk")
    assert result.sample.nodes == [mastodon.name(0), mastodon.name(1)]
    assert result.facts["web"]["hidden_lists"] == [mastodon.name(1)]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_reads_a_crawl(mastodon, out):
    def open_to_others():
        return {path.name for path in (out, *out.iterdir()) if path.stat().st_mode & 0o077}

    crawl(mastodon, out, 5)
    assert not open_to_others()
    (out / "notes.txt").touch()
    for path in (out, *out.iterdir()):
        path.chmod(0o755)
    crawl(mastodon, out, 6)
    assert open_to_others() == {out.name, "notes.txt"}
