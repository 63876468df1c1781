"""Chapter 13: four ways to balance a router, with the model's routing and the trainer's rule.

Torch is imported by the functions that need it, so that the rest can be used without it.
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from k3x.analysis.load import expert_load
from k3x.probability import Floats, softmax
from k3x.toys.devices import Counts

Method = Literal["none", "auxiliary loss", "fixed step", "quantile"]
TOKENS, EXPERTS, TOP_K = 4096, 64, 4
# The auxiliary loss takes this many times the fixed step as its learning rate, which lets one
# slider take both methods from too slow to too fast.
AUXILIARY_RATE = 1000


def skewed_logits() -> Floats:
    """Router logits [token, expert] in which some experts are liked by nearly every token."""
    generator = np.random.default_rng(0)
    popularity = np.sort(generator.normal(0, 0.8, EXPERTS))[::-1]
    return (generator.standard_normal((TOKENS, EXPERTS)) + popularity).astype(np.float32)


def route(logits: Floats, bias: ArrayLike, top_k: int) -> tuple[Counts, Floats]:
    """The chosen experts [token, k] and the scores [token, expert]."""
    import torch

    from k3x_kernels import TorchOps

    biases = torch.tensor(np.asarray(bias, np.float32))
    experts, _, scores = TorchOps().route(torch.tensor(logits), biases, top_k, True, 1.0)
    return experts.numpy(), scores.numpy()


def next_bias(scores: Floats, bias: Floats, top_k: int) -> Floats:
    """One step of Quantile Balancing."""
    import torch

    from k3x.training.balancing import quantile_bias

    return quantile_bias(torch.tensor(scores), torch.tensor(bias), top_k).numpy()


def race(method: Method, step: float, rounds: int) -> Counts:
    """The loads [round, expert] as one method works on the same skewed batch, from round 0."""
    logits, bias = skewed_logits(), np.zeros(EXPERTS, np.float32)
    history = []
    for _ in range(rounds + 1):
        experts, scores = route(logits, bias, TOP_K)
        loads = expert_load(experts, EXPERTS)
        history.append(loads)
        if method == "auxiliary loss":
            logits = logits - AUXILIARY_RATE * step * auxiliary_gradient(logits, loads)
        elif method == "fixed step":
            bias = (bias + step * np.sign(loads.mean() - loads)).astype(np.float32)
        elif method == "quantile":
            bias = next_bias(scores, bias, TOP_K)
    return np.stack(history)


def auxiliary_gradient(logits: Floats, loads: Counts) -> Floats:
    """The slope of n·Σ f·P in a number added to all of one expert's logits.

    f is each expert's share of the load, and P its mean softmax probability.
    """
    probabilities, shares = softmax(logits), loads / loads.sum()
    slopes = probabilities * (shares - (probabilities @ shares)[:, None])
    return np.asarray(len(loads) * slopes.mean(0), np.float32)


def accepted(loads: Counts, capacity_factor: float) -> Counts:
    """What each expert takes if it turns away all beyond `capacity_factor` fair shares."""
    return np.minimum(loads, int(capacity_factor * loads.mean()))


# The chapter's market: eight tokens' scores for four experts, each token choosing one.
MARKET = np.array(
    [
        [0.60, 0.30, 0.50, 0.10],
        [0.55, 0.30, 0.45, 0.50],
        [0.40, 0.75, 0.50, 0.15],
        [0.95, 0.50, 0.50, 0.30],
        [0.45, 0.80, 0.15, 0.30],
        [0.75, 0.35, 0.50, 0.30],
        [0.55, 0.50, 0.65, 0.30],
        [0.60, 0.45, 0.35, 0.45],
    ],
    np.float32,
)


def market_prices(rounds: int) -> Floats:
    """Minus the bias, at the start and after each round of Quantile Balancing: [round, expert]."""
    biases = [np.zeros(MARKET.shape[1], np.float32)]
    for _ in range(rounds):
        biases.append(next_bias(MARKET, biases[-1], 1))
    return 0 - np.stack(biases)


def market_choices(prices: Floats) -> Counts:
    """Each token buys from the expert whose score most exceeds its price."""
    return np.asarray((MARKET - prices).argmax(-1), np.int64)
