"""x Wᵀ on a CPU, from packed weights that are widened in registers.

Every output is summed input by input in one accumulator. So a row's result does not depend, even
in its last bit, on how many rows or threads share the call.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from numba.core.codegen import get_host_cpu_features
from torch import Tensor

from k3x_kernels import mxfp4
from k3x_kernels.cpu import panels
from k3x_kernels.cpu.compiling import TYPES, compile_for_c, inlined, parameter_kinds
from k3x_kernels.cpu.instructions import (
    as_floats,
    bfloat16s,
    call,
    filled,
    fp4s,
    load,
    prefetch,
    registers,
    scales,
    store,
)
from k3x_kernels.cpu.launch import Kernel, expect, new
from k3x_kernels.cpu.panels import GROUP
from k3x_kernels.cpu.values import LANES, Ints, Rows, Words

BLOCK = 48  # rows that take their turns at a group of weights while it is in the cache
_TALLEST = 6
_ROOM = 28 if "+avx512f" in get_host_cpu_features() else 7  # vectors that fit the registers
_SHARING = mxfp4.GROUP  # inputs with one scale
_BLOCK_WORDS = (_SHARING // 4 + 1) * LANES // 2  # their codes and scales in a panel
_compiled: list[Any] = []  # the code at an address lives only as long as its object


def _tile(rows: int, bits: int) -> Callable[..., None]:
    """`rows` of x times one group of panels, as many panels at once as there are registers for."""
    # Several rows share each panel's weights, which then need a register too. A sum that spills
    # to memory makes the tile four times as slow.
    wide = max(count for count in (1, 2, 4) if count * (rows + (rows > 1)) <= _ROOM)
    step = {32: 1, 16: 2, 4: 4}[bits]  # inputs that one load holds

    def tile(x: Rows, inputs: int, group: Words, panel: int, out: Rows, at: int, end: int) -> None:
        sums = registers()
        for first in range(at, min(at + GROUP, end), wide * LANES):
            for i in range(rows * wide):
                sums[i] = filled(0.0)
            for n in range(inputs // step):
                for p in range(wide):
                    here = group + p * panel + n * LANES
                    prefetch(here + wide * panel)
                    for j in range(step):
                        w = bfloat16s(here, j) if bits == 16 else load(as_floats(here), LANES)
                        for r in range(rows):
                            sums[r * wide + p] += w * x[r][n * step + j]
            for r in range(rows):
                for p in range(wide):
                    column = first + p * LANES
                    store(out[r] + column, sums[r * wide + p], end - column)
            group = group + wide * panel

    def scaled_tile(
        x: Rows, inputs: int, group: Words, panel: int, out: Rows, at: int, end: int
    ) -> None:
        """The inputs that share a scale are summed first, so that no weight is multiplied by it."""
        sums, totals = registers(), registers()
        for first in range(at, min(at + GROUP, end), wide * LANES):
            for i in range(rows * wide):
                totals[i] = filled(0.0)
            for block in range(inputs // _SHARING):
                words = group + block * _BLOCK_WORDS
                for i in range(rows * wide):
                    sums[i] = filled(0.0)
                for n in range(block * _SHARING, (block + 1) * _SHARING, step):
                    for p in range(wide):
                        prefetch(words + (wide + p) * panel)
                        for j in range(step):
                            w = fp4s(words + p * panel, j)
                            for r in range(rows):
                                sums[r * wide + p] += w * x[r][n + j]
                    words = words + LANES // 2
                for i in range(rows * wide):
                    totals[i] += sums[i] * scales(words + i % wide * panel)
            for r in range(rows):
                for p in range(wide):
                    column = first + p * LANES
                    store(out[r] + column, totals[r * wide + p], end - column)
            group = group + wide * panel

    return scaled_tile if bits == 4 else tile


@cache
def tiles(bits: int) -> Tensor:
    """The addresses of the tiles for this width of weight, from one row up."""
    bodies = {f"tile_{rows}_{bits}": _tile(rows, bits) for rows in range(1, _TALLEST + 1)}
    for name, body in bodies.items():
        _compiled.append(compile_for_c(body, name, [TYPES[kind] for kind in parameter_kinds(body)]))
    return torch.tensor([each.address for each in _compiled[-_TALLEST:]], device="cpu")


@inlined
def multiply(
    x: Rows, rows: int, inputs: int, tiles: Ints, words: Words, panel: int, out: Rows, begin: int,
    end: int,
) -> None:  # fmt: skip
    """The outputs from `begin`, a multiple of GROUP, to `end`. A panel is `panel` words long."""
    for at in range(begin, end, GROUP):
        group = words + at // LANES * panel
        for row in range(0, rows, _TALLEST):
            tile = tiles[min(rows - row, _TALLEST) - 1]
            call(tile, (x + row, inputs, group, panel, out + row, at, end))


@Kernel
def _linear(
    begin: int, end: int, x: Rows, rows: int, height: int, inputs: int, outputs: int,
    tiles: Ints, words: Words, panel: int, out: Rows,
) -> None:  # fmt: skip
    groups = (outputs + GROUP - 1) // GROUP
    for task in range(begin, end):
        row, at = task // groups * height, task % groups * GROUP
        count, stop = min(height, rows - row), min(at + GROUP, outputs)
        multiply(x + row, count, inputs, tiles, words, panel, out + row, at, stop)


def linear(x: Tensor, weight: Tensor) -> Tensor:
    words, bits, outputs, inputs = panels.kept(panels.narrowest, weight)
    expect((outputs, x.shape[-1]), weight)
    out, rows = new(*x.shape[:-1], outputs), x.numel() // inputs
    if rows:
        # Blocks of like height, so that threads get like shares.
        blocks = -(-rows // BLOCK)
        height = -(-rows // (blocks * _TALLEST)) * _TALLEST
        tasks, work = blocks * -(-outputs // GROUP), min(rows, height) * inputs * GROUP
        matrix = tiles(bits), words, words.shape[-1]
        _linear(tasks, work, x, rows, height, inputs, outputs, *matrix, out)
    return out
