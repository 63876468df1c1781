"""The server's side of the worker: start it, route its replies, and replace it if it fails."""

import contextlib
import itertools
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, cast

from k3x.errors import InputError
from k3x_app.worker.protocol import (
    PULSE_SECONDS,
    Cancel,
    JobFailed,
    ModelInfo,
    Release,
    Reply,
    Request,
    Settings,
    Submit,
    receive,
    send,
)
from k3x_app.worker.task import Task

_log = logging.getLogger(__name__)

# Not multiprocessing: its children import __main__, which Streamlit points at the page script.
# Ctrl+C reaches the whole process group, but the server decides when its worker ends.
_BOOT = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path += sys.argv[1:]; "
    "from k3x_app.worker.process import main; main()"
)
_RETRY_SECONDS = 5.0


class Worker:
    """Safe to use from many threads. Creating one blocks until the model is warm."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.RLock()
        self._tasks: dict[int, Task] = {}
        self._numbers = itertools.count()
        self._stopping = threading.Event()
        self._missed_pulses = 0
        self._process, self.info = self._spawn()
        self._outbox = _write_from_a_thread(self._process)
        self._is_up = True
        threading.Thread(target=self._supervise, name="k3x-worker", daemon=True).start()
        threading.Thread(target=self._watch_pulse, name="k3x-pulse", daemon=True).start()

    @property
    def ready(self) -> bool:
        return self._is_up and 3 * self._missed_pulses < self._settings.most_missed_pulses

    @property
    def pid(self) -> int:
        return self._process.pid

    def submit(
        self,
        visitor: str,
        job: Callable[..., Any],
        *args: Any,
        partials: bool = True,
        will_trace: tuple[int, ...] = (),
        heartbeat: Callable[[], object] = lambda: None,
    ) -> Task:
        """`heartbeat` is called while the caller waits, and may raise to give up."""
        call = pickle.dumps((job, args))
        request = Submit(next(self._numbers), visitor, call, partials, will_trace)
        task = Task(request, heartbeat, self.cancel)
        with self._lock:
            self._tasks[request.task] = task
            self._send(request)
        return task

    def cancel(self, task: int) -> None:
        with self._lock:
            if self._tasks.pop(task, None):
                self._send(Cancel(task))

    def release(self, visitor: str) -> None:
        """End a visitor's jobs and free all that is held for them."""
        with self._lock:
            self._fail(lambda task: task.request.visitor == visitor, InputError("Cancelled."))
            self._send(Release(visitor))

    def close(self) -> None:
        self._stopping.set()
        with self._lock:
            self._is_up = False
            self._fail(lambda _: True, JobFailed("The server is shutting down."))
            self._process.kill()
        self._process.wait()

    def _send(self, request: Request) -> None:
        # What a dead worker misses is sent again to the next one.
        if self._is_up:
            self._outbox.put(request)

    def _fail(self, chosen: Callable[[Task], bool], error: Exception) -> None:
        with self._lock:
            for number in [number for number, task in self._tasks.items() if chosen(task)]:
                self._tasks.pop(number).replies.put(Reply.failure(number, error))

    def _spawn(self) -> "tuple[subprocess.Popen[bytes], ModelInfo]":
        command = [sys.executable, "-P", "-c", _BOOT, *sys.path]
        # NumPy's spare threads would spin on the core that the web server needs.
        env = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
        # With a heap for each thread, what one's traces free would be of no use to the other's.
        env.setdefault("MALLOC_ARENA_MAX", "1")
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        requests, replies = _pipes(process)
        try:
            with contextlib.suppress(OSError):
                send(requests, self._settings)
            greeting = next(receive(replies), JobFailed("The model process could not start."))
            if isinstance(greeting, Exception):
                raise greeting
        except BaseException:
            _bury(process)
            raise
        return process, greeting

    def _supervise(self) -> None:
        while not self._stopping.is_set():
            running = self._route_replies()
            with self._lock:
                self._is_up = False
                self._outbox.put(None)
            _bury(self._process)
            if not self._stopping.is_set():
                self._replace(running)

    def _watch_pulse(self) -> None:
        """Counts waits and not the clock, which runs on while a laptop sleeps."""
        while not self._stopping.wait(PULSE_SECONDS):
            with self._lock:
                self._missed_pulses += self._is_up
                if self._is_up and self._missed_pulses > self._settings.most_missed_pulses:
                    _log.error("The model process does not answer.")
                    self._process.kill()

    def _route_replies(self) -> int | None:
        """Returns when the process dies, with the task that it was running."""
        running = None
        for reply in receive(_pipes(self._process)[1]):
            self._missed_pulses = 0
            if reply.kind == "turn":
                running = reply.task
            elif task := self._tasks.get(reply.task):
                task.repeatable &= reply.kind == "queued"
                task.replies.put(reply)
        return running

    def _replace(self, running: int | None) -> None:
        _log.error("The model process ended (status %s); replacing it.", self._process.returncode)
        self._fail(
            lambda task: task.request.task == running or not task.repeatable,
            JobFailed("The model process stopped and is being restarted. Try again."),
        )
        while not self._stopping.is_set():
            try:
                process, self.info = self._spawn()
            except (InputError, JobFailed, OSError) as error:
                _log.error("No new model process: %s", error)
                self._fail(lambda _: True, JobFailed("The model is unavailable. Try again later."))
                self._stopping.wait(_RETRY_SECONDS)
                continue
            with self._lock:
                self._process, self._outbox = process, _write_from_a_thread(process)
                self._is_up, self._missed_pulses = not self._stopping.is_set(), 0
                for task in self._tasks.values():
                    self._send(task.request)
                if not self._is_up:
                    _bury(process)
            return


def _write_from_a_thread(process: "subprocess.Popen[bytes]") -> "queue.SimpleQueue[Request | None]":
    """A worker that has hung stops reading, and a write to its pipe then blocks. None ends it."""
    outbox: queue.SimpleQueue[Request | None] = queue.SimpleQueue()

    def write() -> None:
        with contextlib.suppress(OSError, ValueError):  # the pipe is broken, or closed
            while request := outbox.get():
                send(_pipes(process)[0], request)
                del request  # it may hold a visitor's whole file

    threading.Thread(target=write, name="k3x-requests", daemon=True).start()
    return outbox


def _pipes(process: "subprocess.Popen[bytes]") -> tuple[IO[bytes], IO[bytes]]:
    return cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)


def _bury(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    for pipe in _pipes(process):
        with contextlib.suppress(OSError):
            pipe.close()
