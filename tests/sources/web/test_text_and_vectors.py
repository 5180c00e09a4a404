import numpy as np

import sampler
from sampler.graph.schema import Schema
from tests.stand_ins import API, InMemory


def as_in_memory(server, schema):
    source = InMemory(server)
    source.schema = schema
    return sampler.SI().sample(source, 15, start=server.name(0))


def test_a_crawl_uses_the_bio_and_no_name(bluesky, out):
    for row in bluesky.network.rows:
        row["bio"] = " ".join(f"#{tag}" for tag in row["hashtags"])
    sample = sampler.crawl(bluesky.source(["handle", "bio"]), bluesky.start, out, 15, "si").sample
    assert sample.nodes == as_in_memory(bluesky, Schema(text="bio")).nodes
    assert sampler.read_graph(out).schema == Schema(text="bio")


def test_an_api_gives_vectors(api, out):
    for number, row in enumerate(api.network.rows):
        row["place"] = [np.sin(number), np.cos(number), 0.5]
    api.description = API + "vectors: {place: profile.place}\ntext: {name: profile.name}"
    sample = sampler.crawl(api.source(["place", "name"]), api.start, out, 15, "si").sample
    expected = as_in_memory(api, Schema(vectors="place"))
    assert sample.nodes == expected.nodes
    (stored,), (held,) = (
        g.features.vectors for g in (sampler.read_graph(out), expected.to_graph())
    )
    np.testing.assert_array_equal(stored, held)
