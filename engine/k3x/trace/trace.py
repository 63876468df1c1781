"""A trace keeps what grows with the prompt's length, and works out maps and logits on demand."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from k3x.config import Config, Part
from k3x.edits import Edit, NoDelta, SilenceConv
from k3x.errors import InputError, check_whole
from k3x.layer_checks import check_head, check_layer
from k3x.probability import Floats, cross_entropy, softmax
from k3x.runtime import Runtime
from k3x.tokenizer import Tokenizer
from k3x.trace import file, kda_replay
from k3x.trace.container import Pieces
from k3x.trace.parts import KdaVectors, MlaVectors, Routing
from k3x.vision.tokens import PlacedPicture, pictures_in

# One position, a slice or a list of them, or None for all.
Positions = int | slice | Sequence[int] | None
_LOGIT_ROWS = 256  # at a time, so that a long prompt's losses never need all its logits at once


class Trace:
    def __init__(
        self,
        ids: list[int],
        arrays: dict[str, NDArray[Any]],
        config: Config,
        tokenizer: Tokenizer,
        runtime: Runtime,
        edits: tuple[Edit, ...],
        variant: str = "base",
    ) -> None:
        self.ids, self.config, self.runtime, self.edits = ids, config, runtime, edits
        self.tokenizer, self.variant = tokenizer, variant
        self._arrays = arrays
        self._groups: dict[str, dict[str, NDArray[Any]]] = {}
        for array in arrays.values():
            array.flags.writeable = False  # callers get views, and some are the model's weights

    def __repr__(self) -> str:
        return f"<Trace of {len(self.ids):,} tokens on {self.runtime}>"

    @cached_property
    def tokens(self) -> list[str]:
        return self.tokenizer.labels(self.ids)

    @property
    def pictures(self) -> list[PlacedPicture]:
        return pictures_in(self.ids)

    @property
    def nbytes(self) -> int:
        """Memory held, less the output head, which all of an engine's traces share."""
        return sum(array.nbytes for name, array in self._arrays.items() if name != "output.head")

    @property
    def embedding(self) -> Floats:
        return self._arrays["input.embedding"]

    @property
    def hidden(self) -> Floats:
        """[T, hidden]: what the output head reads, after the last norm."""
        return self._arrays["output.hidden"]

    def running_sum(self, layer: int) -> Floats:
        """[T, hidden]: what the layer's AttnRes block has written, up to and with this layer."""
        return self._arrays[f"layers.{check_layer(self.config, layer)}.running_sum"]

    @property
    def logits(self) -> Floats:
        return self.logits_at(None)

    def logits_at(self, rows: Positions) -> Floats:
        span, pick = self._positions(rows)
        logits: Floats = self.hidden[span][pick] @ self._arrays["output.head"].T
        return logits

    def losses(self) -> Floats:
        """[T - 1]: the surprise at each token after the first, in nats."""
        return self._losses.copy()

    @cached_property
    def _losses(self) -> Floats:
        parts: list[Floats] = [np.zeros(0, np.float32)]
        for start in range(0, len(self.ids) - 1, _LOGIT_ROWS):
            targets = self.ids[start + 1 : start + 1 + _LOGIT_ROWS]
            parts.append(cross_entropy(self.logits_at(slice(start, start + len(targets))), targets))
        return np.concatenate(parts)

    def lens(self, position: int) -> tuple[list[str], Floats]:
        """The logits if the stack ended early: after the embedding, then after each layer."""
        c, t = self.config, self._position(position)

        def normalised(x: Floats) -> Floats:
            scaled: Floats = x / np.sqrt((x * x).mean(-1, keepdims=True) + c.eps)
            return scaled

        sources, mixes = [self.embedding[t]], [self.embedding[t]]
        for layer in range(c.num_layers - 1):
            sources = [*sources[: 1 + layer // c.attnres_block], self.running_sum(layer)[t]]
            stacked = np.stack(sources)
            mixes.append(softmax(normalised(stacked) @ self._arrays["output.query"]) @ stacked)
        early = normalised(np.stack(mixes)) * self._arrays["output.norm"]
        logits = np.vstack([early @ self._arrays["output.head"].T, self.logits_at(t)])
        return ["embedding", *(f"layer {i}" for i in range(c.num_layers))], logits

    def kda(self, layer: int) -> KdaVectors:
        layer = check_layer(self.config, layer, "KDA")
        delta = not any(isinstance(edit, NoDelta) and edit.applies_to(layer) for edit in self.edits)
        return KdaVectors(**self._group(f"layers.{layer}.kda."), delta=delta)

    def conv(self, layer: int) -> Floats | None:
        """[q k v, heads, tokens back]: each token's share of the convolution's squared weights.

        A share that an edit zeroed is 0, and the rest stay. None if the trace's file lacks them.
        """
        layer = check_layer(self.config, layer, "KDA")
        if file.CONV not in self._arrays:
            return None
        strength = self._arrays[file.CONV][self.config.kda_layers.index(layer)]
        shares: Floats = strength / strength.sum(-1, keepdims=True).clip(np.finfo(np.float32).tiny)
        for edit in self.edits:
            if isinstance(edit, SilenceConv) and edit.applies_to(layer):
                shares[edit.parts, edit.heads, edit.back] = 0
        return shares

    def mla(self, layer: int) -> MlaVectors:
        layer = check_layer(self.config, layer, "MLA")
        scale = (self.config.qk_head_dim + self.config.shared_key_dim) ** -0.5
        return MlaVectors(**self._group(f"layers.{layer}.mla."), scale=scale)

    def attention(
        self, layer: int, head: int | None = None, rows: Positions = None, columns: Positions = None
    ) -> Floats:
        """[heads, rows, columns]: MLA's softmax, or KDA's implied weights. An int drops an axis."""
        layer = check_layer(self.config, layer)
        first = 0 if head is None else check_head(self.config, layer, head)
        heads = slice(first, self.config.heads(layer) if head is None else first + 1)
        row_span, row_pick = self._positions(rows)
        column_span, column_pick = self._positions(columns)
        if self.config.is_mla(layer):
            weights = _softmax_weights(self.mla(layer), heads, row_span, column_span)
        else:
            weights = kda_replay.implied_weights(self.kda(layer), heads, row_span, column_span)
        picked: Floats = weights[:, row_pick][..., column_pick]
        return picked if head is None else picked[0]

    def state(self, layer: int, position: int) -> Floats:
        """[heads, key, value] after the token; -1 is the empty state before the first one."""
        position = check_whole("The position", position, -1, len(self.ids) - 1)
        return kda_replay.state_after(self.kda(layer), position)

    def held(
        self, layer: int, head: int, rows: Positions = None, columns: Positions = None
    ) -> Floats:
        """[rows, columns]: how much of each column's token the state holds after each row's."""
        kda, head = self.kda(layer), check_head(self.config, layer, head)
        row_span, row_pick = self._positions(rows)
        column_span, column_pick = self._positions(columns)
        picked: Floats = kda_replay.held(kda, head, row_span, column_span)[row_pick][
            ..., column_pick
        ]
        return picked

    def routing(self, layer: int) -> Routing:
        moe = self._group(f"layers.{check_layer(self.config, layer, 'MoE')}.moe.")
        order = np.argsort(-moe["weights"], axis=-1, kind="stable")
        experts, weights = (np.take_along_axis(moe[x], order, -1) for x in ("experts", "weights"))
        return Routing(experts, weights, moe["scores"], moe["bias"])

    def depth(self, layer: int, part: Part) -> Floats:
        """[T, sources]: the AttnRes weights of the read that feeds this part of the layer."""
        layer = check_layer(self.config, layer)
        if part not in ("attention", "mlp"):
            raise InputError(f"The part must be attention or mlp, not {part!r:.40}.")
        if (layer, part) == (0, "attention"):
            raise InputError("Layer 0's attention has no depth read: it takes the embedding alone.")
        return self._arrays[f"layers.{layer}.depth.{part}.weights"]

    def output_depth(self) -> Floats:
        return self._arrays["output.depth.weights"]

    def save(self, target: file.Target) -> None:
        """Write one file that `load_trace` opens without the model."""
        file.write(target, self.file_pieces())

    def file_pieces(self) -> Pieces:
        ran = self.config, self.tokenizer, self.runtime, self.edits, self.variant
        return file.pieces((self.ids, self._arrays, *ran))

    def _group(self, prefix: str) -> dict[str, NDArray[Any]]:
        if prefix not in self._groups:
            names = [name for name in self._arrays if name.startswith(prefix)]
            self._groups[prefix] = {name[len(prefix) :]: self._arrays[name] for name in names}
        return self._groups[prefix]

    def _position(self, position: Any) -> int:
        count = len(self.ids)
        return check_whole("The position", position, -count, count - 1) % count

    def _positions(self, positions: Positions) -> tuple[slice, Any]:
        """The unbroken span that covers the positions, and the index that picks them from it."""
        if positions is None or isinstance(positions, slice):
            positions = range(len(self.ids))[positions or slice(None)]
            if positions and positions.step == 1:
                return slice(positions.start, positions.stop), slice(None)
        if not isinstance(positions, Sequence | np.ndarray):
            position = self._position(positions)
            return slice(position, position + 1), 0
        listed = np.array([self._position(position) for position in positions], np.int64)
        first, last = (int(listed.min()), int(listed.max())) if len(listed) else (0, 0)
        return slice(first, last + 1), listed - first


def load_trace(source: file.Target) -> Trace:
    """Open a file that `Trace.save` wrote."""
    return Trace(*file.read(source))


def _softmax_weights(mla: MlaVectors, heads: slice, rows: slice, columns: slice) -> Floats:
    end = max(rows.stop, columns.stop)
    queries, keys = mla.queries[rows, heads], mla.keys[:end, heads]
    scores = (queries.swapaxes(0, 1) * np.float32(mla.scale)) @ keys.transpose(1, 2, 0)
    future = np.arange(end) > np.arange(rows.start, rows.stop)[:, None]
    np.copyto(scores, -np.inf, where=future)
    return softmax(scores)[..., columns]
