"""Random numbers, and the two things that numba cannot say: a call to Python, and a prefetch."""

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sampler.kernels.compilation import IS_COMPILED, inlined, routine
from sampler.streams.reservoir import reservoir_key as plain_reservoir_key

reservoir_key = routine(plain_reservoir_key)


@intrinsic
def _call_python(typing_context: Any, address: Any, request: Any, argument: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        api = context.get_python_api(builder)
        boxed = [api.long_from_longlong(arguments[1]), api.float_from_double(arguments[2])]
        result = api.call_function_objargs(builder.inttoptr(arguments[0], api.pyobj), boxed)
        for value in boxed:
            api.decref(value)
        with builder.if_then(builder.icmp_unsigned("==", result, api.pyobj(None)), likely=False):
            context.call_conv.return_exc(builder)
        answer = api.long_as_longlong(result)
        api.decref(result)
        return answer

    return types.int64(types.int64, types.int64, types.float64), build


@inlined
def call_python(address: int, request: int, argument: float) -> int:
    """Call the Python function whose `id` is `address`; its exceptions pass through the kernel."""
    if IS_COMPILED:
        return _call_python(address, request, argument)  # type: ignore[call-arg]
    return ctypes.cast(int(address), ctypes.py_object).value(request, float(argument))


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        function = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, *[flag] * 3])
        )
        read_into_every_data_cache = map(flag, (0, 3, 1))
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), *read_into_every_data_cache]
        )

    return types.void(types.int64), build


@inlined
def prefetch(array: np.ndarray, row: int) -> None:
    """Start to load a row, so that the waits for scattered rows overlap. Any row is safe."""
    if IS_COMPILED:
        _prefetch(np.int64(array.ctypes.data) + row * array.strides[0])  # type: ignore[call-arg]


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    """The SplitMix64 output function (Steele, Lea and Flood 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(rng: np.ndarray) -> float:
    """A draw from the open interval (0, 1); `rng` holds one uint64 of state."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    return (np.int64(scramble(rng[0]) >> np.uint64(12)) + 0.5) * 2.0**-52


@inlined
def below(rng: np.ndarray, limit: int) -> int:
    """A uniform integer in `range(limit)`."""
    return int(uniform(rng) * limit)
