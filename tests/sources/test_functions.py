import pandas as pd
import pytest

from sampler import DataError, FunctionSource, make_sampler

ASKED = [7, 1, 2]
RIGHT = {7: 70, 1: 10, 2: 20}


def rows(nodes, key="id", spell=int):
    return [{key: spell(node), "x": node * 10} for node in nodes]


def answers(reply):
    found = FunctionSource(list, lambda nodes: reply, numeric=["x"]).attributes(ASKED)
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
