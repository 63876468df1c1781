"""Sampling one token after another, by the quickest way that an engine has."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from k3x.cuda_graphs.decoder import Stream
from k3x.edits import Edit
from k3x.model.state import ModelState
from k3x.probability import Sampler

if TYPE_CHECKING:
    from k3x.engine import Engine


def following(
    engine: "Engine",
    token: int,
    state: ModelState,
    sampler: Sampler,
    random: np.random.Generator,
    edits: tuple[Edit, ...],
) -> Iterator[int]:
    """The tokens after `token`, which `state` has not read. The caller stops within the limit."""
    if engine.lanes and not edits:
        with engine.lanes.holding(state) as lane:
            while True:
                yield (token := sampler.draw(lane.step(token), random))
    if engine.decoder and not edits:
        stream = Stream(state)
        while True:
            yield (token := sampler.draw(engine.decoder.step(token, stream), random))
    while True:
        logits, state = engine.advance([token], state, edits)
        yield (token := sampler.draw(logits, random))
