"""The files in figures/ and tables/. A LaTeX table needs only booktabs."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from textwrap import wrap

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from sampler.atomic import atomic_path, write_text
from sampler.io.spreadsheet import write_csv
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.tables import flatten, text_groups

# Without dates, so that the same results give the same bytes.
FIGURE_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
}
_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        # In braces, because a row that starts with one would continue the line break before it.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        **{letter: f"${letter}$" for letter in "<>|"},
        **dict.fromkeys(map(chr, range(32)), " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "±": r"$\pm$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "²": r"$^2$",
    }
)


def save_exhibits(
    exhibits: Sequence[Exhibit], folder: Path, is_free: Callable[[str], bool]
) -> list[list[Path]]:
    """Write under names that are free. Returns each exhibit's paths, with the PNG first."""
    places = [[folder / name for name in names] for names in _choose_names(exhibits, is_free)]
    for exhibit, paths in zip(exhibits, places, strict=True):
        if exhibit.figure is not None:
            save_figure(exhibit.figure, paths[: len(FIGURE_METADATA)])
        if exhibit.table is not None:
            write_csv(flatten(exhibit.table), paths[-2])
            write_text(latex_table(exhibit.table), paths[-1])
    return places


@rc_context({"pdf.fonttype": 42, "svg.hashsalt": "sampler"})
def save_figure(figure: Figure, paths: Iterable[Path]) -> None:
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # it lists each glyph that it embeds
    for path in paths:
        with atomic_path(path) as unfinished:
            figure.savefig(unfinished, dpi=200, metadata=FIGURE_METADATA[path.suffix])
        figure.set_layout_engine(None)  # the first format's layout serves the others


def _choose_names(exhibits: Sequence[Exhibit], is_free: Callable[[str], bool]) -> list[list[str]]:
    """A name gets a number if another exhibit has it, or a file of the user's."""
    places, taken = [], set()
    for exhibit in exhibits:
        name = re.sub(r"\W+", "_", exhibit.name.lower()).encode()[:150].decode(errors="ignore")
        name = name.strip("_") or "exhibit"
        kinds = [("figures", end) for end in FIGURE_METADATA if exhibit.figure is not None]
        kinds += [("tables", end) for end in (".csv", ".tex") if exhibit.table is not None]
        for stem in chain([name], (f"{name}_{number}" for number in count(2))):
            paths = [f"{kind}/{stem}{end}" for kind, end in kinds]
            if stem not in taken and all(map(is_free, paths)):
                break
        taken.add(stem)
        places.append(paths)
    return places


def latex_table(table: pd.DataFrame) -> str:
    headings, groups = text_groups(table)
    stacks = (r"\\".join(map(_escape, wrap(text, 12, break_long_words=False))) for text in headings)
    lines = [
        rf"\begin{{tabular}}{{l{'r' * (len(headings) - 1)}}}",
        r"\toprule",
        " & ".join(rf"\shortstack{{{text}}}" if r"\\" in text else text for text in stacks)
        + r" \\",
    ]
    for title, rows in groups.items():
        lines.append(r"\midrule")
        if title:
            lines.append(rf"\multicolumn{{{len(headings)}}}{{l}}{{\emph{{{_escape(title)}}}}} \\")
        lines += [" & ".join(map(_escape, cells)) + r" \\" for cells in rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)
