"""How kernels are compiled, and the few primitives that all of them use.

Kernels run without numba's runtime: they allocate nothing and count no references. That makes
them fast to compile and to call, and lets an exception unwind through them without a leak.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile an entry point that Python calls, cached on disk where that is possible."""
    # numba checks only a kernel's own file, so an edit to one that it calls would go unnoticed.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    dispatcher = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def routine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    # Said outright, or it would be inherited from whichever caller is compiled first.
    return _for_kernels(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A `routine` so small or so hot that a call would cost more than its body."""
    return _for_kernels(function, forceinline=True)


def _for_kernels(function: Function, **options: Any) -> Function:
    options.update(_OPTIONS, no_cpython_wrapper=True)
    dispatcher: Any = njit(**options)(function)
    template = dispatcher.get_call_template
    # Left alone, numba compiles the function again for each constant and each integer width.
    dispatcher.get_call_template = lambda args, kwargs: template(tuple(map(_widen, args)), kwargs)
    return dispatcher


def _widen(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if kind in (types.int32, types.uint32) else kind


@cache
def _source_digest(module_name: str) -> str:
    """A digest of a module's source, and of the package's modules that it imports from."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(__file__).read_bytes() + Path(str(module.__file__)).read_bytes())
    imported = {str(getattr(value, "__module__", "")) for value in vars(module).values()}
    for name in sorted(imported - {module_name}):
        if name.startswith("sampler."):
            digest.update(_source_digest(name).encode())
    return digest.hexdigest()[:8]


@intrinsic
def _call_python(typing_context: Any, address: Any, request: Any, argument: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        api = context.get_python_api(builder)
        boxed = [api.long_from_longlong(arguments[1]), api.float_from_double(arguments[2])]
        result = api.call_function_objargs(builder.inttoptr(arguments[0], api.pyobj), boxed)
        for value in boxed:
            api.decref(value)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            context.call_conv.return_exc(builder)
        answer = api.long_as_longlong(result)
        api.decref(result)
        return answer

    return types.int64(types.int64, types.int64, types.float64), build


@inlined
def call_python(address: int, request: int, argument: float) -> int:
    """Call the Python function whose `id` is `address`; its exceptions pass through the kernel."""
    return _call_python(address, request, argument)  # type: ignore[call-arg]


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds = [cgutils.voidptr_t, *[cgutils.int32_t] * 3]
        function = builder.module.declare_intrinsic(
            "llvm.prefetch", kinds[:1], ir.FunctionType(ir.VoidType(), kinds)
        )
        read_into_every_data_cache = map(cgutils.int32_t, (0, 3, 1))
        builder.call(
            function, [builder.inttoptr(arguments[0], kinds[0]), *read_into_every_data_cache]
        )

    return types.void(types.int64), build


@inlined
def prefetch(array: np.ndarray, row: int) -> None:
    """Start to load a row, so that the waits for scattered rows overlap. Any row is safe."""
    _prefetch(np.int64(array.ctypes.data) + row * array.strides[0])  # type: ignore[call-arg]


@intrinsic
def _popcount(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, args: builder.ctpop(args[0])


@inlined
def count_bits(bits: np.uint64) -> int:
    return _popcount(bits)  # type: ignore[call-arg]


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
