"""One step of learning, which serves every stage: a cross-entropy with a weight on each token.

The weight is the loss mask for SFT, the advantage for RL, and the clipped log-ratio for MOPD.
"""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear, pad

from k3x.chat.weights import Variant, is_rounded, learned_weights, new_variant
from k3x.model.call import Call
from k3x.post_training.batches import Batch
from k3x.post_training.keeper import Keeper
from k3x.post_training.recipe import ChatRecipe, english_rows
from k3x.training.optimiser import Optimiser, copy_all
from k3x_kernels import TorchOps, mxfp4

_TOWER_RATE = 0.3  # of the backbone's


class _DifferenceOptimiser(Optimiser):
    """The working model is always the base plus the difference as it will be stored: QAT."""

    @cached_property
    def _layout(self) -> tuple[Tensor, Tensor]:
        """The base, which the master is at first, and which of its weights are rounded."""
        rounded = torch.zeros_like(self.weights, dtype=torch.bool)
        for name, (full, _) in self.pairs.items():
            _like(full, rounded).fill_(is_rounded(name, full))
        return self.weights.clone(), rounded

    @torch.no_grad()
    def publish(self) -> None:
        base, rounded = self._layout
        difference = self.weights - base
        stored = base + torch.where(rounded, self.round_to_grid(difference), difference)
        copy_all([(copy, _like(full, stored)) for full, copy in self.pairs.values()])


def _like(weight: Tensor, flat: Tensor) -> Tensor:
    return flat.as_strided(weight.shape, weight.stride(), weight.storage_offset())


def _token_losses(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits.float(), targets, reduction="none")


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)


class Learner:
    def __init__(self, base: Path, recipe: ChatRecipe, device: torch.device) -> None:
        self.recipe, self.device = recipe, device
        self._call, dtype = Call(TorchOps()), torch.float32
        self._losses: Callable[[Tensor, Tensor], Tensor] = _token_losses
        if device.type == "cuda":
            from k3x.training.gpu_ops import GpuTrainingOps, compiled

            torch.set_float32_matmul_precision("high")
            self._call, dtype = Call(GpuTrainingOps()), torch.bfloat16
            self._losses = compiled(_token_losses)
        self.variant = new_variant(base, dtype).to(device)
        self._keeper = Keeper(new_variant(base, dtype).to(device))
        self.master = new_variant(base).model.to(device)
        for model in self.master, self.variant.model:
            for weight in learned_weights(model).values():
                weight.requires_grad_()
        self.optimiser = _DifferenceOptimiser(
            self.master, self.variant.model, 0.0, mxfp4.round_to_grid
        )
        self._tower_rate = torch.zeros((), device=device)
        self._tower_optimiser = torch.optim.AdamW(
            self.variant.tower.parameters(),
            self._tower_rate,
            (0.9, 0.95),
            weight_decay=0.0,
            fused=True,
            capturable=device.type == "cuda",
        )
        self._graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}
        self._seed_new_tokens()

    def step(self, batch: Batch, rate: float) -> Tensor:
        """Returns the mean loss on the replies, and that on the base's own text."""
        self.optimiser.rate.fill_(rate)
        self._tower_rate.fill_(rate * _TOWER_RATE)
        if batch.ids.shape not in self._graphs:
            return self._step(*self.tensors(batch))
        graph, inputs, measures = self._graphs[batch.ids.shape]
        for target, array in zip(inputs, batch, strict=True):
            target.copy_(torch.from_numpy(array))
        graph.replay()
        return measures.clone()

    def tensors(self, batch: Batch) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in batch]

    def embed(self, ids: Tensor, patches: Tensor, grids: Tensor, places: Tensor) -> Tensor:
        """The embeddings, with the pictures' vectors in the places of their pads."""
        on_gpu = self.device.type == "cuda"
        with torch.autocast(self.device.type, torch.bfloat16, on_gpu, cache_enabled=False):
            vectors = self.variant.tower(patches, grids).flatten(0, 1)
        rows = pad(self.variant.model.embed(ids).flatten(0, 1), (0, 0, 0, 1))
        return rows.index_copy(0, places, vectors.to(rows.dtype))[:-1].view(*ids.shape, -1)

    def snapshot(self) -> dict[str, Tensor]:
        """The unrounded weights. A stage's small steps would never move rounded ones."""
        named = {"weights": self.optimiser.weights} | self.variant.tower.state_dict(prefix="tower.")
        return {name: tensor.to("cpu", copy=True) for name, tensor in named.items()}

    @torch.no_grad()
    def restore(self, snapshot: dict[str, Tensor]) -> None:
        """Go back to a snapshot, with no momentum."""
        tower_state = [t for each in self._tower_optimiser.state.values() for t in each.values()]
        for tensor in [*self.optimiser.state.values(), *tower_state]:
            tensor.zero_()
        self.optimiser.weights.copy_(snapshot["weights"])
        for name, weight in self.variant.tower.state_dict(prefix="tower.").items():
            weight.copy_(snapshot[name])
        self.optimiser.publish()

    def exported(self) -> Variant:
        """In fp32 and unrounded, so that storing it rounds exactly as training did."""
        return Variant(self.master, self.variant.tokenizer, self.variant.tower, self.variant.draft)

    def compile(self) -> None:
        """On a GPU, compile the kernels and capture each shape's step as a CUDA graph."""
        if self.device.type != "cuda":
            return
        before, recipe = self.snapshot(), self.recipe
        shapes = dict.fromkeys(recipe.shape(long) for long in (False, True))
        batches = [self.tensors(Batch.empty(*shape, recipe.pictures)) for shape in shapes]
        side, pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for inputs in batches * 2:
                inputs[0].random_(self.master.config.vocab_size)
                self._step(*inputs)
        for inputs in batches:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, pool=pool, stream=side):
                self._graphs[tuple(inputs[0].shape)] = (graph, inputs, self._step(*inputs))
        torch.cuda.synchronize()
        self.restore(before)

    def _step(self, ids: Tensor, weights: Tensor, *pictures: Tensor) -> Tensor:
        model, tower = self.variant.model, self.variant.tower
        hidden, _ = model(self.embed(ids[:, :-1], *pictures), self._call)
        talk = len(ids) - english_rows(len(ids))
        logits = linear(hidden[:talk].flatten(0, 1), model.head)
        replies = self._losses(logits, ids[:talk, 1:].flatten()).view(talk, -1)
        english = linear(hidden[talk:], model.head).float().log_softmax(-1)
        imitation = -(english * self._keeper.targets(ids[talk:])).sum(-1)
        (torch.cat([replies, imitation]) * weights).mean().backward()
        self.optimiser.step()
        torch.nn.utils.clip_grad_norm_(tower.parameters(), 1)
        self._tower_optimiser.step()
        model.zero_grad()
        tower.zero_grad()
        surprise = -english.detach().gather(-1, ids[talk:, 1:, None])[..., 0]
        means = _mean(replies.detach(), weights[:talk] == 1), _mean(surprise, weights[talk:] > 0)
        return torch.stack(means)

    @torch.no_grad()
    def _seed_new_tokens(self) -> None:
        """New rows start as random words that are of average likelihood."""
        embedding, head = self.master.embedding, self.master.head
        new = ~embedding.any(1)
        embedding[new] = embedding[~new].std() * torch.randn_like(embedding[new])
        head[new] = head[~new].mean(0)
        self.optimiser.publish()
