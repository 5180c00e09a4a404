"""Links among the Wikipedia articles of the Wikispeedia game, with their categories."""

from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from sampler.graph.attributed import AttributedGraph
from sampler.io.datasets.delimited import read_delimited


def read(links: Path, articles: Path, categories: Path) -> AttributedGraph:
    titles = _table(articles, "article")["article"]
    filed = _table(categories, "article", "category").groupby("article")["category"].agg(list)
    nodes = pd.DataFrame({"categories": [filed.get(title, []) for title in titles]}, index=titles)
    return AttributedGraph.from_frames(
        _table(links, "source", "target"), nodes, tags="categories", infer=False
    )


def _table(path: Path, *names: str) -> pd.DataFrame:
    return read_delimited(path, sep="\t", comment="#", names=names, dtype=str).map(unquote)
