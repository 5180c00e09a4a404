from matplotlib.figure import Figure

from sampler.study.curves import add_legend, draw_curves
from sampler.study.summary import BOTH_QUERIES, summarize
from tests.study.results import alike, joined, under


def drawn(x):
    study = alike("si", "uniform", metric="tuple_coverage", columns={"ceiling": 0.9})
    axes, rows = Figure().subplots(), summarize(study.table)
    draw_curves(axes, rows, study.samplers, x)
    legend = add_legend(axes.figure, rows, study.samplers, study.access)
    return axes, [text.get_text() for text in legend.texts]


def test_the_ceiling_is_drawn_against_size():
    axes, _ = drawn("size")
    assert axes.lines[-1].get_xydata().tolist() == [[0.05, 0.9], [0.1, 0.9]]
    assert axes.get_ylabel() == "Tuple coverage"


def test_random_access_is_named_and_its_zero_cost_is_on_the_axis():
    axes, legend = drawn("neighbor_queries")
    assert [list(line.get_xdata()) for line in axes.lines[:2]] == [[10, 20], [0, 0]]
    assert axes.get_xlim()[0] < 0 and 0 in axes.get_xticks()
    assert legend == ["si", "uniform (random access)", "ceiling"]
    both = drawn(BOTH_QUERIES)[0].lines
    assert [list(line.get_xdata()) for line in both] == [[15, 30], [5, 10]]


def test_samplers_stand_side_by_side_at_a_single_size():
    study, axes = alike("si", "mhrw"), Figure().subplots()
    draw_curves(axes, summarize(study.table).query("size_nodes == 5"), study.samplers)
    assert axes.lines[0].get_xdata() < 0.05 < axes.lines[1].get_xdata()
    assert axes.get_xticks().tolist() == [0.05]


def test_each_budget_has_a_curve_of_its_own():
    study = joined(alike("si", values=[0.5]), alike("si", values=[0.25], columns=under(3)))
    axes, rows = Figure().subplots(), summarize(study.table)
    draw_curves(axes, rows, study.samplers)
    assert [list(line.get_ydata()) for line in axes.lines[:2]] == [[0.5, 0.5], [0.25, 0.25]]
    legend = add_legend(axes.figure, rows, study.samplers)
    assert [text.get_text() for text in legend.texts] == ["si", "no budget", "3 neighbor queries"]
