# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""Everything between KDA's projections and its recurrence, in one pass over memory."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.kda import limits
from k3x_kernels.launch import as_rows, blocks, launch, padded

L2_EPS = tl.constexpr(limits.L2_EPS)
LOG2_E = tl.constexpr(1.4426950408889634)
TOKENS = 8


@triton.jit
def inverse_length(x):
    x = x.to(tl.float32)
    return tl.rsqrt(tl.sum(x * x, axis=-1, keep_dims=True) + L2_EPS)


@triton.jit
def unit_length(x):
    return x * inverse_length(x)


@triton.jit
def log_decay(gate, a_log, dt_bias, lower_bound):
    z = gate.to(tl.float32) + dt_bias.to(tl.float32)
    # A sigmoid, from exp2 and rsqrt: each is one instruction, and a division is several.
    root = tl.rsqrt(1 + tl.exp2(z * (-LOG2_E * tl.exp(a_log.to(tl.float32)))))
    return lower_bound * root * root


@triton.jit
def state_cells(index, d, e, K: tl.constexpr, V: tl.constexpr, V_FIRST: tl.constexpr):
    """Where state `index` keeps key channels d and value columns e."""
    return index * K * V + d * (1 if V_FIRST else V) + e * (K if V_FIRST else 1)


@triton.jit
def history(qkv, stride, window, t, channel, mask, CHANNELS: tl.constexpr, W: tl.constexpr):
    """Row t of the projection. Rows before the first come from the carried window."""
    new = tl.load(qkv + t * stride + channel, mask & (t >= 0), other=0)
    old = tl.load(window + (t + W - 1) * CHANNELS + channel, mask & (t < 0), other=0)
    return tl.where(t >= 0, new, old)


@triton.jit
def short_conv(
    qkv, stride, window, taps, t, channel, mask, CHANNELS: tl.constexpr, W: tl.constexpr
):
    total = 0.0
    for j in tl.static_range(W):
        x = history(qkv, stride, window, t - (W - 1) + j, channel, mask, CHANNELS, W)
        tap = tl.load(taps + channel * W + j, channel < CHANNELS, other=0)
        total += x.to(tl.float32) * tap.to(tl.float32)
    return total * tl.sigmoid(total)


@triton.jit
def save_window(
    new_window, qkv, stride, window, T, channel, mask, CHANNELS: tl.constexpr, W: tl.constexpr
):
    for j in tl.static_range(W - 1):
        row = history(qkv, stride, window, T - (W - 1) + j, channel, mask, CHANNELS, W)
        tl.store(new_window + j * CHANNELS + channel, row, mask)


@triton.jit(do_not_specialize=["T"])
def inputs_kernel(
    qkv, gate, raw_beta, taps, window, a_log, dt_bias, q, k, v, g, beta, new_window,
    qkv_stride, gate_stride, beta_stride, T, lower_bound,
    H: tl.constexpr, D: tl.constexpr, W: tl.constexpr, BT: tl.constexpr, BD: tl.constexpr,
):  # fmt: skip
    """One program per (block of tokens, head, sequence)."""
    CHANNELS: tl.constexpr = 3 * H * D
    head, batch = tl.program_id(1), tl.program_id(2).to(tl.int64)
    t = tl.program_id(0).to(tl.int64) * BT + tl.arange(0, BT)[:, None]
    d = tl.arange(0, BD)[None, :]
    mask = (t < T) & (d < D)
    row, column = batch * T + t, head * D + d
    qkv += batch * T * qkv_stride
    window += batch * (W - 1) * CHANNELS
    new_window += batch * (W - 1) * CHANNELS

    for part in tl.static_range(3):
        channel = part * H * D + column
        x = short_conv(qkv, qkv_stride, window, taps, t, channel, mask, CHANNELS, W)
        if part == 0:
            tl.store(q + row * H * D + column, unit_length(x) * D**-0.5, mask)
        elif part == 1:
            tl.store(k + row * H * D + column, unit_length(x), mask)
        else:
            tl.store(v + row * H * D + column, x, mask)
        if tl.program_id(0) == 0:
            length = T.to(tl.int64)
            save_window(new_window, qkv, qkv_stride, window, length, channel, d < D, CHANNELS, W)

    z = tl.load(gate + row * gate_stride + column, mask)
    decay = log_decay(z, tl.load(a_log + head), tl.load(dt_bias + column, d < D), lower_bound)
    tl.store(g + row * H * D + column, decay, mask)
    strength = tl.load(raw_beta + row * beta_stride + head, t < T).to(tl.float32)
    tl.store(beta + row * H + head, tl.sigmoid(strength), t < T)


def kda_inputs(
    qkv: Tensor,
    gate: Tensor,
    beta: Tensor,
    conv_weight: Tensor,
    window: Tensor,
    a_log: Tensor,
    dt_bias: Tensor,
    lower_bound: float,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    limits.check_lower_bound(lower_bound)
    B, T, H, D = shape = gate.shape
    qkv, gate, beta = as_rows(qkv, 3 * H * D), as_rows(gate, H * D), as_rows(beta, H)
    q, k, v = qkv.new_empty(shape), qkv.new_empty(shape), qkv.new_empty(shape)
    g = qkv.new_empty(shape, dtype=torch.float32)
    strength, new_window = g.new_empty(B, T, H), window.new_empty(window.shape)
    launch(inputs_kernel, blocks(T, TOKENS), H, B)(
        qkv, gate, beta, conv_weight.contiguous(), window.contiguous(),
        a_log.contiguous(), dt_bias.contiguous(), q, k, v, g, strength, new_window,
        qkv.stride(0), gate.stride(0), beta.stride(0), T, float(lower_bound),
        H, D, conv_weight.shape[1], TOKENS, padded(D),
    )  # fmt: skip
    return q, k, v, g, strength, new_window
