"""What a KDA state holds: ask it with a token's query, and see which tokens answer."""

from dataclasses import dataclass

import numpy as np

from k3x.errors import check_whole
from k3x.layer_checks import check_head
from k3x.probability import Floats
from k3x.trace import Trace
from k3x.trace.kda_replay import writes_left


@dataclass(frozen=True)
class Answers:
    vectors: Floats  # [askers, value]: what the state returns to each
    # [askers, tokens written]: each token's part of a vector, measured along that vector. A row
    # adds up to 1, or is all 0 if the state returns nothing. A part that pulls against it is < 0.
    shares: Floats


def ask_state(
    trace: Trace, layer: int, head: int, position: int = -1, askers: slice = slice(None)
) -> Answers:
    """Ask a head's state, as it is after the token at `position`, with each asker's query."""
    kda, head, count = trace.kda(layer), check_head(trace.config, layer, head), len(trace.ids)
    position = check_whole("The position", position, -count, count - 1) % count
    values = kda.v[: position + 1, head]
    (writes,) = writes_left(kda, slice(head, head + 1), slice(0, position + 1))
    weights = kda.q[askers, head] @ writes.T
    vectors = weights @ values
    squared = np.square(vectors).sum(-1, keepdims=True).clip(np.finfo(np.float32).tiny)
    return Answers(vectors, weights * (vectors @ values.T) / squared)
