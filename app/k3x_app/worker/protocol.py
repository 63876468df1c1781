"""What the server and its worker process say to each other, as pickles over two private pipes."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

from k3x.config import Config
from k3x.runtime import Runtime

MEGABYTE = 1_000_000
DEFAULT_BUDGET_MB = 600
PULSE_SECONDS = 1.0


class JobFailed(RuntimeError):
    """A job failed through no fault of its input. The message is safe to show a visitor."""


@dataclass(frozen=True)
class Settings:
    model: Path | None = None
    device: str = "auto"
    budget_bytes: int = DEFAULT_BUDGET_MB * MEGABYTE
    # A GPU may compile kernels for half a minute. A longer step than this has hung.
    longest_step_seconds: float = 120
    # The server says that it is not ready after a third of this many, and then replaces the worker.
    most_missed_pulses: int = 15


@dataclass(frozen=True)
class ModelInfo:
    config: Config
    runtime: Runtime
    folder: Path
    max_tokens: int
    budget_bytes: int


@dataclass(frozen=True)
class Submit:
    task: int
    visitor: str
    call: bytes  # (job, args), pickled apart so that a call that cannot be loaded fails alone
    partials: bool
    will_trace: tuple[int, ...] = ()  # a plain run's ids, which may join another visitor's pass


@dataclass(frozen=True)
class Cancel:
    task: int


@dataclass(frozen=True)
class Release:
    visitor: str


Request = Submit | Cancel | Release


@dataclass(frozen=True)
class Reply:
    task: int
    # "turn" names the task about to run, so that the server knows whom to blame for a crash.
    # "queued" gives its place in the line for memory, or 0 on leaving it. "pulse" is of no task.
    kind: Literal["pulse", "turn", "queued", "partial", "result", "error"]
    payload: bytes = b""

    @classmethod
    def failure(cls, task: int, error: Exception) -> "Reply":
        return cls(task, "error", pickle.dumps(error))


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Messages until the other side goes away, which it may do in the middle of one."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return
