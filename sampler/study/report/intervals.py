"""Whether each interval holds, and not only their average."""

import pandas as pd

from sampler.study.records.record import CONDITIONS, HELD, Record, is_of_one_interval
from sampler.study.report.exhibit import Exhibit
from sampler.study.style.names import setting_text, size_text
from sampler.study.summary import SIZE

#: An interval that was given less often has too rough a rate to be called the worst.
FEWEST_GIVEN = 20
RUN = ["sampler", *SIZE, *CONDITIONS]


def interval_table(results: Record) -> Exhibit | None:
    rows = results.table[is_of_one_interval(results.table)]
    values = rows.groupby([*RUN, "dataset", "metric"], sort=False)["value"]
    values = values.agg(asked="size", given="count", held="sum").reset_index()
    graphs = values.groupby([*RUN, "dataset"], sort=False)[["asked", "given", "held"]].sum()
    judged = values[values["given"] >= FEWEST_GIVEN].eval("worst = held / given")
    worst = judged.sort_values("worst", kind="stable").drop_duplicates([*RUN, "dataset"])
    worst = worst.rename(columns={"metric": "value", "given": "times"})
    table = graphs.reset_index().merge(worst.drop(columns=["asked", "held"]), "left")
    table = table[table.groupby(RUN)["given"].transform("sum") > 0]
    if table.empty:
        return None
    table = table.assign(
        given=table["given"] / table["asked"],
        held=table["held"] / table["given"],
        value=table["value"].fillna("").str.removeprefix(HELD),
    ).drop(columns="asked")
    table = table.iloc[table.groupby(RUN, sort=False).ngroup().argsort(kind="stable")]
    titles = [
        f"{sampler} at {size_text(size, unit)}, {setting_text(*conditions)}"
        for sampler, size, unit, *conditions in table[RUN].itertuples(index=False)
    ]
    shown = table[["given", "held", "worst"]].map("{:.0%}".format, na_action="ignore").fillna("")
    shown = shown.assign(value=table["value"]).set_axis(
        pd.MultiIndex.from_arrays([titles, table["dataset"]], names=["Sampler", "Graph"])
    )
    shown.columns = pd.Index(["Given", "Held", "Worst held", "Worst value"])
    caption = (
        "How many of the means, and of the shares of at least 2%, got an interval, and how many of "
        f"those held the truth. The worst value is among those given {FEWEST_GIVEN} times or more."
    )
    numbers = table.reset_index(drop=True)
    return Exhibit("intervals", "Intervals", caption, table=shown, numbers=numbers, long=True)
