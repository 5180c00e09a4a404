"""The results of a study, and their file."""

from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from sampler.errors import DataError
from sampler.study.checksum import read_checked, write_checked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 2
METADATA_KEY = b"sampler"
COSTS = ["neighbor_queries", "attribute_queries", "random_queries", "search_queries"]
# The task behind Fig. 1. Its rows say where each pick lies, and rank no sampler.
PICKS = "last_pick"
# Metrics that are best at a middle value, so that neither the higher nor the lower mean wins.
UNRANKED = ("estimation_bias", "interval_coverage")
# Starts the name of a user's code that is known only by the command that ran it.
RUN = "run="


@dataclass(frozen=True, repr=False)
class Results:
    """The scores of a study, with all that its report needs.

    `compare` returns results, and `Results.load` reads stored ones. A notebook shows their
    finding, and tables of the scores at the size nearest to 5%.

    Attributes
    ----------
    table : pandas.DataFrame
        One row for each ``dataset``, ``sampler``, ``trial``, ``size``, ``task`` and ``metric``.
        ``value`` is the score, and ``ceiling`` the best that a sample of this size could reach,
        or NaN. ``size_nodes`` is the size as a node count, and ``n_nodes`` the nodes that the
        sample has. Its cost is in ``neighbor_queries``, ``attribute_queries``, ``random_queries``
        and ``search_queries``. ``seconds`` is the crawl's CPU time without compilation, or NaN
        for a prefix of a longer crawl. ``note`` says why a sample is short, a value is NaN, or
        the method differs.
    failures : list of dict
        The dataset, sampler, trial and error of each trial that raised.
    reference : str
        The label of the sampler that the others are compared with, or "" for the default.

    Examples
    --------
    >>> import sampler
    >>> graph = sampler.synthetic_graph()
    >>> results = sampler.compare(graph, "uniform", "attribute_coverage", sizes=20, trials=3)
    >>> results.table[["sampler", "trial", "metric", "n_nodes"]].head(2)
       sampler  trial          metric  n_nodes
    0  uniform      0  tuple_coverage       20
    1  uniform      0  value_coverage       20
    """

    table: pd.DataFrame
    # nodes, edges, schema, skipped, seed, parameters, digest, and for a generated graph `achieved`
    datasets: dict[str, dict[str, Any]]
    samplers: dict[str, str]  # the method behind each label
    exhibits: list[str] = field(default_factory=list)  # the names of an experiment's parts
    failures: list[dict[str, Any]] = field(default_factory=list)  # dataset, sampler, trial, error
    skipped: list[str] = field(default_factory=list)  # datasets left out, each with its reason
    lower_is_better: list[str] = field(default_factory=list)  # metrics
    config: str = ""
    versions: str = ""
    # Under "sampler" and "task", what each label stands for. A merge tells variants apart by it.
    variants: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    series: dict[str, int] = field(default_factory=dict)  # trials asked for, by key in the store
    jobs: list[str] = field(default_factory=list)  # the folders merged, if this is a sweep
    # For each part, under "dataset", "sampler" and "task", the labels that it asked for.
    parts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # Under "sampler" and "task", the labels that ran a user's code, and which code that was.
    user_code: dict[str, dict[str, str]] = field(default_factory=dict)
    # The label that the others are compared with, or "" for the default.
    reference: str = ""

    def __repr__(self) -> str:
        counts = {key: self.table[key].nunique() for key in ("sampler", "task", "size", "trial")}
        parts = [f"{n} {key}{'s' * (n != 1)}" for key, n in counts.items()]
        where = (
            next(iter(self.datasets)) if len(self.datasets) == 1 else f"{len(self.datasets)} graphs"
        )
        failed = f"; {len(self.failures)} failed" if self.failures else ""
        return f"<Results on {where}: {', '.join(parts)}{failed}>"

    # These import as they are called, because the report imports this module, and matplotlib.
    def _repr_html_(self) -> str:
        from sampler.study.notebook import results_html

        return results_html(self)

    def summary(self) -> pd.DataFrame:
        """Average the scores over the trials.

        Returns
        -------
        pandas.DataFrame
            One row for each dataset, sampler, size, task and metric. It has the ``mean``, its 95%
            Student interval from ``ci_low`` to ``ci_high``, the number of ``trials`` that gave a
            value, and the mean ceiling and cost.
        """
        from sampler.study.summary import summarize

        return summarize(self.scores)

    def plot(self, metric: str | None = None, *, dataset: str | None = None) -> "Figure":
        """Draw each sampler's mean score with its 95% interval.

        For one dataset, a row of panels shows a metric against sample size and query cost. For
        several, each dataset has a panel that shows one metric against sample size.

        Parameters
        ----------
        metric : str, optional
            A metric, or a task for its metrics. The default is the first metric of each task.
            Across several datasets, only the first of these is drawn.
        dataset : str, optional
            The only dataset to draw.

        Returns
        -------
        matplotlib.figure.Figure
            It shows in a notebook, and its ``savefig`` writes it to a file.
        """
        from sampler.study.notebook import results_figure

        return results_figure(self, metric, dataset)

    def write(self, folder: str | PathLike[str]) -> Path:
        """Write the results and their report, with its figures and LaTeX tables.

        Parameters
        ----------
        folder : str or path
            It is created if need be. A file that no study wrote is never replaced, and the
            results of another study in the folder move to its subfolder ``earlier``.

        Returns
        -------
        pathlib.Path
            The report's page, ``report.html``.
        """
        from sampler.study.folder import REPORT, check_folder
        from sampler.study.outputs import write_study
        from sampler.study.store import hold

        folder = Path(folder).expanduser()
        check_folder(folder, ())
        with hold(folder):
            write_study(self, self.config, folder)
        return folder / REPORT

    def rows_of(self, part: str) -> pd.DataFrame:
        # The rows of a part's datasets, samplers and tasks; none if there is no such part.
        labels = self.parts.get(part, {"dataset": []})
        return self.table[self.table[list(labels)].isin(labels).all(axis="columns")]

    def save(self, path: Path) -> None:
        facts = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        facts["format"] = FORMAT_VERSION
        table = pa.Table.from_pandas(self.table, preserve_index=False)
        write_checked(table, METADATA_KEY, facts, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Results":
        """Read stored results.

        Parameters
        ----------
        path : str or path
            A study's folder or its ``results.parquet``. The jobs in a sweep's folder are merged.

        Returns
        -------
        Results
            The results as they were written. A damaged file raises `DataError`.
        """
        from sampler.study.folder import stored_results

        path = Path(path).expanduser()
        if path.is_dir():
            return stored_results(path)
        try:
            table, facts = read_checked(path, METADATA_KEY)
        except (OSError, ValueError, pa.ArrowException) as error:
            raise DataError(f"{path} cannot be read as a study's results: {error}") from None
        if facts.pop("format", None) not in (1, FORMAT_VERSION):
            raise DataError(f"{path} does not hold a study's results in format 1 or 2.")
        return cls(table.to_pandas(), **facts)

    @property
    def scores(self) -> pd.DataFrame:
        return self.table[self.table["task"] != PICKS]

    def remarks(self, dataset: str) -> list[str]:
        # What was skipped on a dataset, then each note with where it applies.
        lines = [f"Skipped {reason}" for reason in self.datasets[dataset]["skipped"]]
        noted = self.table[(self.table["dataset"] == dataset) & (self.table["note"] != "")]
        for (task, note), rows in noted.groupby(["task", "note"], sort=False):
            count = len(rows.drop_duplicates(["sampler", "trial", "size"]))
            samplers = ", ".join(rows["sampler"].unique())
            lines.append(f"{task}, {count:,} of the samples by {samplers}: {note}")
        return lines
