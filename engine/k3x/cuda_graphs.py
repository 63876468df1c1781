"""Whole passes as CUDA graphs. Launched one by one from Python, small kernels starve a GPU."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch import Tensor

from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.state import FEATURES, KdaState, ModelState
from k3x.probability import Floats
from k3x.recording import Arrays, trace_taps
from k3x_kernels import Ops
from k3x_kernels.launch import compile_ahead

T = TypeVar("T")
_capturing = threading.Lock()  # a process can capture only one graph at a time


def _capture(run: Callable[[], T]) -> tuple[torch.cuda.CUDAGraph, T]:
    run()  # compiles, which a capture may not
    graph = torch.cuda.CUDAGraph()
    with _capturing, torch.cuda.graph(graph, capture_error_mode="thread_local"):
        return graph, run()


@torch.inference_mode()
def compile_passes(model: K3Model, ops: Ops, length: int) -> None:
    """Rehearses each kind of pass, so that no prompt of any length has a kernel to compile."""
    ids = torch.zeros(1, length, dtype=torch.int64, device=model.head.device)
    one, tracing = ids[:, :1], Call(ops, taps=trace_taps(model.config, lambda *_: None))

    def passes() -> None:
        model(ids, tracing)
        model(one, tracing)
        hidden, state = model(one, Call(ops))
        model(one, Call(ops, position=one[0]), state)
        ops.project(hidden, model.head.float())

    compile_ahead(passes)


def _allocate(shapes: Mapping[str, Sequence[int]], dtype: DTypeLike) -> tuple[Tensor, Arrays]:
    """One block and its parts. NumPy asks for huge pages, which are far quicker to fill."""
    ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
    block = np.empty(ends[-1], dtype)
    parts = zip(shapes, np.split(block, ends[:-1]), strict=True)
    return torch.from_numpy(block), {name: part.reshape(shapes[name]) for name, part in parts}


class GraphTracer:
    """Traces a prompt padded to `length` tokens, and brings it to the host in few transfers."""

    @torch.inference_mode()
    def __init__(self, model: K3Model, ops: Ops, length: int) -> None:
        self._lock = threading.Lock()
        self._ids = torch.zeros(1, length, dtype=torch.int64, pin_memory=True)
        self._arrived = torch.cuda.Event()
        recorded: dict[str, Tensor] = {}
        device = model.head.device
        call = Call(ops, taps=trace_taps(model.config, recorded.__setitem__))

        def trace() -> dict[str, Tensor]:
            model(self._ids.to(device, non_blocking=True), call)
            return {name: x[0].contiguous() for name, x in recorded.items()}

        self._graph, results = _capture(trace)
        self._groups: list[tuple[dict[str, Tensor], Tensor]] = []
        for dtype in dict.fromkeys(x.dtype for x in results.values()):
            group = {name: x for name, x in results.items() if x.dtype == dtype}
            size = sum(x.numel() for x in group.values())
            self._groups.append((group, torch.empty(size, dtype=dtype, pin_memory=True)))

    @torch.inference_mode()
    def run(self, padded: list[int], count: int) -> Arrays:
        """What the first `count` tokens recorded."""
        arrays: Arrays = {}
        moves = []
        with self._lock:
            self._ids.numpy()[0] = padded
            self._graph.replay()
            for group, pinned in self._groups:
                kept = {name: x[:count] for name, x in group.items()}
                flat = torch.cat([x.view(-1) for x in kept.values()])
                landing = pinned[: len(flat)].copy_(flat, non_blocking=True)
                moves.append((landing, {name: x.shape for name, x in kept.items()}))
            self._arrived.record()
            # The trace gets ordinary memory: pinning is slow, and PyTorch never gives it back.
            blocks = [
                _allocate(shapes, np.float32 if landing.is_floating_point() else np.int64)
                for landing, shapes in moves
            ]
            self._arrived.synchronize()
            for (block, parts), (landing, _) in zip(blocks, moves, strict=True):
                block.copy_(landing)  # bf16 is widened only here, so half as much travels
                arrays |= parts
        return arrays


class Stream:
    """A sequence that is decoded on and on. `state` lags while the decoder's buffers hold it."""

    def __init__(self, state: ModelState) -> None:
        self.state, self.length = state, state.length


class GraphDecoder:
    """A graph works on fixed addresses, so a state is copied in, and the next one out.

    That lets any number of sequences and threads share the one graph. A sequence that also took
    the previous step needs no copy in.
    """

    @torch.inference_mode()
    def __init__(self, model: K3Model, ops: Ops, capacity: int) -> None:
        self.capacity = capacity
        self._lock = threading.Lock()
        request = torch.zeros(2, dtype=torch.int64, pin_memory=True)  # position, token
        logits = torch.empty(model.config.vocab_size, pin_memory=True)
        self._request_values, self._logit_values = request.numpy(), logits.numpy()
        self._logits_ready = torch.cuda.Event()
        device = model.head.device
        _, example = model(torch.zeros(1, 1, dtype=torch.int64, device=device), Call(ops))
        latents = {i: x.new_zeros(1, capacity, x.shape[-1]) for i, x in example.latents.items()}
        self._buffers = ModelState(0, example.kda, latents)
        self._held: ModelState | Stream | None = None  # what the buffers equal
        self._head = model.head.float()

        def step() -> None:
            # A kernel would be compiled anew for a position that is not 16-byte aligned.
            position, token = request.to(device, non_blocking=True).split(1)
            hidden, after = model.forward(token[None], Call(ops, position=position), self._buffers)
            logits.copy_(ops.project(hidden, self._head)[0][0, 0], non_blocking=True)
            _copy(_tensors(self._buffers, 0)[:2], _tensors(after, 0)[:2])

        self._graph, _ = _capture(step)

    def advance(self, token: int, state: ModelState) -> tuple[Floats, ModelState]:
        """The next logits and state. `state` is left as it is."""
        with self._lock:
            if state is not self._held:
                self._copy_in(state)
            self._launch(token, state.length)
            self._held = after = self._copy_out(state.length + 1)  # launched as the graph runs
            return self._wait_for_logits(), after

    def step(self, token: int, stream: Stream) -> Floats:
        """The next logits. The state is copied out only if another sequence takes a turn."""
        with self._lock:
            if stream is not self._held:
                self._copy_in(stream.state)
            self._launch(token, stream.length)
            stream.length += 1
            self._held = stream
            return self._wait_for_logits()

    def _launch(self, token: int, position: int) -> None:
        self._held = None  # an interrupted step leaves the buffers unknown
        self._request_values[:] = position, token
        self._graph.replay()
        self._logits_ready.record()

    def _wait_for_logits(self) -> Floats:
        self._logits_ready.synchronize()
        return self._logit_values.copy()

    @torch.inference_mode()
    def _copy_in(self, state: ModelState) -> None:
        if isinstance(self._held, Stream):
            self._held.state = self._copy_out(self._held.length)
        self._held = None
        _copy(_tensors(self._buffers, state.length), _tensors(state, state.length))

    @torch.inference_mode()
    def _copy_out(self, length: int) -> ModelState:
        results = _tensors(self._buffers, length)
        copies = [[torch.empty_like(x) for x in kind] for kind in results]
        _copy(copies, results)
        memories, windows, latents = copies
        kda = dict(zip(sorted(self._buffers.kda), map(KdaState, memories, windows), strict=True))
        return ModelState(
            length, kda, dict(zip(sorted(self._buffers.latents), latents, strict=True))
        )


def _tensors(state: ModelState, length: int) -> list[list[Tensor]]:
    kda = [state.kda[layer] for layer in sorted(state.kda)]
    latents = [
        state.latents[layer][:, :length] for layer in sorted(state.latents.keys() - {FEATURES})
    ]
    return [[each.memory for each in kda], [each.window for each in kda], latents]


def _copy(targets: list[list[Tensor]], sources: list[list[Tensor]]) -> None:
    for into, kind in zip(targets, sources, strict=True):
        if kind:
            torch._foreach_copy_(into, kind)  # one launch for all layers
