import numpy as np
import pytest

from sampler.samplers.base import Sampler
from sampler.samplers.registry import make_sampler
from sampler.study.running.conditions import Conditions
from sampler.study.running.plan import plan_study
from sampler.study.running.runner import run_study
from sampler.study.statistics.differences import choose_reference
from sampler.tasks import (
    AttributeCoverage,
    Classification,
    ClusterCoverage,
    Distribution,
    Regression,
    Structure,
)
from tests.study.bench import scores
from tests.tasks.graphs import mixed_graph

WALK = ["samplers=[random_walk]", "tasks=[attribute_coverage]", "sizes=[50]"]


def run(graph, samplers, tasks, conditions, sizes=(30,), trials=2):
    tasks = {task.name: task for task in tasks}
    conditions = dict.fromkeys(samplers, conditions)
    study = plan_study(
        "g", graph, samplers, tasks, sizes=sizes, trials=trials, conditions=conditions
    )
    results = run_study(study)
    assert not results.failures
    return results.table


def test_budgets_are_counts_or_shares_and_a_list_runs_each(bench):
    assert bench.run(*WALK, "budget.neighbor_queries=[7,0.2]") == 0
    assert scores().groupby("sampler")["neighbor_queries"].agg(set).to_dict() == {
        "random_walk [budget.neighbor_queries=7]": {7},
        "random_walk [budget.neighbor_queries=0.2]": {20},
    }


def test_a_part_overrides_the_top_level_and_the_command_line_both(bench):
    (bench.folder / "mine/experiment").mkdir(parents=True)
    (bench.folder / "mine/experiment/two.yaml").write_text(
        "# @package _global_\nnoise: {blank: 0.1}\nbudget: {queries: 30}\n"
        "parts: {a: {}, b: {budget: {queries: 9}, noise: {blank: 0, corrupt: 0.4}}}"
    )
    common = ["run", "--config-dir", "mine", "experiment=two", "dataset.n_nodes=100", "trials=1"]
    assert bench.command(*common, *WALK, "output_dir=out", "noise.corrupt=0.2") == 0
    table = scores()
    spent = table["neighbor_queries"] + table["attribute_queries"]
    assert spent.groupby(table["sampler"]).max().to_dict() == {
        "random_walk [budget.queries=30, noise.blank=0.1, noise.corrupt=0.2]": 30,
        "random_walk [budget.queries=9, noise.corrupt=0.2]": 9,
    }


def test_a_sweep_keeps_conditions_apart(bench):
    assert bench.run("-m", *WALK, "budget.attribute_queries=null,8") == 0
    assert bench.command("report", "out") == 0
    assert scores().groupby("sampler")["n_nodes"].agg(set).to_dict() == {
        "random_walk": {50},
        "random_walk [budget.attribute_queries=8]": {8},
    }


def test_stored_trials_serve_only_their_own_conditions(bench):
    for noise, crawled in ((0.1, True), (0.1, False), (0.2, True)):
        assert bench.run(f"noise.blank={noise}") == 0
        assert bool(bench.calls()) == crawled


def test_samplers_share_a_trials_noise_and_scores_ignore_it():
    seen = []

    class Spy(Sampler):
        def sample(self, source, **arguments):
            seen.append(np.isnan(source.features.numbers))
            return make_sampler("random_walk").sample(source, **arguments)

    graph, spies, tasks = mixed_graph(), {"a": Spy(), "b": Spy()}, [Distribution()]
    noisy = run(graph, spies, tasks, Conditions(noise={"blank": 0.5}))
    first, second, first_again, _ = seen
    assert (first == first_again).all() and (first != second).any()
    assert first.mean() == pytest.approx(0.5, abs=0.1)
    assert noisy["value"].equals(run(graph, spies, tasks, Conditions())["value"])


@pytest.mark.parametrize("queries", [0, 1])
@pytest.mark.parametrize("name", ["scout", "snowball"])
def test_every_task_scores_a_sample_of_no_node_or_one(name, queries):
    tasks = [AttributeCoverage(), ClusterCoverage(k=4), Distribution(), Structure()]
    tasks += [Classification(), Regression()]
    budget = Conditions({"queries": queries})
    table = run(mixed_graph(), {name: make_sampler(name)}, tasks, budget, sizes=[5, 30])
    assert table["task"].nunique() == len(tasks) and set(table["n_nodes"]) == {queries}
    assert table["note"].str.contains("budget").all()
    assert set(table.loc[table["metric"] == "cluster_coverage_k4", "value"]) == {queries / 4}


def test_a_prefix_that_the_budget_just_pays_for_costs_what_it_would_alone():
    graph, samplers = mixed_graph(), {"scout": make_sampler("scout")}
    arguments = graph, samplers, [Distribution()], Conditions({"neighbor_queries": 9})
    size = int(run(*arguments, trials=1)["n_nodes"].item())
    among, alone = (run(*arguments, sizes, 1).iloc[0] for sizes in ([size, 30], [size]))
    assert among.drop("seconds").equals(alone.drop("seconds"))


def test_si_stays_the_reference_under_conditions():
    labels = ["scout [noise.blank=0.1]", "si(refresh=1)", "si [noise.blank=0.1]"]
    assert choose_reference(labels) == labels[2] and choose_reference([*labels, "si"]) == "si"


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("budget.queries=-1", "give a whole number, at least 0"),
        ("budget.queries=1e3", "give a whole number, at least 0"),
        ("budget.queries=[]", "is empty"),
        ("noise.blank=20", "at least 0 and at most 1"),
        ("noise.blank=0.6 noise.corrupt=0.6", "more than 1"),
        ("+parts.a.noise.blnk=0.1", "Did you mean 'blank'"),
        ("+parts.a.budget=5", "budget takes a key"),
    ],
)
def test_mistakes_are_refused(override, message, bench, capsys):
    assert bench.run(*override.split()) == 2
    assert message in capsys.readouterr().err
