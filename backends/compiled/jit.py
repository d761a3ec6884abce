"""How this package is compiled, and three operations that numba spells too slowly.

The compiled code allocates nothing, so reference counting is off: it would cost more than a small
node's whole search.
"""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))

at: Any = numba.uintp
"""An index that is known not to be negative, which spares numba's wrap-around test."""


def kernel(function: Function) -> Function:
    """Called from Python, and cached on disk."""
    # numba names the cache after the function, and would miss an edit to a helper in another file.
    function.__qualname__ += f"_{_SOURCES:x}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder can be written to.
        compiled.enable_caching()
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Called from compiled code, and merged into its caller."""
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    )


def step(function: Function) -> Function:
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def _instruction(typer: Callable[..., Any]) -> Any:
    return intrinsic(typer)


@_instruction
def part(typing: Any, array: Any, start: Any, size: Any) -> Any:
    """`array[start : start + size]` of a contiguous vector, with the bounds taken on trust."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.data, view.nitems = builder.gep(view.data, [arguments[1]]), arguments[2]
        view.shape = builder.insert_value(view.shape, arguments[2], 0)
        return view._getvalue()

    return array(array, numba.intp, numba.intp), generate


@_instruction
def pick(typing: Any, condition: Any, first: Any, second: Any) -> Any:
    """`first if condition else second`, which the compiler may not turn into a branch."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return numba.int64(numba.boolean, numba.int64, numba.int64), generate


@_instruction
def larger(typing: Any, first: Any, second: Any) -> Any:
    """`max` in one instruction. If either is NaN, the second."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return numba.float64(numba.float64, numba.float64), generate
