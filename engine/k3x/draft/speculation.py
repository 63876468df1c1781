"""Speculative decoding: the draft guesses a few tokens, and one pass of the target checks them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from k3x.draft.drafting import Drafting
from k3x.draft.verification import Pass, verify
from k3x.probability import Sampler, top_probability

MAX_DRAFTS = 7  # as many steps as its training unrolls


@dataclass(frozen=True)
class Speculator:
    """Continues one sequence."""

    drafting: Drafting
    end_token: int
    sampler: Sampler
    random: np.random.Generator

    def passes(self, ids: list[int], count: int, room: int) -> Iterator[Pass]:
        """Up to `room` more tokens. The target has read all of `ids` but the last."""
        ids, limit = list(ids), len(ids) + room
        while len(ids) < limit and ids[-1] != self.end_token:
            drafts = self._propose(ids, min(count, limit - len(ids) - 1))
            rows = self.drafting.check([ids[-1], *drafts])
            step = verify(drafts, (self.sampler.draw(logits, self.random) for logits in rows))
            if self.end_token in step.ids[:-1]:  # the last draft, so nothing may follow it
                step = Pass(step.ids[:-1], step.accepted)
            self.drafting.keep(1 + step.accepted)
            ids += step.ids
            yield step

    def _propose(self, ids: list[int], count: int) -> list[int]:
        """The draft's likeliest tokens, up to the one at which it doubts that all will stay."""
        logits, chance = self.drafting.first_guess(ids), 1.0
        drafts: list[int] = []
        while len(drafts) < count and self.end_token not in drafts:
            if drafts:
                chance *= top_probability(logits)
                if chance < self.drafting.least_chance:
                    break
                logits = self.drafting.next_guess(drafts[-1])
            drafts.append(int(logits.argmax()))
        return drafts
