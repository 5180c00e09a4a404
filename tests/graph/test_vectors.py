import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sampler.errors import DataError
from sampler.graph.describe import describe
from sampler.graph.features import encode
from sampler.graph.infer import infer_schema
from sampler.graph.schema import Schema
from sampler.graph.vectors import as_cells, as_matrix
from sampler.graph.words import count_words, split_words
from sampler.testing.graphs import wide_graph

RNG = np.random.default_rng(0)
WORDS = ["graph", "walk", "bird", "river", "of", "the", "blue", "stone", "node", "song", "and"]


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_cells_give_back_their_matrix_with_its_gaps_and_zeros_for_a_missing_row(form):
    truth = np.array([[0, 2.0, 0], [1, 0, 3], [4, 0, np.nan]])
    cells = as_cells(form(truth))
    cells[1] = None
    matrix = as_matrix(cells)
    assert matrix.dtype == np.float32
    assert sparse.issparse(matrix) == (form is not np.array)
    np.testing.assert_array_equal(dense(matrix), [[0, 2, 0], [0, 0, 0], [4, 0, np.nan]])


def test_cells_share_the_memory_of_their_matrix():
    rows = sparse.csr_array(np.eye(3))
    assert np.shares_memory(as_cells(rows)[1].values, rows.data)
    assert np.shares_memory(as_cells(whole := np.eye(3))[1], whole)


@pytest.mark.parametrize(
    ("cell", "said"),
    [([1], "of 1 after a dense vector of 2"), ("ab", "no list"), ([1, 1e60], "infinite")],
)
def test_a_bad_vector_is_refused_by_its_node(cell, said):
    with pytest.raises(DataError, match=f"'x', node 'b'.*{said}"):
        as_matrix(pd.Series({"a": [1, 2], "b": cell}, name="x"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Birds, BIRDS & https://a.example/b", ["birds", "birds"]),
        ("cafe\u0301 Café", ["café", "café"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("我爱北京abc", ["abc", "我爱", "爱北", "北京"]),
        ("แมว", ["แม", "มว"]),
        ("hi🐦🐦", ["hi", "🐦", "🐦"]),
        (None, []),
    ],
)
def test_words_in_any_script(text, words):
    assert split_words([text])[0].tolist() == words


def test_words_are_counted():
    counts = count_words(["a b a", "", "b"])
    assert (counts @ counts.T).toarray().tolist() == [[5, 0, 1], [0, 0, 0], [1, 0, 1]]


def test_long_texts_are_counted_whole_in_little_memory():
    texts = [" ".join(WORDS * 10_000), None, " ".join(WORDS * 100_000), "blue"]
    tracemalloc.start()
    counts = count_words(texts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts.data.tolist() == [10_000] * 11 + [100_000] * 11 + [1]
    assert np.diff(counts.indptr).tolist() == [11, 0, 11, 1]
    assert peak < 6 * sum(len(text or "") for text in texts)


def test_some_rows_encode_as_they_do_in_the_whole():
    graph, rows = wide_graph(), [7, 3, 20, 21]
    part = encode(graph.attributes.iloc[rows].astype(object), graph.schema)
    for some, whole in zip(part.vectors, graph.features.vectors, strict=True):
        np.testing.assert_array_equal(dense(some), dense(whole[rows]))


def phrases(length, pool=WORDS, between=" "):
    return [between.join(RNG.choice(pool, length)) for _ in range(60)]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", RNG.integers(0, 2, (60, 8)).tolist(), "vectors"),
        ("x", np.eye(2, dtype=int)[RNG.integers(0, 2, 60)].tolist(), "vectors"),
        ("x", RNG.poisson(1, (60, 8)).tolist(), "vectors"),
        ("x", as_cells(RNG.normal(size=(60, 4))), "vectors"),
        ("x", as_cells(sparse.eye_array(60)), "vectors"),
        ("x", [RNG.permutation(9)[:3].tolist() for _ in range(60)], "tags"),
        ("x", [[1], [1, 2], [0, 1, 2]] * 20, "tags"),
        ("x", [["1", "1"], ["a", "b"]] * 30, "tags"),
        ("about", phrases(8), "text"),
        ("bio", phrases(3), "text"),
        ("title", phrases(7), "text"),
        ("简介", phrases(20, list("我爱北京天安门山水"), ""), "text"),
        ("姓名", phrases(3, list("我爱北京天安门山水"), ""), None),
        ("name", phrases(5), None),
        ("author", [phrase.title() for phrase in phrases(4)], None),
        ("note", [f"n{number}" for number in range(60)], None),
        ("page", [f"https://a.example/the/page/of/{number}" for number in range(60)], None),
    ],
)
def test_inferred_kind(name, cells, kind):
    expected = Schema(**{kind: [name]}) if kind else Schema()
    assert infer_schema(pd.DataFrame({name: cells})) == expected


def test_wide_data_is_summarized():
    assert repr(Schema(numeric=[f"w{n}" for n in range(1433)], text="bio")) == (
        "Schema(categorical=(), numeric=('w0', 'w1', 'w2' and 1,430 more), tags=(), text=('bio',))"
    )
    graph = wide_graph()
    entry = next(each for each in describe(graph)["columns"] if each["name"] == "embedding")
    present = graph.attributes["embedding"].notna()
    assert (entry["kind"], entry["width"], entry["distinct"]) == ("vectors", 12, present.sum())
    assert entry["missing_share"] == (~present).mean()
