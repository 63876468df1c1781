"""A real worker process, with the tiny golden model."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import jobs
from harness.server import wait_until

from k3x import InputError
from k3x.edits import SilenceHead
from k3x_app.worker import JobFailed, ServerFull, Settings, Worker
from k3x_app.worker.client import _BOOT
from k3x_app.worker.protocol import send

IDS = list(range(40))


@pytest.fixture(scope="module")
def worker(golden, golden_folder):
    room_for_one_and_a_half = golden.trace(IDS).nbytes * 3 // 2
    worker = Worker(Settings(golden_folder, "cpu", room_for_one_and_a_half))
    yield worker
    worker.close()


@pytest.fixture
def ask(worker):
    return lambda visitor, job, *args: worker.submit(visitor, job, *args, partials=False).wait()


def test_results_are_the_engines_own(ask, worker, golden):
    assert worker.info.config == golden.config
    for edits in [(), (SilenceHead(0, 0),), ()]:
        expected = golden.trace(IDS, edits).logits_at(-1)
        np.testing.assert_allclose(ask("ada", jobs.last_logits, IDS, edits), expected, atol=1e-4)


def test_a_stream_gives_each_part_and_then_the_result(worker):
    task = worker.submit("ada", jobs.count, 3)
    assert (list(task), task.result) == ([0, 1, 2], "counted")


def test_an_endless_job_does_not_hold_others_up_and_can_be_cancelled(worker, ask):
    for _ in worker.submit("sweeper", jobs.endless):
        assert ask("ada", jobs.count, 50) == "counted"
        assert ask("sweeper", jobs.recall, "closed") is None
        break
    assert ask("sweeper", jobs.recall, "closed") is True


def test_a_caller_who_gives_up_while_waiting_cancels_the_job(worker, ask):
    def give_up():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        worker.submit("hasty", jobs.endless, partials=False, heartbeat=give_up).wait()
    assert ask("hasty", jobs.recall, "closed") is True


def test_visitors_are_kept_apart_and_forgotten_when_they_leave(worker, ask):
    ask("ada", jobs.keep, "note", "Ada's")
    assert ask("bo", jobs.recall, "note") is None
    ask("bo", jobs.keep, "note", "Bo's")
    unfinished = worker.submit("ada", jobs.endless)
    worker.release("ada")
    with pytest.raises(InputError, match="Cancelled"):
        unfinished.wait()
    assert (ask("ada", jobs.recall, "note"), ask("bo", jobs.recall, "note")) == (None, "Bo's")


def test_work_that_must_wait_is_queued_in_order_and_told_its_place(worker, ask):
    def queue(name):
        task, places[name] = worker.submit(name, jobs.last_logits, IDS, partials=False), []
        task.on_queued = places[name].append
        waiting = pool.submit(task.wait)
        wait_until(lambda: places[name], "a place in the line")
        return task, waiting

    places = {}
    with ThreadPoolExecutor() as pool:
        with worker.submit("holder", jobs.endless, IDS) as holding:
            next(parts := iter(holding))
            (_, first), (leaver, _), (_, last) = map(queue, ["first", "leaver", "last"])
            assert [seen[-1] for seen in places.values()] == [1, 2, 3]
            leaver.close()
            wait_until(lambda: places["last"][-1] == 2, "the line to move up")
            assert np.isfinite(ask("brief", jobs.last_logits, IDS[:2])).all()
            assert not first.done()
            parts.close()
        np.testing.assert_array_equal(first.result(), last.result())
    assert places["last"][-2:] == [1, 0]


def test_a_job_that_has_sent_results_is_not_started_again(worker):
    with worker.submit("holder", jobs.endless, IDS) as holding:
        next(parts := iter(holding))
        with pytest.raises(ServerFull, match="Try again"):
            worker.submit("talker", jobs.speak_then_trace, IDS).wait()
        parts.close()


def test_work_that_can_never_fit_is_refused_and_not_queued(ask):
    with pytest.raises(InputError, match="whole memory budget"):
        ask("ada", jobs.both_traces, IDS, IDS[::-1])


@pytest.mark.parametrize(
    ("job", "error", "message"),
    [
        (jobs.refuse, InputError, "no layer 99"),
        (jobs.exhaust_gpu, JobFailed, "out of memory"),
        (jobs.return_unpicklable, JobFailed, "could not finish"),
    ],
)
def test_a_failed_job_fails_alone(worker, ask, job, error, message):
    before = worker.pid
    ask("bo", jobs.keep, "note", "kept")
    with pytest.raises(error, match=message):
        ask("ada", job)
    assert (ask("bo", jobs.recall, "note"), worker.pid) == ("kept", before)


def test_printing_does_not_garble_replies(ask):
    assert ask("ada", jobs.chatter) == "heard"


def test_threads_each_get_their_own_answer(ask):
    answers = {}

    def visit(name):
        ask(name, jobs.keep, "name", name)
        answers[name] = ask(name, jobs.recall, "name")

    threads = [threading.Thread(target=visit, args=(str(n),)) for n in range(20)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {str(n): str(n) for n in range(20)}


def test_a_dead_worker_is_replaced_and_only_its_killer_fails(worker, ask, capfd):
    before = worker.pid
    killer = worker.submit("killer", jobs.crash)
    bystander = worker.submit("bystander", jobs.count, 3, partials=False)
    with pytest.raises(JobFailed, match="restarted"):
        killer.wait()
    assert bystander.wait() == "counted"
    wait_until(lambda: worker.ready, "the new worker")
    assert worker.pid != before

    # The new process inherited this test's captured standard error, so its log can be read here.
    with pytest.raises(JobFailed) as failure:
        ask("ada", jobs.stumble, "my private words")
    log = capfd.readouterr().err
    assert "in stumble" in log and "KeyError" in log
    assert "private words" not in log + str(failure.value)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot freeze a process")
def test_a_hung_worker_is_noticed_and_replaced_and_blocks_no_caller(golden_folder):
    worker = Worker(Settings(golden_folder, "cpu", longest_step_seconds=1, most_missed_pulses=3))
    try:
        frozen = worker.pid
        os.kill(frozen, signal.SIGSTOP)
        # Far more than a pipe holds.
        large = worker.submit("ada", jobs.keep, "file", bytes(10**7), partials=False)
        worker.release("bo")
        wait_until(lambda: not worker.ready, "the health check to fail")
        large.wait()
        assert worker.ready and worker.pid != frozen

        with pytest.raises(JobFailed, match="restarted"):
            worker.submit("ada", jobs.hang).wait()
    finally:
        worker.close()


def test_a_worker_whose_server_has_gone_while_it_started_ends_quietly(golden_folder):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", _BOOT, *sys.path], **pipes) as process:
        process.stdout.close()
        send(process.stdin, Settings(golden_folder, "cpu"))
        assert (process.stderr.read(), process.wait()) == (b"", 0)
