"""Learning from the model's own replies: RL for one effort, and MOPD of the specialists."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from k3x.chat.format import EFFORTS, encode
from k3x.model.k3 import K3Model
from k3x.post_training.attempts import Attempt, attempt, summary
from k3x.post_training.batches import Supply
from k3x.post_training.data.dialogue import Problem, practice
from k3x.post_training.learner import Learner
from k3x.post_training.recipe import ALLOWANCE, GROUP, REPLY_TOKENS
from k3x.post_training.rollouts import Roller, Rollout, log_probabilities

_BUDGET_SAMPLES = 4
_ROLLOUT_WEIGHT = 2  # against the SFT rows in the same step


def reward(attempted: Attempt, limit: float) -> int:
    """K3's length rule: −1 for thinking past the limit, and otherwise 1 for a right answer."""
    return -1 if attempted.reply.thinking_tokens > limit else int(attempted.solved)


class Policy:
    def __init__(self, learner: Learner, roller: Roller, supply: Supply) -> None:
        self.learner, self.roller, self.supply = learner, roller, supply
        self.recipe, self.tokenizer = learner.recipe, learner.variant.tokenizer
        self._lessons = supply.batches("policy", repeat(False))

    def budgeted_problems(self) -> list[tuple[Problem, int]]:
        """Each with its budget: the longest of a few thoughts at max effort, by the SFT model."""
        problems = self._problems("RL", self.recipe.rounds * self.recipe.rollouts // GROUP)
        posed = [each.at("max") for each in problems for _ in range(_BUDGET_SAMPLES)]
        lengths = [each.reply.thinking_tokens for each in self._attempt(posed)]
        budgets = np.reshape(lengths, (-1, _BUDGET_SAMPLES)).max(1).tolist()
        return list(zip(problems, budgets, strict=True))

    def specialise(
        self, effort: str, budgeted: list[tuple[Problem, int]]
    ) -> Iterator[dict[str, Any]]:
        """RL. A rollout's advantage is its reward less its group's mean. Yields each round."""
        for index in range(self.recipe.rounds):
            chosen = budgeted[index :: self.recipe.rounds]
            attempts = self._attempt([p.at(effort) for p, _ in chosen for _ in range(GROUP)])
            limits = np.repeat([ALLOWANCE[effort] * budget for _, budget in chosen], GROUP)
            rewards = np.reshape(list(map(reward, attempts, limits)), (-1, GROUP))
            advantages = rewards - rewards.mean(1, keepdims=True)
            pairs = zip(attempts, advantages.flatten(), strict=True)
            weighted = [(a.rollout, [gain] * len(a.rollout.reply)) for a, gain in pairs if gain]
            self._learn(weighted, index / self.recipe.rounds)
            # The most instructive group has rewards that differ, and a question that stands alone.
            alone = [len(problem.conversation.messages) == 1 for problem, _ in chosen]
            best = int(np.argmax([len(set(group)) for group in rewards] + 3 * np.array(alone)))
            shown = zip(attempts[best * GROUP :], rewards[best], advantages[best], strict=False)
            sample = chosen[best][0].at(effort).described() | {
                "budget": chosen[best][1],
                "limit": round(float(limits[best * GROUP]), 1),
                "rollouts": [
                    a.described() | {"reward": int(r), "advantage": float(gain)}
                    for a, r, gain in shown
                ],
            }
            yield summary(attempts) | {"reward": round(float(rewards.mean()), 4), "sample": sample}

    def distil(self, teachers: dict[str, K3Model]) -> Iterator[dict[str, Any]]:
        """MOPD. The specialist for a problem's effort scores each token that the student wrote."""
        clip, student = self.recipe.reward_clip, self.learner.variant.model
        for index in range(rounds := 2 * self.recipe.rounds):
            attempts = self._attempt(self._problems(f"MOPD {index}", self.recipe.rollouts))
            scored: list[tuple[Attempt, list[float]]] = []
            measures: dict[str, Any] = {}
            for effort, teacher in teachers.items():
                own = [each for each in attempts if each.problem.conversation.effort == effort]
                rollouts = [each.rollout for each in own]
                both = (log_probabilities(model, rollouts) for model in (teacher, student))
                for each, theirs, ours in zip(own, *both, strict=True):
                    scored.append((each, (theirs - ours).clamp(-clip, clip).tolist()))
                measures |= {f"{name}_{effort}": x for name, x in summary(own).items()}
            Random(index).shuffle(scored)
            self._learn([(each.rollout, rewards) for each, rewards in scored], index / rounds)
            worst, rewards = min(
                scored, key=lambda pair: (len(pair[0].problem.conversation.messages), min(pair[1]))
            )
            sample = worst.problem.described() | {
                "tokens": self.tokenizer.labels(worst.rollout.reply),
                "rewards": [round(each, 3) for each in rewards],
            }
            mean = fmean(sum(rewards) for _, rewards in scored)
            yield measures | {"reward": round(mean, 4), "sample": sample}

    def _attempt(self, problems: Sequence[Problem]) -> list[Attempt]:
        return attempt(self.roller, self.tokenizer, problems)

    def _problems(self, name: str, count: int) -> list[Problem]:
        random, problems = Random(f"{self.recipe.seed} {name}"), list[Problem]()
        while len(problems) < count:
            problem = practice(random, self.supply.lexicon, EFFORTS[len(problems) % len(EFFORTS)])
            prompt = encode(problem.conversation, self.tokenizer)
            if len(prompt.ids) + REPLY_TOKENS <= self.recipe.length:
                problems.append(problem)
        return problems

    def _learn(self, weighted: list[tuple[Rollout, list[float]]], progress: float) -> None:
        """Half of each step's rows stay SFT's, or the skills that RL does not pose wear away."""
        half = self.recipe.rows // 2
        for first in range(0, len(weighted), half):
            batch = next(self._lessons)
            # A thought's first token chooses how long it will be, and that is now RL's to teach.
            batch.weights[:, 1:][(batch.weights[:, 1:] == 1) & (batch.weights[:, :-1] == 0)] = 0
            for row, ((prompt, reply), weights) in enumerate(weighted[first : first + half]):
                scaled = [_ROLLOUT_WEIGHT * weight for weight in weights]
                batch.put(row, prompt + reply, [0] * len(prompt) + scaled)
            self.learner.step(batch, self.recipe.policy_rate * (1 - progress))
