"""The feed-forward half of a layer: a dense SiTU-GLU MLP, or Stable LatentMoE."""

import torch
from torch import Tensor, nn

from k3x.config import Config
from k3x.edits import DropRouterBias, SilenceExpert, SilenceShared, TopK
from k3x.model.call import Call
from k3x.model.weights import matrix, precise


class Mlp(nn.Module):
    def __init__(self, config: Config, width: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.config = config
        self.gate_up = matrix(2 * width, config.hidden_size, dtype=dtype)
        self.down = matrix(config.hidden_size, width, dtype=dtype)

    def forward(self, x: Tensor, call: Call) -> Tensor:
        gate, up = call.ops.project(x, self.gate_up)[0].chunk(2, -1)
        return call.ops.situ_project(gate, up, self.config.gate_cap, self.config.up_cap, self.down)


class Moe(nn.Module):
    """Routed experts work in a narrow latent; the router and shared experts see the full width."""

    bias: Tensor

    def __init__(self, config: Config, layer: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.layer = config, layer
        c, d = config, config.hidden_size
        self.router = precise(c.num_experts, d)
        self.register_buffer("bias", torch.empty(c.num_experts, dtype=torch.float32))
        self.latent_down = matrix(c.latent_size, d, dtype=dtype)
        self.expert_gate_up = matrix(c.num_experts, 2 * c.expert_size, c.latent_size, dtype=dtype)
        self.expert_down = matrix(c.num_experts, c.latent_size, c.expert_size, dtype=dtype)
        self.latent_norm = precise(c.latent_size)
        self.latent_up = matrix(d, c.latent_size, dtype=dtype)
        self.shared = Mlp(config, c.shared_size, dtype) if c.num_shared else None

    def forward(self, x: Tensor, call: Call) -> Tensor:
        c, ops = self.config, call.ops
        logits, latent = ops.project(x, self.router, self.latent_down)
        routed = latent.flatten(0, 1), *self._route(logits, call)
        mixed = ops.experts(*routed, self.expert_gate_up, self.expert_down, c.gate_cap, c.up_cap)
        shared = None
        if self.shared is not None and not call.edits_of(SilenceShared, self.layer):
            shared = self.shared(x, call)
        return ops.normed_project(
            mixed.view_as(latent), self.latent_norm, c.eps, self.latent_up, add=shared
        )

    def store_experts_by_column(self) -> None:
        """Same shapes and values, in the order that a CPU multiplies a few rows by fastest."""
        for weight in self.expert_gate_up, self.expert_down:
            weight.data = weight.mT.contiguous().mT

    def _route(self, logits: Tensor, call: Call) -> tuple[Tensor, Tensor]:
        c = self.config
        top_k = [c.top_k, *(edit.k for edit in call.edits_of(TopK, self.layer))][-1]
        dropped = call.edits_of(DropRouterBias, self.layer)
        bias = torch.zeros_like(self.bias) if dropped else self.bias
        experts, weights, scores = call.ops.route(
            logits.flatten(0, 1), bias, top_k, c.renormalize, c.routed_scale
        )
        for edit in call.edits_of(SilenceExpert, self.layer):
            weights = weights.masked_fill(experts == edit.expert, 0)
        if call.recorder is not None:
            shape = (*logits.shape[:2], -1)
            call.record(
                f"layers.{self.layer}.moe",
                experts=experts.view(shape),
                weights=weights.view(shape),
                scores=scores.view(shape),
            )
        return experts, weights
