"""Gated Multi-head Latent Attention: softmax attention that caches one small latent a token."""

import torch
from torch import Tensor, nn

from k3x.config import Config
from k3x.model.call import Call
from k3x.model.weights import fp32_weight, matrix

INNER_EPS = 1e-6  # the release's two inner norms ignore the config's ε


class Mla(nn.Module):
    def __init__(self, config: Config, layer: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.layer = config, layer
        self.name = f"layers.{layer}.mla"
        c, d, heads = config, config.hidden_size, config.mla_heads
        self.scale: float = (c.qk_head_dim + c.shared_key_dim) ** -0.5
        # One matmul makes the query's latent, the key-value latent, the shared key and the gate.
        self.widths = [c.q_rank, c.kv_rank, c.shared_key_dim, heads * c.v_head_dim]
        self.project_in = matrix(sum(self.widths), d, dtype=dtype)
        self.query_norm = fp32_weight(c.q_rank)
        self.query_up = matrix(heads * (c.qk_head_dim + c.shared_key_dim), c.q_rank, dtype=dtype)
        self.latent_norm = fp32_weight(c.kv_rank)
        self.latent_up = matrix(heads * (c.qk_head_dim + c.v_head_dim), c.kv_rank, dtype=dtype)
        self.project_out = matrix(d, heads * c.v_head_dim, dtype=dtype)

    def forward(
        self, x: Tensor, call: Call, cached: Tensor | None, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`mask` [new, cached + new] says what each token may read, if not all before it."""
        ops, heads = call.ops, self.config.mla_heads
        (wide,) = ops.project(x, self.project_in)
        query, latent, shared_key, gate = wide.split(self.widths, -1)
        query, gate = call.wanted(self.layer, query), call.wanted(self.layer, gate)
        queries = ops.normed_project(query, self.query_norm, INNER_EPS, self.query_up)
        queries, gate = queries.unflatten(-1, (heads, -1)), gate.unflatten(-1, (heads, -1))
        latents = torch.cat([ops.rms_norm(latent, self.latent_norm, INNER_EPS), shared_key], -1)
        queries = call.tap(f"{self.name}.queries", queries)
        latents = call.tap(f"{self.name}.latents", latents)
        if cached is not None and call.position is not None:
            latents = cached.index_copy_(1, call.position, latents)
        elif cached is not None:
            latents = torch.cat([cached, latents], 1)
        rebuilt = f"{self.name}.keys", f"{self.name}.values"
        if queries.shape[1] <= ops.step_tokens and mask is None and not call.is_tapped(*rebuilt):
            # Decoding moves the query into the latent space, and rebuilds no key or value.
            position = None if call.position is None else call.position[-queries.shape[1] :]
            output = ops.mla_step(queries, latents, self.latent_up, gate, position)
        else:
            output = gate.sigmoid() * self._attend_expanded(queries, latents, call, mask)
        output = call.tap(f"layers.{self.layer}.attention.heads", output)
        (update,) = ops.project(output.flatten(2), self.project_out)
        return update, latents

    def _attend_expanded(
        self, queries: Tensor, latents: Tensor, call: Call, mask: Tensor | None
    ) -> Tensor:
        """Prefill: rebuild every head's keys and values from the latents."""
        c = self.config
        latent, shared_key = latents.split([c.kv_rank, c.shared_key_dim], -1)
        expanded = call.ops.linear(latent, self.latent_up).unflatten(-1, (c.mla_heads, -1))
        own_keys, values = expanded.split([c.qk_head_dim, c.v_head_dim], -1)
        keys = torch.cat([own_keys, shared_key[:, :, None].expand(-1, -1, c.mla_heads, -1)], -1)
        keys, values = call.tap(f"{self.name}.keys", keys), call.tap(f"{self.name}.values", values)
        return call.ops.attend(queries, keys, values, self.scale, mask)
