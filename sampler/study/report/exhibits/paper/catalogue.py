"""What each experiment shows, under which title and caption."""

from sampler.study.records.record import CONDITIONS, Record
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.exhibits.paper import figures, tables
from sampler.study.report.exhibits.pooled import Pooled
from sampler.study.report.exhibits.recipe import Recipe, by_setting

BANDS = "Means over trials with 95% bands. Related graphs are averaged within each trial."

EXHIBITS = {
    "fig1": Recipe(
        figures.picks,
        "Fig. 1: picks from two skewed classes",
        "Rings are the picks of the first trial; the shares are over all trials. The small class "
        "(dark) holds 10% of the nodes. The graph is complete, so every candidate has the same "
        "neighborhood and si can only break ties. bal shows what surprise itself prefers.",
    ),
    "fig2": Recipe(figures.cluster_coverage, "Fig. 2: cluster coverage against size", BANDS),
    "fig3": Recipe(figures.cluster_counts, "Fig. 3: cluster coverage against k, at 5%", BANDS),
    "fig4": Recipe(figures.tuple_coverage, "Fig. 4: tuple coverage against size", BANDS),
    "fig5": Recipe(
        figures.distribution,
        "Fig. 5: distance from the attribute distributions",
        "Lower is better. K-S distance for numbers and total variation for categories and tags, "
        f"averaged over attributes, with the weights of the walks. {BANDS}",
    ),
    "fig6": Recipe(
        figures.prediction,
        "Fig. 6: classification and regression",
        f"Models are fitted on the sample and scored on held-out nodes. {BANDS}",
    ),
    "fig7": Recipe(figures.variants, "Fig. 7: SI and its variants", BANDS),
    "fig8": Recipe(
        figures.heat_map,
        "Fig. 8: weighted F1 on synthetic graphs, at 5%",
        "Numbers are mean F1, and colors its distance from the row's mean. Rows and columns are "
        "clustered on those distances by average linkage. Labels give what the generator achieved.",
    ),
    "fig9": Recipe(
        figures.run_times,
        "Fig. 9: run times, at 5%",
        "One crawl of a graph in memory, without compilation or scoring.",
    ),
    "table2": Recipe(
        tables.relative_to_si,
        "Table 2: each baseline relative to SI, at 5%",
        "The first sampler's mean score, then each other's difference from it as a share of that "
        "score's magnitude. * marks a significant difference (paired Student's test, with "
        "Holm's correction for all pairs in the row). "
        "For the distribution distance, lower is better.",
    ),
    "table3": Recipe(
        tables.structure,
        "Table 3: structure of the induced subgraph, at 5%",
        "Mean distance from the whole graph. Lower is better.",
    ),
    "table4": Recipe(
        tables.thresholds,
        "Table 4: cluster coverage at thresholds, at 10%",
        "The mean share of 32 clusters with at least the threshold's share of their nodes in the "
        "sample. The ceiling is the most that any sample of this size reaches.",
    ),
    "refresh": Recipe(
        tables.refresh,
        "SI's default refresh against refresh=1, at 5%",
        "Means with 95% intervals. The difference is the default minus refresh=1, paired by trial.",
    ),
}


def paper_exhibits(results: Record) -> list[Exhibit]:
    """An experiment without results is left out; the report lists what was skipped and why."""
    asked = {name: recipe for name, recipe in EXHIBITS.items() if name in results.exhibits}
    groups = by_setting(results.table, CONDITIONS) if asked else ()
    settings = [(words, Pooled(results, rows)) for words, rows in groups]
    return [each for name, recipe in asked.items() for each in recipe.exhibits(name, settings)]
