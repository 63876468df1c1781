"""In a crowd, a second thread traces waiting visitors' short prompts, a few in one pass."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TYPE_CHECKING

import torch

from k3x.errors import InputError
from k3x_app.worker.budget import Budget, Key
from k3x_app.worker.protocol import Submit
from k3x_app.worker.workspace import Run, Workspace, trace_bytes_per_token

if TYPE_CHECKING:
    from k3x.engine import Engine
    from k3x.trace import Trace

_PASS_TOKENS = 384  # more in one pass gain nothing
_BAND = 32  # a pass pads its prompts to one length, and joining it saves about this many tokens
_MOST_UNCLAIMED = 3  # with more traces than this made for jobs not yet begun, the thread rests


class TracesAhead:
    """Only the passes run on the second thread. Every method is for the scheduler's own."""

    def __init__(self, engine: "Engine", budget: Budget) -> None:
        self._engine, self._budget = engine, budget
        # Only our CPU kernels give a prompt the very same bits in company as alone. And a pass of
        # several threads has the cores already.
        self._is_on = engine.ops.name == "numba" and torch.get_num_threads() == 1
        self._thread = ThreadPoolExecutor(1)
        self._offered: dict[int, Submit] = {}
        self._begun: dict[int, tuple[Future[list[Trace]], int]] = {}  # the pass, and a place in it

    def offer(self, request: Submit) -> None:
        if not (self._is_on and 0 < len(request.will_trace) <= _PASS_TOKENS):
            return
        space, run = Workspace(self._engine, self._budget, request.visitor), Run(request.will_trace)
        # A bad prompt must fail its own job, and no other.
        with suppress(InputError):
            self._engine.prompt_ids(run.prompt)
            if space.held(run) is None and not space.is_example(run):
                self._offered[request.task] = request

    def go_on(self) -> None:
        """Begin a pass, if the thread is free and the budget has room."""
        is_busy = not all(made.done() for made, _ in self._begun.values())
        if len(self._offered) < 2 or is_busy or len(self._begun) > _MOST_UNCLAIMED:
            return
        _, *later = self._offered.values()  # the first is left to the scheduler's thread
        length = _padded(later[0])
        chosen = [each for each in later if _padded(each) == length][: _PASS_TOKENS // length]
        nbytes = length * trace_bytes_per_token(self._engine)
        if not self._budget.has_room("", nbytes * len(chosen)):
            return
        prompts = [request.will_trace for request in chosen]
        made = self._thread.submit(self._engine.trace_together, prompts)
        for place, request in enumerate(chosen):
            self._budget.put(_room_of(request), None, nbytes)
            self._budget.pin(_room_of(request), self)
            self._begun[self._offered.pop(request.task).task] = made, place

    def wait_for(self, request: Submit) -> None:
        if begun := self._begun.get(request.task):
            wait([begun[0]])

    def hand_over(self, request: Submit, space: Workspace) -> None:
        """As the job begins: if its trace was made here, give it to the visitor."""
        begun = self._begun.get(request.task)
        self.withdraw(request)
        if begun and space.held(Run(request.will_trace)) is None:
            made, place = begun
            space.adopt(made.result()[place])

    def withdraw(self, request: Submit) -> None:
        self._offered.pop(request.task, None)
        if self._begun.pop(request.task, None):
            self._budget.drop(_room_of(request))


def _padded(request: Submit) -> int:
    return -(-len(request.will_trace) // _BAND) * _BAND


def _room_of(request: Submit) -> Key:
    return request.visitor, ("traced ahead", request.task)
