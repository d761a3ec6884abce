"""How this package is compiled.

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
    """Called from a kernel, and merged into it."""
    options = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def macro(function: Function) -> Function:
    """A helper that returns part of an array, which numba allows only if it pastes the source in."""
    return cast(Function, numba.njit(inline="always")(function))


@intrinsic
def _pick(context: Any, condition: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = context.unify_types(first, second)
    return kind(numba.boolean, kind, kind), generate


pick: Any = _pick
"""`first if condition else second`, which the compiler may not turn into a branch."""


@intrinsic
def _larger(context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return numba.float64(numba.float64, numba.float64), generate


larger: Any = _larger
