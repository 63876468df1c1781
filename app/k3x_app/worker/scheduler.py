"""Steps visitors' jobs in turn, inside the worker process."""

import logging
import pickle
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import torch

from k3x.errors import InputError
from k3x_app.logs import debugging, describe_failure
from k3x_app.worker.ahead import TracesAhead
from k3x_app.worker.budget import Budget, ServerFull
from k3x_app.worker.protocol import Cancel, JobFailed, Release, Reply, Request, Submit
from k3x_app.worker.turns import Turns
from k3x_app.worker.waiting_line import WaitingLine
from k3x_app.worker.workspace import Workspace

if TYPE_CHECKING:
    from k3x.engine import Engine

_log = logging.getLogger(__name__)

# A page asks several things in a row. Waiting this long for its next question keeps a long step of
# someone else's job from landing between every two of them.
_FOLLOW_UP_SECONDS = 0.025
_LOOK_FOR_ROOM_SECONDS = 0.1


@dataclass(eq=False)
class _Job:
    request: Submit
    steps: Generator[Any, None, Any] = field(init=False)
    has_waited: bool = False
    can_restart: bool = True  # until its caller has been sent more than its progress


class Scheduler:
    def __init__(self, engine: "Engine", budget: Budget, reply: Callable[[Reply], None]) -> None:
        self._engine = engine
        self._budget = budget
        self._reply = reply
        self._jobs: dict[int, _Job] = {}
        self._turns: Turns[_Job] = Turns()
        self._line: WaitingLine[_Job] = WaitingLine(budget, self._tell_place)
        self._ahead = TracesAhead(engine, budget)
        self._admitted: _Job | None = None
        self._announced: int | None = None
        self._stepped = 0.0

    def patience(self) -> float | None:
        """How long to wait for a request before the next step: for ever if there is no work."""
        if not self._turns:
            return _LOOK_FOR_ROOM_SECONDS if self._line else None
        if not self._turns.is_owed_follow_up():
            return 0
        return max(0, self._stepped + _FOLLOW_UP_SECONDS - time.monotonic())

    def handle(self, request: Request) -> None:
        match request:
            case Submit():
                self._jobs[request.task] = _Job(request)
                self._start(self._jobs[request.task])
                self._ahead.offer(request)
            case Cancel(task) if task in self._jobs:
                self._end(self._jobs[task])
            case Release(visitor):
                for job in [job for job in self._jobs.values() if job.request.visitor == visitor]:
                    self._end(job)
                self._budget.release(visitor)
                self._turns.forget(visitor)

    def step(self) -> None:
        # One at a time, so that each has taken its room before the next is measured against it.
        if self._admitted is None and (admitted := self._line.admit()):
            self._admitted, admitted.has_waited = admitted, True
            self._start(admitted)
        if not self._turns:
            return
        self._ahead.go_on()
        job = self._turns.take()
        if job is self._admitted:
            self._admitted = None
        if job.request.task != self._announced:
            self._announced = job.request.task
            self._reply(Reply(job.request.task, "turn"))
        self._ahead.wait_for(job.request)  # a pass for several, which is not charged to this one
        started = time.monotonic()
        try:
            reply = self._advance(job)
        except Exception as error:
            reply = self._queue_or_fail(job, error)
        self._stepped = time.monotonic()
        self._turns.charge(job.request.visitor, self._stepped - started)
        if reply is None:
            return
        if reply.kind != "partial":
            self._end(job)
        if reply.kind == "error" and torch.cuda.is_initialized():
            # If the GPU is beyond use this raises, and the server starts a new worker.
            torch.cuda.synchronize()
            torch.cuda.empty_cache()
        self._reply(reply)

    def _advance(self, job: _Job) -> Reply | None:
        task = job.request.task
        try:
            partial = next(job.steps)
        except StopIteration as stop:
            return Reply(task, "result", pickle.dumps(stop.value))
        if not job.request.partials:
            return None
        job.can_restart &= isinstance(partial, float)
        return Reply(task, "partial", pickle.dumps(partial))

    def _start(self, job: _Job) -> None:
        job.steps = self._steps(job)
        self._turns.add(job.request.visitor, job)

    def _queue_or_fail(self, job: _Job, error: Exception) -> Reply | None:
        """A job that found no room has let go of what it held, and will start again."""
        request = job.request
        if not (isinstance(error, ServerFull) and job.can_restart):
            return Reply.failure(request.task, _for_visitor(error))
        self._turns.remove(request.visitor, job)
        self._line.join(job, request.task, request.visitor, error.nbytes)
        return None

    def _tell_place(self, job: _Job, place: int) -> None:
        self._reply(Reply(job.request.task, "queued", pickle.dumps(place)))

    def _steps(self, job: _Job) -> Generator[Any, None, Any]:
        def others_are_first() -> bool:
            return bool(self._line) and job.can_restart and not job.has_waited

        space = Workspace(self._engine, self._budget, job.request.visitor, others_are_first)
        try:
            self._ahead.hand_over(job.request, space)
            function, args = pickle.loads(job.request.call)
            outcome = function(space, *args)
            return (yield from outcome) if isinstance(outcome, Generator) else outcome
        finally:
            space.close()

    def _end(self, job: _Job) -> None:
        del self._jobs[job.request.task]
        self._ahead.withdraw(job.request)
        if job is self._admitted:
            self._admitted = None
        if job in self._line:
            self._line.leave(job)
        else:
            self._turns.remove(job.request.visitor, job)
        try:
            job.steps.close()
        except Exception as error:
            _log.error("A job failed while being cancelled.\n%s", describe_failure(error))


def _for_visitor(error: Exception) -> Exception:
    if isinstance(error, InputError):
        try:
            pickle.loads(pickle.dumps(error))
        except Exception:  # a subclass with arguments of its own does not survive the journey
            return InputError(str(error))
        return error
    _log.error("A job failed.\n%s", describe_failure(error))
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return JobFailed("The model ran out of memory. Try again, or try a shorter prompt.")
    detail = f"\n{describe_failure(error)}" if debugging() else ""
    return JobFailed(f"The model could not finish this request. The server's log says why.{detail}")
