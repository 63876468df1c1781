"""What varies from one forward pass to the next. The model itself is never changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from torch import Tensor

from k3x.edits import Edit, SilenceHead
from k3x_kernels import Ops

# Receives a name such as "layers.3.mla.queries" and a tensor [batch, tokens, ...].
Recorder = Callable[[str, Tensor], None]
E = TypeVar("E", bound=Edit)


@dataclass(frozen=True)
class Call:
    ops: Ops
    edits: tuple[Edit, ...] = ()
    recorder: Recorder | None = None
    # A CUDA graph needs fixed shapes: the latents are then buffers, and this is the row to write.
    position: Tensor | None = None

    def edits_of(self, kind: type[E], layer: int) -> list[E]:
        return [edit for edit in self.edits if isinstance(edit, kind) and edit.applies_to(layer)]

    def record(self, prefix: str, **tensors: Tensor) -> None:
        if self.recorder is not None:
            for name, tensor in tensors.items():
                self.recorder(f"{prefix}.{name}", tensor)

    def silence_heads(self, output: Tensor, layer: int) -> Tensor:
        """`output` [batch, tokens, heads, width] without the heads that an edit silences."""
        for edit in self.edits_of(SilenceHead, layer):
            output = output.clone()
            output[:, :, edit.head] = 0
        return output
