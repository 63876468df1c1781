import pytest

from k3x import InputError
from k3x.edits import TopK
from k3x.steps import finish
from k3x_app.authored.examples import examples
from k3x_app.worker import Run, ServerFull, Workspace
from k3x_app.worker.budget import Budget
from k3x_app.worker.remember import of_trace


def test_the_least_recently_used_goes_first_whoever_owns_it():
    budget = Budget(100)
    budget.put(("ada", 1), "old but used", 40)
    budget.put(("bo", 1), "idle", 40)
    budget.get(("ada", 1))
    budget.put(("cy", 1), "new", 40)
    assert [budget.get((name, 1)) for name in ("ada", "bo", "cy")] == ["old but used", None, "new"]
    assert budget.used == 80


def test_a_thing_that_grows_is_counted_once():
    budget = Budget(100)
    for size in (60, 100, 10):
        budget.put(("ada", "cache"), "cache", size)
        assert budget.used == size


def test_a_refusal_evicts_nothing():
    budget = Budget(100)
    budget.put(("ada", 1), "in use", 60)
    budget.pin(("ada", 1), "a job")
    budget.put(("bo", 1), "idle", 30)
    with pytest.raises(ServerFull):
        budget.put(("cy", 1), "large", 50)
    with pytest.raises(InputError, match="whole memory budget"):
        budget.put(("cy", 1), "never fits", 101)
    assert (budget.get(("bo", 1)), budget.used) == ("idle", 90)


def test_a_trace_is_reused_by_its_visitor_alone(golden):
    budget = Budget(10**8)
    run = Run([1, 2, 3])
    first, again, other = (
        finish(Workspace(golden, budget, name).trace(run)) for name in ("ada", "ada", "bo")
    )
    assert first is again and other is not first
    assert budget.used == 2 * first.nbytes
    budget.release("ada")
    assert budget.used == other.nbytes


def test_an_adopted_trace_stands_for_its_run(golden):
    space, opened = Workspace(golden, Budget(10**8), "ada"), golden.trace([1, 2, 3])
    assert space.held(Run([1, 2, 3])) is None
    space.adopt(opened)
    assert space.held(Run([1, 2, 3])) is finish(space.trace(Run([1, 2, 3]))) is opened


def test_one_job_may_walk_through_more_traces_than_fit(golden):
    budget = Budget(golden.trace([0] * 32).nbytes * 5 // 2)
    space = Workspace(golden, budget, "ada")
    for token in [*range(6), 0]:
        assert finish(space.trace(Run([token] * 32))).ids == [token] * 32
        assert budget.used <= budget.capacity


def test_a_pass_under_way_counts_and_a_cancelled_one_does_not(engine):
    budget = Budget(10**9)
    steps = Workspace(engine, budget, "ada").trace(Run([1] * 600))
    next(steps)
    assert budget.used == pytest.approx(engine.trace([1] * 60).nbytes * 10, rel=0.05)
    steps.close()
    assert budget.used == 0


def test_a_claim_allows_for_edits_and_two_traces_are_refused_before_either_is_made(engine):
    run = Run([1] * 600, [TopK(64)])
    budget = Budget(10**9)
    next(steps := Workspace(engine, budget, "ada").trace(run))
    sample = engine.trace([1] * 60, run.edits)
    assert budget.used == pytest.approx(sample.nbytes * 10, rel=0.02)
    space = Workspace(engine, Budget(budget.used * 3 // 2), "ada")
    space.check_room(run, run)
    with pytest.raises(InputError, match="whole memory budget"):
        space.check_room(run, Run(run.prompt))
    steps.close()


def test_what_a_visitor_has_just_used_is_not_claimed_from_under_them(golden):
    run = Run(range(32))
    budget = Budget(golden.trace(run.prompt).nbytes * 3 // 2, linger=3600)
    space = Workspace(golden, budget, "ada")
    finish(space.trace(run))
    space.close()
    with pytest.raises(ServerFull):
        finish(Workspace(golden, budget, "bo").trace(run))
    assert finish(space.trace(Run([1] * 32))).ids == [1] * 32


def test_a_huge_paste_is_refused_without_being_tokenised(engine, monkeypatch):
    monkeypatch.setattr(engine.tokenizer, "encode", pytest.fail)
    with pytest.raises(InputError, match="10,000,000 characters"):
        Workspace(engine, Budget(10**9), "ada").ids(Run("word " * 2_000_000))


def test_an_example_is_traced_once_for_everyone_unless_it_is_edited(engine):
    budget, text = Budget(10**9), examples()["sentence"].text
    ada, bo = (Workspace(engine, budget, name) for name in ("ada", "bo"))
    first = finish(ada.trace(Run(text)))
    budget.release("ada")
    assert finish(bo.trace(Run(engine.encode(text)))) is first
    for own in (Run(text, [TopK(2)]), Run(f"{text} More.")):
        assert finish(ada.trace(own)) is not finish(bo.trace(own))


def test_an_examples_figure_is_shared_but_never_one_from_a_file_or_a_visitors_text(engine):
    budget, run = Budget(10**9), Run(examples()["sentence"].text)
    ada, bo, cy = (Workspace(engine, budget, name) for name in ("ada", "bo", "cy"))

    def packer(trace, *_):
        return bytes(trace.hidden[0])

    def figure(space, *args):
        return finish(of_trace(space, packer, run, *args))

    opened = engine.trace(run.prompt)
    cy.adopt(opened)
    cy.keep("trace file", "its name", 0)
    from_file = figure(cy, 3)
    assert figure(ada, 3) is figure(bo, 3) is not from_file
    assert figure(ada, "typed") is not figure(bo, "typed")
    assert finish(cy.trace(run)) is opened is not finish(ada.trace(run))
