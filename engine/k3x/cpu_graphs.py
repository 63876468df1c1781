"""Decoding on a CPU as recorded graphs. Launched from Python, a token's kernels mostly wait."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar, cast

import torch
from torch import Tensor

from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.state import ModelState
from k3x.probability import Floats
from k3x_kernels import Ops

T = TypeVar("T")
L = TypeVar("L", bound="Lane")
_MOST_IDLE = 3


class Lane:
    """Buffers that hold one sequence at a time, and the graphs that work on them in place."""

    @torch.inference_mode()
    def __init__(self, model: K3Model, ops: Ops, capacity: int) -> None:
        from k3x_kernels.cpu.graph import Graph  # it imports Numba

        self.model, self.ops, self.length = model, ops, 0
        self._record, self._graphs = Graph, dict[Hashable, Graph[Any]]()
        self._inputs = torch.empty(1, ops.step_tokens, model.config.hidden_size)
        self._positions = torch.empty(ops.step_tokens, dtype=torch.int64)
        # NumPy fills so few numbers in a fraction of PyTorch's time.
        self._embedding = model.embedding.detach().numpy()
        self._input_rows, self._position_values = self._inputs.numpy()[0], self._positions.numpy()
        _, example = model(torch.zeros(1, 1, dtype=torch.int64), Call(ops))
        latents = {i: x.new_empty(1, capacity, x.shape[-1]) for i, x in example.latents.items()}
        self.buffers = ModelState(0, example.kda, latents)

    @torch.inference_mode()
    def hold(self, state: ModelState) -> None:
        self.length = state.length
        self.store_memories(state)
        for layer, rows in self.buffers.latents.items():
            rows[:, : state.length] = state.latents[layer]

    def step(self, token: int) -> Floats:
        """Read one token: the logits for the next."""

        def run(inputs: Tensor, position: Tensor) -> Tensor:
            hidden, after = self.model(inputs, Call(self.ops, position=position), self.buffers)
            self.store_memories(after)
            return self.model.logits(hidden[0, 0], self.ops)

        logits = self.run_on([token], self.length, "step", run)
        self.length += 1
        return logits.numpy().copy()

    def store_memories(self, state: ModelState) -> None:
        for layer, held in self.buffers.kda.items():
            held.memory.copy_(state.kda[layer].memory)
            held.window.copy_(state.kda[layer].window)

    def run_on(
        self, ids: list[int], start: int, name: str, run: Callable[[Tensor, Tensor], T]
    ) -> T:
        """`run(embeddings, positions)` for a few tokens. The next call overwrites its result."""
        count = len(ids)
        self._input_rows[:count] = self._embedding[ids]
        self._position_values[:count] = range(start, start + count)
        return self.replay(
            (name, count), lambda: run(self._inputs[:, :count], self._positions[:count])
        )

    def replay(self, key: Hashable, run: Callable[[], T]) -> T:
        if key not in self._graphs:
            self._graphs[key] = self._record(run)
        return cast(T, self._graphs[key].replay())


class Lanes(Generic[L]):
    """Each sequence under way has a lane to itself. A few are kept, with their graphs."""

    def __init__(self, make: Callable[[], L]) -> None:
        self._make, self._idle = make, deque[L](maxlen=_MOST_IDLE)

    @contextmanager
    def holding(self, state: ModelState) -> Iterator[L]:
        try:
            lane = self._idle.pop()
        except IndexError:
            lane = self._make()
        try:
            lane.hold(state)
            yield lane
        finally:
            self._idle.append(lane)
