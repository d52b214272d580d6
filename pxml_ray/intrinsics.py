"""Single machine operations that kernels need and Numba lacks."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.extending import intrinsic

from .jit import inline


@intrinsic  # type: ignore[untyped-decorator]
def float_bits(_: Any, value: Any) -> Any:
    """A float32's bit pattern. For positive numbers it rises with the value, roughly as its logarithm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.IntType(32))

    return types.int32(types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def bits_float(_: Any, bits: Any) -> Any:
    """The float32 with this bit pattern."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.FloatType())

    return types.float32(types.int32), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Start loading `array[position]` into the cache. A position past the end is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        prototype = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(array, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def sealed(_: Any, array: Any) -> Any:
    """The same array, typed as read-only: what `jit.frozen` does, inside a kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return imputils.impl_ret_borrowed(context, builder, signature.return_type, arguments[0])

    return array.copy(readonly=True)(array), generate


@inline
def span(start: Any, stop: Any) -> range:
    """`range` over unsigned numbers: indexing with them skips the test for negative positions."""
    return range(np.uint64(start), np.uint64(stop))


@inline
def mix(seed: Any, value: Any) -> np.uint64:
    """A hash of two integers (SplitMix64), the source of all randomness in kernels."""
    z = np.uint64(seed) + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def random_below(limit: Any, seed: Any, counter: Any) -> np.uint64:
    return (mix(seed, counter) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)


@inline
def fast_exp(x: Any) -> np.float32:
    """exp(x) within 0.02%, in operations that vectorise. x is clamped to ±60."""
    power = min(max(np.float32(x), np.float32(-60)), np.float32(60)) * np.float32(1.442695)
    whole = np.floor(power)
    part = power - whole
    rise = part * (np.float32(0.695976) + part * (np.float32(0.224940) + part * np.float32(0.079083)))
    return (np.float32(1) + rise) * bits_float((np.int32(whole) + 127) << 23)  # type: ignore[no-any-return]


@inline
def fast_log(x: Any) -> np.float32:
    """log(x) within 0.001 for positive x, in operations that vectorise."""
    bits = float_bits(x)
    part = bits_float((bits & 0x7FFFFF) | 0x3F800000) - np.float32(1)
    rise = part * (np.float32(0.986217) + part * (np.float32(-0.407759) + part * np.float32(0.114689)))
    return np.float32((bits >> 23) - 127) * np.float32(0.693147) + rise  # type: ignore[no-any-return]


@inline
def sigmoid(x: Any) -> np.float32:
    return np.float32(1) / (np.float32(1) + fast_exp(-x))
