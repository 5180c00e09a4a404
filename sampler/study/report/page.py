"""The report: one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import zip_longest

import pandas as pd

from sampler.study.records.record import Record
from sampler.study.report.exhibit import Exhibit
from sampler.study.report.findings import Finding
from sampler.study.report.sections import Section
from sampler.study.report.tables import SCORE_LEGEND, text_groups

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  color: #1a1a1a; background: #fff; overflow-wrap: break-word; }
nav ul { columns: 14rem; list-style: none; padding: 0; }
nav li { break-inside: avoid; padding-left: 1em; text-indent: -1em; }
details { border-top: 1px solid #bbb; padding: .5rem 0; }
summary { cursor: pointer; }
summary h2 { display: inline; font-size: 1.2rem; }
h3 { margin: 2rem 0 0; }
h3 + p { margin-top: 0; color: #555; }
img { display: block; width: 100%; max-width: 58rem; }
.finding h3 { margin: 1.2rem 0 .2rem; font-size: 1rem; }
.finding ul { margin: 0; padding-left: 1.2rem; }
.finding p { margin: .2rem 0 0; color: #555; font-size: 13px; }
td:first-child { position: sticky; left: 0; background: #fff; }
@media (max-width: 40rem) { td:first-child { position: static; } h1 { font-size: 1.5rem; } }
div, pre { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .6rem; text-align: right; border-bottom: 1px solid #e4e4e4; }
th { vertical-align: bottom; }
th:first-child, td:first-child { text-align: left; }
tbody th, pre { background: #f3f3f3; }
td { white-space: nowrap; }
pre { padding: 1rem; }
.alert { border-left: 4px solid #D55E00; background: #fdf1e8; padding: .5rem 1rem; }
"""
GUIDE = (
    SCORE_LEGEND + " Tables show the size nearest to 5%.",
    "Differences are paired by trial. Their intervals are bootstrap-t, and hold together at 95% "
    "for all samplers at one dataset, score and size (Bonferroni). The verdict is unclear if the "
    "interval holds 0, or if there are too few trials for one. It is a tie if the two scores "
    "are equal in every trial.",
    "The finding takes each task's main metric. A lead is clear if its paired interval, corrected "
    "in the same way, excludes 0. For equal cost, each trial's curve is interpolated at the "
    "highest cost that the most samplers span, so their samples differ in size.",
    "Nodes to match is the size at which a sampler's mean first reaches the reference's score, "
    "interpolated between the sizes run. > means more than the largest size run, and ≤ that the "
    "smallest was enough.",
    "A sampler with random access draws nodes or edges from the whole graph, which few services "
    "allow. Those draws are not counted on the query axes, so it can stand at 0 neighbor queries.",
    "The ceiling is a score that no sample of that size can exceed.",
)


def render_page(
    results: Record, sections: Sequence[Section], picture: Callable[[Exhibit], bytes]
) -> str:
    """`picture` gives the PNG of an exhibit's figure."""
    findings = "".join(_finding(each) for section in sections for each in section.findings)
    opening = f'<section class="finding"><h2>Finding</h2>{findings}</section>' if findings else ""
    blocks = [("How to read this report", _paragraphs(GUIDE), True)]
    if results.skipped:
        blocks.append(("Skipped datasets", _paragraphs(results.skipped), False))
    for section in (section for section in sections if not section.findings):
        exhibits = "".join(_exhibit(exhibit, picture) for exhibit in section.exhibits)
        blocks.append((section.title, _paragraphs(section.paragraphs) + exhibits, section.folded))
    alert = ""
    if results.failures:
        alert = (
            f'<p class="alert">Failed trials: {len(results.failures):,}. The scores leave them '
            f'out. <a href="#s{len(blocks)}">See the errors.</a></p>'
        )
        blocks.append(("Failed trials", _failures(results), False))
    for title, text in (("Config", results.config), ("Versions", results.versions)):
        blocks.append((title, _element("pre", text), True))
    links = "".join(
        f'<li><a href="#s{place}">{escape(title)}</a></li>'
        for place, (title, _, _) in enumerate(blocks)
    )
    # A link to what is inside a folded block unfolds it.
    body = "\n".join(
        f"<details{'' if folded else ' open'}><summary>{_element('h2', title)}</summary>"
        f'<section id="s{place}" style="scroll-margin-top: 3rem">{content}</section></details>'
        for place, (title, content, folded) in enumerate(blocks)
    )
    names = ", ".join(results.datasets)
    title = f"Sampling study: {names if len(names) < 60 else f'{len(results.datasets)} datasets'}"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_element('title', title)}<style>{STYLE}</style></head><body>\n"
        f"{_element('h1', title)}{alert}{opening}"
        f"<nav><h2>Contents</h2><ul>{links}</ul></nav>\n{body}\n</body></html>\n"
    )


def _finding(finding: Finding) -> str:
    items = "".join(_element("li", sentence) for sentence in finding.sentences)
    notes = _element("p", " ".join(finding.notes)) if finding.notes else ""
    return f"{_element('h3', finding.title)}<ul>{items}</ul>{notes}"


def _exhibit(exhibit: Exhibit, picture: Callable[[Exhibit], bytes]) -> str:
    html = _element("h3", exhibit.title) + _element("p", exhibit.caption)
    if exhibit.figure is not None:
        source = f"data:image/png;base64,{b64encode(picture(exhibit)).decode()}"
        html += f'<img alt="{escape(exhibit.title)}" src="{source}">'
    return html if exhibit.table is None else html + _table(exhibit.table, exhibit.bold)


def _table(table: pd.DataFrame, bold: pd.DataFrame | None) -> str:
    headings, groups = text_groups(table)
    lines = [f"<thead>{_row('th', headings)}</thead><tbody>"]
    for title, rows in groups.items():
        if title:
            lines.append(f'<tr><th colspan="{len(headings)}">{escape(title)}</th></tr>')
        for place, cells in enumerate(rows):
            lines.append(_row("td", cells, () if bold is None else (False, *bold.iloc[place])))
    return f"<div><table>{''.join(lines)}</tbody></table></div>"


def _failures(results: Record) -> str:
    trials: dict[tuple[str, str, str], list[str]] = {}
    for each in results.failures:
        key = each["dataset"], each["sampler"], each["error"]
        trials.setdefault(key, []).append(str(each["trial"]))
    return "".join(
        _element("p", f"{sampler} on {dataset}, trial {', '.join(numbers)}:")
        + _element("pre", error)
        for (dataset, sampler, error), numbers in trials.items()
    )


def _row(tag: str, cells: Iterable[str], bold: Iterable[bool] = ()) -> str:
    texts = (
        _element("strong", cell) if is_bold else escape(cell)
        for cell, is_bold in zip_longest(cells, bold, fillvalue="")
    )
    return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(_element("p", text) for text in texts)


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
