"""The draft: one layer like the backbone's, which guesses the token after next."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from k3x.config import Config
from k3x.model.call import Call
from k3x.model.feed_forward import Moe
from k3x.model.mla import Mla
from k3x.model.weights import fp32_weight, matrix
from k3x_kernels import Ops, TorchOps

EXPERTS, TOP_K = 8, 2


class Draft(nn.Module):
    """Gated MLA and LatentMoE, in fp32. It borrows the target's embedding and head.

    A feature stands for the text up to one token. From that and the next token's embedding, the
    layer makes the next feature, so it can go on from its own output.
    """

    no_gain: Tensor

    def __init__(self, target: Config) -> None:
        super().__init__()
        config = replace(target, num_experts=EXPERTS, top_k=TOP_K)
        d, self.eps = config.hidden_size, config.eps
        self.fusion = matrix(d, 3 * d, dtype=torch.float32)
        self.feature_norm, self.embedding_norm = fp32_weight(d), fp32_weight(d)
        self.join = matrix(d, 2 * d, dtype=torch.float32)
        self.attention_norm = fp32_weight(d)
        self.attention = Mla(config, config.num_layers, torch.float32)
        self.mlp_norm = fp32_weight(d)
        self.mlp = Moe(config, config.num_layers, torch.float32)
        self.out_norm = fp32_weight(d)
        self.register_buffer("no_gain", torch.ones(d), persistent=False)
        self._initialise()

    def call(self, ops: Ops) -> Call:
        """Beside a target on `ops`. The draft is too small to repay compiling GPU kernels for."""
        return Call(ops if self.fusion.is_cpu else TorchOps())

    def fuse(self, sums: Sequence[Tensor], call: Call) -> Tensor:
        """The target's features, from `block_sums`: an early, a late and the last AttnRes block."""
        blocks = sums[1:]
        chosen = blocks[0], blocks[-2:][0], blocks[-1]
        normed = [call.ops.rms_norm(each.float(), self.no_gain, self.eps) for each in chosen]
        return call.ops.linear(torch.cat(normed, -1), self.fusion)

    def forward(
        self,
        features: Tensor,
        next_embeddings: Tensor,
        call: Call,
        latents: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The next features, and MLA's cache with these positions added."""
        norm, eps = call.ops.rms_norm, self.eps
        embeddings = norm(next_embeddings.float(), self.embedding_norm, eps)
        joined = torch.cat([norm(features, self.feature_norm, eps), embeddings], -1)
        x = call.ops.linear(joined, self.join)
        update, after = self.attention(norm(x, self.attention_norm, eps), call, latents, mask)
        x = call.wanted(self.attention.layer, x) + update
        return x + self.mlp(norm(x, self.mlp_norm, eps), call), after

    def read_out(self, features: Tensor, call: Call) -> Tensor:
        """What the target's head reads."""
        return call.ops.rms_norm(features, self.out_norm, self.eps)

    @torch.no_grad()
    def _initialise(self) -> None:
        for name, weight in self.named_parameters():
            if name.endswith("norm"):
                weight.fill_(1)
            else:
                weight.normal_(0, 0.02)
        self.mlp.bias.zero_()
        # [0 0 I]: at first the layer sees only the last block, which it is pre-trained on.
        d = len(self.fusion)
        self.fusion.zero_()[:, -d:] = torch.eye(d)
