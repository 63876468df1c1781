"""How fast our Triton kernels are, why, and what they look like."""

import streamlit as st

from k3x.bench.results import recorded
from k3x_app import ui
from k3x_app.ui.progress_bar import with_progress
from k3x_app.views.kernels.data import quick_benchmark
from k3x_app.views.kernels.results import UNEQUAL
from k3x_app.views.kernels.roofline import roofline
from k3x_app.views.kernels.sources import KERNELS, Excerpt
from k3x_app.views.kernels.speedups import speedups
from k3x_app.views.kernels.whole_model import whole_model
from k3x_app.worker import stream

_MEASURED = "k3-benchmark"


def show_source(excerpt: Excerpt, wrap: bool) -> None:
    st.caption(f"`k3x_kernels/{excerpt.path}`")
    source = excerpt.text()
    # A long listing scrolls in its own box, so that it stays beside the reference.
    long = source.count("\n") > 26
    st.code(source, "python", wrap_lines=wrap, height=520 if long else "content")


@st.fragment  # so that a choice here does not draw the charts again
def source_browser() -> None:
    name = st.segmented_control(
        "Operation", list(KERNELS), default=next(iter(KERNELS)), required=True
    )
    kernel = KERNELS[name]
    st.markdown(kernel.idea)
    wrap = st.toggle("Wrap long lines")
    reference, triton = st.container(key="k3-source").columns([5, 6])
    with reference:
        st.subheader("What it must compute", anchor=False)
        show_source(kernel.reference, wrap)
    with triton:
        st.subheader("How the GPU does it", anchor=False)
        for excerpt in kernel.triton:
            show_source(excerpt, wrap)


ui.page_style(__file__)
ui.heading(
    "Kernels",
    "<strong>The same maths, written for the hardware.</strong> A kernel is one small program "
    "that a GPU runs in thousands of copies. Ours are written in Triton, a Python-like language "
    'for them. <a href="/ch-chunkwise">Read the chapter</a>.',
)
# The rows against a Python loop are left for the run below: any kernel beats a loop.
graphed = [row.name for row in recorded("h100").comparisons if row.ours.graph_ms]
speedups(graphed)
# The split's row times the same work as the long prefill's.
roofline([name for name in graphed if name not in (UNEQUAL, "kda-split")])
whole_model()

st.header("Try it on this server", anchor=False)
st.markdown(
    "Times KDA and the experts at the scaled model’s size, on the device that runs this site, "
    "against the obvious Python loop. It takes a few seconds."
)
if st.button("Run the benchmark"):
    st.session_state[_MEASURED] = with_progress(stream(quick_benchmark), "Measuring…")
if _MEASURED in st.session_state:
    speedups(report=st.session_state[_MEASURED], key="measured")

st.header("Read the source", anchor=False)
source_browser()
