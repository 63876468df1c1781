# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""One AttnRes read in one launch: each source is loaded once, where it lies."""

from collections.abc import Sequence

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import launch, padded
from k3x_kernels.pointwise.triton_rows import normalise

ELEMENTS_PER_WARP = 1024
REGISTERS = 128  # at K3's width, any more leaves room for only one program per multiprocessor


@triton.jit
def add_pairs(a, b, c, d):
    return a + c, b + d


@triton.jit
def load_source(sources, index, offsets, mask):
    source = sources[0]
    for j in tl.static_range(1, len(sources)):  # a tuple takes only constant indices
        source = tl.where(index == j, sources[j], source)
    return tl.load(tl.multiple_of(source, 16) + offsets, mask & (index < len(sources)), other=0)


@triton.jit
def depth_read_kernel(
    sources, query_ptr, key_gain, out_gain, mix_ptr, weights_ptr, eps,
    D: tl.constexpr, BD: tl.constexpr, BS: tl.constexpr,
):  # fmt: skip
    """One program per token. An online softmax rescales the sum when a larger logit comes."""
    token, d, s = tl.program_id(0).to(tl.int64), tl.arange(0, BD), tl.arange(0, BS)
    upcoming = load_source(sources, 0, token * D + d, d < D)
    query = tl.load(query_ptr + d, d < D, other=0).to(tl.float32)
    if key_gain is not None:
        query *= tl.load(key_gain + d, d < D, other=0).to(tl.float32)
    logits = tl.full((BS,), -float("inf"), tl.float32)
    mix, total, largest = tl.zeros((BD,), tl.float32), 0.0, -float("inf")
    for j in range(len(sources)):  # unrolled, it would hold every source in registers at once
        value = upcoming.to(tl.float32)
        upcoming = load_source(sources, j + 1, token * D + d, d < D)  # travels during the sums
        match, squares = tl.reduce((value * query, value * value), 0, add_pairs)
        logit = match * tl.rsqrt(squares / D + eps)
        logits = tl.where(s == j, logit, logits)
        raised = tl.maximum(largest, logit)
        shrink, weight = tl.exp(largest - raised), tl.exp(logit - raised)
        mix, total, largest = mix * shrink + weight * value, total * shrink + weight, raised
    mix *= 1 / total
    if out_gain is not None:
        mix = normalise(mix, eps, D) * tl.load(out_gain + d, d < D).to(tl.float32)
    tl.store(mix_ptr + token * D + d, mix, d < D)
    weights = tl.exp(logits - largest) / total
    tl.store(weights_ptr + token * len(sources) + s, weights, s < len(sources))


def depth_read(sources: Sequence[Tensor], query: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    return _launch(sources, query, None, None, eps)


def normed_depth_read(
    sources: Sequence[Tensor], query: Tensor, key_gain: Tensor, out_gain: Tensor, eps: float
) -> tuple[Tensor, Tensor]:
    return _launch(sources, query, key_gain.contiguous(), out_gain.contiguous(), eps)


def _launch(
    sources: Sequence[Tensor],
    query: Tensor,
    key_gain: Tensor | None,
    out_gain: Tensor | None,
    eps: float,
) -> tuple[Tensor, Tensor]:
    first = sources[0]
    *tokens, width = first.shape
    mix = first.new_empty(first.shape)
    weights = first.new_empty(*tokens, len(sources), dtype=torch.float32)
    launch(depth_read_kernel, first.numel() // width)(
        tuple(map(_aligned, sources)), query.contiguous(), key_gain, out_gain, mix, weights, eps,
        width, padded(width), padded(len(sources)),
        num_warps=min(16, max(1, padded(width) // ELEMENTS_PER_WARP)), maxnreg=REGISTERS,
    )  # fmt: skip
    return mix, weights


def _aligned(source: Tensor) -> Tensor:
    """The kernel promises the compiler 16-byte addresses, which a slice may not have."""
    source = source.contiguous()
    return source.clone() if source.data_ptr() % 16 else source
