"""Kimi Delta Attention: a fixed-size memory per head that decays, and that each token corrects."""

import math

import torch
from torch import Tensor, nn

from k3x.config import Config
from k3x.edits import NoDelta, ScaleDecay, WipeState
from k3x.model.call import Call
from k3x.model.state import KdaState
from k3x.model.weights import matrix, precise
from k3x_kernels.kda.limits import Gates


class Kda(nn.Module):
    def __init__(self, config: Config, layer: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.layer = config, layer
        d, width, heads, dim = (
            config.hidden_size,
            config.kda_width,
            config.kda_heads,
            config.kda_head_dim,
        )
        # One matmul makes q, k and v, the output gate and the decay's low-rank input.
        self.widths = [3 * width, width, dim]
        self.project_in = matrix(sum(self.widths), d, dtype=dtype)
        # Kept apart: with so few rows it would leave the wide matmul's output unaligned.
        self.project_beta = matrix(heads, d, dtype=dtype)
        self.conv = precise(3 * width, config.conv_size)
        self.decay_up = matrix(width, dim, dtype=dtype)
        self.decay_bias = precise(width)
        self.a_log = precise(heads)
        self.out_norm = precise(dim)
        self.project_out = matrix(d, width, dtype=dtype)

    def forward(
        self, x: Tensor, call: Call, state: KdaState | None, start: int
    ) -> tuple[Tensor, KdaState]:
        c, ops = self.config, call.ops
        state = state or self.empty_state(x)
        by_head = (c.kda_heads, c.kda_head_dim)
        wide, beta = ops.project(x, self.project_in, self.project_beta)
        qkv, gate, decay = wide.split(self.widths, -1)
        gate = gate.unflatten(-1, by_head)
        (decay,) = ops.project(decay, self.decay_up)
        raw = qkv, decay.unflatten(-1, by_head), beta, self.conv, state.window
        gates = Gates(self.a_log, self.decay_bias, c.gate_lower_bound)
        if x.shape[1] == 1 and call.recorder is None and not call.edits:
            # Nothing looks inside this step, so a GPU runs all of the other branch as one kernel.
            output, window, memory = ops.kda_step(
                *raw, gates, state.memory, gate, self.out_norm, c.eps
            )
        else:
            q, k, v, log_decay, beta, window = ops.kda_inputs(*raw, *gates)
            for edit in call.edits_of(ScaleDecay, self.layer):
                log_decay = (log_decay * edit.factor).clamp(min=c.gate_lower_bound)
            output, memory = self._remember((q, k, v, log_decay, beta), state.memory, call, start)
            output = ops.gated_norm(output, gate, self.out_norm, c.eps)
            output = call.silence_heads(output, self.layer)
        (update,) = ops.project(output.flatten(2), self.project_out)
        return update, KdaState(memory, window)

    def empty_state(self, x: Tensor) -> KdaState:
        c, batch = self.config, x.shape[0]
        shape = (batch, c.kda_heads, c.kda_head_dim, c.kda_head_dim)
        return KdaState(
            x.new_zeros(shape, dtype=torch.float32),
            x.new_zeros(batch, c.conv_size - 1, 3 * c.kda_width),
        )

    def _remember(
        self, inputs: tuple[Tensor, ...], memory: Tensor, call: Call, start: int
    ) -> tuple[Tensor, Tensor]:
        """Run the recurrence, starting again from zero wherever an edit wipes the memory."""
        q, k, v, log_decay, beta = inputs
        length, delta = q.shape[1], not call.edits_of(NoDelta, self.layer)
        asked = {edit.position - start for edit in call.edits_of(WipeState, self.layer)}
        wipes = sorted(position for position in asked if 0 <= position < length)
        if wipes:
            outputs = []
            firsts = sorted({0, *wipes})
            for first, end in zip(firsts, [*firsts[1:], length], strict=True):
                memory = torch.zeros_like(memory) if first in wipes else memory
                q_, k_, v_, g_, beta_ = (each[:, first:end].contiguous() for each in inputs)
                output, memory = call.ops.kda(q_, k_, v_, g_, beta_, memory, delta)
                outputs.append(output)
            output = torch.cat(outputs, 1)
            log_decay = log_decay.clone()
            log_decay[:, wipes] = -math.inf  # so that a replay of the record wipes it too
        else:
            output, memory = call.ops.kda(q, k, v, log_decay, beta, memory, delta)
        call.record(f"layers.{self.layer}.kda", q=q, k=k, v=v, log_decay=log_decay, beta=beta)
        return output, memory
