"""Predict every node's label from a few."""

from typing import Any

import numpy as np
import pandas as pd

from sampler.errors import CapabilityError, DataError
from sampler.graph.accepted import as_graph
from sampler.graph.attributed import AttributedGraph
from sampler.graph.labels import known_labels
from sampler.learning.answers import Answers, as_answers, check_kind, evident_kind
from sampler.learning.content import as_points
from sampler.learning.embedding import Embedding, embed
from sampler.learning.model import fit


def predict(graph: Any, labels: Any, *, kind: str | None = None) -> pd.DataFrame:
    """Predict a class or a number for every node from the labels of a few.

    One Bayesian linear model learns from the labels how much a node's own content, its neighbors'
    content and its place among the links matter. It needs no validation labels and no tuning, and
    the graph needs only links or only content.

    Parameters
    ----------
    graph : AttributedGraph, networkx graph or igraph graph
        The whole graph. A column that has the name of the Series `labels` is not used.
    labels : pandas.Series or dict
        The labels by node id. A missing or blank value is no label, and nor is the class -1,
        unless the only other is +1.
    kind : {"classes", "numbers"}, optional
        By default, text and booleans are classes, and so are whole numbers that span less than 20
        or repeat at most 20 values. Other whole numbers below 100 are refused as ambiguous, and
        the rest are amounts.

    Returns
    -------
    pandas.DataFrame
        By id, the `prediction`, a `confidence` from 0 to 1, and whether the node was `labelled`,
        in which case it keeps its label. For a class, the confidence is the model's chance of being
        right. For a number, it is the share of the labels' variance that the model expects to
        explain there, and `low` and `high` span two of its standard deviations on each side.

    Raises
    ------
    DataError
        If there are fewer than two different labels, or they could be read in two ways.
    ParameterError
        If an id is not in the graph.

    Examples
    --------
    >>> import networkx as nx
    >>> import sampler
    >>> caves = nx.connected_caveman_graph(2, 5)
    >>> sampler.predict(caves, {2: "left", 7: "right"})["prediction"][[3, 8]].tolist()
    ['left', 'right']
    """
    check_kind(kind)
    graph, labels = as_graph(graph), known_labels(labels)
    places = graph.positions(labels.index)
    if kind is None and labels.name is not None:
        kind = {graph.targets.regression: "numbers", graph.targets.classification: "classes"}.get(
            labels.name
        )
    if not (answers := as_answers(labels, kind or evident_kind(labels))).vary:
        raise DataError(
            "A prediction takes two different labels, and -1 is none. Label more nodes."
        )
    embedding = embed_graph(graph, labels.name)
    return predicted(embedding, places[answers.places], answers).set_axis(graph.ids)


def embed_graph(graph: AttributedGraph, target: Any) -> Embedding:
    """The same in every call, so that a prediction changes only with the labels."""
    if target in graph.schema.columns:
        graph = graph.with_columns(graph.schema.without([target]))
    if not (graph.schema.columns or graph.n_edges):
        raise CapabilityError("The graph has neither content nor links to predict from.")
    rng = np.random.default_rng(0)
    return embed(as_points(graph.features, np.arange(graph.n_nodes), rng), graph.adjacency(), rng)


def predicted(embedding: Embedding, places: np.ndarray, answers: Answers) -> pd.DataFrame:
    rows = embedding.rows
    model = fit(rows[places], embedding.blocks, answers)
    chunks = embedding.in_chunks(np.arange(len(rows)))
    if answers.classes is not None:
        chances = map(model.chances, chunks)
        codes, best = np.hstack([(each.argmax(axis=1), each.max(axis=1)) for each in chances])
        codes[places], best[places] = answers.values.argmax(axis=1), 1
        columns = {"prediction": answers.classes[codes.astype(int)], "confidence": best}
    else:
        means, spreads = np.hstack([(m[:, 0], s) for m, s in map(model.forecast, chunks)])
        middle = answers.center + answers.scale * means.astype(float)
        middle[places], spreads[places] = answers.numbers, 0
        margin = 2 * answers.scale * spreads.astype(float)
        columns = {"prediction": middle, "confidence": np.maximum(1 - spreads**2, 0)}
        columns |= {"low": middle - margin, "high": middle + margin}
    return pd.DataFrame(columns).assign(labelled=np.isin(np.arange(len(rows)), places))
