# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""KDA for one new token. The time goes on moving the state, so each kernel moves it once."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.kda.limits import Gates, gate_arguments
from k3x_kernels.kda.triton_inputs import (
    log_decay,
    save_window,
    short_conv,
    state_cells,
    unit_length,
)
from k3x_kernels.launch import as_rows, blocks, launch, padded
from k3x_kernels.pointwise.triton_rows import normalise

VALUES, WARPS = 32, 4
FUSED_VALUES, FUSED_WARPS = 64, 4


@triton.jit
def delta_rule(S, q, k, v, g, beta, DELTA: tl.constexpr):
    S *= tl.exp(g)[:, None]  # forget
    if DELTA:
        v -= tl.sum(S * k[:, None], axis=0)  # what the memory has wrong about k
    S += k[:, None] * (beta * v)[None, :]  # write
    return tl.sum(S * q[:, None], axis=0), S  # read


@triton.jit
def decode_kernel(
    q_ptr, k_ptr, v_ptr, g_ptr, beta_ptr, a_log, dt_bias, state, o_ptr, new_state, lower_bound,
    H: tl.constexpr, K: tl.constexpr, V: tl.constexpr, BK: tl.constexpr, BV: tl.constexpr,
    DELTA: tl.constexpr, V_FIRST: tl.constexpr,
):  # fmt: skip
    """One program per (sequence, head, block of value columns)."""
    BLOCKS: tl.constexpr = (V + BV - 1) // BV
    row = (tl.program_id(0) // BLOCKS).to(tl.int64)
    d, e = tl.arange(0, BK), tl.program_id(0) % BLOCKS * BV + tl.arange(0, BV)
    cell = state_cells(row, d[:, None], e[None, :], K, V, V_FIRST)
    in_state = (d < K)[:, None] & (e < V)[None, :]
    S = tl.load(state + cell, in_state, other=0).to(tl.float32)

    q = tl.load(q_ptr + row * K + d, d < K, other=0).to(tl.float32)
    k = tl.load(k_ptr + row * K + d, d < K, other=0).to(tl.float32)
    v = tl.load(v_ptr + row * V + e, e < V, other=0).to(tl.float32)
    g = tl.load(g_ptr + row * K + d, d < K, other=0).to(tl.float32)
    beta = tl.load(beta_ptr + row).to(tl.float32)
    if a_log is not None:
        q, k, beta = unit_length(q) * K**-0.5, unit_length(k), tl.sigmoid(beta)
        bias = tl.load(dt_bias + row % H * K + d, d < K, other=0)
        g = log_decay(g, tl.load(a_log + row % H), bias, lower_bound)

    o, S = delta_rule(S, q, k, v, g, beta, DELTA)
    tl.store(new_state + cell, S, in_state)
    tl.store(o_ptr + row * V + e, o, e < V)


@triton.jit
def row_of(tile, index):
    return tl.sum(tl.where(tl.arange(0, tile.shape[0])[:, None] == index, tile, 0.0), axis=0)


@triton.jit
def fused_step_kernel(
    qkv, gate, beta_ptr, out_gate, taps, window, a_log, dt_bias, state, gain,
    y_ptr, new_window, new_state, qkv_stride, gate_stride, beta_stride, out_gate_stride,
    lower_bound, eps, H: tl.constexpr, D: tl.constexpr, W: tl.constexpr, BD: tl.constexpr,
    BV: tl.constexpr,
):  # fmt: skip
    """Conv, norms, gates, recurrence and gated norm. The norm needs a whole head per program."""
    CHANNELS: tl.constexpr = 3 * H * D
    head, batch = tl.program_id(0), tl.program_id(1).to(tl.int64)
    d = tl.arange(0, BD)
    mask, column = d < D, head * D + d

    # q, k, v and g are the four rows of one tile. As separate short vectors, the compiler would
    # have every warp work them out again.
    part, t = tl.arange(0, 4)[:, None], tl.zeros((), tl.int32)
    channel, in_qkv = part * H * D + column[None, :], (part < 3) & mask[None, :]
    qkv += batch * qkv_stride
    window += batch * (W - 1) * CHANNELS
    mixed = short_conv(qkv, 0, window, taps, t, channel, in_qkv, CHANNELS, W)
    new_window += batch * (W - 1) * CHANNELS
    save_window(new_window, qkv, 0, window, t + 1, channel, in_qkv, CHANNELS, W)
    z = tl.load(gate + batch * gate_stride + column, mask, other=0)
    g = log_decay(z, tl.load(a_log + head), tl.load(dt_bias + column, mask, other=0), lower_bound)
    tile = tl.where(part < 2, unit_length(mixed), tl.where(part == 2, mixed, g[None, :]))
    q, k, v, g = row_of(tile, 0) * D**-0.5, row_of(tile, 1), row_of(tile, 2), row_of(tile, 3)
    beta = tl.sigmoid(tl.load(beta_ptr + batch * beta_stride + head).to(tl.float32))
    opening = tl.load(out_gate + batch * out_gate_stride + column, mask).to(tl.float32)
    scale = tl.load(gain + d, mask).to(tl.float32) * tl.sigmoid(opening)

    # The state passes through in blocks of columns: all of it at once would fill the registers.
    v, outputs = tl.reshape(v, (BD // BV, BV)), tl.zeros((BD // BV, BV), tl.float32)
    for block in range(BD // BV):
        e = block * BV + tl.arange(0, BV)[None, :]
        cell, in_state = (batch * H + head) * D * D + d[:, None] * D + e, mask[:, None] & (e < D)
        S = tl.load(state + cell, in_state, other=0).to(tl.float32)
        o, S = delta_rule(S, q, k, row_of(v, block), g, beta, True)
        tl.store(new_state + cell, S, in_state)
        outputs = tl.where(tl.arange(0, BD // BV)[:, None] == block, o[None, :], outputs)
    y = normalise(tl.reshape(outputs, (BD,)), eps, D) * scale
    tl.store(y_ptr + batch * H * D + column, y, mask)


def decode(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    state: Tensor,
    delta: bool = True,
    gates: Gates | None = None,
    v_first: bool = False,
) -> tuple[Tensor, Tensor]:
    (B, _, H, K), V = k.shape, v.shape[-1]
    a_log, dt_bias, lower_bound = gate_arguments(gates)
    o, new_state = v.new_empty(v.shape), state.new_empty(state.shape, dtype=torch.float32)
    launch(decode_kernel, B * H * blocks(V, VALUES))(
        q.contiguous(), k.contiguous(), v.contiguous(), g.contiguous(), beta.contiguous(),
        a_log, dt_bias, state.contiguous(), o, new_state, lower_bound,
        H, K, V, padded(K), VALUES, delta, v_first, num_warps=WARPS,
    )  # fmt: skip
    return o, new_state


def kda_step(
    qkv: Tensor,
    gate: Tensor,
    beta: Tensor,
    conv_weight: Tensor,
    window: Tensor,
    gates: Gates,
    state: Tensor,
    out_gate: Tensor,
    gain: Tensor,
    eps: float,
) -> tuple[Tensor, Tensor, Tensor]:
    B, H, D, _ = state.shape
    a_log, dt_bias, lower_bound = gate_arguments(gates)
    qkv, beta = as_rows(qkv, 3 * H * D), as_rows(beta, H)
    gate, out_gate = as_rows(gate, H * D), as_rows(out_gate, H * D)
    y, new_window = qkv.new_empty(B, 1, H, D), window.new_empty(window.shape)
    new_state = state.new_empty(state.shape, dtype=torch.float32)
    launch(fused_step_kernel, H, B)(
        qkv, gate, beta, out_gate, conv_weight.contiguous(), window.contiguous(), a_log, dt_bias,
        state.contiguous(), gain.contiguous(), y, new_window, new_state,
        qkv.stride(0), gate.stride(0), beta.stride(0), out_gate.stride(0), lower_bound, eps,
        H, D, conv_weight.shape[1], padded(D), min(padded(D), FUSED_VALUES),
        num_warps=FUSED_WARPS,
    )  # fmt: skip
    return y, new_window, new_state
