"""A decoding step as one graph, which every sequence shares."""

import threading

import torch
from torch import Tensor

from k3x.cuda_graphs.capture import capture
from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.state import KdaState, ModelState
from k3x.probability import Floats
from k3x_kernels import Ops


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
            _copy(self._tensors(self._buffers, 0)[:2], self._tensors(after, 0)[:2])

        self._graph, _ = capture(step)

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
        _copy(self._tensors(self._buffers, state.length), self._tensors(state, state.length))

    @torch.inference_mode()
    def _copy_out(self, length: int) -> ModelState:
        results = self._tensors(self._buffers, length)
        copies = [[torch.empty_like(x) for x in kind] for kind in results]
        _copy(copies, results)
        memories, windows, latents = copies
        kda = dict(zip(self._buffers.kda, map(KdaState, memories, windows), strict=True))
        return ModelState(length, kda, dict(zip(self._buffers.latents, latents, strict=True)))

    def _tensors(self, state: ModelState, length: int) -> list[list[Tensor]]:
        """What the buffers have a place for, in their order: memories, windows and latents."""
        kda = [state.kda[layer] for layer in self._buffers.kda]
        latents = [state.latents[layer][:, :length] for layer in self._buffers.latents]
        return [[each.memory for each in kda], [each.window for each in kda], latents]


def _copy(targets: list[list[Tensor]], sources: list[list[Tensor]]) -> None:
    for into, kind in zip(targets, sources, strict=True):
        if kind:
            torch._foreach_copy_(into, kind)  # one launch for all layers
