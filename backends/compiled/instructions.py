"""Operations that numba cannot spell, or spells too slowly. They suit any processor."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types

from treeproof.backends.compiled.jit import instruction

_cgutils: Any = cgutils
_types: Any = types

LANES = 8
_WORD = ir.IntType(32)
_WORDS = ir.VectorType(_WORD, LANES)

_MASK_BITS = np.arange(2**LANES)[:, None] >> np.arange(LANES) & 1
_DIGITS = np.arange(LANES) * 4
SET_LANES_FIRST = (np.argsort(-_MASK_BITS, kind="stable") << _DIGITS).sum(axis=1, dtype=np.uint32)
"""For each mask, in hexadecimal digits from the lowest: its set lanes, and then the others."""


@instruction
def part(typing: Any, array: Any, start: Any, size: Any) -> Any:
    """`array[start : start + size]` of a contiguous vector, with the bounds taken on trust."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.data, view.nitems = builder.gep(view.data, [arguments[1]]), arguments[2]
        view.shape = builder.insert_value(view.shape, arguments[2], 0)
        return view._getvalue()

    return array(array, numba.intp, numba.intp), generate


@instruction
def pick(typing: Any, condition: Any, first: Any, second: Any) -> Any:
    """`first if condition else second`, which the compiler may not turn into a branch."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return numba.int64(numba.boolean, numba.int64, numba.int64), generate


@instruction
def larger(typing: Any, first: Any, second: Any) -> Any:
    """`max` in one instruction. If either is NaN, the second."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return numba.float64(numba.float64, numba.float64), generate


@instruction
def address(typing: Any, value: Any) -> Any:
    """A pointer to a copy, read back as `pointer[0]`. numba passes each array as seven words."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        slot = _cgutils.alloca_once(builder, context.get_data_type(value))
        context.pack_value(builder, value, arguments[0], slot)
        return slot

    return _types.CPointer(value)(value), generate


@instruction
def add_pair(typing: Any, array: Any, index: Any, first: Any, second: Any) -> Any:
    """`array[index : index + 2] += first, second`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.VectorType(ir.DoubleType(), 2)
        target = _pointer(context, builder, array, arguments[:2], kind)
        total = builder.fadd(builder.load(target, align=8), _vector(builder, kind, arguments[2:]))
        builder.store(total, target, align=8)

    return numba.void(array, numba.intp, numba.float64, numba.float64), generate


@instruction
def copy_lanes(typing: Any, source: Any, start: Any, target: Any, position: Any) -> Any:
    """`target[position : position + LANES] = source[start : start + LANES]`, for 32-bit words."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        words = builder.load(_pointer(context, builder, source, arguments[:2], _WORDS), align=4)
        builder.store(words, _pointer(context, builder, target, arguments[2:], _WORDS), align=4)

    return numba.void(source, numba.intp, target, numba.intp), generate


@instruction
def lanes_below(typing: Any, words: Any, boundary: Any) -> Any:
    """A mask with a bit for each of a tuple's `LANES` words, set if it is below the boundary."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = _vector(builder, _WORDS, _cgutils.unpack_tuple(builder, arguments[0]))
        below = builder.icmp_unsigned("<", values, _vector(builder, _WORDS, [arguments[1]] * LANES))
        return builder.zext(builder.bitcast(below, ir.IntType(LANES)), ir.IntType(64))

    return numba.int64(words, numba.uint32), generate


@instruction
def store_lanes(typing: Any, words: Any, order: Any, target: Any, position: Any) -> Any:
    """Write a tuple's `LANES` words from that position on, in the order of `order`'s digits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = _vector(builder, _WORDS, _cgutils.unpack_tuple(builder, arguments[0]))
        digits = _vector(builder, _WORDS, [arguments[1]] * LANES)
        lanes = builder.and_(builder.lshr(digits, _WORDS(_DIGITS.tolist())), _WORDS(LANES - 1))
        sources = [builder.extract_element(lanes, _WORD(lane)) for lane in range(LANES)]
        picked = [builder.extract_element(values, source) for source in sources]
        pointer = _pointer(context, builder, target, arguments[2:], _WORDS)
        builder.store(_vector(builder, _WORDS, picked), pointer, align=4)

    return numba.void(words, numba.uint32, target, numba.intp), generate


@instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start fetching `array[index]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, array, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _WORD, _WORD, _WORD])
        function = _cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, _WORD(0), _WORD(3), _WORD(1)])  # Read, keep, data.

    return numba.void(array, numba.intp), generate


@instruction
def count_bits(typing: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(*arguments)

    return numba.int64(numba.int64), generate


def _pointer(context: Any, builder: Any, kind: Any, element: Any, target: Any) -> Any:
    array, index = element
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), target.as_pointer())


def _vector(builder: Any, kind: Any, values: Any) -> Any:
    vector = kind(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _WORD(lane))
    return vector
