"""Check a MATLAB file for scipy, which unpacks without limit and crashes on a damaged tag."""

import io
import struct
import zlib
from collections.abc import Collection, Iterator
from typing import Any

import scipy.io

from sampler.io.formats.records import check_bytes

_HEADER_BYTES = 128
_COMPRESSED = 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}
_SPARSE_CLASS, _LAST_NUMERIC_CLASS, _COMPLEX_FLAG = 5, 15, 0x800
_CHUNK = 1 << 14


def numeric_variables(data: bytes, wanted: Collection[str]) -> tuple[dict[str, Any], list[str]]:
    """The wanted matrices of numbers by name, and every variable's name."""
    order = {b"IM": "<", b"MI": ">"}.get(data[_HEADER_BYTES - 2 : _HEADER_BYTES])
    if order is None:
        raise ValueError("it lacks the header of MATLAB 5 to 7")
    sound = [_holds_numbers(variable, order) for variable in _variables(data, order)]
    listed = [name for name, *_ in scipy.io.whosmat(io.BytesIO(data))]
    if len(set(listed)) < len(listed):
        raise ValueError("two variables have one name")
    names = [name for name, ok in zip(listed, sound, strict=True) if ok and name.lower() in wanted]
    loaded = scipy.io.loadmat(io.BytesIO(data), variable_names=names)
    return {name: loaded[name] for name in names}, listed


def _variables(data: bytes, order: str) -> Iterator[memoryview]:
    """Each variable, unpacked. Its size is not declared, so it is counted on the way."""
    total = 0
    for kind, body in _elements(memoryview(data)[_HEADER_BYTES:], order, padded=False):
        if kind == _COMPRESSED:
            inflater, unpacked = zlib.decompressobj(), bytearray()
            for start in range(0, len(body), _CHUNK):
                unpacked += inflater.decompress(body[start : start + _CHUNK])
                check_bytes(total + len(unpacked), len(data))
            total += len(unpacked)
            yield memoryview(unpacked)[8:]
        else:
            yield body


def _holds_numbers(variable: memoryview, order: str) -> bool:
    (flags,) = struct.unpack_from(f"{order}I", variable, 8)
    if not _SPARSE_CLASS <= flags & 0xFF <= _LAST_NUMERIC_CLASS:
        return False
    # The flags, the shape and the name come before the values.
    kinds = [kind for kind, _ in _elements(variable, order, padded=True)][3:]
    expected = (3 if flags & 0xFF == _SPARSE_CLASS else 1) + bool(flags & _COMPLEX_FLAG)
    if len(kinds) != expected or not _NUMBER_TYPES.issuperset(kinds):
        raise ValueError("a matrix is damaged")
    return True


def _elements(data: memoryview, order: str, padded: bool) -> Iterator[tuple[int, memoryview]]:
    place = 0
    while place < len(data):
        kind, length = struct.unpack_from(f"{order}II", data, place)
        if kind >> 16:  # up to four bytes are held in the tag itself
            kind, length = kind & 0xFFFF, 0
        place += 8
        if place + length > len(data):
            raise ValueError("a variable ends early")
        yield kind, data[place : place + length]
        place += length + (-length % 8 if padded else 0)
