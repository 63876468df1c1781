"""Runs a kernel on PyTorch's own threads.

A second pool would compete with PyTorch's, whose idle threads spin. Numba's own pool also cannot
be entered from two threads at once on every system.
"""

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import torch
from numba import types
from numba.extending import intrinsic
from torch import Tensor

from k3x_kernels.cpu.compiling import TYPES, compile_for_c, function, parameter_kinds
from k3x_kernels.cpu.instructions import call, take
from k3x_kernels.cpu.values import Floats, Ints, Pointer, Rows, Words

# Waking a second thread costs about as much as this many multiplications.
_LEAST_WORK = 12_000
_LONG_WORK = 1_000_000  # from here on, a thread that is done early helps the others
PIECES = 8  # in each thread's share of such a launch
_APART = 16  # counters in different cache lines
_CPU = torch.device("cpu")
_MANY_ROWS = Pointer[Rows]  # only as the last parameter
_DTYPES: dict[Any, torch.dtype | None] = {
    **dict.fromkeys((int, float)),
    **dict.fromkeys((Rows, _MANY_ROWS, Floats), torch.float32),
    Ints: torch.int64,
    Words: torch.int32,
}


def _parallel_for() -> Any:
    """`at::parallel_for` by its name in PyTorch's stable C interface."""
    (library,) = (
        path
        for path in (Path(torch.__file__).parent / "lib").glob("*torch_cpu.*")
        if path.suffix in (".so", ".dylib", ".dll")
    )
    function = ctypes.CDLL(str(library)).torch_parallel_for
    function.argtypes = [*[ctypes.c_int64] * 3, ctypes.c_void_p, ctypes.c_char_p]
    return function


parallel_for = _parallel_for()
KERNELS: list["Kernel"] = []


class Launch(NamedTuple):
    tasks: int
    grain: int  # the fewest tasks that a thread is given
    code: int
    arguments: bytes
    tensors: list[Tensor]  # what `arguments` points into


class _Thread(threading.local):
    launches: list[Launch] | None = None  # while a graph is recorded, launches wait here


this_thread = _Thread()


class Kernel:
    """`body(begin, end, ...)` does the tasks from `begin` to `end`. It checks no bounds.

    Its annotations say how each argument is passed: a tensor as `Rows` or as a pointer.
    """

    def __init__(self, body: Callable[..., None]) -> None:
        self.body = body
        self._kinds = parameter_kinds(body)[2:]
        self._dtypes = [_DTYPES[kind] for kind in self._kinds]
        codes = {float: "d", Rows: "qq", _MANY_ROWS: ""}
        self._layout = "".join(codes.get(kind, "q") for kind in self._kinds)
        KERNELS.append(self)

    def __call__(self, tasks: int, work: int, *arguments: Any) -> None:
        """`work` is a task's rough cost in multiplications, and decides whether threads help."""
        numbers: list[Any] = []
        tensors: list[Tensor] = []
        for kind, dtype, argument in zip(self._kinds, self._dtypes, arguments, strict=True):
            if dtype is None:
                numbers.append(argument)
                continue
            for x in argument if kind is _MANY_ROWS else (argument,):
                if x.dtype is not dtype or not x.is_cpu:
                    raise TypeError(f"Expected {dtype} on the CPU, not {x.dtype} on {x.device}.")
                if kind is Rows or kind is _MANY_ROWS:
                    x, stride = (x, x.shape[-1]) if x.is_contiguous() else _as_rows(x)
                    numbers += x.data_ptr(), stride
                else:
                    numbers.append((x := x.contiguous()).data_ptr())
                tensors.append(x)
        packed = struct.pack(self._layout.ljust(len(numbers), "q"), *numbers)
        grain = 1 + _LEAST_WORK // max(work, 1)
        if this_thread.launches is not None:
            launch = Launch(tasks, grain, self.compiled.address, packed, tensors)
            this_thread.launches.append(launch)
        elif tasks * work >= _LONG_WORK and (threads := torch.get_num_threads()) > 1:
            _launch_in_pieces(threads, tasks, self.compiled.address, packed)
        else:
            parallel_for(0, tasks, grain, self.compiled.address, packed)

    @cached_property
    def compiled(self) -> Any:
        # As globals: Numba cannot cache a function that closes over others.
        names = {
            "__name__": __name__,
            "body": function(self.body),
            "unpack": _unpacker(self._kinds),
        }
        entry = FunctionType(_entry.__code__, names)
        return compile_for_c(entry, self.body.__name__, [types.int64, types.int64, types.voidptr])


def _launch_in_pieces(threads: int, tasks: int, code: int, arguments: bytes) -> None:
    """Cores differ in speed, by design or because they are shared, so equal shares end apart."""
    taken = (ctypes.c_int64 * (threads * _APART))()
    numbers = ctypes.addressof(taken), threads, tasks, code, address_of(arguments)
    parallel_for(0, threads, 1, _take_pieces.compiled.address, struct.pack("5q", *numbers))


@Kernel
def _take_pieces(
    begin: int, end: int, taken: Ints, threads: int, tasks: int, code: int, arguments: int
) -> None:
    """A thread does its own share, which is likely in its cache, and then helps with the others."""
    pieces = threads * PIECES
    for turn in range(begin, begin + threads):
        owner = turn % threads
        for _ in range(PIECES):
            number = take(taken + owner * _APART)
            if number >= PIECES:
                break
            piece = owner * PIECES + number
            first, last = tasks * piece // pieces, tasks * (piece + 1) // pieces
            if first < last:
                call(code, (first, last, arguments))


def address_of(data: bytes) -> int | None:
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value


def _entry(begin: int, end: int, arguments: int) -> None:
    body(begin, end, *unpack(arguments))  # type: ignore[name-defined]  # noqa: F821


def _unpacker(kinds: list[Any]) -> Any:
    unpacked = types.Tuple([TYPES[kind] for kind in kinds])

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        at, fields = given[0], []
        for kind in kinds:
            value = context.get_value_type(TYPES[kind])
            if kind is _MANY_ROWS:
                fields.append(builder.bitcast(at, value))
            else:
                fields.append(builder.load(at := builder.bitcast(at, value.as_pointer())))
                at = builder.gep(at, [context.get_constant(types.int64, 1)])
        return context.make_tuple(builder, unpacked, fields)

    return intrinsic(lambda _, arguments: (unpacked(arguments), generate))


def _as_rows(x: Tensor) -> tuple[Tensor, int]:
    """`x`, or a copy if no one stride leads from row to row, and that stride."""
    shape, strides = x.shape, x.stride()
    if len(shape) == 3 and shape[0] == strides[2] == 1:  # the usual case, which needs no new view
        return x, strides[1]
    x = x.reshape(-1, shape[-1])
    x = x if x.stride(1) == 1 else x.contiguous()
    return x, x.stride(0)


def new(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.empty(*shape, dtype=dtype, device=_CPU)  # twice as quick as a tuple and a name


def expect(shape: tuple[int, ...], *tensors: Tensor) -> None:
    """Kernels take bare addresses, so a wrong shape must stop here."""
    for x in tensors:
        if x.shape != shape:
            raise ValueError(f"Expected the shape {list(shape)}, not {list(x.shape)}.")
