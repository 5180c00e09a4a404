"""Time our samplers and the peers side by side, and print the tables of docs/performance.md.

python experiments/benchmark/run.py [--data-dir DIR] [--peers DIR]

It needs Linux. The peers are installed into an environment of their own on first use.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from graphs import GENERATED, generate
from timing import once

import sampler

HERE = Path(__file__).resolve().parent
PUBLIC = ("deezer_hu", "twitch_de", "wikispeedia", "nsf_05050000")
BLIND = ("random_walk", "mhrw", "snowball", "forest_fire", "expansion")
BACK_ENDS = ("networkx", "networkit")
BIG = "mixed_300k"


def write_graphs(folder: Path, data_dir: str | None) -> None:
    for name in (*GENERATED, *PUBLIC):
        if name in GENERATED:
            edges, table = generate(name)
            kinds = {
                "categorical": table.filter(like="category"),
                "numeric": table.filter(like="number"),
            }
        else:
            graph = sampler.load_dataset(name, data_dir=data_dir).largest_component()
            edges, kinds = np.column_stack(graph.edge_positions()), vars(graph.schema)
            table = graph.attributes.reset_index(drop=True)
        np.save(folder / f"{name}.npy", edges)
        table.to_parquet(folder / f"{name}.parquet")
        (folder / f"{name}.json").write_text(json.dumps({k: list(v) for k, v in kinds.items()}))


def peer_python(home: Path) -> Path:
    python = home / "bin" / "python"
    if not python.exists():
        venv.create(home, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--no-deps", "-r", HERE / "peers.txt"]
    subprocess.run(install, check=True)
    return python


@cache
def job(python: Any, script: str, *arguments: Any, numba_cache: str | None = None) -> dict:
    print("timing", *arguments[1:], file=sys.stderr)
    variables = os.environ | ({"NUMBA_CACHE_DIR": numba_cache} if numba_cache else {})
    command = [python, HERE / script, *arguments]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def shown(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_table(header: str, rows: list[list[str]]) -> None:
    print(f"\n| {header} |\n|{'---|' * len(rows[0])}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def targets(ours: Any, peer: Any) -> list[list[str]]:
    def row(
        work: str, mine: float, other: str, theirs: float, goal: str, limit: float
    ) -> list[str]:
        """`limit` is the most that our time may be, as a multiple of the other."""
        ratio = f"{theirs / mine:.3g}x as fast" if limit <= 1 else f"{mine / theirs:.3g}x as long"
        met = "met" if mine <= limit * theirs else "**missed**"
        return [work, shown(mine), f"{other}: {shown(theirs)}", ratio, f"{goal}: {met}"]

    rows = []
    for method in BLIND[:3]:
        fur = min(peer(BIG, back_end)[method] for back_end in BACK_ENDS)
        other = "Little Ball of Fur, faster back end"
        rows.append(row(f"`{method}`, {BIG}", ours(BIG, method)["warm"], other, fur, "20x", 1 / 20))
    walk, igraph = ours(BIG, "random_walk")["warm"], peer(BIG, "igraph")["random_walk"]
    rows.append(row(f"`random_walk`, {BIG}", walk, "igraph", igraph, "5x", 1 / 5))
    si, fur = ours(BIG, "si"), peer(BIG, "networkx")
    other, theirs = "Little Ball of Fur, networkx build and walk", fur["build"] + fur["random_walk"]
    rows.append(row(f"build and `si`, {BIG}", si["build"] + si["warm"], other, theirs, "faster", 1))
    small = ours("mixed_30k", "si")["warm"]
    rows.append(row(f"`si`, {BIG}", si["warm"], "`si`, mixed_30k", small, "at most 20x", 20))
    for name, method, most in ((BIG, "expansion", 3), ("discrete_1.1M", "si", 10)):
        run, goal = ours(name, method), f"at most {most}x"
        rows.append(row(f"`{method}`, {name}", run["warm"], "our build", run["build"], goal, most))
    peak = ours("discrete_1.1M", "si")["peak_mb"]
    goal = f"under 2 GB: {'met' if peak < 2e9 / 2**20 else '**missed**'}"
    rows.append(["peak memory of that", f"{peak:,.0f} MiB", "", "", goal])
    for name in ("deezer_hu", "wikispeedia", "numeric_100", "nsf_05050000"):
        mine, theirs = (ours(name, method)["warm"] for method in ("si", "reference"))
        rows.append(row(f"`si`, {name}", mine, "brute force", theirs, "50x", 1 / 50))
    load, other = job(sys.executable, "loading.py"), "pyarrow and a scipy CSR"
    work = "`read_graph`, CSV of 5 million edges, CPU time"
    rows.append(row(work, load["ours"], other, load["by_hand"], "at most 2.5x", 2.5))
    return rows


def side_by_side(ours: Any, peer: Any) -> list[list[str]]:
    rows = []
    for name in (BIG, "deezer_hu", "twitch_de"):
        peers = [peer(name, library) for library in (*BACK_ENDS, "igraph")]
        rows.append([name, "build", *(shown(each["build"]) for each in (ours(name, "si"), *peers))])
        for method in (*BLIND, "si", "scout"):
            times = [ours(name, method)["warm"], *(each.get(method, "") for each in peers)]
            rows.append(["", f"`{method}`", *map(shown, times)])
        peaks = (f"{each['peak_mb']:,.0f} MiB" for each in (ours(name, "si"), *peers))
        rows.append(["", "peak memory", *peaks])
    return rows


def start_up(ours: Any) -> list[list[str]]:
    rows = []
    commands = {
        "import sampler": ["-c", "import sampler"],
        "sampler --help": ["-m", "sampler", "-h"],
    }
    for label, arguments in commands.items():
        run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
        rows.append(
            [f"`{label}`, with Python's start", "", shown(min(once(run)[0] for _ in range(5)))]
        )
    for method in ("random_walk", "si", "scout"):
        with tempfile.TemporaryDirectory() as empty:
            cold = ours("mixed_30k", method, numba_cache=empty)["first"]
        rows.append(
            [f"first call of `{method}`", shown(cold), shown(ours("twitch_de", method)["first"])]
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", help="the public datasets; by default they are downloaded")
    parser.add_argument("--peers", type=Path, default=Path("outputs/peers"), help="environment")
    options = parser.parse_args()
    python = peer_python(options.peers.absolute())
    with tempfile.TemporaryDirectory() as folder:
        write_graphs(Path(folder), options.data_dir)
        ours = partial(job, sys.executable, "ours.py", folder)

        def peer(name: str, library: str) -> dict:
            methods = BLIND[:1] if library == "igraph" else BLIND
            return job(python, "peers.py", folder, name, library, *methods)

        print_table("Work | Ours | Against | Ratio | Target", targets(ours, peer))
        header = "Graph | Work | Ours | Little Ball of Fur, networkx | ... NetworKit | igraph"
        print_table(header, side_by_side(ours, peer))
        print_table("Start-up | Once per installation | In each process", start_up(ours))


if __name__ == "__main__":
    main()
