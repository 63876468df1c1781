"""How many times as fast as its baseline each kernel is."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from k3x.bench.results import Comparison, Mode, Report, recorded
from k3x_app.figures.charts import labelled_bars
from k3x_app.ui.charts import chart_frame
from k3x_app.views.kernels.results import UNEQUAL, duration, role, setting, timings

_BASELINES = {
    "kda": "fla is flash-linear-attention, the public Triton library for KDA. K3 has 96 heads of "
    "size 128, and the scaled model 4 of 64.",
    "moe": "grouped_mm is PyTorch’s matmul for experts. K3 picks 16 of 896, and the scaled model "
    "4 of 64.",
}
_MODES = {"graph": "CUDA graph", "eager": "Calls from Python"}
_WHAT_IS_TIMED = {
    "graph": "A CUDA graph replays the launches without Python, so this is the GPU’s time alone.",
    "eager": "These times include Python’s cost for each launch, which dominates small shapes.",
}


def speedups(
    names: Sequence[str] | None = None, report: Report | None = None, key: str = "speedups"
) -> None:
    """The rows named, or all. Without a report, those recorded on the H100."""
    when, report = ("Measured just now", report) if report else ("Recorded", recorded("h100"))
    rows = [row for row in report.comparisons if names is None or row.name in names]
    graphed = all(row.ours.graph_ms for row in rows)
    mode: Mode = st.session_state.get(f"{key}-mode", "graph") if graphed else "eager"
    roles = {role(row) for row in rows}
    notes = [note for name, note in _BASELINES.items() if name in roles]
    if any(row.name == UNEQUAL for row in rows):
        notes.append("Verifying drafts is set against decoding just one token, so it is under 1×.")
    lead = " ".join(notes) if graphed else "Other visitors’ work can disturb these times."
    bars = pd.DataFrame(_bar(row, mode, report) for row in rows)
    summary = _summary(bars["value"].tolist())
    with chart_frame(
        "Against the baselines",
        "measured",
        key=key,
        badge=f"{when} on {report.device}",
        lead=f"Longer is faster, and the tick marks the baseline’s speed. {lead}",
        notice=f"{summary} {_WHAT_IS_TIMED[mode]}",
        footnote=setting(report),
        csv=timings(rows),
    ) as frame:
        if graphed:
            st.segmented_control(
                "Timed as",
                list(_MODES),
                default="graph",
                format_func=_MODES.__getitem__,
                required=True,
                key=f"{key}-mode",
                label_visibility="collapsed",
                size="small",
            )
        build = partial(labelled_bars, bars, frame.colors, mark=1)
        frame.shared_altair(bars.to_json(), build, summary)


def _bar(row: Comparison, mode: Mode, report: Report) -> dict[str, object]:
    ours, theirs = (
        side.best_ms if mode == "graph" else side.eager_ms for side in (row.ours, row.baseline)
    )
    limit, share = report.limits.share(row)
    return {
        "label": row.title,
        "note": f"{duration(ours)}, against {duration(theirs)} for {row.baseline.name}",
        "value": theirs / ours,
        "text": f"{theirs / ours:.2f}×",
        "role": role(row),
        "Ours reaches": f"{share:.0%} of the {limit} limit",
        "Error against float64": f"ours {row.ours.error:.1e}, theirs {row.baseline.error:.1e}",
    }


def _summary(ratios: list[float]) -> str:
    span = " to ".join(dict.fromkeys(f"{ratio:.2f}" for ratio in (min(ratios), max(ratios))))
    losses = sum(round(ratio, 2) < 1 for ratio in ratios)  # as the bars are labelled
    lost = f", and takes longer in {losses} of {len(ratios)}" if losses else ""
    return f"Ours runs at {span} times the baseline’s speed{lost}."
