"""Everything that defines a run of post-training."""

import math
from dataclasses import dataclass

from k3x.errors import InputError
from k3x.training.recipe import Recipe

# K3's length rule: thinking longer than this many times a problem's budget earns −1.
ALLOWANCE = {"max": 2.0, "high": 0.7, "low": 0.2}
REPLY_TOKENS = 160  # room for the longest reply that the data holds
GROUP = 8  # rollouts a problem
ENGLISH_WEIGHT = 0.5  # of a token of the base's own text, against one of a reply


def english_rows(rows: int) -> int:
    """The last eighth of a batch's rows are the base's own text."""
    return max(1, rows // 8)


@dataclass(frozen=True)
class ChatRecipe:
    seed: int = 0
    # SFT ends after `steps` if that is given, and otherwise after `seconds`.
    steps: int | None = None
    seconds: float = Recipe.seconds
    rows: int = Recipe.rows
    length: int = Recipe.length
    sft_rate: float = 0.001
    rounds: int = 12  # of RL for each specialist; MOPD has twice as many
    rollouts: int = 256  # a round
    policy_rate: float = 0.00015  # in the first round, and falling to nothing
    reward_clip: float = 3.0  # MOPD's limit on a token's reward
    tower_steps: int = 5000  # before SFT
    draft_steps: int = 200  # in each of its two stages
    english_samples: int = 24_576

    def __post_init__(self) -> None:
        if self.rows < 2 or self.length < REPLY_TOKENS + 96:
            raise InputError(
                f"The chat variant needs at least 2 rows of {REPLY_TOKENS + 96} tokens."
            )
        if self.rollouts % GROUP:
            raise InputError(f"The rollouts must be a multiple of {GROUP}, the size of a group.")

    def progress(self, step: int, seconds: float) -> float:
        return seconds / self.seconds if self.steps is None else step / self.steps

    def rate(self, step: int, progress: float) -> float:
        """SFT's: a linear warm-up, and a cosine down to 2% of the peak."""
        cosine = 0.02 + 0.98 * (1 + math.cos(math.pi * progress)) / 2
        return self.sft_rate * min(1, (step + 1) / 50) * cosine

    def shape(self, long: bool) -> tuple[int, int]:
        """A long step has as many tokens in fewer rows, so that long conversations work too."""
        factor = math.gcd(4, self.rows // 2) if long and self.rows % 2 == 0 else 1
        return self.rows // factor, self.length * factor

    @property
    def pictures(self) -> int:
        """The most that a step can hold."""
        return self.rows
