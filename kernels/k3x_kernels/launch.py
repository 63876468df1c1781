"""Host-side helpers for launching Triton kernels."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

LEAST_SHARED_BYTES = 99 * 1024  # of any card that runs the kernels: A10, L4, RTX 30 and later

_rehearsed: ContextVar[set[Any] | None] = ContextVar("rehearsed", default=None)
_compiling = threading.Lock()


def launch(kernel: Any, *grid: int) -> Callable[..., None]:
    """Triton's `kernel[grid]`, except that it only compiles during `compile_ahead`."""
    if (rehearsed := _rehearsed.get()) is None:
        return partial(kernel.run, grid=grid, warmup=False)
    return lambda *args, **options: rehearsed.add(
        kernel.run(*args, grid=grid, warmup=True, **options)
    )


def compile_ahead(rehearsal: Callable[[], object]) -> None:
    """Compiles every kernel that `rehearsal` launches, on all cores at once.

    None of them runs, so what the rehearsal computes is garbage, and must not steer it.
    """
    from triton import AsyncCompileMode
    from triton.runtime import driver

    def finish(binary: Any) -> Any:
        """Also has the C compiler build the kernel's launcher into Triton's cache."""
        if hasattr(binary, "result"):
            binary = binary.result(ignore_errors=True)  # its first launch tries again, and raises
        if binary:
            driver.active.launcher_cls(binary.src, binary.metadata)
        return binary

    binaries: set[Any] = set()
    before = _rehearsed.set(binaries)
    try:
        with _compiling:
            with ThreadPoolExecutor() as pool, AsyncCompileMode(pool, ignore_errors=True):
                rehearsal()
                finished = list(pool.map(finish, binaries))
            # Every launcher is a Python module of the same name, so threads that load them at
            # once can be given each other's. Those that are kept are loaded here, one by one.
            for binary in filter(None, finished):
                _ = binary.run
    finally:
        _rehearsed.reset(before)


@cache
def shared_bytes(device: torch.device) -> int:
    """The shared memory that one program may use. A CPU here is Triton's interpreter."""
    if device.type != "cuda":
        return LEAST_SHARED_BYTES
    from triton.runtime import driver

    return int(driver.active.utils.get_device_properties(device.index)["max_shared_mem"])


def blocks(size: int, block: int) -> int:
    return -(-size // block)


def padded(size: int, least: int = 16) -> int:
    """Triton's tiles are powers of two, and its matmuls need at least 16."""
    return max(least, 1 << (size - 1).bit_length())


def as_rows(x: Tensor, width: int) -> Tensor:
    """`x` as [rows, width] with each row contiguous: a view if possible, as for a column slice."""
    rows = x.reshape(-1, width)
    return rows if rows.stride(1) == 1 else rows.contiguous()
