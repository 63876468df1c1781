"""Causal attention on a CPU: a few queries at a time, so that their scores stay in the cache."""

import torch
from torch import Tensor

from k3x_kernels.cpu.functions import softmax
from k3x_kernels.cpu.instructions import as_floats, from_column, load, store
from k3x_kernels.cpu.launch import PIECES, Kernel, expect, new
from k3x_kernels.cpu.panels import GROUP
from k3x_kernels.cpu.values import LANES, Ints, Rows, Words
from k3x_kernels.numba_matmul import multiply, tiles

_QUERIES = 24


@Kernel
def _pack(
    begin: int, end: int, keys: Rows, values: Rows, heads: int, cached: int, key_dim: int,
    dim: int, key_words: int, value_words: int, key_panels: Words, value_panels: Words,
) -> None:  # fmt: skip
    """Float32 panels for each head. The tokens are the keys' outputs, and the values' inputs."""
    for pair in range(begin, end):
        head, first = pair % heads, pair // heads * cached
        own_keys = as_floats(key_panels + pair * key_words)
        own_values = as_floats(value_panels + pair * value_words)
        for t in range(key_words // key_dim):
            row = first + min(t, cached - 1)  # the last token pads the last panels
            key, lane = keys[row] + head * key_dim, own_keys + t // LANES * LANES * key_dim
            for i in range(key_dim):
                lane[i * LANES + t % LANES] = key[i]
        for t in range(cached):
            for i in range(0, value_words // cached, LANES):
                value = load(values[first + t] + head * dim + i, dim - i)
                store(own_values + i * cached + t * LANES, value, LANES)


@Kernel
def _attend(
    begin: int, end: int, shares: int, tiles: Ints, queries: Rows, batch: int, tokens: int,
    heads: int, cached: int, key_dim: int, dim: int, key_words: int, value_words: int,
    keys: Words, values: Words, scale: float, scratch: Rows, out: Rows,
) -> None:  # fmt: skip
    blocks, scores = (tokens + _QUERIES - 1) // _QUERIES, scratch + begin * _QUERIES
    tasks = batch * heads * blocks
    for task in range(tasks * begin // shares, tasks * end // shares):
        pair, first = task // blocks, task % blocks * _QUERIES
        row, head = pair // heads * tokens + first, pair % heads
        count = min(_QUERIES, tokens - first)
        seen = cached - tokens + first + count
        asked, own = from_column(queries + row, head * key_dim), keys + pair * key_words
        multiply(asked, count, key_dim, tiles, own, LANES * key_dim, scores, 0, seen)
        for r in range(count):
            visible = seen - count + r + 1
            softmax(scores[r], visible, scale)
            for later in range(visible, seen):
                scores[r][later] = 0.0
        results, own = from_column(out + row, head * dim), values + pair * value_words
        multiply(scores, count, seen, tiles, own, LANES * cached, results, 0, dim)


def attend(queries: Tensor, keys: Tensor, values: Tensor, scale: float) -> Tensor:
    (batch, tokens, heads, key_dim), (_, cached, _, dim) = queries.shape, values.shape
    expect((batch, max(cached, tokens), heads, key_dim), keys)
    expect((batch, cached, heads, dim), values)
    words = key_dim * -(-cached // GROUP) * GROUP, cached * -(-dim // GROUP) * GROUP
    panels = [new(batch * heads, each, dtype=torch.int32) for each in words]
    layout = heads, cached, key_dim, dim, *words, *panels
    _pack(batch * heads, 4 * sum(words), keys.flatten(2), values.flatten(2), *layout)

    # Shares, not blocks, are launched as tasks, because each task needs room for its scores.
    shares, out = torch.get_num_threads() * PIECES, new(batch, tokens, heads * dim)
    scratch = new(shares * _QUERIES, (cached // LANES + 2) * LANES)
    inputs = shares, tiles(32), queries.flatten(2), batch, tokens
    _attend(shares, out.numel() * cached // shares, *inputs, *layout, scale, scratch, out)
    return out.view(batch, tokens, heads, dim)
