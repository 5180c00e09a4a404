"""The hashtags in a text, by each service's own rule."""

import re
import unicodedata
from itertools import takewhile

# Mastodon allows these inside a tag: two middle dots and the two joiners.
_SEPARATORS = "\u00b7\u30fb\u200c\u200d"
_BLUESKY_TAG = re.compile(r"(?<!\S)[#\uff03](?!\ufe0f)([^\s\u00ad\u2060\u200b-\u200d\u20e2]+)")
_LONGEST_BLUESKY_TAG = 64


def mastodon_hashtags(text: str) -> list[str]:
    """Letters, digits and combining marks, but not digits alone."""
    runs = re.findall(r"(?<![\w/])[#\uff03](\w[^\s#\uff03]*)", text)
    tags = ("".join(takewhile(_continues_a_word, run)).rstrip(_SEPARATORS) for run in runs)
    return [_folded(tag) for tag in tags if any(map(str.isalpha, tag))]


def bluesky_hashtags(text: str) -> list[str]:
    """All up to a space, less final punctuation, but not digits and punctuation alone."""
    runs = _BLUESKY_TAG.findall(str(text))
    tags = (run.rstrip("".join(filter(_is_punctuation, run))) for run in runs)
    return [
        _folded(tag)
        for tag in tags
        if len(tag) <= _LONGEST_BLUESKY_TAG
        and not all(each.isdecimal() or _is_punctuation(each) for each in tag)
    ]


def _continues_a_word(letter: str) -> bool:
    return unicodedata.category(letter)[0] in "LMN" or letter in "_" + _SEPARATORS


def _is_punctuation(letter: str) -> bool:
    return unicodedata.category(letter)[0] == "P"


def _folded(tag: str) -> str:
    """One spelling, whatever the case, the width and the way in which accents were typed."""
    return unicodedata.normalize("NFKC", tag).casefold()
