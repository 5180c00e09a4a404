"""What a column's name says: that it holds ids, the ends of edges, or values of some kind."""

import re
from collections.abc import Sequence

_HINTS = {
    "id": "id ids uid uuid guid osmid userid nodeid geoid pmid orcid doi isbn identifier idx "
    "unnamed rownum",
    "name": "name names label title firstname lastname surname fullname username nickname handle "
    "login email mail url uri link website homepage phone tel address",
    "text": "description bio text abstract comment comments notes note summary message",
    "category": "category class type kind group code cluster community gender sex zip zipcode "
    "postcode postal fips country city state region district department dept party status "
    "major dorm school language block modularity",
    "tags": "tags tag keywords genres interests skills topics categories languages hobbies labels",
    "measure": "age count n num score rating degree size weight height length year years income "
    "salary price amount total views followers friends children rank level rate duration days "
    "lat lon latitude longitude x y z",
}
_HINT_OF = {word: hint for hint, words in _HINTS.items() for word in words.split()}


def words(name: object) -> list[str]:
    """The lower-case words of `birthYear`, `birth_year` or `Birth year`."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def name_hint(name: object) -> str | None:
    """One of the keys above. The last word decides: `class_size` is a size, `age_group` a group."""
    parts = [word for word in words(name) if not word.isdigit()]
    if parts == ["index"] or parts[:1] in (["id"], ["unnamed"]):
        return "id"
    if len(parts) > 1 and (parts[0] in ("n", "num") or parts[:2] == ["number", "of"]):
        return "measure"
    return next((_HINT_OF[word] for word in reversed(parts) if word in _HINT_OF), None)


_PAIRS = (
    "source/target from/to src/dst src/dest src/tgt src/trg source/destination source/dest "
    "origin/destination head/tail start/end sender/receiver sender/recipient parent/child "
    "follower/followee citing/cited ego/alter"
)
_FILLERS = {"node", "nid", "id", "vertex", "n"}
_STEMS = {"node", "id", "nodeid", "vertex", "numericid"}
_IDS = ("id", "nodeid", "vertexid")
_IDS_IF_FIRST = ("node", "vertex")
_EDGE_ATTRIBUTES = "id edgeid index weight time timestamp date type label year sign rating"


def plain(name: object) -> str:
    return "".join(words(name))


def end_columns(names: Sequence[object]) -> tuple[int, int] | None:
    """Where a header has the two ends, if it names them in a usual way."""
    bare = ["".join(word for word in words(name) if word not in _FILLERS) for name in names]
    whole = [plain(name) for name in names]
    for pair in _PAIRS.split():
        source, target = pair.split("/")
        for keys in (whole, bare):
            if source in keys and target in keys:
                return keys.index(source), keys.index(target)
    return None


def numbered_ends(names: Sequence[object]) -> tuple[int, int] | None:
    """Where a header has `node1` and `node2`. Such cells can also be ids."""
    whole = [plain(name) for name in names]
    for stem in sorted(_STEMS):
        for first, second in ("12", "ab"):
            if stem + first in whole and stem + second in whole:
                return whole.index(stem + first), whole.index(stem + second)
    return None


def names_two_ends(first: str, second: str) -> bool:
    """Whether two cells read like `author1, author2` or `user_id, friend_id`."""
    *stem, last = words(first) or [""]
    twin = {"1": "2", "a": "b"}.get(last)
    return (bool(stem) and words(second) == [*stem, twin]) or words(second)[-1:] == [last] == ["id"]


def id_column(names: Sequence[object]) -> int | None:
    whole = [plain(name) for name in names]
    own = [name for name in whole if name and not name.startswith(("unnamed", "index"))]
    usual = [*_IDS, *(name for name in own[:1] if name in _IDS_IF_FIRST)]
    return next((whole.index(name) for name in usual if name in whole), None)


def is_header(row: Sequence[object], for_nodes: bool) -> bool:
    return (id_column(row) if for_nodes else end_columns(row)) is not None


def is_edge_attribute(name: object) -> bool:
    return plain(name) in _EDGE_ATTRIBUTES.split() or words(name)[:1] == ["unnamed"]


def count_title_rows(rows: list[list[str]], for_nodes: bool) -> int:
    """The number of rows above the table: empty rows, a title, notes."""
    filled = [sum(map(bool, row)) for row in rows]
    for place, row in enumerate(rows):
        if is_header(row, for_nodes):
            # Otherwise the rows above are data, and `from` and `to` are ids like any other.
            set_off = not place or not filled[place - 1] or max(filled[:place]) < filled[place]
            numbered = [bool(other) and other[0].isdigit() for other in rows[: place + 2]]
            if not any(numbered[: place + 1]) and (set_off or numbered[-1]):
                return place
    # A header may leave its first cell empty, above an index.
    starts = (place for place, row in enumerate(rows) if any(row[1:]))
    return next(starts, next((place for place, count in enumerate(filled) if count), 0))
