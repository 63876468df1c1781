"""Gives a figure its "Copy as Python"."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from cachetools import LRUCache

from k3x_app.figures import scripts
from k3x_app.figures.blob import amend, unpack
from k3x_app.ui.state import focus
from k3x_app.worker import Run, ask, tokenizing

_TEXTS = "k3-script-texts"
_CHOICES = ("layer", "head", "moment")


def with_script(blob: bytes, run: Run, bodies: Mapping[str, str], **values: Any) -> bytes:
    """`values` become the script's variables, beside the choices that the blob's header names."""
    return amend(blob, python=script_for(unpack(blob)[0], run, bodies, **values))


def script_for(
    header: Mapping[str, Any], run: Run, bodies: Mapping[str, str], **values: Any
) -> dict[str, Any]:
    chosen = {name: header[name] for name in _CHOICES if name in header}
    values = {"prompt": script_prompt(run), "edits": run.edits} | chosen | values
    return scripts.script(bodies, run.variant, **values)


def script_prompt(run: Run) -> scripts.Prompt:
    if isinstance(run.prompt, str):
        return scripts.Prompt(run.prompt)
    typed = focus().prompt
    if not typed.exact_ids and (typed.variant, typed.ids) == (run.variant, run.prompt):
        return scripts.Prompt(typed.text)
    # Every figure of a page asks, on every run of it.
    texts, key = st.session_state.setdefault(_TEXTS, LRUCache(4)), (run.prompt, run.variant)
    if key not in texts:
        texts[key] = ask(tokenizing.exact_text, *key)
    return scripts.Prompt(run.prompt if texts[key] is None else texts[key])
