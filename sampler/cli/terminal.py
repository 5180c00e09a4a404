"""Printing in which users' text stays text."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table


def plain_console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def plain_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def say(line: str) -> None:
    """Unwrapped, so that a path or an option can be copied."""
    plain_console().print(_printable(line), soft_wrap=True)


def print_rows(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = plain_table()
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(_printable(str(cell)) for cell in row))
    plain_console().print("", table, "", sep="\n")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def command_line(words: Iterable[str]) -> str:
    """A command to paste into this platform's shell."""
    return " ".join(map(_windows_word if sys.platform == "win32" else shlex.quote, words))


def _windows_word(word: str) -> str:
    """Unlike `subprocess.list2cmdline`, this also quotes what cmd or PowerShell would act on."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    # Backslashes are literal unless a quote follows. Both shells read a doubled quote as one.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def _printable(text: str) -> str:
    """Control characters from a file would steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
