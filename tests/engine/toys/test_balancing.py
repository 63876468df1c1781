from itertools import permutations

import numpy as np
import pytest
import torch

from k3x import InputError
from k3x.analysis.load import load_cv
from k3x.config import K3
from k3x.toys import balancing, devices

STEPS = (0.001, 0.003, 0.01, 0.03, 0.1)


def cv(method, step, rounds):
    return load_cv(balancing.race(method, step, rounds), -1)


def test_quantile_balancing_wins_the_first_rounds_at_any_step_size():
    quantile = cv("quantile", 0, 3)
    assert quantile[0] == cv("none", 0, 3)[3] > 1
    assert quantile[3] < 0.05
    for method in ("fixed step", "auxiliary loss"):
        assert min(cv(method, step, 3)[3] for step in STEPS) > 0.3


@pytest.mark.parametrize("method", ["fixed step", "auxiliary loss"])
def test_the_older_rules_are_slow_with_a_small_step_and_unsettled_with_a_large_one(method):
    slow, tuned, wild = (cv(method, step, 30)[-5:].mean() for step in (0.001, 0.01, 0.1))
    assert tuned < 0.2
    assert min(slow, wild) > 0.5


def test_the_auxiliary_gradient_is_that_of_the_usual_loss():
    logits, loads = balancing.skewed_logits(), balancing.race("none", 0, 0)[0]
    offsets = torch.zeros(balancing.EXPERTS, requires_grad=True)
    mean_probabilities = (torch.tensor(logits) + offsets).softmax(-1).mean(0)
    (len(loads) * (torch.tensor(loads / loads.sum()) * mean_probabilities).sum()).backward()
    np.testing.assert_allclose(balancing.auxiliary_gradient(logits, loads), offsets.grad, atol=1e-6)


def test_a_capacity_limit_drops_tokens_and_wastes_room_unless_the_router_is_balanced():
    skewed, *_, balanced = balancing.race("quantile", 0, 3)
    taken = balancing.accepted(skewed, 2).sum() / skewed.sum()
    assert 0.25 < 1 - taken < 0.3
    assert taken / 2 < 0.5
    assert balancing.accepted(balanced, 1.25).sum() == balanced.sum()


def test_tokens_leave_in_the_order_of_their_margins():
    def stays(price):
        choices = balancing.market_choices(np.array([price, 0, 0, 0]))
        return np.flatnonzero(choices == 0).tolist()

    margins = balancing.MARKET[:, 0] - balancing.MARKET[:, 1:].max(-1)
    np.testing.assert_allclose(np.sort(margins)[3:], [0.05, 0.10, 0.15, 0.25, 0.45], atol=1e-6)
    assert [stays(p) for p in (0, 0.12, 0.17)] == [[0, 1, 3, 5, 7], [3, 5, 7], [3, 5]]


def test_the_quantile_prices_give_the_best_even_split():
    prices = balancing.market_prices(1)[1]
    choices, tokens = balancing.market_choices(prices), np.arange(8)
    even_splits = np.array(list(set(permutations([0, 0, 1, 1, 2, 2, 3, 3]))))
    np.testing.assert_allclose(prices, [0.15, 0, 0, -0.15], atol=1e-6)
    assert np.bincount(choices).tolist() == [2, 2, 2, 2]
    best = balancing.MARKET[tokens, even_splits].sum(-1).max()
    assert balancing.MARKET[tokens, choices].sum() == pytest.approx(best)


def test_traffic_follows_tokens_from_their_devices_to_their_experts():
    experts = np.array([[0, 3], [2, 3], [0, 1], [1, 2]])
    assert devices.traffic(experts, 4, 2).tolist() == [[1, 3], [3, 1]]
    with pytest.raises(InputError, match="4 experts"):
        devices.traffic(experts, 4, 8)


def test_the_chapters_four_devices():
    loads = np.array([10, 10, 10, 50])
    assert devices.waiting_share(loads) == pytest.approx(1 - 20 / 50)
    assert load_cv(loads) == pytest.approx(0.87, abs=0.005)


def test_the_slow_network_sets_the_pace_until_one_group_holds_every_expert():
    eight, half, whole = (devices.exchange(K3, 64, group, 1024) for group in (8, 32, 64))
    assert eight.leaving_share == 7 / 8
    assert half.seconds == half.slow > half.fast
    assert whole.slow == 0
    assert whole.seconds < half.seconds / 4
