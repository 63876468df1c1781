"""Keeps the variant's English from fading: on the base's own text, it imitates the base."""

import torch
from torch import Tensor

from k3x.chat.format.vocabulary import ADDED_TOKENS
from k3x.chat.weights import Variant
from k3x.model.call import Call
from k3x_kernels.selection import select_sampling_ops


class Keeper:
    """The target is the base's whole distribution, and not the token that was drawn from it.

    Both pull the same way on average. But a drawn token is noise, and the replies' loss is so
    small that this noise would be most of every gradient.
    """

    def __init__(self, untrained: Variant) -> None:
        self._base, tokenizer = untrained.model, untrained.tokenizer
        head = self._base.head
        self._call = Call(select_sampling_ops(head.device, head.dtype))
        self._known = len(head) - ADDED_TOKENS
        spelled = (tokenizer.decode([token]) for token in range(tokenizer.size))
        self._respelled = torch.ones(len(head), dtype=torch.bool, device=head.device)
        self._respelled[: tokenizer.size] = torch.tensor([s == " " or s.isdigit() for s in spelled])
        self._respelled[self._known :] = True

    @torch.no_grad()
    def targets(self, ids: Tensor) -> Tensor:
        """A distribution for each token after the first: [rows, tokens - 1, vocabulary]."""
        logits = self._base.logits(self._base(ids[:, :-1].contiguous(), self._call)[0])
        logits[..., self._known :] = -torch.inf
        # The base spells numbers and the added words otherwise, so those are learned as written.
        written = torch.zeros_like(logits).scatter_(-1, ids[:, 1:, None], 1.0)
        return torch.where(self._respelled[ids[:, 1:], None], written, logits.softmax(-1))
