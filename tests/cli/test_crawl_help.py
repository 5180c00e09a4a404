"""`sampler crawl --help` offers the methods that can crawl, and no others."""

import re
import subprocess
import sys

import sampler


def test_help_lists_the_methods_by_what_they_need_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sampler", "crawl", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = re.search(r"--method NAME one of (.*?) \(default", " ".join(done.stdout.split()))[1]
    groups = [group.rpartition(": ")[2].split(", ") for group in listed.split("; ")]
    needs = {
        name: sampler.make_sampler(name).needs - {"attributes"} for name in sampler.sampler_names()
    }
    assert groups == [
        [name for name in needs if needs[name] == offered]
        for offered in (set(), {"search"}, {"random_node"})
    ]
    assert not any(name in done.stderr for name in ("numpy", "numba", "hydra", "httpx"))
