# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""KDA's scan, cut along the sequence when there are too few heads to fill the card.

Whatever state S a segment starts from, it ends with M S + E. `summarise_kernel` finds M and E for
all segments at once, `join_kernel` applies them in order, and `scan_kernel` then walks all the
segments at once, each from its true state.

A sequence's last segment needs no summary. The others have `span` tokens each and never overlap,
so their first token // span numbers them.
"""

from functools import cache
from math import isqrt

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.kda.limits import Gates
from k3x_kernels.kda.triton_inputs import state_cells
from k3x_kernels.kda.triton_prefill import Chunks, choose_tiling, dot, prepare, scan, widened
from k3x_kernels.kda.triton_sequences import (
    extent,
    first_slot,
    locate,
    numbers_needed,
    segments_of,
)
from k3x_kernels.launch import blocks, launch, padded

SUMMARIES_PER_MULTIPROCESSOR = 3  # as many as an H100's registers and shared memory hold
LEAST_SEGMENTS, LEAST_TOKENS = 5, 4096  # that can repay a second walk and two more launches
SUMMARY_COLUMNS, SUMMARY_WARPS, SUMMARY_STAGES = 64, 4, 3
JOIN_COLUMNS, JOIN_WARPS = 16, 8


@triton.jit(do_not_specialize=["T", "N", "span"])
def summarise_kernel(
    v_ptr, decayed, mixers, kept, transitions, offsets, T, bounds, N, span,
    H: tl.constexpr, K: tl.constexpr, V: tl.constexpr, BK: tl.constexpr, BV: tl.constexpr,
    C: tl.constexpr, V_FIRST: tl.constexpr, STAGES: tl.constexpr,
):  # fmt: skip
    """One program per (block of columns of E or of M, head, segment): a scan with no outputs.

    E is the state that grows from zero. M is what becomes of the identity when every v is zero.
    """
    dtype: tl.constexpr = decayed.dtype.element_ty
    OFFSET_BLOCKS: tl.constexpr = (V + BV - 1) // BV
    sequence, start, length, segment = locate(bounds, N, T, tl.program_id(2), span)
    if (segment < 0) | (segment >= segments_of(length, span) - 1):
        return
    head, is_offset = tl.program_id(1), tl.program_id(0) < OFFSET_BLOCKS
    block = tl.program_id(0) - tl.where(is_offset, 0, OFFSET_BLOCKS)
    i, d, e = tl.arange(0, C), tl.arange(0, BK)[None, :], block * BV + tl.arange(0, BV)[:, None]
    wide, square = i[:, None] * BK + d, i[:, None] * C + i[None, :]

    S = tl.where((d == e) & ~is_offset, 1.0, 0.0)
    for chunk in tl.range(segment * (span // C), (segment + 1) * (span // C), num_stages=STAGES):
        slot = first_slot(bounds, N, T, sequence, start, head, H, C) + chunk
        first = ((start + chunk * C) * H + head) * V
        k_decayed = tl.load(decayed + (slot * 3 + 1) * C * BK + wide)
        k_to_end = tl.load(decayed + (slot * 3 + 2) * C * BK + wide)
        X = tl.load(mixers + (slot * 2 + 1) * C * C + square)
        v = tl.load(v_ptr + first + (i[None, :] * H * V + e), is_offset & (e < V), other=0)
        U = dot(widened(v, dtype) - dot(S, tl.trans(k_decayed), dtype), tl.trans(X), dtype)
        S = dot(U, k_to_end, dtype, S * tl.load(kept + slot * BK + d))

    index = (start // span + segment) * H + head
    if is_offset:
        tl.store(offsets + state_cells(index, d, e, K, V, V_FIRST), S, (d < K) & (e < V))
    else:
        tl.store(transitions + state_cells(index, d, e, K, K, False), S, (d < K) & (e < K))


@triton.jit(do_not_specialize=["T", "span"])
def join_kernel(
    state, transitions, offsets, T, bounds, span,
    H: tl.constexpr, K: tl.constexpr, V: tl.constexpr, BK: tl.constexpr, BV: tl.constexpr,
    V_FIRST: tl.constexpr,
):  # fmt: skip
    """One program per (block of value columns, head, sequence). Each E becomes M S + E."""
    head, sequence = tl.program_id(1), tl.program_id(2).to(tl.int64)
    start, length = extent(bounds, T, sequence)
    summaries = segments_of(length, span) - 1
    if summaries == 0:
        return
    d, e = tl.arange(0, BK)[:, None], tl.program_id(0) * BV + tl.arange(0, BV)[None, :]
    before, in_state = tl.arange(0, BK)[None, :], (d < K) & (e < V)
    S = tl.load(state + state_cells(sequence * H + head, d, e, K, V, V_FIRST), in_state, other=0)
    for segment in tl.range(summaries, num_stages=1):
        index = (start // span + segment) * H + head
        entry = state_cells(index, d, before, K, K, False)
        M = tl.load(transitions + entry, (d < K) & (before < K), other=0)
        cell = offsets + state_cells(index, d, e, K, V, V_FIRST)
        # A slow decay is a diagonal just under 1, which one TF32 product would round. Three are
        # nearly as exact as float32, whose own matmul spills registers at this size.
        S = tl.dot(M, S, input_precision="tf32x3") + tl.load(cell, in_state, other=0)
        tl.store(cell, S, in_state)


@cache
def multiprocessors(device: torch.device) -> int:
    """A CPU here is Triton's interpreter, which plans as for an H100."""
    if device.type != "cuda":
        return 132
    return torch.cuda.get_device_properties(device).multi_processor_count


def choose_span(k: Tensor, v: Tensor) -> int | None:
    """The tokens in a segment, so that one wave of programs fills the card, or None for no split.

    Packed sequences count as one, because only the device knows their lengths.
    """
    (B, T, H, K), V = k.shape, v.shape[-1]
    room = SUMMARIES_PER_MULTIPROCESSOR * multiprocessors(v.device)
    programs = B * H * (blocks(K, SUMMARY_COLUMNS) + blocks(V, SUMMARY_COLUMNS))
    chunk = choose_tiling(v.dtype).chunk
    # The join is serial too: past the square root, it grows by more than the walks shrink.
    segments = min(room // programs + 1, isqrt(T // chunk))
    if segments < LEAST_SEGMENTS or T < LEAST_TOKENS:
        return None
    return blocks(T, segments * chunk) * chunk


def states_between_segments(
    v: Tensor, chunks: Chunks, state: Tensor, v_first: bool, bounds: Tensor | None, span: int
) -> Tensor:
    B, T, H, V = v.shape
    N, K = state.shape[0], state.shape[3 if v_first else 2]
    tiling, count = choose_tiling(v.dtype), blocks(B * T, span)
    transitions, offsets = state.new_empty(count, H, K, K), state.new_empty(count, *state.shape[1:])
    columns, stages = SUMMARY_COLUMNS, SUMMARY_STAGES
    if v.dtype == torch.float32:  # without tensor cores, only the scan's small tiles fit
        columns, stages = tiling.values, tiling.scan_stages
    grid = blocks(V, columns) + blocks(K, columns), H, B * numbers_needed(bounds, T, span)
    launch(summarise_kernel, *grid)(
        v, *chunks, transitions, offsets, T, bounds, None if bounds is None else N, span,
        H, K, V, padded(K), columns, tiling.chunk, v_first, stages, num_warps=SUMMARY_WARPS,
    )  # fmt: skip
    launch(join_kernel, blocks(V, JOIN_COLUMNS), H, N)(
        state, transitions, offsets, T, bounds, span, H, K, V, padded(K), JOIN_COLUMNS, v_first,
        num_warps=JOIN_WARPS,
    )  # fmt: skip
    return offsets


def prefill_in_segments(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    state: Tensor,
    span: int | None,
    gates: Gates | None = None,
    bounds: Tensor | None = None,
    v_first: bool = False,
) -> tuple[Tensor, Tensor]:
    """Prefill, with each sequence of more than two spans cut into segments of `span` tokens."""
    chunk = choose_tiling(v.dtype).chunk
    if span is not None and (span < chunk or span % chunk):
        raise ValueError(f"span is {span}, but a segment is one or more chunks of {chunk} tokens.")
    v, state = v.contiguous(), state.float().contiguous()
    bounds = None if bounds is None else bounds.contiguous()
    chunks = prepare(q, k, v, g, beta, True, gates, bounds)
    joined = states_between_segments(v, chunks, state, v_first, bounds, span) if span else None
    return scan(v, chunks, state, True, v_first, bounds, joined, span)
