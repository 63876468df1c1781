"""A pass as a list of launches, replayed without Python: a CPU's counterpart of a CUDA graph.

For one token, the kernels take less time than Python takes to call them.
"""

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from k3x_kernels.cpu.functions import add_scaled, scale
from k3x_kernels.cpu.instructions import call
from k3x_kernels.cpu.launch import (
    Kernel,
    Launch,
    address_of,
    expect,
    new,
    parallel_for,
    this_thread,
)
from k3x_kernels.cpu.values import Ints, Rows

T = TypeVar("T")
_PARALLEL_FOR = ctypes.cast(parallel_for, ctypes.c_void_p).value


class Graph(Generic[T]):
    """Records `run` without computing anything. Each `replay` fills the tensors that it returned.

    A replay reads the very tensors that `run` read, so inputs are given by writing into those.
    """

    def __init__(self, run: Callable[[], T]) -> None:
        self._launches: list[Launch] = []
        this_thread.launches = self._launches
        try:
            with torch.inference_mode(), _Recording():
                self._result = run()
        finally:
            this_thread.launches = None
        table = [(*each[:3], address_of(each.arguments)) for each in self._launches]
        self._table = torch.tensor(table, dtype=torch.int64)
        self._arguments = struct.pack("qqq", self._table.data_ptr(), len(table), _PARALLEL_FOR)

    def replay(self) -> T:
        # Called directly: inside a launch, PyTorch would run every other launch on one thread.
        _replay.compiled.ctypes(0, 1, self._arguments)
        return self._result


class _Recording(TorchFunctionMode):
    """Turns the PyTorch operations between a model's kernels into kernels, and refuses others."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        name, kwargs = func.__name__, kwargs or {}
        if this_thread.launches is not None and name in _AS_KERNELS:
            return _AS_KERNELS[name](*args, **kwargs)
        result = func(*args, **kwargs)
        writes = name == "__setitem__" or (name.endswith("_") and not name.endswith("__"))
        if this_thread.launches is not None and (writes or _is_computed(name, args, result)):
            raise NotImplementedError(f"A CPU graph cannot hold PyTorch's {name}.")
        return result


def _is_computed(name: str, args: Any, result: Any) -> bool:
    if name in ("item", "tolist", "__int__", "__float__", "__bool__"):
        return True
    if name == "empty" or not isinstance(result, Tensor):
        return False
    storage = result.untyped_storage().data_ptr()
    return not (isinstance(args[0], Tensor) and args[0].untyped_storage().data_ptr() == storage)


def _add(a: Tensor, b: Tensor) -> Tensor:
    expect(a.shape, b)
    out, width = new(*a.shape), a.shape[-1]
    _add_rows(a.numel() // width, 4 * width, a, b, width, out)
    return out


def _copy(target: Tensor, source: Tensor) -> Tensor:
    expect(target.shape, source)
    if target.numel():
        width = target.shape[-1]
        rows = target.view(-1, width)
        _copy_rows(len(rows), 2 * width, source, width, rows)
    return target


def _cat(parts: Sequence[Tensor], dim: int) -> Tensor:
    sizes, shape = [part.shape[dim] for part in parts], list(parts[0].shape)
    shape[dim] = sum(sizes)
    out = new(*shape)
    for target, part in zip(out.split(sizes, dim), parts, strict=True):
        _copy(target, part)
    return out


def _index_copy(target: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """Rows of a single sequence, [1, tokens, width]."""
    (capacity, width), rows = target.shape[dim:], target.view(target.shape[1:])
    expect((1, len(index), width), source)
    _place_rows(len(index), width, source, index, capacity, width, rows)
    return target


_AS_KERNELS: dict[str, Callable[..., Tensor]] = {
    "add": _add,
    "copy_": _copy,
    "cat": _cat,
    "index_copy_": _index_copy,
}


@Kernel
def _add_rows(begin: int, end: int, a: Rows, b: Rows, width: int, out: Rows) -> None:
    for row in range(begin, end):
        scale(out[row], a[row], 1.0, width)
        add_scaled(out[row], b[row], 1.0, width)


@Kernel
def _copy_rows(begin: int, end: int, x: Rows, width: int, out: Rows) -> None:
    for row in range(begin, end):
        scale(out[row], x[row], 1.0, width)


@Kernel
def _place_rows(
    begin: int, end: int, x: Rows, index: Ints, capacity: int, width: int, out: Rows
) -> None:
    for row in range(begin, end):
        if 0 <= index[row] < capacity:
            scale(out[index[row]], x[row], 1.0, width)


@Kernel
def _replay(begin: int, end: int, table: Ints, count: int, parallel_for: int) -> None:
    for launch in range(count):
        row = table + 4 * launch
        call(parallel_for, (0, row[0], row[1], row[2], row[3]))
