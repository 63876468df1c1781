# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""KDA for a round of speculative decoding, with the one trip of the state that decoding makes.

A token cannot be taken back out of a state, so the stored state lags a round behind. The kernel
replays those of the last round's tokens that were accepted, stores that state, and scores the new
drafts without storing theirs. Both sets of tokens form one chunk, as in triton_prefill.py.
"""

from collections.abc import Sequence

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.kda.limits import Gates, gate_arguments
from k3x_kernels.kda.triton_inputs import LOG2_E, log_decay, state_cells, unit_length
from k3x_kernels.kda.triton_prefill import SHIFT, unit_lower_inverse
from k3x_kernels.launch import launch, padded

MOST_TOKENS, MOST_CHANNELS = 32, 128
VALUES, WARPS, STAGES = 32, 4, 3
REGISTERS = 168  # lets three programs share a multiprocessor, if the chunk is 16 tokens


@triton.jit
def either(earlier, drafts, old, new, replayed, drafted):
    """A tile whose rows come from two tensors. The rows of rejected tokens are never read."""
    pointers = tl.where(replayed, earlier + old, drafts + new)
    return tl.load(pointers, replayed | drafted, other=0).to(tl.float32)


@triton.jit
def verify_kernel(
    q_ptr, k_ptr, v_ptr, g_ptr, beta_ptr, old_k, old_v, old_g, old_beta, accepted, a_log, dt_bias,
    state, o_ptr, new_state, lower_bound,
    R: tl.constexpr, D: tl.constexpr, H: tl.constexpr, K: tl.constexpr, V: tl.constexpr,
    BK: tl.constexpr, BV: tl.constexpr, C: tl.constexpr, V_FIRST: tl.constexpr,
    STAGES: tl.constexpr,
):  # fmt: skip
    """One program per (head, sequence). The chunk is R earlier tokens, and then D drafts."""
    exact: tl.constexpr = v_ptr.dtype.element_ty == tl.float32
    # This stands in for decoding, which rounds nothing. TF32 has three more bits than bfloat16.
    precision: tl.constexpr = "ieee" if exact else "tf32"
    shift: tl.constexpr = SHIFT * C // 32
    head, batch = tl.program_id(0), tl.program_id(1).to(tl.int64)
    row, column, d = tl.arange(0, C)[:, None], tl.arange(0, C)[None, :], tl.arange(0, BK)[None, :]
    replayed = (row < R) & (row < tl.load(accepted + batch))
    drafted = (row >= R) & (row < R + D)
    old, new = (batch * R + row) * H + head, (batch * D + row - R) * H + head

    q = tl.load(q_ptr + new * K + d, drafted & (d < K), other=0).to(tl.float32)
    k = either(old_k, k_ptr, old * K + d, new * K + d, replayed & (d < K), drafted & (d < K))
    g = either(old_g, g_ptr, old * K + d, new * K + d, replayed & (d < K), drafted & (d < K))
    beta = either(old_beta, beta_ptr, old, new, replayed, drafted)
    if a_log is not None:
        q, k, beta = unit_length(q) * K**-0.5, unit_length(k), tl.sigmoid(beta)
        bias = tl.load(dt_bias + head * K + d, d < K, other=0)
        g = tl.where(replayed | drafted, log_decay(g, tl.load(a_log + head), bias, lower_bound), 0)

    G = tl.cumsum(g, axis=0) * LOG2_E
    G_stored = tl.sum(tl.where(row == R - 1, G, 0.0), axis=0, keep_dims=True)
    decay, k_undecayed = tl.exp2(G + shift), k * tl.exp2(-shift - G)
    q, k = q * decay, k * decay
    A = tl.dot(q, tl.trans(k_undecayed), input_precision=precision)
    M = tl.dot(k, tl.trans(k_undecayed), input_precision=precision)
    A, L = tl.where(row >= column, A, 0.0), tl.where(row > column, beta * M, 0.0)
    X = unit_lower_inverse(L, C, tl.float32 if exact else tl.float16) * tl.trans(beta)
    q, k = q * 2.0**-shift, k * 2.0**-shift
    k_stored = tl.where(replayed, k_undecayed * tl.exp2(G_stored + shift), 0.0)  # no draft writes

    # Unlike the scan's, this state is not transposed: with so few tokens, turning it costs more
    # than Hopper's larger matmul would save.
    d, old, new = tl.trans(d), old * V, new * V
    kept, k_stored = tl.trans(tl.exp2(G_stored)), tl.trans(k_stored)
    for first in tl.range(0, V, BV, num_stages=STAGES):
        e = first + tl.arange(0, BV)[None, :]
        cell, in_state = state_cells(batch * H + head, d, e, K, V, V_FIRST), (d < K) & (e < V)
        is_old, is_new = replayed & (e < V), drafted & (e < V)
        S = tl.load(state + cell, in_state, other=0).to(tl.float32)
        error = either(old_v, v_ptr, old + e, new + e, is_old, is_new)
        error -= tl.dot(k, S, input_precision=precision)
        o = tl.dot(q, S, input_precision=precision)
        U = tl.dot(X, error, input_precision=precision)
        tl.store(o_ptr + new + e, tl.dot(A, U, o, input_precision=precision), is_new)
        S = tl.dot(k_stored, U, S * kept, input_precision=precision)
        tl.store(new_state + cell, S, in_state)


def verify(
    drafts: Sequence[Tensor],
    earlier: Sequence[Tensor],
    accepted: Tensor,
    state: Tensor,
    gates: Gates | None = None,
    v_first: bool = False,
) -> tuple[Tensor, Tensor]:
    """The drafts' outputs, and `state` after the first accepted[b] of each sequence's `earlier`.

    `drafts` and `earlier` are each q, k, v, g and beta: one round's drafts are the next's earlier.
    """
    (B, D, H, K), (_, R, _, V) = drafts[1].shape, earlier[2].shape
    if min(R, D) < 1 or R + D > MOST_TOKENS or K > MOST_CHANNELS:
        raise ValueError(
            f"There are {R} earlier tokens and {D} drafts with {K} key channels. Supported: one or "
            f"more of each, {MOST_TOKENS} together, and up to {MOST_CHANNELS} channels."
        )
    shapes = [(B, T, H, *last) for T in (D, R) for last in ([K], [K], [V], [K], [])]
    shapes += [(B,), (B, H, V, K) if v_first else (B, H, K, V)]
    if (given := [tuple(x.shape) for x in (*drafts, *earlier, accepted, state)]) != shapes:
        raise ValueError(f"drafts, earlier, accepted and state have shapes {given}, not {shapes}.")
    if [x.dtype for x in drafts] != [x.dtype for x in earlier]:
        raise ValueError("Each of the earlier tensors must have the dtype of the drafts' one.")
    a_log, dt_bias, lower_bound = gate_arguments(gates)
    o, new_state = drafts[2].new_empty(B, D, H, V), state.new_empty(shapes[-1], dtype=torch.float32)
    exact, C = o.dtype == torch.float32, padded(R + D)
    launch(verify_kernel, H, B)(
        *(x.contiguous() for x in (*drafts, *earlier[1:], accepted)), a_log, dt_bias,
        state.contiguous(), o, new_state, lower_bound, R, D, H, K, V, padded(K),
        16 if exact else VALUES, C, v_first, 1 if exact or C > 16 else STAGES,
        num_warps=WARPS, maxnreg=None if exact or C > 16 else REGISTERS,
    )  # fmt: skip
    return o, new_state
