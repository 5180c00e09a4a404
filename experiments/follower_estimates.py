"""How often poll's intervals hold on the stand-ins. Run `python -m experiments.follower_estimates`.

All runs on a service share a cache, so that no request is sent twice.
"""

import math
import sys
import tempfile
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

import sampler
from tests.stand_ins import Bluesky, Followers, Mastodon, StandIn

ACCOUNTS, SIZE = 5000, 500


def answer(server: StandIn, request: httpx.Request) -> httpx.Response:
    """The stand-in's reply, without the time that a socket takes."""
    status, body, headers = server.respond(request.url.raw_path.decode(), request.headers)
    texts = {name: str(value) for name, value in headers.items()}
    return httpx.Response(status, headers=texts, stream=httpx.ByteStream(body))


def measure(server: StandIn, runs: int, folder: Path) -> pd.DataFrame:
    network, records = server.network, []
    named = sorted(network.described(500, hides=isinstance(server, Mastodon)))
    rows = [network.rows[i] for i in named]
    truths = {
        ("hashtags", tag): np.mean([tag in row["hashtags"] for row in rows])
        for tag in ("old", "busy", "quiet", "art")
    }
    day = 308 if isinstance(server, Mastodon) else 182  # of the year, when all accounts were made
    truths["posts", "mean"] = np.mean([row["posts"] for row in rows])
    truths["created", "mean"] = np.mean([network.year(i) for i in named]) + day / 366
    # Starts take turns: the largest hub, and any account that is named.
    visible = set(range(ACCOUNTS)) - network.gone - network.opted_out - network.hidden
    hub = max(visible, key=lambda i: sum(network.counts(i)))
    source = server.source(["hashtags", "posts", "created"], rate=10**6)
    with source.opened(folder / "cache.sqlite"):
        source._connection.client._http._transport = httpx.MockTransport(partial(answer, server))
        for seed in range(runs):
            start = np.random.default_rng(seed).choice(named) if seed % 2 else hub
            starts = source.begin_run([server.name(start)], math.inf)
            sample = sampler.make_sampler("poll").sample(source, SIZE, seed, starts)
            if not seed:
                print(f"{type(server).__name__}: {len(named):,} accounts are named, and the first")
                print(f"run took {len(server.requests):,} requests.")
            tables = {name: sample.estimate(name) for name in source.schema.columns}
            for (name, value), truth in truths.items():
                found, low, high = tables[name].loc[value, ["estimate", "low", "high"]]
                held = math.nan if math.isnan(low) else float(low <= truth <= high)
                given = not math.isnan(low)
                records.append((f"{name} {value}", truth, found, (high - low) / 2, given, held))
    columns = ["value", "truth", "estimate", "half width", "given", "held"]
    return pd.DataFrame(records, columns=columns).groupby("value").mean()


if __name__ == "__main__":
    for name in sys.argv[1:] or ["bluesky", "mastodon"]:
        kind, remote = {"bluesky": (Bluesky, 0.0), "mastodon": (Mastodon, 0.3)}[name]
        with kind(Followers(ACCOUNTS, remote=remote)) as server, tempfile.TemporaryDirectory() as d:
            print(measure(server, 60, Path(d)).round(3).to_string())
