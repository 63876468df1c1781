"""What a visitor is looking at. It is the same on every page."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from k3x.edits import Edit
from k3x_app.authored.examples import examples
from k3x_app.figures import tokens
from k3x_app.ui import picture_text
from k3x_app.worker import Run, ask, tokenizing
from k3x_app.worker.session import tokens_of
from k3x_app.worker.workspace import frozen_ids

# Counting the tokens of more would keep other visitors waiting, and far less is too long already.
COUNTED_CHARACTERS = 250_000


@dataclass(frozen=True)
class Prompt:
    text: str = ""
    example: str | None = None
    # Generated tokens need not be what their text encodes to.
    exact_ids: tuple[int, ...] | None = None
    # The title of a conversation's turn, which the chat variant runs.
    turn: str | None = None

    @property
    def ids(self) -> tuple[int, ...]:
        # Not a cached_property: in Python 3.11 all instances share its lock, so while one visitor
        # waited for the worker, no other could send a prompt.
        known: dict[str, tuple[int, ...]] = vars(self)
        if "ids" not in known:
            known["ids"] = self.exact_ids or tokens_of(self.text[:COUNTED_CHARACTERS])
        return known["ids"]

    @property
    def variant(self) -> str:
        return "base" if self.turn is None else "chat"

    @cached_property
    def query(self) -> dict[str, list[str]]:
        """As a link names it."""
        if not self.exact_ids:
            return {"example": [self.example]} if self.example else {"prompt": [self.text]}
        query = {"ids": [".".join(str(int(token)) for token in self.exact_ids)]}
        if self.turn is not None:
            pictures = picture_text.write(self.exact_ids)
            query |= {"variant": [self.variant], "turn": [self.turn], "picture": pictures}
        return query


@dataclass
class Focus:
    prompt: Prompt = Prompt()
    # The visitor's own prompt waits here while a turn is open.
    set_aside: Prompt | None = None
    # Until the visitor settles on a prompt, each view opens on its own example.
    chosen: bool = False
    edits: tuple[Edit, ...] = ()
    layer: int | None = None
    head: int | None = None
    window: int = tokens.LAST
    # Each page's own values, as JSON. See kept.py.
    pages: dict[str, Any] = field(default_factory=dict)
    # The selected token and the figures' controls live in the browser. These are only the last
    # requests to change them.
    select: dict[str, Any] | None = None
    controls: dict[str, Any] | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.prompt.text

    @property
    def ids(self) -> tuple[int, ...]:
        return self.prompt.ids

    @property
    def window_start(self) -> int:
        return int(tokens.window(len(self.ids), self.window).start)

    def set_prompt(self, prompt: Prompt) -> None:
        if prompt == self.prompt:
            return
        if prompt.turn is None:
            self.set_aside = None
        elif self.prompt.turn is None:
            self.set_aside = self.prompt
        self.prompt, self.select, self.window = prompt, None, tokens.LAST

    def set_example(self, example: str) -> None:
        """A new example forgets the layer and head, so that views pick those that show it best."""
        if example != self.prompt.example:
            self.layer = self.head = None
        self.set_prompt(Prompt(examples()[example].text, example))

    def open_on(self, example: str) -> None:
        if not self.chosen:
            self.set_example(example)

    def start_afresh(self) -> None:
        """Forget the prompt, edits and selection."""
        self.chosen, self.edits, self.layer, self.head = False, (), None, None
        self.set_example(next(iter(examples())))
        self.window = tokens.LAST

    def select_token(self, position: int | None) -> None:
        """None is the last token. The window moves if it must."""
        key = tokens.prompt_key(self.ids)
        self.select = {"request": uuid.uuid4().hex, "key": key, "position": position}
        if position is not None and not 0 <= position - self.window_start < tokens.WINDOW:
            self.window = max(0, position - tokens.WINDOW // 2)


def focus() -> Focus:
    if "k3-focus" not in st.session_state:
        st.session_state["k3-focus"] = Focus()
        st.session_state["k3-focus"].start_afresh()
    current: Focus = st.session_state["k3-focus"]
    return current


def current_run() -> Run:
    """The visitor's prompt, as ids, with their edits."""
    now = focus()
    return Run(now.ids, now.edits, now.prompt.variant)


def show(
    *,
    example: str | None = None,
    text: str | None = None,
    ids: Sequence[int] | None = None,
    turn: str | None = None,
    edits: Sequence[Edit] | None = None,
    layer: int | None = None,
    head: int | None = None,
    token: int | None = None,
) -> None:
    """Change what is given and keep the rest. Call it in a callback, or follow it by a rerun.

    With `turn` for their title, the `ids` are a conversation's. A negative `token` counts from the
    end.
    """
    now = focus()
    if example is not None:
        now.set_example(example)
    elif ids is not None:
        exact = Prompt(exact_ids=frozen_ids(ids), turn=turn)
        job = tokenizing.decode if turn is None else tokenizing.spell_out
        text = ask(job, exact.ids, exact.variant) if text is None else text
        now.set_prompt(Prompt(text, None, exact.ids, turn))
    elif text is not None:
        now.set_prompt(Prompt(text))
    if edits is not None:
        now.edits = tuple(dict.fromkeys(edits))
    if layer is not None:
        now.layer = layer
    if head is not None:
        now.head = head
    if token is not None:
        now.select_token(token % len(now.ids) if token < 0 else token)
    given = (example, text, ids, layer, token)
    now.chosen |= bool(edits) or any(part is not None for part in given)
