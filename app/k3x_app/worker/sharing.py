"""Work on our own texts, done once for all visitors: a class opens a chapter together."""

import io
import pickle
from collections.abc import Callable, Iterable
from threading import Condition
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from k3x_app.worker.workspace import Run

T = TypeVar("T")

_MOST_RESULTS = 128


class SharedRun(Run):
    """A run on a text that we wrote. Never a visitor's: timing would tell others what it was."""


def is_shared(inputs: Iterable[object]) -> bool:
    return any(isinstance(each, SharedRun) for each in inputs)


def once(name: object, work: Callable[[], T]) -> T:
    """Whoever asks meanwhile waits for the work. All get one object, which none may change."""
    result: T = _once(name, work)
    return result


def _as_key(name: object) -> bytes:
    pickler = pickle.Pickler(data := io.BytesIO())
    pickler.fast = True  # or equal names would differ by which of their parts are one object
    pickler.dump(name)
    return data.getvalue()


@cached(LRUCache(_MOST_RESULTS), key=lambda name, _: _as_key(name), condition=Condition())
def _once(name: object, work: Callable[[], Any]) -> Any:
    return work()
