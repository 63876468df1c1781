"""Whose turn it is."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

# How fast past use is forgiven.
_HALF_LIFE_SECONDS = 3.0
# Less use than this counts as none, so that occasional visitors are served in order of arrival.
_NEGLIGIBLE_SECONDS = 0.1
# A visitor keeps the turn up to this much use: one page finished beats several half drawn.
_PAGE_SECONDS = 0.7
# A page is still under way if its next question comes this soon after its last step. Someone
# else's step may lie between them.
_PAUSE_SECONDS = 1.5


@dataclass
class _Page:
    """A visitor's questions since they last paused."""

    number: int  # in order of arrival
    seconds: float = 0


class Turns(Generic[T]):
    """Round robin by time: the next turn goes to the visitor who has had the least of it lately.

    Counting seconds instead of turns puts a quick request ahead of someone's long sweep, and
    queueing more jobs gains a visitor nothing: their own jobs rotate within their share.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._waiting: dict[str, deque[T]] = {}
        self._usage: dict[str, tuple[float, float]] = {}  # seconds used, as of when
        self._holder = ""
        self._pages: dict[str, _Page] = {}
        self._numbers = itertools.count()
        self._mid_page: set[str] = set()  # they go ahead of pages that are not begun

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, visitor: str, job: T) -> None:
        if self._is_mid_page(visitor):
            self._mid_page.add(visitor)
        elif visitor not in self._waiting:
            self._pages[visitor] = _Page(next(self._numbers))
        self._waiting.setdefault(visitor, deque()).append(job)

    def remove(self, visitor: str, job: T) -> None:
        self._waiting[visitor].remove(job)
        if not self._waiting[visitor]:
            del self._waiting[visitor]
            self._mid_page.discard(visitor)

    def is_owed_follow_up(self) -> bool:
        """Whether the last visitor served has nothing queued, and would go next if they had.

        Only long jobs are held back for that: with other pages waiting, no time may go idle.
        """
        if self._holder in self._waiting or self._holder not in self._usage:
            return False
        if any(self.recent_use(name) < _PAGE_SECONDS for name in self._waiting):
            return False
        return self._choose([*self._waiting, self._holder]) == self._holder

    def take(self) -> T:
        """The job to step now. It stays queued until it is removed."""
        self._holder = self._choose(self._waiting)
        self._mid_page.discard(self._holder)
        jobs = self._waiting[self._holder]
        jobs.rotate(-1)
        return jobs[-1]

    def charge(self, visitor: str, seconds: float) -> None:
        self._usage[visitor] = (self.recent_use(visitor) + seconds, self._clock())
        self._pages[visitor].seconds += seconds

    def recent_use(self, visitor: str) -> float:
        if visitor not in self._usage:
            return 0.0
        seconds, since = self._usage[visitor]
        return float(seconds * 0.5 ** ((self._clock() - since) / _HALF_LIFE_SECONDS))

    def forget(self, visitor: str) -> None:
        self._usage.pop(visitor, None)
        self._pages.pop(visitor, None)

    def _choose(self, visitors: Collection[str]) -> str:
        if self._holder in visitors and self._is_within_a_page(self._holder):
            return self._holder
        # The oldest first, or a crowd's pages would advance in step and all finish last.
        if self._mid_page:
            return min(self._mid_page, key=lambda name: self._pages[name].number)
        return min(visitors, key=lambda name: max(self.recent_use(name), _NEGLIGIBLE_SECONDS))

    def _is_within_a_page(self, visitor: str) -> bool:
        """A long job is not, even once its use is forgiven: it gets one step at a time."""
        return max(self._pages[visitor].seconds, self.recent_use(visitor)) < _PAGE_SECONDS

    def _is_mid_page(self, visitor: str) -> bool:
        if visitor in self._waiting or visitor not in self._usage:
            return False
        pause = self._clock() - self._usage[visitor][1]
        return pause < _PAUSE_SECONDS and self._is_within_a_page(visitor)
