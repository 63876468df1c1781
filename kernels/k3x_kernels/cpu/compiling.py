"""From annotated Python to machine code, which Numba keeps on the disk for the next start."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import register_jitable

from k3x_kernels.cpu import values
from k3x_kernels.cpu.values import Floats, Ints, Pointer, Rows, Words

F = TypeVar("F", bound=Callable[..., Any])
TYPES = {
    int: types.int64,
    float: types.float64,
    Rows: values.ROWS,
    Floats: values.FLOATS,
    Ints: values.INTS,
    Words: values.WORDS,
    Pointer[Rows]: values.PointerType(values.ROWS),
}
_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


def _digest_of_sources() -> str:
    package = Path(__file__).parent.parent
    patterns = "cpu/*.py", "**/numba_*.py", "kda/limits.py", "mxfp4.py"
    paths = sorted({path for pattern in patterns for path in package.glob(pattern)})
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


_VERSION = _digest_of_sources()


def function(body: F) -> F:
    """A function for kernels to call."""
    return cast(F, register_jitable(**_OPTIONS)(body))


def inlined(body: F) -> F:
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(body))


def parameter_kinds(body: Callable[..., None]) -> list[Any]:
    return [kind for name, kind in body.__annotations__.items() if name != "return"]


def compile_for_c(body: Any, name: str, parameters: list[Any]) -> Any:
    """A C function with an `address`. `name` must be unique."""
    # Numba files its cache by this name, and would not notice a change in a function that it calls.
    body.__qualname__ = f"{name}_{_VERSION}"
    signature = types.none(*parameters)
    try:
        return numba.cfunc(signature, cache=True, error_model="numpy")(body)
    except (OSError, RuntimeError):  # nowhere to write, so each start compiles
        return numba.cfunc(signature, error_model="numpy")(body)
