# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""Absorbed MLA in two launches: many programs each read a share of the cache, and one merges.

The cache's length is read on the GPU, so one CUDA graph serves every position.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import as_rows, blocks, launch, padded

SHARES, ELEMENTS = 32, 4096  # programs a head, and the size of a tile


@triton.jit
def load_tile(pointer, rows, row_count, stride, columns, column_count):
    mask = (rows < row_count)[:, None] & (columns < column_count)[None, :]
    return tl.load(pointer + rows[:, None] * stride + columns, mask, other=0).to(tl.float32)


@triton.jit(do_not_specialize=["capacity"])
def attend_kernel(
    queries, latents, latent_up, position, sums, log_totals, capacity,
    OWN: tl.constexpr, SHARED: tl.constexpr, V: tl.constexpr, R: tl.constexpr,
    BS: tl.constexpr, BR: tl.constexpr, BT: tl.constexpr,
):  # fmt: skip
    """One program per (share, head, sequence): a softmax over its own tokens alone."""
    share, head, batch = tl.program_id(0), tl.program_id(1), tl.program_id(2).to(tl.int64)
    row, length = batch * tl.num_programs(1) + head, tl.load(position).to(tl.int32) + 1
    i, r, s = tl.arange(0, BT), tl.arange(0, BR), tl.arange(0, BS)
    queries += row * (OWN + SHARED)
    latents += batch * capacity * (R + SHARED)

    shared_query = tl.load(queries + OWN + s, s < SHARED, other=0).to(tl.float32)
    absorbed = tl.zeros((BR,), tl.float32)
    for start in range(0, OWN, BT):
        own = tl.load(queries + start + i, start + i < OWN, other=0).to(tl.float32)
        key_up = load_tile(latent_up + head * (OWN + V) * R, start + i, OWN, R, r, R)
        absorbed += tl.sum(own[:, None] * key_up, axis=0)

    mix, total, largest = tl.zeros((BR,), tl.float32), 0.0, -float("inf")
    for start in range(share * BT, length, tl.num_programs(0) * BT):
        latent = load_tile(latents, start + i, length, R + SHARED, r, R)
        shared_key = load_tile(latents + R, start + i, length, R + SHARED, s, SHARED)
        scores = tl.sum(latent * absorbed, axis=1) + tl.sum(shared_key * shared_query, axis=1)
        scores = tl.where(start + i < length, scores * (OWN + SHARED) ** -0.5, -float("inf"))
        raised = tl.maximum(largest, tl.max(scores))
        shrink, weights = tl.exp(largest - raised), tl.exp(scores - raised)
        mix = mix * shrink + tl.sum(weights[:, None] * latent, axis=0)
        total, largest = total * shrink + tl.sum(weights), raised

    total = tl.maximum(total, 1.0)  # raises only a share with no tokens, whose log total is -inf
    slot = row * tl.num_programs(0) + share
    tl.store(sums + slot * BR + r, mix / total)
    tl.store(log_totals + slot, largest + tl.log(total))


@triton.jit
def merge_kernel(
    sums, log_totals, latent_up, gate, out, gate_stride,
    OWN: tl.constexpr, V: tl.constexpr, R: tl.constexpr,
    SHARES: tl.constexpr, BR: tl.constexpr, BV: tl.constexpr,
):  # fmt: skip
    """Weighs each share by its total, turns the one mixed latent into values, and gates them."""
    head, batch = tl.program_id(1), tl.program_id(2).to(tl.int64)
    row = batch * tl.num_programs(1) + head
    slot, r = row * SHARES + tl.arange(0, SHARES), tl.arange(0, BR)
    v = tl.program_id(0) * BV + tl.arange(0, BV)
    value_up = load_tile(latent_up + (head * (OWN + V) + OWN) * R, v, V, R, r, R)
    opening = tl.load(gate + batch * gate_stride + head * V + v, v < V, other=0).to(tl.float32)
    means, logs = tl.load(sums + slot[:, None] * BR + r), tl.load(log_totals + slot)
    weights = tl.exp(logs - tl.max(logs))
    mix = tl.sum(weights[:, None] * means, axis=0) / tl.sum(weights)
    tl.store(out + row * V + v, tl.sum(value_up * mix, axis=1) * tl.sigmoid(opening), v < V)


def mla_step(
    queries: Tensor, latents: Tensor, latent_up: Tensor, gate: Tensor, position: Tensor | None
) -> Tensor:
    (B, _, H, V), R, capacity = gate.shape, latent_up.shape[1], latents.shape[1]
    own, shared, BR = len(latent_up) // H - V, latents.shape[2] - R, padded(R)
    if position is None:
        position = latents.new_full((1,), capacity - 1, dtype=torch.int64)
    sums = latents.new_empty(B, H, SHARES, BR, dtype=torch.float32)
    log_totals, out = sums.new_empty(B, H, SHARES), queries.new_empty(gate.shape)
    latent_up, gate, rows = latent_up.contiguous(), as_rows(gate, H * V), max(2, ELEMENTS // BR)
    launch(attend_kernel, SHARES, H, B)(
        queries.contiguous(), latents.contiguous(), latent_up, position, sums, log_totals, capacity,
        own, shared, V, R, padded(shared), BR, rows,
    )  # fmt: skip
    launch(merge_kernel, blocks(V, rows), H, B)(
        sums, log_totals, latent_up, gate, out, gate.stride(0), own, V, R, SHARES, BR, rows
    )
    return out
