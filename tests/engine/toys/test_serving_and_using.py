"""What the figures on the chat format, speculation, the fleet and the scores claim."""

import numpy as np
import pytest

from k3x.chat.format import ChatTokenizer
from k3x.draft.verification import verify
from k3x.toys import chat_requests, drafting, fleet, scoreboard


def test_only_changes_after_the_history_keep_the_hit(engine):
    plans = chat_requests.follow_ups(ChatTokenizer.extending(engine.tokenizer), 4)
    hits = {change: plan.hit for change, (_, plan) in plans.items() if plan.hit}
    assert hits == dict.fromkeys(
        ["Nothing", "Ask for JSON", "Add a tool in place"], hits["Nothing"]
    )
    assert hits["Nothing"] > 0.9 * plans["Nothing"][0]


def test_the_leftover_makes_the_output_exact_as_in_the_real_verifier():
    p, q, random = np.array([0.6, 0.3, 0.1]), np.array([0, 0.3, 0.7]), np.random.default_rng(0)
    assert sum(drafting.corrected(p, q, from_leftover=True)) == pytest.approx(p)
    assert sum(drafting.corrected(p, q, from_leftover=False))[2] == pytest.approx(0.16)
    steps = [verify([1], random.choice(3, 2, p=p)) for _ in range(2000)]
    kept, redrawn = drafting.corrected(p, np.eye(3)[1], from_leftover=True)
    for accepted, expected in enumerate([redrawn, kept]):
        firsts = [step.ids[0] for step in steps if step.accepted == accepted]
        assert np.bincount(firsts, minlength=3) / 2000 == pytest.approx(expected, abs=0.03)


def test_the_draft_with_the_lowest_kl_is_not_the_most_accepted():
    p = drafting.TARGET
    drafts = [drafting.hump(centre, width) for centre in range(4, 20) for width in (1.2, 3, 8)]
    closest = min(drafts, key=lambda q: drafting.divergence(p, q))
    assert drafting.acceptance(p, closest) == pytest.approx(0.44, abs=0.005)
    assert max(drafting.acceptance(p, q) for q in drafts) == pytest.approx(0.7, abs=0.005)


def test_hashed_secondaries_spread_the_same_work():
    paired, hashed = (fleet.after_failure(fleet.assign(8, h), 8, 0)[1] for h in (False, True))
    assert paired.max() == paired.sum() == hashed.sum() == pytest.approx(300, abs=10)
    assert hashed[0] == 0
    assert hashed.max() < 55


def test_a_budget_moves_the_wait_to_the_long_prompts():
    def slowest(share):
        return [waits.max() for waits in fleet.first_token_times(4, share)]

    assert slowest(None) == pytest.approx([38, 38], rel=0.01)
    assert slowest(0.5) == pytest.approx([0.0084, 76], rel=0.01)
    assert np.all(np.diff(fleet.first_token_times(4, 0.9)[0]) > 0)


def test_the_tallies_and_the_noise():
    sol, fable = scoreboard.leads("GPT-5.6 Sol"), scoreboard.leads("Claude Fable 5")
    assert [scoreboard.tally(sol, margin) for margin in (0, 2)] == [(28, 1, 12), (13, 23, 5)]
    assert scoreboard.tally(fable, 0) == (15, 0, 23)
    better, worse = np.random.default_rng(0).binomial(500, [[0.71], [0.7]], (2, 20_000))
    upsets = np.mean(worse > better) + np.mean(worse == better) / 2
    assert scoreboard.chance_of_upset(0.71, 0.7, 500) == pytest.approx(upsets, abs=0.01)
