"""Find what separates the cells of a text table."""

import csv
import re
from collections import Counter
from contextlib import suppress

from sampler.graph.header_names import end_columns, id_column

_CANDIDATES = "\t;,| "  # a tie goes to the earlier, which is less likely to be part of a value
# networkx appends each edge's data as a dict.
_LINE_TAIL = re.compile(r"[ \t](?:\{(?:['\"].*)?\}[ \t]*|#[ \t].*)$", re.MULTILINE)
_GAP = re.compile(r'("[^"\n]*")|^[ \t]+|[ \t]+$|([ \t])[ \t]*', re.MULTILINE)


def tidy(text: str, delimiter: str) -> str:
    """The text with one delimiter between cells, and each opening quote right after it."""
    if delimiter != " ":
        return text.replace(f'{delimiter} "', f'{delimiter}"') if _pads(text, delimiter) else text
    if "{" in text or "# " in text:
        text = _LINE_TAIL.sub("", text)
    if text.strip(" ") != text or any(gap in text for gap in ("  ", "\t", " \n", "\n ")):
        text = _GAP.sub(lambda gap: gap[1] or (" " if gap[2] else ""), text)
    return text


def _pads(text: str, delimiter: str) -> bool:
    """Whether a space stands before opening quotes, and not just inside a quoted cell."""
    outside_quotes = text[:100_000].split('"')[:-1:2]
    return any(part.endswith(f"{delimiter} ") for part in outside_quotes)


def split_rows(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """The cells of each row, by the line on which it starts."""
    text = tidy("\n".join(lines), delimiter)
    reader = csv.reader((line + "\n" for line in text.split("\n")), delimiter=delimiter)
    rows, line = {}, 0
    with suppress(csv.Error):  # a huge cell: the rows before it tell enough
        for row in reader:
            rows[line], line = [cell.strip() for cell in row], reader.line_num
    return rows


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_delimiter(lines: list[str], for_nodes: bool) -> str:
    lines = [line for line in lines if line.strip()]
    if for_nodes and lines and lines[0].replace(" ", "").isalpha() and id_column(lines[:1]) == 0:
        return "\t"  # one column, whose ids may hold spaces and commas

    def fit(delimiter: str) -> tuple[bool, float]:
        rows = [row for row in split_rows(lines, delimiter).values() if len(row) > 1]
        width = usual_width(rows)
        even = [row for row in rows if len(row) == width]
        if delimiter == " " and even and len(even) == len(lines):
            if (
                all("".join(row[:2]).isdigit() for row in even[1:])
                and "\t" not in lines[-1]
                and even[1:]
            ):
                return named(even), len(even) + 0.5  # commas further right are decimal marks
            return named(even), len(even)
        if delimiter == " ":  # prose and names split on spaces too, but unevenly
            return named(even), len(even) / 2
        return named(rows), (len(even) + len(rows)) / 2

    def named(rows: list[list[str]]) -> bool:
        if for_nodes:
            return any(id_column(row[:1]) == 0 for row in rows[:10])
        return any(end_columns(row) for row in rows[:10])

    return max(_CANDIDATES, key=fit)
