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
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))

at: Any = numba.uintp
"""An index that is known not to be negative, which spares numba's wrap-around test."""

whole: Any = numba.int64
"""Unlike `int`, it widens a 32-bit number."""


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
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))


def step(function: Function) -> Function:
    """Called from compiled code, and kept apart so that its loops get the registers."""
    return cast(Function, numba.njit(**_INNER)(function))


def instruction(typer: Callable[..., Any]) -> Any:
    """Called from compiled code. `typer` returns a signature, and a function that writes LLVM."""
    return intrinsic(typer)
