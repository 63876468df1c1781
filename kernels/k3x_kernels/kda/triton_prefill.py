# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""Chunkwise KDA in two launches.

`prepare_kernel` does all that needs no state, for every chunk at once. `scan_kernel` then walks
the chunks in order with the state in registers, so no state but the last reaches memory.
With G the running sum of log decays inside a chunk, and S the state before it:

    A = lower((q e^G) (k e^-G)^T)            L = strictly_lower(beta (k e^G) (k e^-G)^T)
    U = (I + L)^-1 beta (v - (k e^G) S)      each token's correction to the memory
    o = (q e^G) S + A U                      S' = e^G_last S + (k e^(G_last - G))^T U

An argument that is None is compiled away. `bounds` and N are for packed sequences
(triton_sequences.py), and `joined` and `span` for a scan in segments (triton_split.py).
"""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.kda.limits import Gates, gate_arguments
from k3x_kernels.kda.triton_inputs import LOG2_E, inverse_length, log_decay, state_cells
from k3x_kernels.kda.triton_sequences import (
    extent,
    first_slot,
    locate,
    numbers_needed,
    segments_of,
)
from k3x_kernels.launch import blocks, launch, padded

# Thirty-two tokens can decay by e^-160 = 2^-231. Shifted by half of that, both the decay and its
# reciprocal fit float32 and bfloat16. A fixed shift keeps rounding independent of later tokens.
SHIFT = tl.constexpr(116)


class Tiling(NamedTuple):
    chunk: int  # at most 32
    channels: int  # key channels per step of a preparing program
    prepare_warps: int
    prepare_stages: int
    prepare_registers: int | None  # the most: 168 lets six programs share a multiprocessor
    values: int  # value columns per scanning program
    scan_warps: int
    scan_stages: int


def choose_tiling(dtype: torch.dtype) -> Tiling:
    if dtype == torch.float32:
        return Tiling(32, 16, 4, 1, None, 16, 4, 1)
    return Tiling(32, 32, 2, 4, 168, 64, 4, 3)


@triton.jit
def dot(a, b, dtype: tl.constexpr, acc=None):
    """A matmul with operands in `dtype` and sums in float32. Float32 is never cut to TF32."""
    return tl.dot(a.to(dtype), b.to(dtype), acc, input_precision="ieee")


@triton.jit
def widened(x, dtype: tl.constexpr):
    """`x` in float32, by a matmul with the identity, which is exact.

    In a loop, Triton fetches a matmul's operands ahead. It would wait for this tile at each step.
    """
    i = tl.arange(0, x.shape[1])
    return dot(x, tl.where(i[:, None] == i[None, :], 1.0, 0.0), dtype)


@triton.jit
def unit_lower_inverse(L, C: tl.constexpr, dtype: tl.constexpr):
    """(I + L)^-1, by merging inverted diagonal blocks of 2, 4, 8... rows.

    Every step is a true inverse, so it stays bounded. The shorter-looking product
    (I - L)(I + L^2)(I + L^4)... explodes when keys repeat.
    """
    apart = tl.arange(0, C)[:, None] ^ tl.arange(0, C)[None, :]
    X = tl.where(apart == 0, 1.0, tl.where(apart == 1, -L, 0.0))
    for level in tl.static_range(1, 5):
        if (1 << level) < C:
            bridge = tl.where(apart >> level == 1, -L, 0.0)
            X = dot(dot(X, bridge, dtype), X, dtype, X)
    return X


@triton.jit(do_not_specialize=["T", "N", "beta_ptr"])
def prepare_kernel(
    q_ptr, k_ptr, g_ptr, beta_ptr, a_log, dt_bias, decayed, mixers, kept, T, lower_bound, bounds, N,
    H: tl.constexpr, K: tl.constexpr, BK: tl.constexpr, SLICE: tl.constexpr, C: tl.constexpr,
    DELTA: tl.constexpr,
):  # fmt: skip
    """One program per (chunk, head, sequence). It takes the key channels a slice at a time."""
    dtype: tl.constexpr = decayed.dtype.element_ty
    # Bounded values can use float16, which has three more bits than bfloat16.
    fine: tl.constexpr = tl.float32 if dtype == tl.float32 else tl.float16
    chunk, head = tl.program_id(0) // H, tl.program_id(0) % H
    if bounds is None:
        sequence = tl.program_id(1).to(tl.int64)
        begin, length = extent(bounds, T, sequence)
    else:
        sequence, begin, length, chunk = locate(bounds, N, T, chunk, C)
        if (chunk < 0) | (chunk * C >= length):
            return
    slot = first_slot(bounds, N, T, sequence, begin, head, H, C) + chunk
    row, column = tl.arange(0, C)[:, None], tl.arange(0, C)[None, :]
    first, live = (begin + chunk * C) * H + head, chunk * C + row < length
    q_ptr, k_ptr, g_ptr = q_ptr + first * K, k_ptr + first * K, g_ptr + first * K

    beta = tl.load(beta_ptr + first + column * H, chunk * C + column < length, other=0)
    beta = beta.to(tl.float32)
    if a_log is not None:
        all_d = tl.arange(0, BK)[None, :]
        q_scale = inverse_length(tl.load(q_ptr + row * H * K + all_d, live & (all_d < K), other=0))
        k_scale = inverse_length(tl.load(k_ptr + row * H * K + all_d, live & (all_d < K), other=0))
        q_scale, beta, rate = q_scale * K**-0.5, tl.sigmoid(beta), tl.load(a_log + head)

    A, M = tl.zeros((C, C), tl.float32), tl.zeros((C, C), tl.float32)
    for start in range(0, BK, SLICE):
        d = start + tl.arange(0, SLICE)[None, :]
        mask = live & (d < K)
        q = tl.load(q_ptr + row * H * K + d, mask, other=0).to(tl.float32)
        k = tl.load(k_ptr + row * H * K + d, mask, other=0).to(tl.float32)
        g = tl.load(g_ptr + row * H * K + d, mask, other=0)
        if a_log is not None:
            q, k, bias = q * q_scale, k * k_scale, tl.load(dt_bias + head * K + d, d < K, other=0)
            g = tl.where(mask, log_decay(g, rate, bias, lower_bound), 0.0)

        G = dot(tl.where(row >= column, 1.0, 0.0), g, fine) * LOG2_E  # a running sum, as a matmul
        G_last = tl.sum(tl.where(row == C - 1, G, 0.0), axis=0, keep_dims=True)
        decay = tl.exp2(G + SHIFT)
        q_decayed, k_decayed, k_undecayed = q * decay, k * decay, k * tl.exp2(-SHIFT - G)
        A = dot(q_decayed, tl.trans(k_undecayed), dtype, A)
        M = dot(k_decayed, tl.trans(k_undecayed), dtype, M)

        out = decayed + slot * 3 * C * BK + row * BK + d
        tl.store(out, q_decayed * 2.0**-SHIFT)
        tl.store(out + C * BK, k_decayed * 2.0**-SHIFT)
        tl.store(out + 2 * C * BK, k_undecayed * tl.exp2(G_last + SHIFT))
        tl.store(kept + slot * BK + d, tl.exp2(G_last))

    # Above the diagonal A and M may have overflowed: select, never multiply by a mask.
    L = tl.where((row > column) & DELTA, tl.trans(beta) * M, 0.0)
    mixers += slot * 2 * C * C + row * C + column
    tl.store(mixers, tl.where(row >= column, A, 0.0))
    tl.store(mixers + C * C, unit_lower_inverse(L, C, fine) * beta)


@triton.jit(do_not_specialize=["T", "N", "span"])
def scan_kernel(
    v_ptr, decayed, mixers, kept, state, o_ptr, new_state, T, bounds, N, joined, span,
    H: tl.constexpr, K: tl.constexpr, V: tl.constexpr, BK: tl.constexpr, BV: tl.constexpr,
    C: tl.constexpr, DELTA: tl.constexpr, V_FIRST: tl.constexpr, STAGES: tl.constexpr,
):  # fmt: skip
    """One program per (block of value columns, head, sequence or segment of `span` tokens).

    Everything is held transposed, values by keys or values by tokens: that gives each matmul the
    64 rows that Hopper's asynchronous tensor-core instruction needs.
    """
    dtype: tl.constexpr = decayed.dtype.element_ty
    head, sequence = tl.program_id(1), tl.program_id(2).to(tl.int64)
    i, d, e = tl.arange(0, C), tl.arange(0, BK), tl.program_id(0) * BV + tl.arange(0, BV)
    if span is None:
        start, length = extent(bounds, T, sequence)
        begin, end, is_last = 0, tl.cdiv(length, C), True
    else:
        sequence, start, length, segment = locate(bounds, N, T, tl.program_id(2), span)
        if (segment < 0) | (segment >= segments_of(length, span)):
            return
        begin, is_last = segment * (span // C), segment == segments_of(length, span) - 1
        end = tl.where(is_last, tl.cdiv(length, C), begin + span // C)
        if segment > 0:  # the state after the segment before takes the place of the sequence's
            state = joined + (start // span + segment - 1 - sequence) * H * K * V
    cell = state_cells(sequence * H + head, d[None, :], e[:, None], K, V, V_FIRST)
    in_state = (d < K)[None, :] & (e < V)[:, None]
    wide, square = i[:, None] * BK + d[None, :], i[:, None] * C + i[None, :]
    tile = i[None, :] * H * V + e[:, None]

    S = tl.load(state + cell, in_state, other=0).to(tl.float32)
    for chunk in tl.range(begin, end, num_stages=STAGES):
        slot = first_slot(bounds, N, T, sequence, start, head, H, C) + chunk
        first = (((sequence * T if bounds is None else start) + chunk * C) * H + head) * V
        mask = (chunk * C + i < length)[None, :] & (e < V)[:, None]
        q_decayed = tl.load(decayed + slot * 3 * C * BK + wide)
        k_decayed = tl.load(decayed + (slot * 3 + 1) * C * BK + wide)
        k_to_end = tl.load(decayed + (slot * 3 + 2) * C * BK + wide)
        A = tl.load(mixers + slot * 2 * C * C + square)
        X = tl.load(mixers + (slot * 2 + 1) * C * C + square)

        error = widened(tl.load(v_ptr + first + tile, mask, other=0), dtype)
        if DELTA:
            error -= dot(S, tl.trans(k_decayed), dtype)
        o = dot(S, tl.trans(q_decayed), dtype)
        U = dot(error, tl.trans(X), dtype)
        o = dot(U, tl.trans(A), dtype, o)
        S = dot(U, k_to_end, dtype, S * tl.load(kept + slot * BK + d)[None, :])
        tl.store(o_ptr + first + tile, o, mask)
    tl.store(new_state + cell, S, in_state & is_last)


class Chunks(NamedTuple):
    """What `prepare_kernel` leaves for the scan."""

    decayed: Tensor
    mixers: Tensor
    kept: Tensor


def prepare(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    delta: bool,
    gates: Gates | None,
    bounds: Tensor | None = None,
) -> Chunks:
    B, T, H, K = k.shape
    tiling = choose_tiling(v.dtype)
    C, BK = tiling.chunk, padded(K)
    a_log, dt_bias, lower_bound = gate_arguments(gates)
    programs = numbers_needed(bounds, T, C) * H
    decayed, mixers = v.new_empty(B * programs, 3, C, BK), v.new_empty(B * programs, 2, C, C)
    kept = v.new_empty(B * programs, BK, dtype=torch.float32)
    launch(prepare_kernel, programs, B)(
        q.contiguous(), k.contiguous(), g.contiguous(), beta.contiguous(), a_log, dt_bias,
        decayed, mixers, kept, T, lower_bound, bounds, None if bounds is None else len(bounds) - 1,
        H, K, BK, min(BK, tiling.channels), C, delta,
        num_warps=tiling.prepare_warps, num_stages=tiling.prepare_stages,
        maxnreg=tiling.prepare_registers,
    )  # fmt: skip
    return Chunks(decayed, mixers, kept)


def scan(
    v: Tensor,
    chunks: Chunks,
    state: Tensor,
    delta: bool,
    v_first: bool = False,
    bounds: Tensor | None = None,
    joined: Tensor | None = None,
    span: int | None = None,
) -> tuple[Tensor, Tensor]:
    B, T, H, V = v.shape
    N, K = state.shape[0], state.shape[3 if v_first else 2]
    tiling = choose_tiling(v.dtype)
    o, new_state = v.new_empty(v.shape), chunks.kept.new_empty(state.shape)
    walks = N if span is None else B * numbers_needed(bounds, T, span)
    launch(scan_kernel, blocks(V, tiling.values), H, walks)(
        v.contiguous(), *chunks, state.contiguous(), o, new_state, T,
        bounds, None if bounds is None else N, joined, span, H, K, V, padded(K), tiling.values,
        tiling.chunk, delta, v_first, tiling.scan_stages, num_warps=tiling.scan_warps,
    )  # fmt: skip
    return o, new_state


def prefill(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    state: Tensor,
    delta: bool = True,
    gates: Gates | None = None,
) -> tuple[Tensor, Tensor]:
    return scan(v, prepare(q, k, v, g, beta, delta, gates), state, delta)
