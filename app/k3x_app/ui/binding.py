"""Widgets that show a value which other controls can change too."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bind(name: str, value: object, apply: Callable[[Any], object]) -> dict[str, Any]:
    """The key and callback of a widget whose default is `value`. `apply` gets the visitor's choice.

    The browser repeats every widget's value in each message. In one sent before a change from
    elsewhere was drawn, that looks like a change back. So such a change gets a new widget, and
    the old one's repeats are ignored. Setting the value on every run would also wipe what the
    visitor is typing.
    """
    state, counter = st.session_state, f"{name}-replaced"
    if state.get(f"{name}-{state.setdefault(counter, 0)}", value) != value:
        state[counter] += 1
    number = state[counter]
    key = f"{name}-{number}"

    def change() -> None:
        if number == state[counter] or state[key] != value:
            apply(state[key])

    return {"key": key, "on_change": change}
