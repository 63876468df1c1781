# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""A counting sort of (token, slot) pairs by expert that never asks the host for a count."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import blocks, launch, padded

SEGMENT, WARPS = 2048, 4


@triton.jit(do_not_specialize=["pairs", "capacity"])
def count_kernel(experts, counts, order, pairs, capacity, BE: tl.constexpr, SEGMENT: tl.constexpr):
    """One program per segment of the pairs: its histogram. Also marks all of `order` as empty."""
    pair = tl.program_id(0) * SEGMENT + tl.arange(0, SEGMENT)
    ids = tl.load(experts + pair, pair < pairs, other=0).to(tl.int32)
    histogram = tl.histogram(ids, BE, mask=pair < pairs)
    tl.store(counts + tl.program_id(0) * BE + tl.arange(0, BE), histogram)
    for start in range(0, capacity, tl.num_programs(0) * SEGMENT):
        tl.store(order + start + pair, -1, start + pair < capacity)


@triton.jit(do_not_specialize=["pairs"])
def place_kernel(
    experts, counts, order, pairs,
    BE: tl.constexpr, BS: tl.constexpr, SEGMENT: tl.constexpr, TILE: tl.constexpr,
):  # fmt: skip
    """One program per (segment, expert): writes that expert's pairs of that segment in order."""
    segment, expert = tl.program_id(0), tl.program_id(1)
    pair, e = segment * SEGMENT + tl.arange(0, SEGMENT), tl.arange(0, BE)
    mine = tl.load(experts + pair, pair < pairs, other=-1) == expert

    totals, earlier = tl.zeros((BS, BE), tl.int32), tl.zeros((BS, BE), tl.int32)
    for start in range(0, tl.num_programs(0), BS):
        s = start + tl.arange(0, BS)[:, None]
        histograms = tl.load(counts + s * BE + e[None, :], s < tl.num_programs(0), other=0)
        totals += histograms
        earlier += tl.where((s < segment) & (e[None, :] == expert), histograms, 0)
    tiles_before = tl.sum(tl.where(e < expert, tl.cdiv(tl.sum(totals, axis=0), TILE), 0))
    place = tiles_before * TILE + tl.sum(earlier) + tl.cumsum(mine.to(tl.int32), axis=0) - 1
    tl.store(order + place, pair, mine)


def sort_into_tiles(experts: Tensor, num_experts: int, tile: int) -> Tensor:
    """[tiles, tile] indices into `experts.flatten()`: one expert to a tile, -1 where unused.

    The number of tiles is an upper bound that depends on shapes alone, as a CUDA graph needs.
    """
    pairs, BE = experts.numel(), padded(num_experts, 32)
    segments, tiles = blocks(pairs, SEGMENT), pairs // tile + min(num_experts, pairs)
    counts = experts.new_empty(segments, BE, dtype=torch.int32)
    order = counts.new_empty(tiles, tile)
    launch(count_kernel, segments)(
        experts, counts, order, pairs, tiles * tile, BE, SEGMENT, num_warps=16
    )
    launch(place_kernel, segments, num_experts)(
        experts, counts, order, pairs, BE, max(1, 1024 // BE), SEGMENT, tile, num_warps=WARPS
    )
    return order
