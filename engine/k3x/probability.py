"""From logits to probabilities, losses and sampled tokens."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from k3x.errors import check_number, check_whole

Floats = NDArray[np.floating[Any]]
_BLOCK = 128
_ROUNDING = 1e-5  # more than a sum of weights is off by in float32
_COLDEST = 1e-30  # as good as any lower temperature, and no logit divided by it overflows


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights


def top_probability(logits: Floats) -> float:
    return 1 / float(np.exp(logits - logits.max()).sum())


def cross_entropy(logits: Floats, targets: list[int]) -> Floats:
    """Each row's surprise at its target, in nats."""
    shifted = logits - logits.max(-1, keepdims=True)
    losses: Floats = np.log(np.exp(shifted).sum(-1)) - shifted[np.arange(len(targets)), targets]
    return losses


def seeded(seed: int | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else check_whole("The seed", seed, 0))


@dataclass(frozen=True)
class Sampler:
    """Temperature first, then the `top_k` likeliest (0 keeps all), then the nucleus `top_p`."""

    temperature: float = 0.8
    top_k: int = 0
    top_p: float = 0.95

    def __post_init__(self) -> None:
        check_number("The temperature", self.temperature, 0)
        check_whole("Top-k", self.top_k, 0)
        check_number("Top-p", self.top_p, 0, 1)

    def probabilities(self, logits: Floats) -> Floats:
        tokens, _ = self._candidates(logits)
        weights = self._weights(logits.take(tokens), logits.max(), np.float64)
        result = np.zeros(len(logits))
        result[tokens] = weights / weights.sum()
        return result

    def draw(self, logits: Floats, random: np.random.Generator) -> int:
        tokens, weights = self._candidates(logits)
        return int(tokens[quantile(weights, random.random())])

    def _candidates(self, logits: Floats) -> tuple[NDArray[np.intp], Floats]:
        """The tokens that can be drawn, and their weights. Of equals, the lowest ids are kept."""
        best = logits.argmax()
        if self.temperature == 0:
            return np.array([best]), np.ones(1)
        weights, near, rest = self._weights(logits, logits[best]), logits, 0.0
        if not self.top_k:
            total = float(weights.sum())
            if self.top_p * total < 1 - _ROUNDING:  # the likeliest token fills the nucleus
                return np.array([best]), np.ones(1)
            # All lighter tokens together weigh less than the nucleus leaves out.
            is_heavy = weights > (1 - self.top_p) * total / (len(weights) + 1)
            if 4 * np.count_nonzero(is_heavy) < len(weights):  # or picking them out would not pay
                near, rest = logits.compress(is_heavy), float((weights * ~is_heavy).sum())
        # Sorting the values alone is several times as fast as ranking the tokens.
        ranked = np.sort(near)[::-1][: self.top_k or None]
        falling = self._weights(ranked, logits[best]).astype(np.float64)
        last = quantile(falling, self.top_p * (1 + rest / falling.sum()), "left")
        (tokens,) = (logits >= ranked[last]).nonzero()
        if spare := len(tokens) - last - 1:
            (tied,) = (logits[tokens] == ranked[last]).nonzero()
            tokens = np.delete(tokens, tied[-spare:])
        return tokens, weights.take(tokens).astype(np.float64)

    def _weights(
        self, logits: Floats, largest: float, dtype: type[np.floating[Any]] = np.float32
    ) -> Floats:
        """Float32 is several times as quick, and enough for a draw, though not for running sums."""
        weights: Floats = np.subtract(logits, largest, dtype=dtype)
        weights *= 1 / max(self.temperature, _COLDEST)
        return np.exp(weights, out=weights)


def quantile(weights: Floats, share: float, side: Literal["left", "right"] = "right") -> int:
    """Where the running sum passes this share of the total, or on the left side reaches it.

    A running sum cannot be vectorised, so it is taken over blocks, and then within one.
    """
    if len(weights) == 1:
        return 0
    ends = np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK)).cumsum()
    goal = share * ends[-1]
    block = int(ends[:-1].searchsorted(goal, side))
    running = weights[block * _BLOCK :][:_BLOCK].cumsum() + (ends[block - 1] if block else 0)
    return block * _BLOCK + int(running[:-1].searchsorted(goal, side))
