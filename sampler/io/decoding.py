"""The one place where the bytes of a user's file become text."""

import io

from sampler.errors import DataError

_FIX = "Save it as UTF-8, or set the encoding option, such as encoding=cp1252 or utf-16."


def decode(data: bytes, encoding: str | None) -> str:
    """The text, with every line ending as a line feed. The caller adds a name to an error."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8-sig").read()
    except UnicodeError as error:
        row = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"row {row}: not {encoding or 'UTF-8'} text. {_FIX}") from None
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(f"row {row}: a zero byte, so this is not a text table or graph. {_FIX}")
    return text.removeprefix("\ufeff")
