"""The backbone: embed, run the layers with Block AttnRes between them, predict."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from k3x.config import Config
from k3x.model.attnres import DepthRead
from k3x.model.call import Call
from k3x.model.feed_forward import Mlp, Moe
from k3x.model.kda import Kda
from k3x.model.mla import Mla
from k3x.model.state import ModelState
from k3x.model.weights import matrix
from k3x_kernels import Ops


class Layer(nn.Module):
    def __init__(self, config: Config, index: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.index = index
        self.starts_block = index % config.attnres_block == 0
        self.attention_read = DepthRead(config, f"layers.{index}.depth.attention")
        self.attention = (Mla if config.is_mla(index) else Kda)(config, index, dtype)
        self.mlp_read = DepthRead(config, f"layers.{index}.depth.mlp")
        self.mlp = (
            Moe(config, index, dtype)
            if config.is_moe(index)
            else Mlp(config, config.dense_size, dtype)
        )

    def forward(
        self, sources: list[Tensor], call: Call, before: ModelState, after: ModelState
    ) -> list[Tensor]:
        """`sources` are the embedding, the finished AttnRes blocks and last the running sum."""
        i, name = self.index, f"layers.{self.index}"
        x = call.tap(f"{name}.attention.input", self.attention_read(sources, call))
        if isinstance(self.attention, Mla):
            update, after.latents[i] = self.attention(x, call, before.latents.get(i))
        else:
            update, after.kda[i] = self.attention(x, call, before.kda.get(i), before.length)
        update = call.tap(f"{name}.attention.output", call.wanted(i, update))
        sources = [call.wanted(i, source) for source in sources]
        # A read only feeds its sub-layer: what is written goes to the running sum alone.
        finished = sources if self.starts_block else sources[:-1]
        running = update if self.starts_block else sources[-1] + update

        x = call.tap(f"{name}.mlp.input", self.mlp_read([*finished, running], call))
        update = call.tap(f"{name}.mlp.output", self.mlp(x, call))
        return [*finished, call.tap(f"{name}.running_sum", running + update)]


class K3Model(nn.Module):
    def __init__(self, config: Config, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.config = config
        self.embedding = matrix(config.vocab_size, config.hidden_size, dtype=dtype)
        self.layers = nn.ModuleList(Layer(config, i, dtype) for i in range(config.num_layers))
        self.output_read = DepthRead(config, "output.depth")
        self.head = matrix(config.vocab_size, config.hidden_size, dtype=dtype)

    def forward(
        self, inputs: Tensor, call: Call, state: ModelState | None = None
    ) -> tuple[Tensor, ModelState]:
        """From ids [batch, tokens] or their embeddings to what the head reads, [.., hidden]."""
        sums, state = self.block_sums(inputs, call, state)
        return self.read_out(sums, call), state

    def embed(self, ids: Tensor) -> Tensor:
        return embedding(ids, self.embedding)

    def block_sums(
        self, inputs: Tensor, call: Call, state: ModelState | None = None
    ) -> tuple[list[Tensor], ModelState]:
        """Run the layers: the embedding, and then what each AttnRes block wrote."""
        before = state or ModelState()
        after = ModelState(before.length + inputs.shape[1])
        embedded = inputs if inputs.is_floating_point() else self.embed(inputs)
        sources = [call.tap("input.embedding", embedded)]
        for layer in self.layers:
            sources = layer(sources, call, before, after)
        return sources, after

    def read_out(self, sums: list[Tensor], call: Call) -> Tensor:
        return call.tap("output.hidden", self.output_read(sums, call))

    def logits(self, hidden: Tensor, ops: Ops | None = None) -> Tensor:
        """In fp32, because bf16 has too few digits to rank close tokens."""
        return (ops or Ops).linear(hidden.float(), self.head.float())

    def moe(self, layer: int) -> Moe:
        mlp = self.layers[layer].mlp
        assert isinstance(mlp, Moe)
        return mlp
