import warnings

import pandas as pd
import pytest

from sampler import DataError, FunctionSource, ParameterError, make_sampler

ASKED = [7, 1, 2]
RIGHT = {7: 70, 1: 10, 2: 20}


def rows(nodes, key="id", spell=int):
    return [{key: spell(node), "x": node * 10} for node in nodes]


def answers(reply):
    found = FunctionSource(list, lambda nodes: reply, numeric=["x"], infer=False).attributes(ASKED)
    return {node: found[node]["x"] for node in ASKED if node in found}


@pytest.mark.parametrize(
    "reply",
    [
        rows([1, 2, 7]),
        rows([1, 2, 7], spell=str),
        rows([1, 2, 7], spell=float),
        rows(range(9)),
        pd.DataFrame(rows([1, 2, 7])),
        pd.DataFrame(rows([1, 2, 7])).set_index("id"),
        pd.DataFrame(rows(ASKED)).drop(columns="id"),
        pd.DataFrame(rows(range(9))).drop(columns="id"),
        rows(ASKED, "login"),
        rows(ASKED, spell=lambda node: node + 1000),
    ],
)
def test_each_node_gets_its_own_row(reply):
    assert answers(reply) == RIGHT


def test_a_node_that_the_lookup_leaves_out_is_missing():
    assert answers(rows([2, 7])) == {7: 70, 2: 20}


@pytest.mark.parametrize(
    ("reply", "message"),
    [(rows([1, 2, 7], "login"), "'login' holds the ids"), (rows([1, 1, 7]), "two rows one id")],
)
def test_rows_that_cannot_be_placed_are_refused(reply, message):
    with pytest.raises(DataError, match=message):
        answers(reply)


def test_an_id_in_some_rows_only_is_refused():
    with pytest.raises(DataError, match="some rows only"):
        answers([{"x": 20}, *rows([1, 7])])


def test_whole_numbers_stay_exact_beside_a_gap():
    codes = [2**60 + 1, 2**60 + 3, None]
    source = FunctionSource(
        lambda node: range(3), lambda nodes: [{"v": codes[n]} for n in nodes], categorical=["v"]
    )
    frame = make_sampler("snowball").sample(source, 3, start=0).to_frame().sort_index()
    assert frame["v"].dropna().tolist() == codes[:2]


def run_on_a_line(**options):
    asked = []

    def attributes(nodes):
        asked.extend(nodes)
        return [{"id": n, "x": n, "town": "Oslo"} | ({"late": 1} if n > 2 else {}) for n in nodes]

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        source = FunctionSource(lambda node: [node + 1], attributes, directed=True, **options)
        assert not asked
        sample = make_sampler("scout").sample(source, 6, start=0, seed=0)
    return sample, asked, [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("options", "unnamed"),
    [({}, ["town", "late"]), ({"ignore": "town"}, ["late"]), ({"infer": False}, [])],
)
def test_each_unnamed_column_is_reported_once_at_no_cost(options, unnamed):
    sample, asked, messages = run_on_a_line(numeric="x", **options)
    assert [text.split("'")[1] for text in messages] == unnamed
    assert sorted(asked) == list(range(len(asked)))
    assert sample.cost == run_on_a_line(numeric="x", ignore=["town", "late"])[0].cost
    assert sample.to_frame()["town"].tolist() == ["Oslo"] * 6


def test_attributes_that_no_sampler_would_ask_for_are_reported():
    with pytest.warns(UserWarning, match="No column is named"):
        FunctionSource(list, rows)


def test_a_column_cannot_be_both_named_and_ignored():
    with pytest.raises(ParameterError, match="named twice"):
        FunctionSource(list, rows, numeric="x", ignore="x")
