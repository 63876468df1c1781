"""Collects what a pass taps, segment by segment, into the arrays of a trace."""

from collections import Counter
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from k3x.config import Config
from k3x.edits import DropRouterBias, Edit, WipeState
from k3x.model import short_conv
from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.model.kda import Kda
from k3x.model.taps import Tap, Taps
from k3x.trace.file import CONV, activation_shapes

Arrays = dict[str, NDArray[Any]]


def to_numpy(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().float().cpu().numpy()


def trace_taps(config: Config, tap: Tap) -> Taps:
    """`tap` on each activation that a trace holds."""
    return dict.fromkeys(activation_shapes(config), tap)


def mark_wipes(arrays: Arrays, config: Config, edits: tuple[Edit, ...]) -> None:
    """A trace holds a wipe as a total decay, so that replaying it wipes the memory too."""
    for edit in edits:
        if isinstance(edit, WipeState):
            for layer in filter(edit.applies_to, config.kda_layers):
                arrays[f"layers.{layer}.kda.log_decay"][edit.position : edit.position + 1] = -np.inf


def constant_weights(model: K3Model) -> Arrays:
    """What every trace of a model holds alike, so that one copy on the host serves them all."""
    arrays = {"output.head": to_numpy(model.head)}
    convs = [each.conv for each in model.modules() if isinstance(each, Kda)]
    if convs:
        heads = model.config.kda_heads
        arrays[CONV] = to_numpy(torch.stack([short_conv.strength(each, heads) for each in convs]))
    return arrays


def reading_weights(model: K3Model, call: Call) -> Arrays:
    """The few small weights that reading a trace takes."""
    arrays = {
        "output.query": to_numpy(model.output_read.pseudo_query(call)),
        "output.norm": to_numpy(model.output_read.out_norm),
    }
    layers = model.config.moe_layers
    # Stacked, because each transfer from a GPU waits for it.
    biases = to_numpy(torch.stack([model.moe(layer).bias for layer in layers])) if layers else ()
    for layer, bias in zip(layers, biases, strict=True):
        dropped = call.edits_of(DropRouterBias, layer)
        arrays[f"layers.{layer}.moe.bias"] = bias * 0 if dropped else bias
    return arrays


class Recording:
    def __init__(self, length: int) -> None:
        self.arrays: Arrays = {}
        self._length = length
        self._filled: Counter[str] = Counter()
        self._device = torch.device("cpu")
        self._on_the_way: dict[str, Tensor] = {}

    def add(self, name: str, tensor: Tensor) -> None:
        if name.endswith(("mla.keys", "mla.values")):  # these begin at the prompt's first token
            tensor = tensor[:, self._filled[name] :]
        if tensor.is_cpu:
            # Keeping the tensor itself is quicker, but scatters traces among the pass's freed
            # temporaries: a full server then holds 600 MB more.
            self._store(name, tensor)
        else:  # lands in pinned memory, and the pass goes on without waiting for it
            self._on_the_way[name] = tensor.to("cpu", non_blocking=True)
            self._device = tensor.device

    def end_segment(self) -> None:
        if self._on_the_way:
            torch.cuda.current_stream(self._device).synchronize()
        for name, tensor in self._on_the_way.items():
            self._store(name, tensor)
        self._on_the_way.clear()

    def _store(self, name: str, tensor: Tensor) -> None:
        """Append to an array allocated once for the whole prompt. Padding is left out."""
        if name not in self.arrays:
            dtype = np.float32 if tensor.is_floating_point() else np.int64
            self.arrays[name] = np.empty((self._length, *tensor.shape[2:]), dtype)
        # NumPy slices in a fraction of PyTorch's time, and PyTorch copies on every thread.
        start, count = self._filled[name], tensor.shape[1]
        room = self.arrays[name][start : start + count]
        torch.from_numpy(room[None]).copy_(tensor if len(room) == count else tensor[:, : len(room)])
        self._filled[name] += len(room)
