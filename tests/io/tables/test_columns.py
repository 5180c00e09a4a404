import pandas as pd
import pytest

from sampler import DataError, ParameterError
from tests.io.reading import EDGES, cells, kinds

DAYS = [pd.Timestamp("2024-01-15"), pd.Timestamp("2023-11-03"), None]


@pytest.mark.parametrize(
    ("written", "kind", "values"),
    [
        (["NA", "", "DE"], "categorical", ["NA", None, "DE"]),
        (["NA", "NA", ""], "categorical", ["NA", "NA", None]),
        (["31", "NA", "\\N"], "numeric", [31, None, None]),
        (["02139", "10001", "02139"], "categorical", ["02139", "10001", "02139"]),
        (["1,234.5", "-2", "1e3"], "numeric", [1234.5, -2, 1000]),
        (["1.234,5", "\u22122", "1 000"], "numeric", [1234.5, -2, 1000]),
        (["$5.50", "($2)", "12"], "numeric", [5.5, -2, 12]),
        (["5%", "12 %", "0"], "numeric", [0.05, 0.12, 0]),
        (["(1999)", "(2004)", "(1999)"], "categorical", ["(1999)", "(2004)", "(1999)"]),
        (["1.234", "2.345", "7"], "numeric", [1.234, 2.345, 7]),
        (["05", "12.5", "7"], "numeric", [5, 12.5, 7]),
        (["TRUE", "false", ""], "boolean", [True, False, None]),
        (["Yes", "no", "n/a"], "boolean", [True, False, None]),
        (["NO", "NA", "NO"], "categorical", ["NO", "NA", "NO"]),
        (["2024-01-15", "2023-11-03", ""], "date", DAYS),
        (["15/01/2024", "03/11/2023", "NA"], "date", DAYS),
        (["1/15/24", "11/3/23", ""], "date", DAYS),
        (["15.01.2024", "3.11.2023", ""], "date", DAYS),
        (["Jan 15, 2024", "3 November 2023", ""], "date", DAYS),
        (["2024-01-15T01:00+01:00", "2023-11-03T00:00Z", ""], "date", DAYS),
        (["a|b", "b", ""], "tags", [["a", "b"], ["b"], None]),
        (["a, b", "b,c", "a"], "tags", [["a", "b"], ["b", "c"], ["a"]]),
        (["['a', 'b']", '["b"]', "[]"], "tags", [["a", "b"], ["b"], []]),
        (["Nice, FR", "Lyon, FR", "Nice, FR"], "categorical", ["Nice, FR", "Lyon, FR", "Nice, FR"]),
        (["=1+1", "<b>", "$x$"], "categorical", ["=1+1", "<b>", "$x$"]),
        (["", "", ""], "empty", [None] * 3),
    ],
)
def test_text_gets_its_type(read_column, written, kind, values):
    graph = read_column(written)
    assert kinds(graph) == {"v": kind}
    assert cells(graph, "v") == values


@pytest.mark.parametrize(
    ("written", "row", "option", "first"),
    [
        (["1.234", "5.678", "9"], 2, {"decimal": ","}, 1234),
        (["1,234", "5,678", "9"], 2, {"decimal": ","}, 1.234),
        (["1.5", "2.5", "3,5"], 4, {"categorical": "v"}, "1.5"),
        (["31", "unknown", "45"], 3, {"missing": "unknown"}, 31),
        (["$5", "¥500", "€7"], 3, {"categorical": "v"}, "$5"),
        (["31", "inf", "45"], 3, {"ignore": "v"}, "31"),
        (["01/02/2024", "03/04/2024", ""], 2, {"date_order": "mdy"}, pd.Timestamp("2024-01-02")),
        (["2024-01-15", "2024-13-01", ""], 3, {"missing": "2024-13-01"}, DAYS[0]),
        (["2024-01-15", "soon", "2024-01-16"], 3, {"missing": "soon"}, DAYS[0]),
    ],
)
def test_unclear_cells_give_a_message_until_an_option_decides(
    read_column, written, row, option, first
):
    with pytest.raises(DataError, match=f"nodes.csv, row {row}: column 'v' holds"):
        read_column(written, separator=";")
    assert cells(read_column(written, separator=";", **option), "v")[0] == first


def test_one_column_settles_the_spelling_of_another(read):
    graph = read(EDGES, "id;a;b;c;d\n1;1.234;0,5;01/02/2024;25/12/2023\n")
    assert graph.attributes.loc[1, ["a", "c"]].tolist() == [1234, pd.Timestamp("2024-02-01")]


def test_named_kinds_override_and_the_rest_are_inferred(read):
    graph = read(
        EDGES,
        "id,age,zip,day,likes,city,size\n1,30,01,20240115,a/b,x,1.5\n2,40,02,20231103,b,x,2\n",
        categorical="AGE",
        numeric=["zip"],
        dates="day",
        tags="likes",
        tag_separator="/",
        ignore="city",
    )
    assert list(kinds(graph).values()) == [
        *("categorical", "numeric", "date", "tags", "ignored", "numeric")
    ]
    assert graph.attributes.loc[1].tolist() == [30, 1, DAYS[0], ["a", "b"], "x", 1.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"numeric": "agee"}, "nodes.csv.*Did you mean 'age'"),
        ({"numeric": "age", "ignore": "age"}, "named twice"),
        ({"delimeter": ";"}, "Did you mean 'delimiter'"),
        ({"decimal": ";"}, "Unknown decimal"),
        ({"header": "no"}, "true or false"),
        ({"encoding": "utf-99"}, "Unknown encoding"),
    ],
)
def test_bad_options(read_column, options, message):
    with pytest.raises(ParameterError, match=message):
        read_column([1, 2, 3], "age", **options)


@pytest.mark.parametrize(("name", "ahead"), [("expires", 20), ("birth_date", 0)])
@pytest.mark.parametrize("form", ["31/12/{:02}", "31 Dec {:02}"])
def test_a_year_in_two_digits_is_not_far_ahead(read_column, name, ahead, form):
    last = pd.Timestamp.now().year + ahead
    years = [last, last - 99, last - 50]
    graph = read_column([*(form.format(year % 100) for year in years), "2150-01-01"], name)
    assert [day.year for day in cells(graph, name)] == [*years, 2150]


@pytest.mark.parametrize("form", ["{},{},{}", "[{}, {}, {}]", "[{} {} {}]", "{}.0 {}.0 {}.0"])
def test_vectors_in_text_keep_their_positions(read_column, form):
    rows = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    graph = read_column([form.format(*row) for row in rows])
    assert graph.schema.vectors == ("v",)
    assert graph.features.vectors[0].tolist() == rows


def test_named_vectors_and_text(read_column):
    assert read_column(["3 4", "5 6", ""], vectors="v").features.vectors[0][1].tolist() == [5, 6]
    assert read_column(["1984", "42", ""], text="v").schema.text == ("v",)
    with pytest.raises(DataError, match=r"row 3: column 'v'.*no list of numbers"):
        read_column(["3 4", "5 x", ""], vectors="v")


def test_one_odd_value_makes_no_tags(read_column):
    assert kinds(read_column(["a &amp; b", *["hill", "marsh"] * 9])) == {"v": "categorical"}


def test_a_header_can_declare_numbers(read_column):
    assert kinds(read_column([1, 2, 3] * 5, "floors:int")) == {"floors:int": "numeric"}


def test_letter_case_splits_no_category_unless_asked(read_column):
    written = ["MARSH", *["marsh"] * 4]
    assert cells(read_column(written), "v") == ["marsh"] * 5
    assert cells(read_column(written, categorical="v"), "v") == written


def test_only_a_rare_spelling_takes_the_case_of_a_common_one(read_column):
    graph = read_column(["Shh", "SHH"] * 4 + ["Pax6"] * 4 + ["PAX6"])
    assert set(graph.attributes["v"]) == {"Shh", "SHH", "Pax6"}
