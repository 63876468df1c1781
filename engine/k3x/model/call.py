"""What varies from one forward pass to the next. The model itself is never changed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from torch import Tensor

from k3x.edits import Edit
from k3x.model.edit_taps import taps_of
from k3x.model.state import Snapshots
from k3x.model.taps import Tap, Taps
from k3x_kernels import Ops

E = TypeVar("E", bound=Edit)


@dataclass(frozen=True)
class Call:
    ops: Ops
    edits: tuple[Edit, ...] = ()
    taps: Taps = field(default_factory=dict)  # by name; taps.py lists them
    # For each number of tokens that is a key here, every KDA layer leaves its state at that point.
    snapshots: Snapshots = field(default_factory=dict)
    # A graph needs fixed shapes: the latents are then buffers, and these are the rows to write.
    position: Tensor | None = None
    # The last layer, if only the last token's output is wanted: for the others it only keeps state.
    narrowed_layer: int | None = None

    def tap(self, name: str, x: Tensor) -> Tensor:
        """What the pass goes on with: `x` after the edits and then the caller's tap."""
        if not (name in self.taps or self.edits):
            return x
        for tap in self._taps_at(name):
            replacement = tap(name, x)
            x = x if replacement is None else replacement
        return x

    def is_tapped(self, *names: str) -> bool:
        """Whether any of these must be made. If not, a fused kernel may skip them."""
        return bool(self.taps or self.edits) and any(map(self._taps_at, names))

    def wanted(self, layer: int, x: Tensor) -> Tensor:
        """The tokens of `x` whose output from this layer is needed."""
        return x[:, -1:] if layer == self.narrowed_layer else x

    def edits_of(self, kind: type[E], layer: int) -> list[E]:
        return [edit for edit in self.edits if isinstance(edit, kind) and edit.applies_to(layer)]

    def _taps_at(self, name: str) -> list[Tap]:
        taps = [tap for ending, tap in self._edit_taps if name.endswith(ending)]
        return [*taps, self.taps[name]] if name in self.taps else taps

    @cached_property
    def _edit_taps(self) -> list[tuple[str, Tap]]:
        return [pair for edit in self.edits for pair in taps_of(edit)]
