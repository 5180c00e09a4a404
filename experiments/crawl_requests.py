"""The requests that each sampler needs on the tests' stand-in servers, as a Markdown table.

Run from the repository's root: python -m experiments.crawl_requests
"""

import random
from tempfile import TemporaryDirectory

import sampler
from tests.stand_ins import Bluesky, Mastodon, Network

N_ACCOUNTS, MEDIAN_FOLLOWS, SIZE = 10_000, 20, 500
SAMPLERS = ["scout", "represent", "si", "bal", "random_walk", "mhrw", "snowball", "forest_fire"]
SAMPLERS += ["expansion"]
SETUPS = {
    "Mastodon": (Mastodon, ["domain", "posts", "hashtags"]),
    "Bluesky with `posts`": (Bluesky, ["domain", "posts", "hashtags"]),
}


def main() -> None:
    network, rng = Network(N_ACCOUNTS), random.Random(0)
    for account in range(1, N_ACCOUNTS):
        count = min(round(MEDIAN_FOLLOWS * rng.lognormvariate(0, 1)), N_ACCOUNTS)
        network.follows[account] = rng.sample(range(N_ACCOUNTS), count)
    # Counting followers is slow, and none of these samplers reads them.
    network.counts = lambda account: (len(network.follows[account]), 0)
    headings = (f"{setup}: {unit}" for setup in SETUPS for unit in ("requests", "nodes"))
    print("| Sampler |", " | ".join(headings), "|\n|---|" + "--:|--:|" * len(SETUPS))
    for name in SAMPLERS:
        cells = (requests(name, network, *setup) for setup in SETUPS.values())
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


def requests(method: str, network: Network, service: type, attributes: list[str]) -> str:
    with service(network) as server, TemporaryDirectory() as folder:
        source = server.source(attributes, max_requests=5000)
        sample = sampler.crawl(source, server.start, folder, SIZE, method).sample
        return f"{len(server.requests):,} | {len(sample)}"


if __name__ == "__main__":
    main()
