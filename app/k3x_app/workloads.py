"""A set of prompts to run or replay: a shipped example, or the visitor's own files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import streamlit as st
import yaml

from k3x.prompts import Prompt, read_prompts
from k3x_app.locations import CONTENT
from k3x_app.ui.binding import bind
from k3x_app.uploads import Shelf, shelf, uploader

OWN = "own"


@dataclass(frozen=True)
class Workload:
    name: str
    key: str  # differs whenever the prompts may
    title: str
    about: str
    prompts: Sequence[Prompt]
    interleave: bool = False  # whether a replay starts with its chats taking turns


@cache
def example_workloads() -> dict[str, Workload]:
    folder = CONTENT / "workloads"
    index = yaml.safe_load((folder / "index.yaml").read_text(encoding="utf-8"))
    return {
        name: Workload(name, name, prompts=read_prompts(folder / entry.pop("file")), **entry)
        for name, entry in index.items()
    }


def choose_workload(key: str, opening: str) -> Workload | None:
    """The examples and the uploader. Opens on `?workload=`, else on the visitor's files if any."""
    examples, files = example_workloads(), shelf()
    titles = {name: example.title for name, example in examples.items()} | {OWN: "Your files"}
    if (linked := st.query_params.pop("workload", None)) in titles:
        st.session_state[key] = linked
    chosen: str = st.session_state.setdefault(key, OWN if files.files else opening)

    def choose(name: str) -> None:
        st.session_state[key] = name

    st.pills(
        "Requests from",
        list(titles),
        default=chosen,
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bind(f"{key}-choice", chosen, choose),
    )
    if chosen != OWN:
        st.caption(examples[chosen].about)
    uploader(files, f"{key}-files", on_change=lambda: choose(OWN))
    return own_workload(files) if chosen == OWN else examples[chosen]


def own_workload(files: Shelf) -> Workload | None:
    """All files in a row. Among several, a prompt without a label takes its file's name."""
    read = [upload for upload in files.files.values() if upload.prompts]
    prompts = [
        replace(prompt, label=prompt.label or upload.name, place=f"{upload.name}, {prompt.place}")
        if len(read) > 1
        else prompt
        for upload in read
        for prompt in upload.prompts
    ]
    key = "+".join(upload.key for upload in read)
    return Workload(OWN, key, "Your files", "", prompts) if prompts else None
