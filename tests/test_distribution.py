import re
import tomllib
from pathlib import Path

import sampler

ROOT = Path(__file__).parents[1]


def test_the_citation_has_our_own_name_and_the_version():
    name = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["name"]
    citation = (ROOT / "CITATION.cff").read_text()
    assert name != "sampler"  # which pip would upgrade to an unrelated package
    assert f'title: "{name}:' in citation and f"\nversion: {sampler.__version__}\n" in citation


def test_the_docs_bound_hydras_plugins_like_hydra():
    pages = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    installed = set(re.findall(r'pip install "?(hydra-[^\s"]+)', pages))
    assert installed == {"hydra-optuna-sweeper<1.4", "hydra-submitit-launcher<1.4"}
