"""Whole passes as CUDA graphs. Launched one by one from Python, small kernels starve a GPU."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.state import KdaState, ModelState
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

    compile_ahead(passes, ids.device)


def _allocate(shapes: Mapping[str, Sequence[int]]) -> tuple[Tensor, Arrays]:
    """One float32 block and its parts. NumPy asks for huge pages, which are far quicker to fill."""
    ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
    block = np.empty(ends[-1], np.float32)
    parts = zip(shapes, np.split(block, ends[:-1]), strict=True)
    return torch.from_numpy(block), {name: part.reshape(shapes[name]) for name, part in parts}


class GraphTracer:
    """Traces a prompt padded to `length` tokens, and brings it to the host in one transfer."""

    @torch.inference_mode()
    def __init__(self, model: K3Model, ops: Ops, length: int) -> None:
        self._lock = threading.Lock()
        self._ids = torch.zeros(1, length, dtype=torch.int64, pin_memory=True)
        recorded: dict[str, Tensor] = {}
        device = model.head.device
        call = Call(ops, taps=trace_taps(model.config, recorded.__setitem__))

        def trace() -> dict[str, Tensor]:
            model(self._ids.to(device, non_blocking=True), call)
            # Expert ids are exact in float32 too, so all can travel together.
            return {name: x[0].float().contiguous() for name, x in recorded.items()}

        self._graph, self._floats = _capture(trace)
        self._integers = [name for name, x in recorded.items() if not x.is_floating_point()]
        self._pinned = torch.empty(sum(x.numel() for x in recorded.values()), pin_memory=True)

    @torch.inference_mode()
    def run(self, padded: list[int], count: int) -> Arrays:
        """What the first `count` tokens recorded."""
        with self._lock:
            self._ids.numpy()[0] = padded
            self._graph.replay()
            kept = {name: x[:count] for name, x in self._floats.items()}
            block, arrays = _allocate({name: x.shape for name, x in kept.items()})
            # The trace gets ordinary memory: pinning is slow, and PyTorch never gives it back.
            pinned = self._pinned[: len(block)]
            block.copy_(pinned.copy_(torch.cat([x.view(-1) for x in kept.values()])))
        return arrays | {name: arrays[name].astype(np.int64) for name in self._integers}


class GraphDecoder:
    """A graph works on fixed addresses, so a state is copied in, and the next one out.

    That lets any number of sequences and threads share the one graph. The copy out is launched
    while the graph runs, and a sequence that also took the previous step needs no copy in.
    """

    @torch.inference_mode()
    def __init__(self, model: K3Model, ops: Ops, capacity: int) -> None:
        self.capacity = capacity
        self._lock = threading.Lock()
        self._request = torch.zeros(2, dtype=torch.int64, pin_memory=True)  # position, token
        self._logits = torch.empty(model.config.vocab_size, pin_memory=True)
        self._logits_ready = torch.cuda.Event()
        device = model.head.device
        _, example = model(torch.zeros(1, 1, dtype=torch.int64, device=device), Call(ops))
        latents = {i: x.new_zeros(1, capacity, x.shape[-1]) for i, x in example.latents.items()}
        self._buffers = ModelState(0, example.kda, latents)
        self._held: ModelState | None = None  # the state that the buffers equal
        self._head = model.head.float()

        def step() -> None:
            request = self._request.to(device, non_blocking=True)
            # A kernel would be compiled anew for a position that is not 16-byte aligned.
            position, token = request.split(1)
            hidden, after = model.forward(token[None], Call(ops, position=position), self._buffers)
            self._logits.copy_(ops.project(hidden, self._head)[0][0, 0], non_blocking=True)
            _copy(_tensors(self._buffers, 0)[:2], _tensors(after, 0)[:2])

        self._graph, _ = _capture(step)

    @torch.inference_mode()
    def advance(self, token: int, state: ModelState) -> tuple[Floats, ModelState]:
        """The next logits and state. `state` is left as it is."""
        length = state.length
        with self._lock:
            self._request.numpy()[:] = length, token
            held, self._held = self._held, None  # an interrupted step leaves the buffers unknown
            if state is not held:
                _copy(_tensors(self._buffers, length), _tensors(state, length))
            self._graph.replay()
            self._logits_ready.record()
            results = _tensors(self._buffers, length + 1)
            copies = [[torch.empty_like(x) for x in kind] for kind in results]
            _copy(copies, results)
            memories, windows, latents = copies
            self._held = ModelState(
                length + 1,
                dict(zip(sorted(state.kda), map(KdaState, memories, windows), strict=True)),
                dict(zip(sorted(state.latents), latents, strict=True)),
            )
            self._logits_ready.synchronize()  # the copy out ends while the caller samples
            return self._logits.numpy().copy(), self._held


def _tensors(state: ModelState, length: int) -> list[list[Tensor]]:
    kda = [state.kda[layer] for layer in sorted(state.kda)]
    latents = [state.latents[layer][:, :length] for layer in sorted(state.latents)]
    return [[each.memory for each in kda], [each.window for each in kda], latents]


def _copy(targets: list[list[Tensor]], sources: list[list[Tensor]]) -> None:
    for into, kind in zip(targets, sources, strict=True):
        if kind:
            torch._foreach_copy_(into, kind)  # one launch for all layers
