"""How evenly a router spreads tokens over its experts."""

import math
from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from k3x.config import Config
from k3x.edits import Edit, SilenceExpert, SilenceLayer
from k3x.probability import Floats


def expert_load(experts: NDArray[np.int64], num_experts: int) -> NDArray[np.intp]:
    """Tokens per expert, from the choices [T, k]."""
    return np.bincount(experts.ravel(), minlength=num_experts)


@overload
def load_cv(load: NDArray[np.intp]) -> float: ...
@overload
def load_cv(load: NDArray[np.intp], axis: int) -> Floats: ...
def load_cv(load: NDArray[np.intp], axis: int | None = None) -> float | Floats:
    """Standard deviation over mean, of all or along an axis: 0 is perfectly even."""
    cv: Floats = load.std(axis) / load.mean(axis)
    return float(cv) if axis is None else cv


def chance_cv(tokens: int, top_k: int, num_experts: int) -> float:
    """The CV to expect if every token chose at random. Few tokens cannot be spread evenly."""
    return math.sqrt((num_experts / top_k - 1) / tokens)


def silenced_experts(config: Config, edits: Sequence[Edit], layer: int) -> list[int]:
    """The router still chooses them, but nothing that they compute is passed on."""
    own = [edit for edit in edits if edit.applies_to(layer)]
    if any(isinstance(edit, SilenceLayer) and edit.part != "attention" for edit in own):
        return list(range(config.num_experts))
    return sorted(edit.expert for edit in own if isinstance(edit, SilenceExpert))
