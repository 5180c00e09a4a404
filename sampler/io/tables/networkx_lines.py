"""What networkx writes into an edge list: tuples as ids, and a dict of data after each edge."""

import ast
import re
from typing import Any

import pandas as pd

from sampler.graph.building import from_records

_TUPLE = r'\([^()"\n]*, [^()"\n]*\)'
_DATA = re.compile(r"[ \t](\{['\"].*\})[ \t]*$")


def with_quoted_tuples(text: str) -> str | None:
    """None unless the ids are tuples."""
    if not re.match(f"{_TUPLE} {_TUPLE}", text):
        return None
    return re.sub(f"(?m)^({_TUPLE}) ({_TUPLE})", r'"\1" "\2"', text)


def edge_data(text: str, first_row: int) -> pd.DataFrame:
    """A column for each key, indexed by the row's number in the file."""
    lines = enumerate(text.split("\n"), first_row)
    records = {row: _record(found[1]) for row, line in lines if (found := _DATA.search(line))}
    return from_records(list(records.values()), pd.Index(list(records)))


def _record(text: str) -> dict[str, Any]:
    try:
        return {**ast.literal_eval(re.sub(r"(?<=: )np\.\w+\(([^()]*)\)", r"\1", text))}
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return {"data": text}
