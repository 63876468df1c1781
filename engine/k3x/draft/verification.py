"""Which drafts to keep, so that the text follows the target's distribution exactly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Pass:
    """What one pass of the target added to the text."""

    ids: tuple[int, ...]  # the accepted drafts, and then as a rule one token of the target's own
    accepted: int = 0
    rejected: tuple[int, ...] = ()  # the first draft that failed, and those after it


def verify(drafts: Sequence[int], drawn: Iterable[int]) -> Pass:
    """Keep drafts for as long as the target has `drawn` the same. It has one token more.

    This is the rule min(1, p/q) with all of q on the guess x: x stays with probability p(x), and
    otherwise the token comes from the rest of p.
    """
    tokens = iter(drawn)  # those after a rejection are never asked for
    for i, (guess, own) in enumerate(zip(drafts, tokens, strict=False)):
        if own != guess:
            return Pass((*drafts[:i], own), i, tuple(drafts[i:]))
    return Pass((*drafts, next(tokens)), len(drafts))
