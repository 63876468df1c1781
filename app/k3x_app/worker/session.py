"""How pages reach the worker: each browser session is one visitor."""

import atexit
import threading
import uuid
from collections.abc import Callable, Generator
from functools import cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from k3x.tokenizer import Tokenizer
from k3x_app.worker import tokenizing
from k3x_app.worker.client import Worker
from k3x_app.worker.protocol import ModelInfo, Settings
from k3x_app.worker.sharing import is_shared, once
from k3x_app.worker.task import Task
from k3x_app.worker.workspace import EVERYONE, Run, Workspace

P = ParamSpec("P")
T = TypeVar("T")

_SHORT_CHARACTERS = 4000  # a few milliseconds' work

_lock = threading.Lock()
_worker: Worker | None = None


def shared_worker(settings: Settings | None = None) -> Worker:
    """This process's one worker. The first call starts it, and only its settings count."""
    global _worker
    with _lock:
        if _worker is None:
            _worker = Worker(settings or Settings())
            atexit.register(_worker.close)
        return _worker


def model_info() -> ModelInfo:
    return shared_worker().info


def tokens_of(text: str) -> tuple[int, ...]:
    """The base model's. A short text is encoded here, so that it need not wait for a turn."""
    if len(text) > _SHORT_CHARACTERS:
        return ask(tokenizing.encode, text)
    return tuple(shared_tokenizer().encode(text))


@cache
def shared_tokenizer() -> Tokenizer:
    return Tokenizer.from_folder(model_info().folder, model_info().config.start_token)


@overload
def ask(
    job: Callable[Concatenate[Workspace, P], Generator[Any, None, T]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T: ...
@overload
def ask(job: Callable[Concatenate[Workspace, P], T], *args: P.args, **kwargs: P.kwargs) -> T: ...
def ask(job: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Run a job for this visitor and wait for what it returns. One on a SharedRun runs once."""
    if is_shared(args):
        return once((job, args, kwargs), partial(_wait_for, EVERYONE, job, args, kwargs))
    return _submit(job, args, kwargs, partials=False).wait()


def ask_tracing(run: Run, job: Callable[..., Any], *args: Any) -> Any:
    """`ask`, for a job that needs this run's trace. In a crowd, it may join another's pass."""
    if is_shared(args) or not run.is_plain or isinstance(run.prompt, str):
        return ask(job, *args)
    return _submit(job, args, {}, partials=False, will_trace=run.prompt).wait()


def stream(
    job: Callable[Concatenate[Workspace, P], Any], *args: P.args, **kwargs: P.kwargs
) -> Task:
    """Start a job for this visitor, to be followed step by step."""
    return _submit(job, args, kwargs, partials=True)


def later(job: Callable[..., Any], *args: Any, **kwargs: Any) -> Callable[..., Any]:
    """`ask`, put off and still for this visitor: a download calls it from another thread.

    Arguments given then follow those given now.
    """
    visitor = _visitor_of_session()()
    return lambda *more: _wait_for(visitor, job, (*args, *more), kwargs)


def _wait_for(visitor: str, job: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    return shared_worker().submit(visitor, _call, job, args, kwargs, partials=False).wait()


def _call(space: Workspace, job: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    return job(space, *args, **kwargs)


def _submit(job: Callable[..., Any], args: Any, kwargs: Any, **how: Any) -> Task:
    # Imported here, as job modules import this package inside the worker, which needs no Streamlit.
    import streamlit as st

    def stop_if_superseded() -> bool:
        # Touching session state raises when the visitor has moved on, which cancels the job.
        return "any key" in st.session_state

    visitor = _visitor_of_session()()
    task = shared_worker().submit(
        visitor, _call, job, args, kwargs, heartbeat=stop_if_superseded, **how
    )
    note = cache(st.empty)  # takes a place on the page only if the job has to wait

    def show_place(place: int) -> None:
        if place:
            note().info(
                f"Waiting for memory that others are using. You are number {place} in line."
            )
        else:
            note().empty()

    task.on_queued = show_place
    return task


@cache
def _visitor_of_session() -> Callable[[], str]:
    import streamlit as st

    from k3x_app.streamlit_internals import in_session

    # Unlike session state, a session's resources are released as soon as it disconnects.
    @st.cache_resource(scope="session", show_spinner=False, on_release=shared_worker().release)
    def new_visitor() -> str:
        return uuid.uuid4().hex

    return lambda: new_visitor() if in_session() else "no session"
