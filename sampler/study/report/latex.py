"""Tables for pdflatex, in ASCII. A `tabular` needs booktabs, and a whole table graphicx too."""

import re
import unicodedata
from math import ceil

import pandas as pd

from sampler.study.report.tables import MARKS, text_groups

DATASETS_PER_TABLE = 6
ROWS_PER_BLOCK = 30
_COMMANDS = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_COMMANDS |= {"§": "S", "†": "dag", "‡": "ddag", "\u2013": "textendash", "\u2014": "textemdash"}
_COMMANDS |= {"ß": "ss", "ø": "o", "Ø": "O", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
_COMMANDS |= {"ł": "l", "Ł": "L", "\u0131": "i"}
_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    # In braces, because a row that starts with one would continue the line break before it.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    **{letter: f"${letter}$" for letter in "<>|"},
    **dict.fromkeys(map(chr, [*range(32), 127]), " "),
    **{letter: f"\\{name}{{}}" for letter, name in _COMMANDS.items()},
    "±": r"$\pm$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "²": r"$^2$",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def latex_table(table: pd.DataFrame) -> str:
    """A `tabular`, with a block of rows for each value of the index's outer level."""
    headings, groups = text_groups(table)
    lines = []
    for title, rows in groups.items():
        lines.append(r"\midrule")
        if title:
            lines.append(rf"\multicolumn{{{len(headings)}}}{{l}}{{\emph{{{_escape(title)}}}}} \\")
        lines += [" & ".join(map(_escape, cells)) + r" \\" for cells in rows]
    return _tabular(headings, lines)


def latex_blocks(table: pd.DataFrame, caption: str) -> str:
    """A short `tabular` under each title of the index's outer level, so that pages can break."""
    headings, groups = text_groups(table)
    blocks = [f"% Needs \\usepackage{{booktabs}}.\n\\noindent {_escape(caption)}\n"]
    for title, rows in groups.items():
        lines = [" & ".join(map(_escape, cells)) + r" \\" for cells in rows]
        blocks.append(rf"\medskip\noindent\emph{{{_escape(title)}}}\par\nopagebreak\smallskip")
        for start in range(0, len(lines), ROWS_PER_BLOCK):
            body = [r"\midrule", *lines[start : start + ROWS_PER_BLOCK]]
            blocks.append(r"\noindent" + _tabular(headings, body))
    return "\n".join(blocks) + "\\par\n"


def latex_floats(table: pd.DataFrame, bold: pd.DataFrame, caption: str, label: str) -> str:
    """A `table` with its caption, continued in further ones if the columns are many."""
    width = ceil(table.shape[1] / ceil(table.shape[1] / DATASETS_PER_TABLE))
    text = "% Needs \\usepackage{booktabs,graphicx}.\n"
    for start in range(0, table.shape[1], width):
        cells, strong = (each.iloc[:, start : start + width] for each in (table, bold))
        lines = [
            " & ".join([_escape(str(name)), *map(_score, row, flags)]) + r" \\"
            for name, row, flags in zip(cells.index, cells.values, strong.values, strict=True)
        ]
        heading = rf"\caption{{{_escape(caption)}}}\label{{tab:{label}}}"
        text += "\n".join(
            [
                r"\begin{table}[htbp]",
                r"\centering",
                rf"\caption{{Table~\ref{{tab:{label}}}, continued.}}" if start else heading,
                r"\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                _tabular([str(table.index.name), *cells], [r"\midrule", *lines]).rstrip() + "}",
                "\\end{table}\n",
            ]
        )
    return text


def _score(cell: str, is_bold: bool) -> str:
    """The mark takes no width, so that the digits of a column line up."""
    number = cell.rstrip("".join(MARKS.values()))
    text = _escape(number).replace("-", "$-$")
    mark = rf"\rlap{{\textsuperscript{{{_escape(cell[-1])}}}}}" if number != cell else ""
    return (rf"\textbf{{{text}}}" if is_bold else text) + mark


def _tabular(headings: list[str], body: list[str]) -> str:
    stacks = (r"\\".join(map(_escape, _wrap(text))) for text in headings)
    top = " & ".join(rf"\shortstack{{{text}}}" if r"\\" in text else text for text in stacks)
    opening = [rf"\begin{{tabular}}{{l{'r' * (len(headings) - 1)}}}", r"\toprule", top + r" \\"]
    return "\n".join([*opening, *body, r"\bottomrule", r"\end{tabular}", ""])


def _wrap(heading: str) -> list[str]:
    """Short lines, broken at spaces, after underscores and before brackets."""
    lines = [""]
    for word in re.split(r"(?<=[ _])|(?=\()", heading):
        if lines[-1] and len(lines[-1] + word.rstrip()) > 12:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def _escape(text: str) -> str:
    return "".join(map(_letter, unicodedata.normalize("NFC", text)))


def _letter(letter: str) -> str:
    """A letter that pdflatex's default fonts lack is shown by its code point."""
    if letter in _ESCAPES or letter.isascii():
        return _ESCAPES.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFKD", letter))
    if base in _GREEK:
        name = unicodedata.name(base).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.capitalize() if base.isupper() else name.lower()}$"
    if not base.isascii():
        return f"{{[}}U+{ord(letter):04X}{{]}}"
    text = _letter(base)
    for each in accents:
        if each in _ACCENTS:
            text = f"\\{_ACCENTS[each]}{{{text}}}"
        elif not unicodedata.combining(each):
            text += _letter(each)
    return text
