"""How an experiment's rows become exhibits: one for each setting in which its samplers met."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from sampler.study.report.exhibit import Exhibit
from sampler.study.style.names import setting_text, size_text


class NoRows(Exception):
    """The results hold nothing for an exhibit."""


class Table(NamedTuple):
    text: pd.DataFrame
    numbers: pd.DataFrame  # for the CSV file


@dataclass(frozen=True)
class Recipe:
    build: Callable[..., Figure | Table]
    title: str
    caption: str

    def exhibits(self, name: str, settings: Sequence[tuple[str, Any]]) -> list[Exhibit]:
        """`settings` has the words for each, and the argument of `build`."""
        built: list[Exhibit] = []
        for words, argument in settings:
            try:
                shown = self.build(argument)
            except NoRows:
                continue
            texts = (
                f"{name} {words}" if built else name,
                f"{self.title} ({words})" if len(settings) > 1 else self.title,
                f"{self.caption} Setting: {words}.",
            )
            if isinstance(shown, Table):
                built.append(Exhibit(*texts, table=shown.text, numbers=shown.numbers))
            else:
                built.append(Exhibit(*texts, figure=shown))
        return built


def by_setting(rows: pd.DataFrame, held: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows that agree in these conditions and sizes, with words for what they share."""
    for values, group in rows.groupby(held):
        given: dict[str, Any] = dict(zip(held, values, strict=True))
        noise = given.get("noise_blank", 0), given.get("noise_corrupt", 0)
        words = setting_text(given.get("budget", ""), *noise).split(", ")["budget" not in given :]
        if "size" in given:
            words.insert(0, size_text(given["size"], given["size_unit"]))
        yield ", ".join(words), group
