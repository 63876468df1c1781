# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""The routed experts: sort, two grouped matmuls with SiTU-GLU fused between them, combine.

The weights are the left operand, y^T = W x^T. They supply the 64 rows that Hopper's tensor-core
instruction needs, so an expert with few tokens still uses it.
"""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import blocks, launch, shared_bytes
from k3x_kernels.moe.triton_mxfp4 import deal_into_planes, decode_plane, load_columns, load_packed
from k3x_kernels.moe.triton_sort import sort_into_tiles
from k3x_kernels.mxfp4 import Packed, Weights
from k3x_kernels.pointwise.triton_rows import situ_glu


class Matmul(NamedTuple):
    outputs: int  # weight rows per program
    inputs: int  # columns per step
    warps: int
    stages: int


class Tiling(NamedTuple):
    tokens: int
    up: Matmul
    down: Matmul


def choose_tiling(
    dtype: torch.dtype, packed: bool, expert_size: int, load: float | None, shared_memory: int
) -> Tiling:
    """`load` is tokens per expert, or None for a lone token.

    Small experts have one tiling for all longer prompts, so that no length compiles anew.
    """
    if dtype == torch.float32:
        return Tiling(
            16, Matmul(32, 64 if packed else 32, 4, 1), Matmul(32, 64 if packed else 32, 4, 1)
        )
    if packed:
        return Tiling(16, Matmul(64, 256, 4, 3), Matmul(64, 256, 4, 3))
    if expert_size < 1 << 20 and load is None:
        return Tiling(8, Matmul(16, 128, 1, 1), Matmul(16, 128, 1, 1))
    if expert_size < 1 << 20:
        return Tiling(64, Matmul(32, 64, 4, 2), Matmul(128, 32, 4, 3))
    # Each stage of loads in flight takes up to 48 KB. An A100 or H100 has room for a fourth.
    stages = 4 if shared_memory >= 160 * 1024 else 3
    if load is None or load <= 16:
        return Tiling(16, Matmul(64, 128, 4, stages), Matmul(64, 128, 4, stages))
    return Tiling(128, Matmul(128, 64, 8, stages), Matmul(256, 64, 8, stages))


@triton.jit
def find_pairs(order, tile, BM: tl.constexpr):
    """This tile's (token, slot) pairs, -1 where unused, and the first of them."""
    if order is None:  # a single token needs no sort: each of its experts is a tile
        pair, first = tl.where(tl.arange(0, BM) == 0, tile, -1), tile
    else:
        pair, first = tl.load(order + tile * BM + tl.arange(0, BM)), tl.load(order + tile * BM)
    return pair, first


@triton.jit
def multiply(acc, w_ptr, scales_ptr, rows, x_rows, live, start, K: tl.constexpr, BK: tl.constexpr):
    """acc + W[rows, start:start + BK] x^T, for plain or packed W."""
    if scales_ptr is None:
        k = start + tl.arange(0, BK)
        w = load_columns(w_ptr + rows[:, None] * K, k, True, K)
        x = load_columns(x_rows, k, live, K)
        acc = tl.dot(w, tl.trans(x), acc, input_precision="ieee")
    else:
        words, scales = load_packed(w_ptr, scales_ptr, rows, start, K, BK)
        for plane in tl.static_range(4):
            k = start // 4 + tl.arange(0, BK // 4)
            x = load_columns(x_rows + plane * (K // 4), k, live, K // 4)
            w = decode_plane(words, scales, plane, x.dtype)
            acc = tl.dot(w, tl.trans(x), acc, input_precision="ieee")
    return acc


@triton.jit
def up_kernel(
    x, experts, order, w, scales, hidden, gate_cap, up_cap,
    TOP_K: tl.constexpr, L: tl.constexpr, F: tl.constexpr,
    BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr,
):  # fmt: skip
    """hidden[pair] = SiTU(W1 x, W3 x). The tokens are gathered as they load, never copied."""
    BLOCKS: tl.constexpr = (F + BN - 1) // BN
    pair, first = find_pairs(order, tl.program_id(0) // BLOCKS, BM)
    if first < 0:
        return
    n = tl.program_id(0) % BLOCKS * BN + tl.arange(0, BN)
    rows = tl.load(experts + first).to(tl.int64) * 2 * F + n % F
    x_rows, live = x + (pair // TOP_K).to(tl.int64)[:, None] * L, (pair >= 0)[:, None]
    gate, up = tl.zeros((BN, BM), tl.float32), tl.zeros((BN, BM), tl.float32)
    for start in range(0, L, BK):
        gate = multiply(gate, w, scales, rows, x_rows, live, start, L, BK)
        up = multiply(up, w, scales, rows + F, x_rows, live, start, L, BK)
    column = n if scales is None else n % 4 * (F // 4) + n // 4  # packed weights want planes
    out = hidden + pair.to(tl.int64)[None, :] * F + column[:, None]
    tl.store(out, situ_glu(gate, up, gate_cap, up_cap), tl.trans(live) & (n < F)[:, None])


@triton.jit
def down_kernel(
    hidden, experts, order, w, scales, parts,
    L: tl.constexpr, F: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr,
):  # fmt: skip
    """parts[pair] = W2 hidden[pair]. Each pair has its own row, so nothing needs atomics."""
    BLOCKS: tl.constexpr = (L + BN - 1) // BN
    pair, first = find_pairs(order, tl.program_id(0) // BLOCKS, BM)
    if first < 0:
        return
    n = tl.program_id(0) % BLOCKS * BN + tl.arange(0, BN)
    rows = tl.load(experts + first).to(tl.int64) * L + n % L
    x_rows, live = hidden + pair.to(tl.int64)[:, None] * F, (pair >= 0)[:, None]
    y = tl.zeros((BN, BM), tl.float32)
    for start in range(0, F, BK):
        y = multiply(y, w, scales, rows, x_rows, live, start, F, BK)
    out = parts + pair.to(tl.int64)[None, :] * L + n[:, None]
    tl.store(out, y, tl.trans(live) & (n < L)[:, None])


@triton.jit(do_not_specialize=["tokens"])
def combine_kernel(
    parts, weights, out, tokens,
    TOP_K: tl.constexpr, L: tl.constexpr, BT: tl.constexpr, BL: tl.constexpr,
):  # fmt: skip
    """Adds each token's parts in slot order, so that every run gives the same bits."""
    token = tl.program_id(0).to(tl.int64) * BT + tl.arange(0, BT)[:, None]
    column = tl.program_id(1) * BL + tl.arange(0, BL)[None, :]
    mask = (token < tokens) & (column < L)
    total = tl.zeros((BT, BL), tl.float32)
    for slot in tl.static_range(TOP_K):
        pair = token * TOP_K + slot
        weight = tl.load(weights + pair, token < tokens).to(tl.float32)
        total += weight * tl.load(parts + pair * L + column, mask).to(tl.float32)
    tl.store(out + token * L + column, total, mask)


def experts(
    x: Tensor,
    experts: Tensor,
    weights: Tensor,
    gate_up: Weights,
    down: Weights,
    gate_cap: float,
    up_cap: float,
) -> Tensor:
    (tokens, L), top_k, pairs = x.shape, experts.shape[1], experts.numel()
    if pairs == 0:
        return torch.zeros_like(x)
    packed = isinstance(gate_up, Packed)
    (w13, scales13), (w2, scales2) = _pointers(gate_up, x), _pointers(down, x)
    E, F = w13.shape[0], w13.shape[1] // 2
    load = None if tokens == 1 else pairs / E
    BM, up, back = choose_tiling(x.dtype, packed, L * F, load, shared_bytes(x.device))
    x, experts = deal_into_planes(x) if packed else x.contiguous(), experts.contiguous()
    order = None if tokens == 1 else sort_into_tiles(experts, E, BM)
    tiles = pairs if order is None else order.shape[0]

    hidden, parts, out = x.new_empty(pairs, F), x.new_empty(pairs, L), x.new_empty(tokens, L)
    launch(up_kernel, tiles * blocks(F, up.outputs))(
        x, experts, order, w13, scales13, hidden, float(gate_cap), float(up_cap),
        top_k, L, F, BM, up.outputs, up.inputs, num_warps=up.warps, num_stages=up.stages,
    )  # fmt: skip
    launch(down_kernel, tiles * blocks(L, back.outputs))(
        hidden, experts, order, w2, scales2, parts,
        L, F, BM, back.outputs, back.inputs, num_warps=back.warps, num_stages=back.stages,
    )  # fmt: skip
    launch(combine_kernel, blocks(tokens, 8), blocks(L, 128))(
        parts, weights.contiguous(), out, tokens, top_k, L, 8, 128
    )
    return out


def _pointers(weights: Weights, x: Tensor) -> tuple[Tensor, Tensor | None]:
    if isinstance(weights, Packed):
        return weights.packed.contiguous().view(torch.int16), weights.scales.contiguous()
    return weights.to(x.dtype).contiguous(), None
