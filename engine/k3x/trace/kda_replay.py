"""KDA's state and token-to-token weights, worked out again from a pass's recorded vectors.

The tokens are cut into chunks. With S the state before a chunk and V its values, the chunk's
corrections are `solve @ V - recall @ S`, and each token's output and the next state follow.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from k3x.probability import Floats
from k3x.trace.parts import KdaVectors

CHUNK = 16
# Denormal numbers are a hundred times slower. No decay takes 1e-100 there in this many chunks.
_FLUSH_EVERY = 4
# Stands for a wipe's -inf: e^-40 is nothing, and a whole chunk of it still fits a float64.
_LOWEST_LOG_DECAY = -40.0
_UP_TO, _BEFORE = np.tri(CHUNK), np.tri(CHUNK, k=-1)  # 1 where the column's token is, for the row's


@dataclass(frozen=True)
class _Chunks:
    """Each array is [chunks, heads, ...], with C tokens a chunk and K key channels."""

    solve: Floats  # [C, C] from values to corrections
    recall: Floats  # [C, K] from the incoming state to corrections
    write: Floats  # [C, K] keys, decayed to the chunk's end
    keep: Floats  # [K] decay over the whole chunk
    read: Floats  # [C, K] queries, decayed from the chunk's start
    read_inside: Floats  # [C, C] from the chunk's own corrections to its outputs


def _chunked(array: Floats, heads: slice, start: int, stop: int) -> Floats:
    """[tokens, heads, width] to [chunks, heads, C, width]. Zero padding changes no state."""
    part = array[start:stop, heads]
    if missing := -len(part) % CHUNK:
        part = np.concatenate([part, np.zeros((missing, *part.shape[1:]), part.dtype)])
    return part.reshape(-1, CHUNK, *part.shape[1:]).swapaxes(1, 2).astype(np.float64, order="C")


def _chunks(kda: KdaVectors, heads: slice, start: int, stop: int) -> _Chunks:
    q, k, log_decay, beta = (
        _chunked(array, heads, start, stop)
        for array in (kda.q, kda.k, kda.log_decay, kda.beta[..., None])
    )
    decayed = np.exp(_UP_TO @ np.maximum(log_decay, _LOWEST_LOG_DECAY))  # a quicker cumsum
    decayed_keys, undecayed_keys = k * decayed, k / decayed
    solve, recall = beta * np.eye(CHUNK), np.zeros_like(k)
    if kda.delta:
        overlap = beta * _BEFORE * (decayed_keys @ undecayed_keys.mT)
        solve = _UP_TO * np.linalg.solve(np.eye(CHUNK) + overlap, solve)
        recall = solve @ decayed_keys
    read, keep = q * decayed, decayed[..., -1:, :]
    inside = _UP_TO * (read @ undecayed_keys.mT)
    return _Chunks(solve, recall, undecayed_keys * keep, keep[..., 0, :], read, inside)


def state_after(kda: KdaVectors, position: int) -> Floats:
    """[heads, key, value] once the token at `position` is written."""
    _, heads, keys = kda.k.shape
    state = np.zeros((heads, keys, kda.v.shape[-1]))
    if position >= 0:
        c = _chunks(kda, slice(None), 0, position + 1)
        for i, values in enumerate(_chunked(kda.v, slice(None), 0, position + 1)):
            corrections = c.solve[i] @ values - c.recall[i] @ state
            state = c.keep[i][..., None] * state + c.write[i].mT @ corrections
    return state.astype(np.float32)


def implied_weights(kda: KdaVectors, heads: slice, rows: slice, columns: slice) -> Floats:
    """[heads, rows, columns] of a, where output t is the sum over s of a[t, s] · v[s]."""
    start = min(rows.start, columns.start)
    first_chunk = (rows.start - start) // CHUNK
    top = start + first_chunk * CHUNK
    weights, _ = _trace_back(_chunks(kda, heads, start, rows.stop), first_chunk)
    weights = weights[:, rows.start - top : rows.stop - top]
    later = max(0, columns.stop - start - weights.shape[-1])
    return np.pad(weights, ((0, 0), (0, 0), (0, later)))[
        ..., columns.start - start : columns.stop - start
    ]


def implied_blocks(kda: KdaVectors, heads: slice, size: int) -> Iterator[Floats]:
    """All of `implied_weights`, `size` rows at a time, each block up to its last row's column.

    The state is a weighted sum of the values too. Carrying those weights along makes a block's
    reach into all earlier blocks one matrix product.
    """
    total, keys = len(kda.k), kda.k.shape[-1]
    in_state = np.zeros((kda.k[0, heads].shape[0], keys, 0), np.float32)
    for start in range(0, total, size):
        count = min(size, total - start)
        goes_on = start + count < total
        inside, reach = _trace_back(_chunks(kda, heads, start, start + count), 0, goes_on)
        weights = inside[..., :count]
        if start:
            weights = np.concatenate([_flushed(reach).astype(np.float32) @ in_state, weights], -1)
        if goes_on:
            in_state = _flushed(weights[:, -keys:])
        yield weights[:, :count]


def _flushed(values: Floats) -> Floats:
    """The product of two of these is never a denormal float32."""
    return np.where(np.abs(values) < 1e-18, 0, values)


def _trace_back(c: _Chunks, first_chunk: int, with_state: bool = False) -> tuple[Floats, Floats]:
    """For the rows from `first_chunk` on: their weights on the values, and on the incoming state.

    `with_state` adds a row for each key channel of the outgoing state.
    """
    count, head_count, _, keys = c.read.shape
    top = first_chunk * CHUNK
    height = count * CHUNK - top + keys * with_state
    weights = np.zeros((head_count, height, count * CHUNK), np.float32)
    # Going back in time, `reach` is each row's query as it meets the state at a chunk's end.
    reach = np.zeros((head_count, height, keys))
    if with_state:
        reach[:, -keys:] = np.eye(keys)
    for i in reversed(range(count)):
        first = max(i * CHUNK - top, 0)
        active = reach[:, first:]
        on_corrections = active @ c.write[i].mT
        active *= c.keep[i][:, None]
        if i >= first_chunk:
            on_corrections[:, :CHUNK], active[:, :CHUNK] = c.read_inside[i], c.read[i]
        weights[:, first:, i * CHUNK : (i + 1) * CHUNK] = on_corrections @ c.solve[i]
        active -= on_corrections @ c.recall[i]
        if (count - i) % _FLUSH_EVERY == 0:
            active[np.abs(active) < 1e-100] = 0
    return weights, reach


def held(kda: KdaVectors, head: int, rows: slice, columns: slice) -> Floats:
    """[rows, columns]: the share of token s's value that key s still fetches after token t."""
    k, beta = kda.k[:, head].astype(np.float64), kda.beta[:, head]
    decay = np.exp(kda.log_decay[:, head].astype(np.float64))
    keys = k[columns]
    written = np.zeros_like(keys)  # what is left of each column's write
    result = np.zeros((rows.stop - rows.start, len(keys)), np.float32)
    for t in range(columns.start, rows.stop):
        seen = t - columns.start
        earlier = written[:seen]
        earlier *= decay[t]
        if kda.delta:
            earlier -= np.outer(beta[t] * (earlier @ k[t]), k[t])
        if t % CHUNK == 0:
            earlier[np.abs(earlier) < 1e-100] = 0
        if t < columns.stop:
            written[seen] = beta[t] * k[t]
        if t >= rows.start:
            now = slice(seen + 1)
            result[t - rows.start, now] = np.einsum("sk,sk->s", written[now], keys[now])
    return result


def writes_left(kda: KdaVectors, heads: slice, tokens: slice) -> Floats:
    """[heads, tokens, key] of w, where w[s] ⊗ v[s] is s's part of the state after the last one."""
    c = _chunks(kda, heads, tokens.start, tokens.stop)
    count, head_count, _, keys = c.write.shape
    left = np.zeros((head_count, count, CHUNK, keys))
    reach = np.eye(keys)  # from the state at a chunk's end to the last one
    for i in reversed(range(count)):
        on_corrections = reach @ c.write[i].mT
        left[:, i] = (on_corrections @ c.solve[i]).mT
        if i:
            reach = reach * c.keep[i][:, None] - on_corrections @ c.recall[i]
        if (count - i) % _FLUSH_EVERY == 0:
            reach[np.abs(reach) < 1e-100] = 0
    left[np.abs(left) < 1e-15] = 0  # what a wipe leaves, and what would turn denormal in float32
    return left.reshape(head_count, -1, keys)[:, : tokens.stop - tokens.start].astype(np.float32)
