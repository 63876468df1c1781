"""Keeps a figure's blob, since every rerun asks for it again. An example's is kept for everyone."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any, Concatenate, ParamSpec

from k3x.steps import Steps
from k3x.trace import Trace
from k3x_app.worker.session import ask_tracing
from k3x_app.worker.workspace import Run, Workspace

P = ParamSpec("P")
# Turns a trace into a figure's blob. It needs no server, so a notebook can call it too.
Packer = Callable[Concatenate[Trace, P], Steps[bytes] | bytes]


def remembered(
    job: Callable[Concatenate[Workspace, P], Steps[bytes]],
) -> Callable[Concatenate[Workspace, P], Steps[bytes]]:
    @wraps(job)
    def recall_or_run(space: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> Steps[bytes]:
        # An opened trace file replaces the live pass of the same prompt.
        opened = space.recall("trace file")
        key = (job, args, tuple(kwargs.items()), opened)
        is_shared = opened is None and _names_only_examples(space, (*args, *kwargs.values()))
        keeper = space.of_everyone() if is_shared else space
        blob: bytes | None = keeper.recall(key)
        if blob is None:
            blob = yield from job(space, *args, **kwargs)
            keeper.keep(key, blob, len(blob))
        return blob

    return recall_or_run


def _names_only_examples(space: Workspace, arguments: tuple[object, ...]) -> bool:
    """Beside the runs there may be a packer, and numbers such as a layer, but no visitor's text."""
    runs = [each for each in arguments if isinstance(each, Run)]
    are_plain = all(isinstance(each, Run | FunctionType | int) for each in arguments)
    return bool(runs) and are_plain and all(map(space.is_example, runs))


@remembered
def of_trace(space: Workspace, packer: Packer[...], run: Run, *args: Any) -> Steps[bytes]:
    blob = packer((yield from space.trace(run)), *args)
    return blob if isinstance(blob, bytes) else (yield from blob)


def ask_of_trace(packer: Packer[...], run: Run, *args: Any) -> bytes:
    """What `packer(trace, *args)` gives for the run's trace, worked out in the worker."""
    blob: bytes = ask_tracing(run, of_trace, packer, run, *args)
    return blob
