"""A whole trace as one graph."""

import math
import threading
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import DTypeLike
from torch import Tensor

from k3x.cuda_graphs.capture import capture
from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.recording import Arrays, trace_taps
from k3x_kernels import Ops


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

        self._graph, results = capture(trace)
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
