"""One byte budget over everything that the worker holds for all visitors."""

import time
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from k3x.errors import InputError
from k3x_app.worker.protocol import MEGABYTE

Key = tuple[str, Hashable]  # the visitor, and their name for the thing


class ServerFull(InputError):
    """Other jobs are using the room. The scheduler queues the job until `nbytes` are free."""

    def __init__(self, nbytes: int = 0) -> None:
        super().__init__("The server's memory is full right now. Try again in a moment.")
        self.nbytes = nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        return ServerFull, (self.nbytes,)


@dataclass
class _Entry:
    value: Any
    nbytes: int
    # Evicting what a running job still refers to would free nothing.
    users: set[object] = field(default_factory=set)
    touched: float = 0


class Budget:
    """A store that evicts the least recently used entries that no job is using.

    A page asks several things of one trace in a row. So another visitor's claim cannot evict an
    entry until it has been left alone for `linger` seconds.
    """

    def __init__(self, capacity: int, linger: float = 0) -> None:
        self.capacity = capacity
        self._linger = linger
        self.used = 0
        # Oldest first. Walking an OrderedDict would hash every key, and keys hold whole prompts.
        self._entries: dict[Key, _Entry] = {}

    def get(self, key: Key) -> Any:
        if key not in self._entries:
            return None
        self._touch(key)
        return self._entries[key].value

    def put(self, key: Key, value: Any, nbytes: int, job: object = None) -> None:
        """Store or resize an entry, for a job that may hold others. A refusal changes nothing."""
        entry = self._entries.get(key) or _Entry(None, 0)
        self._make_room(key, nbytes, nbytes - entry.nbytes, job)
        self.used += nbytes - entry.nbytes
        entry.value, entry.nbytes = value, nbytes
        self._entries[key] = entry
        self._touch(key)

    def pin(self, key: Key, user: object) -> None:
        self._entries[key].users.add(user)

    def unpin(self, key: Key, user: object) -> None:
        if key in self._entries:
            self._entries[key].users.discard(user)
            self._entries[key].touched = time.monotonic()

    def drop(self, key: Key) -> None:
        if key in self._entries:
            self.used -= self._entries.pop(key).nbytes

    def release(self, visitor: str) -> None:
        for key in [key for key in self._entries if key[0] == visitor]:
            self.drop(key)

    def held_by(self, job: object) -> int:
        return sum(entry.nbytes for entry in self._entries.values() if job in entry.users)

    def check_fits(self, nbytes: int) -> None:
        if nbytes > self.capacity:
            raise InputError(
                f"This needs {nbytes / MEGABYTE:,.0f} MB at once, and the server's whole memory "
                f"budget is {self.capacity / MEGABYTE:,.0f} MB. Try something shorter."
            )

    def has_room(self, visitor: str, nbytes: int) -> bool:
        """Whether a claim of this visitor's would be granted now."""
        idle = (entry.nbytes for key, entry in self._entries.items() if self._is_idle(key, visitor))
        return self.used - sum(idle) + nbytes <= self.capacity

    def _is_idle(self, key: Key, for_visitor: str) -> bool:
        entry = self._entries[key]
        rested = key[0] == for_visitor or time.monotonic() - entry.touched >= self._linger
        return rested and not entry.users

    def _touch(self, key: Key) -> None:
        entry = self._entries[key] = self._entries.pop(key)
        entry.touched = time.monotonic()

    def _make_room(self, key: Key, nbytes: int, growth: int, job: object) -> None:
        missing = self.used + growth - self.capacity
        if missing <= 0:
            return
        needed = max(nbytes, self.held_by(job) + growth)
        self.check_fits(needed)
        victims = []
        for victim in self._in_order_of_eviction(key[0]):
            if victim != key:
                victims.append(victim)
                missing -= self._entries[victim].nbytes
            if missing <= 0:
                break
        else:
            raise ServerFull(needed)
        for victim in victims:
            self.drop(victim)

    def _in_order_of_eviction(self, for_visitor: str) -> Iterator[Key]:
        lingering = []
        for key, entry in self._entries.items():
            if self._is_idle(key, for_visitor):
                yield key
            elif not entry.users:
                lingering.append(key)
        yield from lingering
