"""What the views of one trace share: their thumbnails, and how their figures are mounted.

A layer or head that is not given is the one that shows most on this prompt. `token` is the position
selected until the reader picks one, and `start` is where the window of 512 tokens begins.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from k3x import edits
from k3x_app.figures.blob import amend, unpack
from k3x_app.figures.scripts.of_trace import BODIES, thumbnail_bodies
from k3x_app.figures.tokens import WINDOW
from k3x_app.ui.binding import bind
from k3x_app.ui.edits import toggle_edit
from k3x_app.ui.figures import figure
from k3x_app.ui.kept import Kept
from k3x_app.ui.scripts import script_for
from k3x_app.ui.state import focus
from k3x_app.ui.text import notice
from k3x_app.worker import Run, ask_of_trace
from k3x_app.worker.remember import Packer

Overview = Packer[[]]
_SLOW = "Reading the whole prompt…"


def given_or_best(job: Overview, run: Run, layer: int | None, index: int | None) -> tuple[int, int]:
    """The best is judged without the edits, so that switching one on does not open another."""
    if layer is not None:
        return layer, index or 0
    with st.spinner(_SLOW):
        layer, index = unpack(ask_of_trace(job, run.unedited()))[0]["best"]
    return int(layer), int(index)


def layer_among(layers: Sequence[int], lack: str) -> int | None:
    """The visitor's layer or, with a word on what it lacks, the nearest that the view can show."""
    layer = focus().layer
    # The place is held on every run, so that what follows it is not rebuilt.
    with st.empty():
        if layer is None or layer in layers or not layers:
            return layer if layers else None
        nearest = min(layers, key=lambda other: abs(other - layer))
        notice(f"Layer {layer} {lack}, so this is the nearest layer that does: layer {nearest}.")
    return nearest


def thumbnails(
    view: str,
    job: Overview,
    run: Run,
    chosen: tuple[int, int],
    on_pick: Callable[[int, int], object],
) -> None:
    """`chosen` is the layer, and the head or read in it, that is open."""
    with st.spinner(_SLOW):
        blob = ask_of_trace(job, run)
    blob = amend(blob, chosen=chosen, python=script_for({}, run, thumbnail_bodies(view)))
    figure("overview", blob, key="overview", on={"pick": lambda picked: on_pick(*picked)})


def draw_view(
    name: str,
    run: Run,
    blob: bytes,
    key: str,
    token: int | None,
    parts: Collection[str],
    variables: Mapping[str, Any] | None = None,
    **more: Any,
) -> None:
    header = unpack(blob)[0]
    tokens = header["tokens"]
    tokens["initial"] = None if token is None else token % tokens["total"]
    script = script_for(header, run, BODIES[name], **(variables or {}))
    blob = amend(blob, tokens=tokens, parts=list(parts), **more, python=script)
    figure(name, blob, key=key, on={"edit": lambda text: toggle_edit(edits.parse(text))})


def switchable_edits(run: Run, editable: bool) -> list[str] | None:
    """The active edits, for a figure whose buttons switch the visitor's edits on and off."""
    return [str(edit) for edit in run.edits] if editable else None


class KeptRange(Kept[tuple[int, int, int] | None]):
    """A prompt's length, and the first and last of some of its positions."""

    def __init__(self, name: str) -> None:
        super().__init__(name, tuple[int, int, int] | None, None)


def map_is_wanted(wanted: Kept[bool | None]) -> bool:
    """Plotly is a large download, so a prompt that the other figures show whole goes without."""
    shown = len(focus().ids) > WINDOW if wanted.get() is None else bool(wanted.get())
    label = "Show a map of the whole prompt, to zoom and pan"
    st.toggle(label, shown, **bind("k3-map-wanted", shown, wanted.set))
    return shown
