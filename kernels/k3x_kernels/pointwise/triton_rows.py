# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""RMSNorm, its gated form and SiTU-GLU: one read and one write each, computed in float32."""

import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import as_rows, blocks, launch, padded

ELEMENTS = 1024  # per program


@triton.jit
def normalise(x, eps, WIDTH: tl.constexpr):
    return x * tl.rsqrt(tl.sum(x * x, axis=-1, keep_dims=True) / WIDTH + eps)


@triton.jit
def soft_cap(x, cap):
    """cap * tanh(x / cap). The sigmoid form cancels near zero, where the series is exact."""
    z = x / cap
    return cap * tl.where(tl.abs(z) < 0.06, z - z * z * z * (1 / 3), 2 * tl.sigmoid(2 * z) - 1)


@triton.jit
def situ_glu(gate, up, gate_cap, up_cap):
    return soft_cap(gate, gate_cap) * tl.sigmoid(gate) * soft_cap(up, up_cap)


@triton.jit(do_not_specialize=["rows"])
def norm_kernel(
    x_ptr, gate_ptr, gain, out, x_stride, gate_stride, rows, eps,
    WIDTH: tl.constexpr, BR: tl.constexpr, BW: tl.constexpr,
):  # fmt: skip
    """One program per (block of rows, head). A plain RMSNorm is one head with no gate."""
    row = tl.program_id(0).to(tl.int64) * BR + tl.arange(0, BR)[:, None]
    d = tl.arange(0, BW)[None, :]
    column, mask = tl.program_id(1) * WIDTH + d, (row < rows) & (d < WIDTH)
    x = tl.load(x_ptr + row * x_stride + column, mask, other=0).to(tl.float32)
    y = tl.load(gain + d, d < WIDTH).to(tl.float32) * normalise(x, eps, WIDTH)
    if gate_ptr is not None:
        y *= tl.sigmoid(tl.load(gate_ptr + row * gate_stride + column, mask).to(tl.float32))
    tl.store(out + row * tl.num_programs(1) * WIDTH + column, y, mask)


@triton.jit
def situ_kernel(
    gate_ptr, up_ptr, out, gate_stride, up_stride, width, gate_cap, up_cap, BW: tl.constexpr
):
    row, column = tl.program_id(0).to(tl.int64), tl.program_id(1) * BW + tl.arange(0, BW)
    gate = tl.load(gate_ptr + row * gate_stride + column, column < width, other=0).to(tl.float32)
    up = tl.load(up_ptr + row * up_stride + column, column < width, other=0).to(tl.float32)
    tl.store(out + row * width + column, situ_glu(gate, up, gate_cap, up_cap), column < width)


def _norm(x: Tensor, gate: Tensor | None, heads: int, gain: Tensor, eps: float) -> Tensor:
    width = x.shape[-1]
    out, rows = x.new_empty(x.shape), as_rows(x, heads * width)
    if gate is not None:
        gate = as_rows(gate, heads * width)
    count, BW = rows.shape[0], padded(width)
    BR = max(1, ELEMENTS // BW)
    launch(norm_kernel, blocks(count, BR), heads)(
        rows, gate, gain.contiguous(), out, rows.stride(0), 0 if gate is None else gate.stride(0),
        count, eps, width, BR, BW, num_warps=4 if BW <= 2048 else 8,
    )  # fmt: skip
    return out


def rms_norm(x: Tensor, weight: Tensor, eps: float) -> Tensor:
    return _norm(x, None, 1, weight, eps)


def gated_norm(o: Tensor, gate: Tensor, weight: Tensor, eps: float) -> Tensor:
    return _norm(o, gate, o.shape[-2], weight, eps)


def situ(gate: Tensor, up: Tensor, gate_cap: float, up_cap: float) -> Tensor:
    width = gate.shape[-1]
    out, gate, up = gate.new_empty(gate.shape), as_rows(gate, width), as_rows(up, width)
    launch(situ_kernel, gate.shape[0], blocks(width, ELEMENTS))(
        gate, up, out, gate.stride(0), up.stride(0), width, float(gate_cap), float(up_cap), ELEMENTS
    )
    return out
