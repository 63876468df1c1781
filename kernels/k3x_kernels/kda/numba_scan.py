"""The delta rule on a CPU, token by token.

A head's state fits the first-level cache, and a CPU has no tensor cores to feed, so chunks would
only add arithmetic.
"""

from torch import Tensor

from k3x_kernels.cpu.functions import dot, exp
from k3x_kernels.cpu.instructions import filled, load, registers, store
from k3x_kernels.cpu.launch import Kernel, expect, new
from k3x_kernels.cpu.values import LANES, Rows

_WIDE = 2  # vectors of value columns in one pass: with fewer, each sum waits for the one before
_STRIP = _WIDE * LANES


@Kernel
def _kda(
    begin: int, end: int, q: Rows, k: Rows, v: Rows, g: Rows, beta: Rows, first: Rows,
    length: int, heads: int, dim: int, delta: int, scratch: Rows, o: Rows, last: Rows,
) -> None:  # fmt: skip
    """A task is a strip of one head's state, whose columns are independent.

    A token takes one pass over it. That writes in the correction u of the token before, forgets,
    and reads with both the key and the query. The token's own u reaches its output as (k·q) u.
    """
    u, recalled, read = registers(), registers(), registers()
    strips = (dim + _STRIP - 1) // _STRIP
    S, alpha = scratch[begin], scratch[begin] + dim * _STRIP
    for task in range(begin, end):
        state, at = task // strips, task % strips * _STRIP
        head, start = state % heads, state // heads * length
        for j in range(_WIDE):
            u[j], column = filled(0.0), at + j * LANES
            for i in range(dim):
                s = load(first[state * dim + i] + column, dim - column)
                store(S + i * _STRIP + j * LANES, s, LANES)

        written = k[start] + head * dim  # the key that u belongs to
        for row in range(start, start + length):
            query, key = q[row] + head * dim, k[row] + head * dim
            for i in range(0, dim, LANES):
                store(alpha + i, exp(load(g[row] + head * dim + i, dim - i)), LANES)
            for j in range(_WIDE):
                recalled[j], read[j] = filled(0.0), filled(0.0)
            for i in range(dim):
                before, kept, by_key, by_query = written[i], alpha[i], key[i], query[i]
                for j in range(_WIDE):
                    s = (load(S + i * _STRIP + j * LANES, LANES) + u[j] * before) * kept
                    store(S + i * _STRIP + j * LANES, s, LANES)
                    recalled[j] += s * by_key
                    read[j] += s * by_query
            written, overlap = key, dot(key, query, dim)
            for j in range(_WIDE):
                column = at + j * LANES
                value = load(v[row] + head * dim + column, dim - column)
                u[j] = (value - recalled[j] if delta else value) * beta[row][head]
                store(o[row] + head * dim + column, read[j] + u[j] * overlap, dim - column)

        for j in range(_WIDE):
            column = at + j * LANES
            for i in range(dim):
                s = load(S + i * _STRIP + j * LANES, LANES)
                if length:
                    s += u[j] * written[i]
                store(last[state * dim + i] + column, s, dim - column)


def kda(
    q: Tensor, k: Tensor, v: Tensor, g: Tensor, beta: Tensor, state: Tensor, delta: bool = True
) -> tuple[Tensor, Tensor]:
    batch, length, heads, dim = q.shape
    expect(q.shape, k, v, g)
    expect(q.shape[:3], beta)
    expect((batch, heads, dim, dim), state)
    o, last = new(batch, length, heads * dim), new(*state.shape)
    strips = -(-dim // _STRIP)
    tasks = batch * heads * strips
    scratch = new(tasks, (dim + strips) * _STRIP)
    inputs = q.flatten(2), k.flatten(2), v.flatten(2), g.flatten(2), beta, state
    _kda(tasks, 4 * length * dim * _STRIP, *inputs, length, heads, dim, delta, scratch, o, last)
    return o.view(q.shape), last
