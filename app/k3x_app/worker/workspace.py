"""What a job sees: the engine, and its own visitor's traces and caches."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from k3x.steps import Steps
from k3x.trace.file import activation_shapes
from k3x.vision.tokens import PictureToken
from k3x_app.authored.examples import examples
from k3x_app.worker.budget import Budget, Key, ServerFull
from k3x_app.worker.chat_variant import load_chat, own_bytes
from k3x_app.worker.waiting_line import SMALL_SHARE

if TYPE_CHECKING:
    from k3x.chat.engine import ChatEngine
    from k3x.edits import Edit
    from k3x.engine import Engine
    from k3x.trace import Trace

# A comparison holds two traces at once; a job that walks through more has let the older ones go.
_TRACES_IN_USE = 2
EVERYONE = "everyone"
_CHAT: Key = (EVERYONE, "chat variant")


@dataclass(frozen=True, init=False)
class Run:
    """Names one forward pass: a prompt, as text or ids, the edits and the model's variant."""

    prompt: str | tuple[int, ...]
    edits: "tuple[Edit, ...]"
    variant: str

    def __init__(
        self, prompt: str | Sequence[int], edits: "Sequence[Edit]" = (), variant: str = "base"
    ) -> None:
        frozen = prompt if isinstance(prompt, str) else frozen_ids(prompt)
        object.__setattr__(self, "prompt", frozen)
        object.__setattr__(self, "edits", tuple(edits))
        object.__setattr__(self, "variant", variant)

    @property
    def is_plain(self) -> bool:
        return self.variant == "base" and not self.edits

    def unedited(self) -> "Run":
        return type(self)(self.prompt, (), self.variant)


def frozen_ids(ids: Sequence[int]) -> tuple[int, ...]:
    """A picture's tokens stay as they are: they carry its digest into every key."""
    return tuple(token if isinstance(token, PictureToken) else int(token) for token in ids)


@cache
def trace_bytes_per_token(engine: "Engine") -> int:
    """Measured on a short pass, which also warms the engine up."""
    tokens = min(64, engine.max_tokens)
    return engine.trace([0] * tokens).nbytes // tokens


@lru_cache(1)
def _as_prompts(engine: "Engine", texts: tuple[str, ...]) -> frozenset[str | tuple[int, ...]]:
    encoded = [tuple(engine.encode(text)) for text in texts] if engine.tokenizer.definition else []
    return frozenset((*texts, *encoded))


class Workspace:
    """Only work on our examples is shared, so not even timing tells one what another typed."""

    def __init__(
        self,
        engine: "Engine",
        budget: Budget,
        visitor: str,
        others_are_first: Callable[[], bool] = lambda: False,  # in the line for memory
    ) -> None:
        self._others_are_first = others_are_first
        self.engine = engine
        self._budget = budget
        self._visitor = visitor
        self._in_use: list[Key] = []

    @property
    def chat(self) -> "ChatEngine":
        """The chat variant. All visitors share it, and it may be evicted while no job uses it."""
        chat: ChatEngine | None = self._budget.get(_CHAT)
        if chat is None:
            chat = load_chat(self.engine)
            self._budget.put(_CHAT, chat, own_bytes(chat, self.engine), self)
        self._budget.pin(_CHAT, self)
        return chat

    def engine_of(self, variant: str) -> "Engine":
        return self.chat if variant == "chat" else self.engine

    def ids(self, run: Run) -> list[int]:
        engine = self.engine_of(run.variant)
        if not isinstance(run.prompt, str):
            return list(run.prompt)
        # Jobs give their own limits, but counting this many tokens would hold everyone up.
        is_countable = len(run.prompt) <= engine.most_characters
        return engine.encode(run.prompt) if is_countable else engine.prompt_ids(run.prompt)

    def is_example(self, run: Run) -> bool:
        """Whether it is one of the site's own prompts, as every view opens on."""
        texts = tuple(example.text for example in examples().values())
        return run.is_plain and run.prompt in _as_prompts(self.engine, texts)

    def of_everyone(self) -> "Workspace":
        """For keeping what follows from the examples alone."""
        return Workspace(self.engine, self._budget, EVERYONE)

    def trace(self, run: Run) -> "Steps[Trace]":
        """The run's trace, computed again if it was evicted. Use with `yield from`."""
        engine = self.engine_of(run.variant)
        ids = engine.prompt_ids(run.prompt)
        name = Run(ids, run.edits, run.variant)
        is_shared = self.recall(name) is None and self.is_example(name)  # an opened file goes first
        key = (EVERYONE if is_shared else self._visitor, name)
        if key in self._in_use:
            self._in_use.remove(key)
        while len(self._in_use) >= _TRACES_IN_USE:
            self._budget.unpin(self._in_use.pop(0), self)
        trace: Trace | None = self._budget.get(key)
        if trace is None:
            with self.claim(self._trace_bytes(len(ids), run)):
                trace = yield from engine.trace_steps(ids, run.edits)
            self._budget.put(key, trace, trace.nbytes, self)
        self._budget.pin(key, self)
        self._in_use.append(key)
        return trace

    def check_room(self, *runs: Run) -> None:
        """Refuse, before any pass is made, traces that could never be in memory together."""
        sizes = (self._trace_bytes(len(self.ids(run)), run) for run in set(runs))
        self._budget.check_fits(sum(sizes))

    def _trace_bytes(self, tokens: int, run: Run) -> int:
        """More experts a token make a trace larger: each has an id and a weight."""
        config = self.engine.config
        plain, edited = activation_shapes(config), activation_shapes(config, run.edits)
        more = sum(edited[name][0] - plain[name][0] for name in plain if name.endswith("experts"))
        return tokens * (trace_bytes_per_token(self.engine) + (8 + 4) * more)

    def adopt(self, trace: "Trace") -> None:
        """Let a trace from elsewhere, such as a file, stand for its run, until it is evicted."""
        self.keep(Run(trace.ids, trace.edits, trace.variant), trace, trace.nbytes)

    def held(self, run: Run) -> "Trace | None":
        """The run's trace if it is in memory. Nothing is computed."""
        trace: Trace | None = self.recall(Run(self.ids(run), run.edits, run.variant))
        return trace

    def keep(self, key: Hashable, value: Any, nbytes: int) -> None:
        """Hold something for this visitor. Call again whenever its size changes."""
        self._budget.put((self._visitor, key), value, nbytes, self)

    def recall(self, key: Hashable) -> Any:
        """What was kept, or None: anything may have been evicted since."""
        return self._budget.get((self._visitor, key))

    def forget(self, key: Hashable) -> None:
        self._budget.drop((self._visitor, key))

    @contextmanager
    def claim(self, nbytes: int) -> Iterator[None]:
        """Room for work under way: many visitors' half-done jobs are in memory together.

        If there is none, the job waits its turn and then starts again from its beginning.
        """
        budget, key = self._budget, (self._visitor, object())
        held = budget.held_by(self)
        budget.check_fits(held + nbytes)
        must_queue = nbytes >= SMALL_SHARE * budget.capacity and not self._in_use
        if must_queue and (self._others_are_first() or not budget.has_room(self._visitor, nbytes)):
            raise ServerFull(held + nbytes)
        budget.put(key, None, nbytes, self)
        self._budget.pin(key, self)
        try:
            yield
        finally:
            self._budget.drop(key)

    def close(self) -> None:
        self._budget.unpin(_CHAT, self)
        while self._in_use:
            self._budget.unpin(self._in_use.pop(), self)
