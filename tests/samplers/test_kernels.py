import json
import os
import signal
import subprocess
import sys

import networkx as nx
import pytest

from sampler import make_sampler
from sampler.testing.graphs import with_content


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("name", ["si", "si_star", "mhrw", "expansion", "pagerank"])
def test_python_handles_signals_while_a_kernel_runs(name):
    graph, method = with_content(nx.barabasi_albert_graph(20_000, 10, seed=0)), make_sampler(name)
    method.sample(graph, 2)

    def interrupt(number, frame):
        if frame.f_code.co_name == "pause":
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
    try:
        with pytest.raises(KeyboardInterrupt):
            method.sample(graph, 1.0)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_a_sampler_runs_where_no_folder_is_writable():
    code = """
import tempfile, networkx, sampler
def refuse(*args, **options):
    raise PermissionError
tempfile.TemporaryFile = refuse  # how numba tries a folder
print(len(sampler.make_sampler("uniform").sample(networkx.path_graph(9), 4)))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, env=os.environ)
    assert run.stdout.strip() == b"4", run.stderr


SAMPLE_ALL = """
import json, networkx, sampler
from sampler.testing.graphs import with_content
graph = with_content(networkx.disjoint_union(*[networkx.barabasi_albert_graph(25, 2, seed=0)] * 2))
samples = {name: sampler.make_sampler(name).sample(graph, 30) for name in sampler.sampler_names()}
print(json.dumps({name: [s.nodes, s.totals.tolist(), s.edges] for name, s in samples.items()}))
"""


def test_samples_are_the_same_with_the_compiler_off():
    def samples(**settings):
        command = [sys.executable, "-c", SAMPLE_ALL]
        run = subprocess.run(command, capture_output=True, env=os.environ | settings, text=True)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout)

    assert samples(NUMBA_DISABLE_JIT="1") == samples(NUMBA_DISABLE_JIT="0")
