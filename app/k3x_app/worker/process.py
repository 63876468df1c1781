"""The worker process: load the model, then serve requests from standard input until it closes."""

import contextlib
import math
import os
import queue
import sys
import threading
import time
from typing import IO

import torch

import k3x
from k3x_app.worker.budget import Budget
from k3x_app.worker.protocol import (
    PULSE_SECONDS,
    ModelInfo,
    Reply,
    Request,
    Settings,
    receive,
    send,
)
from k3x_app.worker.scheduler import Scheduler
from k3x_app.worker.workspace import trace_bytes_per_token

_LINGER_SECONDS = 2.0
_PIPE_BYTES = 2**20


class _Sender:
    """Sends the replies, and a pulse for as long as no step has run too long."""

    def __init__(self, pipe: IO[bytes], longest_step: float) -> None:
        self.step_began = math.inf
        self._pipe, self._lock = pipe, threading.Lock()
        threading.Thread(target=self._pulse, args=(longest_step,), daemon=True).start()

    def reply(self, reply: Reply) -> None:
        with self._lock:
            _send(self._pipe, reply)

    def _pulse(self, longest_step: float) -> None:
        while True:
            if time.monotonic() - self.step_began < longest_step:
                self.reply(Reply(-1, "pulse"))
            time.sleep(PULSE_SECONDS)


def main() -> None:
    # Replies get the real standard output to themselves, so that a stray print cannot garble them.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _widen(replies)
    if "OMP_NUM_THREADS" not in os.environ:
        # Torch's threads wait for each other, so one of them sharing a core with the web server
        # slows them all; and a model this small gains little beyond four.
        torch.set_num_threads(max(1, min(4, torch.get_num_threads() - 1)))

    settings: Settings = next(receive(sys.stdin.buffer))
    try:
        engine = k3x.load(settings.model, device=settings.device)
    except k3x.InputError as error:
        _send(replies, error)
        return
    trace_bytes_per_token(engine)
    about = engine.config, engine.runtime, engine.folder, engine.max_tokens
    _send(replies, ModelInfo(*about, settings.budget_bytes))

    inbox: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
    sender = _Sender(replies, settings.longest_step_seconds)
    scheduler = Scheduler(engine, Budget(settings.budget_bytes, _LINGER_SECONDS), sender.reply)
    while True:
        try:
            request = inbox.get(timeout=scheduler.patience())
        except queue.Empty:
            sender.step_began = time.monotonic()
            scheduler.step()
            sender.step_began = math.inf
        else:
            scheduler.handle(request)
            del request  # it may hold a visitor's whole file, and the next may be long in coming


def _send(pipe: IO[bytes], message: object) -> None:
    try:
        send(pipe, message)
    except OSError:
        os._exit(0)  # the server has gone


def _widen(pipe: IO[bytes]) -> None:
    """With room for a whole figure, the model need not wait while a busy server reads one."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # the system may allow less
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _listen(pipe: IO[bytes], inbox: "queue.SimpleQueue[Request]") -> None:
    for request in receive(pipe):
        inbox.put(request)
    os._exit(0)  # the server has gone, perhaps in the middle of a long step
