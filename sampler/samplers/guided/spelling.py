"""Tell typos from rare values by their spelling.

One value a letter away from a common one may be real, as Iraq is beside Iran. So values pass for
typos only in a crowd: when the common one has been misspelled at several different places.
"""

from typing import NamedTuple

import numpy as np

from sampler.kernels.compilation import inlined, routine
from sampler.kernels.primitives import count_bits
from sampler.kernels.view import View

#: A value seen this often is common, and its look-alikes are sought.
COMMON = 4
MOST_COMMON_VALUES = 256
#: Shorter values are mostly codes, which differ in one letter by design. Only additions count.
SHORTEST_WORD = 4
#: The places of a crowd: this many, or all three of a two-letter code.
CROWD = 4
#: A typo is at least this many times rarer than its original.
RARER = 5
ZERO, NINE = ord("0"), ord("9")
N_SEEN, N_COMMON = range(2)


class Spelling(NamedTuple):
    seen: np.ndarray  # (code, column) of each value, in order of first sight
    common: np.ndarray  # likewise
    original: np.ndarray  # per code, plus 1: the common value that it resembles
    slips: np.ndarray  # per common code, a bit for each place at which it was misspelled
    crowded: np.ndarray
    state: np.ndarray


def new_spelling(view: View) -> Spelling:
    n_values = view.hooks.n_values
    return Spelling(
        np.zeros((n_values, 2), np.int64),
        np.zeros((MOST_COMMON_VALUES, 2), np.int64),
        np.zeros(n_values, np.int64),
        np.zeros(n_values, np.uint64),
        np.zeros(n_values, np.bool_),
        np.zeros(2, np.int64),
    )


@inlined
def _slip(word: np.ndarray, other: np.ndarray) -> int:
    """Where one letter was added, dropped, changed or swapped, or -1. Digits are never slips."""
    shorter, start, tail = min(len(word), len(other)), 0, 0
    while start < shorter and word[start] == other[start]:
        start += 1
    while start + tail < shorter and word[-1 - tail] == other[-1 - tail]:
        tail += 1
    old, new = word[start : len(word) - tail], other[start : len(other) - tail]
    swapped = len(old) == len(new) == 2 and old[0] == new[1] and old[1] == new[0]
    if not swapped and max(len(old), len(new)) != 1:
        return -1
    return -1 if ZERO <= (new[0] if len(new) else old[0]) <= NINE else start


@routine
def _compare(
    letters: np.ndarray, starts: np.ndarray, spelling: Spelling, original: int, code: int
) -> None:
    word = letters[starts[original] : starts[original + 1]]
    other = letters[starts[code] : starts[code + 1]]
    longer = len(other) - len(word)
    comparable = longer == 1 or (abs(longer) <= 1 and len(word) >= SHORTEST_WORD)
    place = _slip(word, other) if comparable else -1
    if place >= 0 and not spelling.original[code]:
        spelling.original[code] = original + 1
        spelling.slips[original] |= np.uint64(1) << np.uint64(place % 64)
        spelling.crowded[original] = count_bits(spelling.slips[original]) >= min(
            CROWD, len(word) + 1
        )


@routine
def note_spelling(
    letters: np.ndarray, starts: np.ndarray, spelling: Spelling, code: int, column: int, count: int
) -> None:
    """Look for look-alikes of a value that has just been seen once, or `COMMON` times."""
    state, seen, common = spelling.state, spelling.seen, spelling.common
    if count == 1:
        seen[state[N_SEEN], 0], seen[state[N_SEEN], 1] = code, column
        state[N_SEEN] += 1
        for place in range(state[N_COMMON]):
            if common[place, 1] == column:
                _compare(letters, starts, spelling, common[place, 0], code)
    elif state[N_COMMON] < len(common) and starts[code + 1] - starts[code] >= 2:
        common[state[N_COMMON], 0], common[state[N_COMMON], 1] = code, column
        state[N_COMMON] += 1
        for place in range(state[N_SEEN]):
            if seen[place, 1] == column:
                _compare(letters, starts, spelling, code, seen[place, 0])


@inlined
def is_misspelled(spelling: Spelling, holders: np.ndarray, code: int) -> bool:
    original = spelling.original[code] - 1
    return (
        original >= 0 and spelling.crowded[original] and holders[original] >= RARER * holders[code]
    )
