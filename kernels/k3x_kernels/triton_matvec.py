# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-calls, allow-untyped-decorators
"""Projections of a single token. A launch costs more than the work, so each does several jobs."""

import triton
import triton.language as tl
from torch import Tensor

from k3x_kernels.launch import blocks, launch
from k3x_kernels.pointwise.triton_rows import situ_glu

ROWS, COLUMNS = 4, 256  # a row to a warp, and 16 bytes of it to a thread


@triton.jit
def matvec_kernel(
    x_ptr, up_ptr, gain, add, weights, outs, heights, K, eps, gate_cap, up_cap,
    BN: tl.constexpr, BK: tl.constexpr,
):  # fmt: skip
    """One program per (block of rows, matrix). Each redoes the norm or activation for itself."""
    n = tl.program_id(0).to(tl.int64) * BN + tl.arange(0, BN)[:, None]
    for j in tl.static_range(len(weights)):
        if (tl.program_id(1) == j) & (tl.program_id(0) * BN < heights[j]):
            live = n < heights[j]
            y = 0.0 if add is None else tl.load(add + n, live, other=0).to(tl.float32)
            products, squares = tl.zeros((BN, BK), tl.float32), tl.zeros((BN, BK), tl.float32)
            for start in range(0, K, BK):
                k = tl.broadcast_to(start + tl.arange(0, BK)[None, :], (BN, BK))
                w = tl.load(weights[j] + n * K + k, live & (k < K), other=0).to(tl.float32)
                x = tl.load(x_ptr + k, k < K, other=0).to(tl.float32)
                if up_ptr is not None:
                    up = tl.load(up_ptr + k, k < K, other=0).to(tl.float32)
                    x = situ_glu(x, up, gate_cap, up_cap)
                if gain is not None:
                    squares += x * x
                    x *= tl.load(gain + k, k < K, other=0).to(tl.float32)
                products += w * x
            product = tl.sum(products, axis=1, keep_dims=True)
            if gain is not None:  # a norm is one factor, so it can wait until after the product
                product *= tl.rsqrt(tl.sum(squares, axis=1, keep_dims=True) / K + eps)
            tl.store(outs[j] + n, y + product, live)


def matvec(
    x: Tensor,
    *weights: Tensor,
    situ: tuple[Tensor, float, float] | None = None,  # the other branch, and the two caps
    norm: tuple[Tensor, float] | None = None,  # gain and ε
    add: Tensor | None = None,
) -> list[Tensor]:
    (up, gate_cap, up_cap), (gain, eps) = situ or (None, 0, 0), norm or (None, 0)
    heights = tuple(map(len, weights))
    outs = [w.new_empty(*x.shape[:-1], len(w)) for w in weights]
    launch(matvec_kernel, blocks(max(heights), ROWS), len(weights))(
        *(each if each is None else each.contiguous() for each in (x, up, gain, add)),
        tuple(w.contiguous() for w in weights), tuple(outs), heights, x.shape[-1],
        float(eps), float(gate_cap), float(up_cap), ROWS, COLUMNS, num_stages=1,
    )  # fmt: skip
    return outs
