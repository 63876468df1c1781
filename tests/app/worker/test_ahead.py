"""Prompts that are traced on the second thread, under a scheduler in the test's own process."""

import pickle

import numpy as np
import pytest
import torch
from harness import jobs

from k3x import InputError
from k3x_app.worker.budget import Budget
from k3x_app.worker.protocol import Release, Submit
from k3x_app.worker.scheduler import Scheduler

PROMPTS = [tuple(range(start, start + n)) for start, n in enumerate((40, 50, 64, 20, 33))]


class Crowd:
    """One visitor for each prompt, named by its number."""

    def __init__(self, engine, prompts, room=10**9):
        self.budget, self.answers = Budget(room), {}
        self.scheduler = Scheduler(engine, self.budget, self._note)
        for task, ids in enumerate(prompts):
            call = pickle.dumps((jobs.last_logits, (ids,)))
            self.scheduler.handle(Submit(task, str(task), call, False, ids))

    def _note(self, reply):
        if reply.kind in ("result", "error"):
            self.answers[reply.task] = pickle.loads(reply.payload)

    def served(self):
        while self.scheduler.patience() is not None:
            self.scheduler.step()
        return self.answers


@pytest.fixture
def passes(engine, monkeypatch):
    """The prompts of each pass that the second thread makes."""
    made, together = [], engine.trace_together
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    monkeypatch.setattr(engine, "trace_together", lambda ids: made.append(ids) or together(ids))
    return made


def test_like_prompts_share_a_pass_and_each_gets_the_bits_that_it_would_alone(engine, passes):
    crowd = Crowd(engine, PROMPTS)
    answers, alone = crowd.served(), [engine.trace(ids) for ids in PROMPTS]
    assert passes == [[PROMPTS[1], PROMPTS[2], PROMPTS[4]]]
    for task, trace in enumerate(alone):
        np.testing.assert_array_equal(answers[task], trace.logits_at(-1))
    assert crowd.budget.used == sum(trace.nbytes for trace in alone)


def test_traces_made_together_save_as_the_same_files(engine):
    for together, ids in zip(engine.trace_together(PROMPTS), PROMPTS, strict=True):
        assert list(together.file_pieces()) == list(engine.trace(ids).file_pieces())


def test_a_bad_prompt_fails_alone(engine, passes):
    answers = Crowd(engine, [*PROMPTS[:2], (10**6,) * 40, PROMPTS[2]]).served()
    assert passes == [PROMPTS[1:3]]
    assert [task for task, answer in answers.items() if isinstance(answer, InputError)] == [2]


def test_nothing_is_kept_for_a_visitor_who_leaves_during_the_pass(engine, passes):
    crowd = Crowd(engine, PROMPTS[:3])
    crowd.scheduler.step()
    crowd.scheduler.handle(Release("1"))
    assert sorted(crowd.served()) == [0, 2]
    assert passes == [PROMPTS[1:3]]
    assert crowd.budget.used == sum(engine.trace(PROMPTS[task]).nbytes for task in (0, 2))


def test_no_pass_is_begun_that_the_budget_could_not_hold(engine, passes):
    alone = engine.trace(PROMPTS[2])
    answers = Crowd(engine, [PROMPTS[2]] * 4, alone.nbytes * 5 // 4).served()
    assert all(len(prompts) == 1 for prompts in passes)
    np.testing.assert_array_equal([answers[task] for task in range(4)], [alone.logits_at(-1)] * 4)
