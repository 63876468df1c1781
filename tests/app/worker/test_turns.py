from collections import Counter

import pytest

from k3x_app.worker.turns import Turns


class Queue:
    """Turns on a made-up clock. A job is its visitor, a name, and the seconds that a step takes."""

    def __init__(self, *jobs):
        self.now = 0.0
        self.turns = Turns(lambda: self.now)
        for job in jobs:
            self.turns.add(job[0], job)

    def step(self):
        job = visitor, _, seconds = self.turns.take()
        self.now += seconds
        self.turns.charge(visitor, seconds)
        return job


def test_equals_take_turns():
    queue = Queue(("ada", "a", 1), ("bo", "b", 1), ("cy", "c", 1))
    assert "".join(queue.step()[1] for _ in range(9)) == "abcabcabc"


def test_one_visitors_page_is_finished_before_the_next_is_begun():
    first = ("ada", "a", 0.25)
    queue = Queue(first, ("bo", "b", 0.25))
    queue.step()
    queue.turns.remove("ada", first)
    queue.turns.add("ada", first)
    assert "".join(queue.step()[1] for _ in range(3)) == "aab"


def test_the_pause_between_a_pages_questions_serves_another_page_and_then_it_goes_on():
    ada, bo, cy = ((name, name[0], 0.2) for name in ("ada", "bo", "cy"))
    queue = Queue(ada, bo, cy)
    queue.turns.remove("ada", queue.step())
    assert not queue.turns.is_owed_follow_up()
    queue.turns.remove("bo", queue.step())
    queue.turns.add("ada", ada)
    assert queue.step() == ada


def test_a_long_job_is_held_back_for_a_pages_next_question():
    queue = Queue(("sweeper", "s", 0.25))
    for _ in range(20):
        queue.step()
    queue.turns.add("ada", ("ada", "a", 0.1))
    queue.turns.remove("ada", queue.step())
    assert queue.turns.is_owed_follow_up()


def test_neither_more_jobs_nor_longer_steps_win_more_time():
    queue = Queue(("ada", "a", 0.01), *[("greedy", name, 0.1) for name in "xyz"])
    time = Counter()
    while queue.now < 60:
        _, name, seconds = queue.step()
        time[name] += seconds
    assert time["a"] == pytest.approx(30, rel=0.05)
    assert [time[name] for name in "xyz"] == pytest.approx([10] * 3, rel=0.05)


def test_a_newcomer_goes_ahead_of_a_long_job_but_does_not_starve_it():
    queue = Queue(("sweeper", "s", 0.25))
    for _ in range(1000):
        queue.step()
    queue.turns.add("ada", ("ada", "a", 0.25))
    order = "".join(queue.step()[1] for _ in range(16))
    assert order.startswith("aaaa") and "s" in order


def test_of_pages_under_way_the_oldest_goes_first():
    ada, bo, cy = ((name, name[0], 0.01) for name in ("ada", "bo", "cy"))
    queue = Queue(ada, bo, cy)
    for name in ("ada", "bo", "cy"):
        queue.turns.remove(name, queue.step())
    queue.turns.add("bo", bo)
    queue.turns.add("ada", ada)
    assert queue.step() == ada


def test_a_long_job_that_has_waited_gets_one_step_and_not_a_pages_worth():
    queue = Queue(("sweeper", "s", 0.15))
    for _ in range(20):
        queue.step()
    queue.now += 60
    queue.turns.add("ada", ("ada", "a", 0.1))
    assert "".join(queue.step()[1] for _ in range(2)) == "sa"
