import numpy as np
import pytest

from k3x.draft.speculation import Speculator
from k3x.probability import Sampler, seeded

# Markov chains over three tokens. The draft favours what the target avoids, or even never says.
TARGET = np.array([[0.6, 0.3, 0.1], [0.2, 0.0, 0.8], [0.3, 0.4, 0.3]])
DRAFT = np.array([[0.3, 0.3, 0.4], [0.1, 0.6, 0.3], [0.0, 0.9, 0.1]])
NO_END = 3


def logits(probabilities):
    return np.log(probabilities + 1e-300)


class Chains:
    def __init__(self, least_chance):
        self.least_chance, self.checked = least_chance, []

    def first_guess(self, ids):
        return self.next_guess(ids[-1])

    def next_guess(self, token):
        return logits(DRAFT[token])

    def check(self, ids):
        self.checked.append(ids[1:])
        return logits(TARGET[ids])

    def keep(self, count):
        assert 1 <= count <= 1 + len(self.checked[-1])


def passes(chains, start, room):
    return list(Speculator(chains, NO_END, Sampler(1, 0, 1), seeded(0)).passes([start], 3, room))


@pytest.mark.parametrize("least_chance", [0, 0.5])
def test_sampling_with_drafts_keeps_the_targets_distribution(least_chance):
    steps, counts = passes(chains := Chains(least_chance), 0, 12_000), np.zeros((3, 3))
    assert [[*step.ids[: step.accepted], *step.rejected] for step in steps] == chains.checked
    assert sum(bool(step.rejected) for step in steps) > 1000 < sum(step.accepted for step in steps)
    text = [0, *(token for step in steps for token in step.ids)]
    np.add.at(counts, (text[:-1], text[1:]), 1)
    assert counts[1, 1] == 0
    np.testing.assert_allclose(counts / counts.sum(1, keepdims=True), TARGET, atol=0.025)


@pytest.mark.parametrize(("least_chance", "count"), [(0, 3), (0.5, 3), (0.6, 2), (0.95, 1)])
def test_drafting_stops_after_the_guess_that_leaves_too_little_chance(least_chance, count):
    passes(chains := Chains(least_chance), 2, 10)
    assert chains.checked[0] == [1] * count  # with the chances 0.9, 0.54 and 0.324
