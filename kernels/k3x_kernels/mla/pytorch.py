"""Absorption: move the query into the latent space, and never rebuild a key or a value."""

import torch
from torch import Tensor

from k3x_kernels.precision import widen


def mla_step(
    queries: Tensor, latents: Tensor, latent_up: Tensor, gate: Tensor, position: Tensor | None
) -> Tensor:
    heads, value_dim = gate.shape[2:]
    by_head = latent_up.unflatten(0, (heads, -1))
    key_up, value_up = by_head[:, :-value_dim], by_head[:, -value_dim:]
    _, own_dim, rank = key_up.shape
    seen = latents if position is None else latents[:, : int(position) + 1]
    own, shared = queries[:, 0, :, :own_dim], queries[:, 0, :, own_dim:]
    absorbed = torch.cat([(own.transpose(0, 1) @ key_up).transpose(0, 1), shared], -1)
    weights = (widen(absorbed @ seen.mT) * queries.shape[-1] ** -0.5).softmax(-1)
    mixed = weights.to(seen.dtype) @ seen[..., :rank]
    output: Tensor = (mixed.transpose(0, 1) @ value_up.mT).transpose(0, 1)
    return output[:, None] * gate.sigmoid()
