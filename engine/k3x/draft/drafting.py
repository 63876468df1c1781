"""The passes that speculative decoding is made of: launched one by one, or as a CPU's graphs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import torch
from torch import Tensor

from k3x.cpu_graphs import Lane
from k3x.draft.layer import Draft
from k3x.draft.replay import Replay
from k3x.edits import Edit
from k3x.engine import Engine
from k3x.model.call import Call
from k3x.model.state import FEATURES, ModelState
from k3x.probability import Floats


class Drafting(Protocol):
    """One sequence. Each round calls these in order, and the second any number of times."""

    least_chance: float  # that the guesses so far are all accepted, for one more to be worth making

    def first_guess(self, ids: list[int]) -> Floats:
        """The draft's logits after the whole text so far."""

    def next_guess(self, token: int) -> Floats:
        """Its logits after its own last guess."""

    def check(self, ids: list[int]) -> Floats:
        """The target's logits after each of the text's last token and the guesses."""

    def keep(self, count: int) -> None:
        """Take all but the first `count` of those back out of the target's state."""


class EagerDrafting:
    least_chance = 0.0  # launching takes most of a pass's time, however many tokens it has

    def __init__(
        self, engine: Engine, draft: Draft, state: ModelState, edits: tuple[Edit, ...]
    ) -> None:
        self._engine, self._draft, self._state, self._edits = engine, draft, state, edits
        self._call = draft.call(engine.ops)
        self._verified: Tensor | None = None  # the draft's own cache, without its guesses

    def first_guess(self, ids: list[int]) -> Floats:
        done = 0 if self._verified is None else self._verified.shape[1]
        self._features = self._state.latents[FEATURES][:, done:]
        logits = self._guess(ids[done + 1 :], self._verified)
        self._verified = self._latents
        return logits

    def next_guess(self, token: int) -> Floats:
        return self._guess([token], self._latents)

    def check(self, ids: list[int]) -> Floats:
        engine = self._engine
        self._replay = Replay(engine.model, engine.ops, self._edits)
        ((hidden, self._after),) = engine.segments(ids, self._replay.call, self._state)
        return engine.logits(hidden)

    @torch.inference_mode()
    def keep(self, count: int) -> None:
        self._state = self._replay.state_after(count, self._state, self._after)

    @torch.inference_mode()
    def _guess(self, ids: list[int], latents: Tensor | None) -> Floats:
        engine, draft, call = self._engine, self._draft, self._call
        features, self._latents = draft(self._features, engine.embed(ids), call, latents)
        self._features = features[:, -1:]
        return engine.logits(draft.read_out(self._features[0, 0], call))


class DraftLane(Lane):
    """`Drafting` with no edits on a CPU."""

    least_chance = 0.6  # each token checked brings its own experts: with its guess, 0.4 of a step

    @torch.inference_mode()
    def __init__(self, engine: Engine, draft: Draft) -> None:
        super().__init__(engine.model, engine.ops, engine.max_tokens)
        c, self._draft = engine.config, draft
        # Only the last token's guess is read. The others need only leave their latents.
        self._draft_call = Call(self.ops, narrowed_layer=draft.attention.layer)
        self._embed: Callable[[list[int]], Tensor] = engine.embed
        self._features = torch.empty(1, self.ops.step_tokens, c.hidden_size)
        self._latents = torch.empty(1, engine.max_tokens, c.kv_rank + c.shared_key_dim)

    def hold(self, state: ModelState) -> None:
        super().hold(state)
        self._unread, self._read = state.latents[FEATURES].numpy(), 0  # by the draft

    def first_guess(self, ids: list[int]) -> Floats:
        if not self._read and self.length > 1:
            self._read_prompt(ids)
        self._features.numpy()[:, : self.length - self._read] = self._unread
        logits = self.run_on(ids[self._read + 1 :], self._read, "guess", self._guess)
        self._read = self._guessed = self.length
        return logits.numpy().copy()

    def next_guess(self, token: int) -> Floats:
        self._guessed += 1
        return self.run_on([token], self._guessed - 1, "guess", self._guess).numpy().copy()

    def check(self, ids: list[int]) -> Floats:
        logits, self._checked = self.run_on(ids, self.length, "check", self._check)
        return logits.numpy().copy()

    def keep(self, count: int) -> None:
        features, replay, after = self._checked
        self.replay(
            ("keep", count, after.length),
            lambda: self.store_memories(replay.state_after(count, self.buffers, after)),
        )
        self._unread = features.numpy()[:, :count]
        self.length += count

    @torch.inference_mode()
    def _read_prompt(self, ids: list[int]) -> None:
        """All but its last token. It is too long for a graph."""
        self._read, earlier = self.length - 1, torch.from_numpy(self._unread[:, :-1])
        _, latents = self._draft(earlier, self._embed(ids[1:-1]), self._draft_call)
        self._latents[:, : self._read], self._unread = latents, self._unread[:, -1:]

    def _guess(self, embeddings: Tensor, position: Tensor) -> Tensor:
        call = replace(self._draft_call, position=position)
        given = self._features[:, : len(position)]
        features, _ = self._draft(given, embeddings, call, self._latents)
        self._features[0, 0].copy_(features[0, -1])
        return self.model.logits(self._draft.read_out(features[0, -1], call), self.ops)

    def _check(
        self, inputs: Tensor, position: Tensor
    ) -> tuple[Tensor, tuple[Tensor, Replay, ModelState]]:
        replay = Replay(self.model, self.ops, ())
        call = replace(replay.call, position=position)
        sums, after = self.model.block_sums(inputs, call, self.buffers)
        logits = self.model.logits(self.model.read_out(sums, call)[0], self.ops)
        return logits, (self._draft.fuse(sums, call), replay, after)
