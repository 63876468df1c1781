# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""The router's choice in one launch: sigmoid, bias, top k, weights."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import as_rows, launch, padded

LAST_RESORT = tl.constexpr(-3e38)


@triton.jit
def route_kernel(
    logits, bias, experts, weights, scores_ptr, stride, scale,
    E: tl.constexpr, TOP_K: tl.constexpr, BE: tl.constexpr, BK: tl.constexpr,
    RENORMALIZE: tl.constexpr,
):  # fmt: skip
    """One warp per token."""
    token, e, slot = tl.program_id(0).to(tl.int64), tl.arange(0, BE), tl.arange(0, BK)
    scores = tl.sigmoid(tl.load(logits + token * stride + e, e < E, other=0).to(tl.float32))
    tl.store(scores_ptr + token * E + e, scores, e < E)

    # NaN ranks last but above padding and experts already taken, so the k ids are always valid.
    ranking = scores + tl.load(bias + e, e < E, other=0).to(tl.float32)
    ranking = tl.where(e < E, tl.where(ranking > LAST_RESORT, ranking, LAST_RESORT), -float("inf"))
    chosen, weight = tl.zeros((BK,), tl.int32), tl.zeros((BK,), tl.float32)
    for j in range(TOP_K):
        best = tl.argmax(ranking, axis=0, tie_break_left=True)
        chosen = tl.where(slot == j, best, chosen)
        weight = tl.where(slot == j, tl.sum(tl.where(e == best, scores, 0.0)), weight)  # no bias
        ranking = tl.where(e == best, -float("inf"), ranking)
    if RENORMALIZE:
        weight /= tl.sum(weight) + 1e-20
    tl.store(experts + token * TOP_K + slot, chosen, slot < TOP_K)
    tl.store(weights + token * TOP_K + slot, weight * scale, slot < TOP_K)


def route(
    logits: Tensor, bias: Tensor, top_k: int, renormalize: bool, scale: float
) -> tuple[Tensor, Tensor, Tensor]:
    tokens, count = logits.shape
    logits = as_rows(logits, count)
    scores = logits.new_empty(tokens, count, dtype=torch.float32)
    experts = scores.new_empty(tokens, top_k, dtype=torch.int64)
    weights = scores.new_empty(tokens, top_k)
    launch(route_kernel, tokens)(
        logits, bias.contiguous(), experts, weights, scores, logits.stride(0), float(scale),
        count, top_k, padded(count), padded(top_k), renormalize, num_warps=1,
    )  # fmt: skip
    return experts, weights, scores
