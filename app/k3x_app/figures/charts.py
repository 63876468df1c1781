"""The site's look for Altair and Plotly, in a light or a dark palette."""

import html
from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

Palette = Mapping[str, str]  # colours by the names of lib/theme.css

FONT = '"Source Sans", system-ui, sans-serif'
_SHORT_LABEL = 28  # characters
_BAR_COLUMNS = {"label", "note", "value", "text", "role"}


def altair_config(colors: Palette) -> dict[str, Any]:
    guide = {
        "labelColor": colors["muted"],
        "labelFontSize": 12,
        "titleColor": colors["muted"],
        "titleFontSize": 13,
        "titleFontWeight": "normal",
    }
    lines = dict.fromkeys(("gridColor", "domainColor", "tickColor"), colors["line"])
    return {
        "font": FONT,
        "background": colors["paper"],
        "view": {"stroke": None},
        "axis": guide | lines,
        "header": guide,
        "legend": guide | {"orient": "bottom", "title": None, "labelLimit": 320},
        "mark": {"color": colors["ink"]},
        "text": {"color": colors["ink"], "fontSize": 13},
        "title": {"color": colors["ink"], "fontSize": 14, "fontWeight": 600, "anchor": "start"},
    }


def plotly_template(colors: Palette) -> dict[str, Any]:
    axis = {"showgrid": False, "zeroline": False, "automargin": True, "title": {"standoff": 8}}
    layout = {
        "font": {"family": FONT, "size": 12, "color": colors["muted"]},
        "margin": {"l": 0, "r": 0, "t": 28, "b": 0},  # the top is the toolbar's
        "xaxis": axis,
        "yaxis": axis,
        "hoverlabel": {
            "bgcolor": colors["panel"],
            "bordercolor": colors["line"],
            "font": {"family": FONT, "color": colors["ink"]},
        },
        "modebar": {"bgcolor": colors["paper"], "color": colors["faint"]},
    }
    colorbar = {"thickness": 10, "outlinewidth": 0, "title": {"side": "right"}}
    return {"layout": layout, "data": {"heatmap": [{"colorbar": colorbar}]}}


def plotly_label(text: str) -> str:
    """Plotly reads labels as HTML, and merges equal ones: use these as `ticktext` at positions."""
    return html.escape(text, quote=False)


def blend(start: str, end: str, share: float) -> str:
    """The colour `share` of the way from one #rrggbb to another."""
    first, second = (np.array(list(bytes.fromhex(color[1:]))) for color in (start, end))
    return "#" + bytes(np.rint(first + share * (second - first)).astype(np.uint8)).hex()


def color_scale(
    colors: Palette, role: str, *, signed: bool = False, gamma: float = 1
) -> list[tuple[float, str]]:
    """Plotly's stops from nothing to the role. A `gamma` under 1 brings out small values."""

    def half(name: str) -> list[tuple[float, str]]:
        shares = np.linspace(0, 1, 9).tolist()
        return [(s ** (1 / gamma), blend(colors["panel"], colors[name], s)) for s in shares]

    if not signed:
        return half(role)
    below = [(0.5 - at / 2, color) for at, color in reversed(half("negative")[1:])]
    return below + [(0.5 + at / 2, color) for at, color in half(role)]


def labelled_bars(
    rows: pd.DataFrame,
    colors: Palette,
    *,
    most: float | None = None,
    mark: float | None = None,
    pick: alt.Parameter | None = None,
) -> alt.LayerChart:
    """A bar for each row, beside its label, or under it if that is too long for a phone.

    `rows` has the columns label, value, text (written after the bar) and role, and may have note
    (a quieter second line). Any other column is shown on hover. `mark` is a value to tick on
    every bar, which the text stays clear of, and `pick` a selection of rows.
    """
    noted = "note" in rows
    details = [name for name in rows.columns if name not in _BAR_COLUMNS]
    longest = int(rows["label"].str.len().max())
    indent = 0 if noted or longest > _SHORT_LABEL else 12 + 6.6 * longest
    step, label_lift = (22, 0) if indent else (64, 32) if noted else (40, 15)
    rows = rows.assign(row=range(len(rows)), color=rows["role"].map(colors))
    end = max(most or 0, rows["value"].max(), mark or 0)
    # The range leaves room for the text after the longest bar.
    scale = alt.Scale(domain=[0, end], range=[indent, alt.ExprRef("width - 56")])
    x = alt.X("value:Q", scale=scale, axis=None)
    top = 0.5 + label_lift / step / 2
    places = alt.Scale(domain=[len(rows) - top, -top], nice=False, zero=False)
    base = alt.Chart(rows).encode(y=alt.Y("row:Q", scale=places, axis=None))
    if details:
        base = base.encode(tooltip=[alt.Tooltip(field=name, type="nominal") for name in details])
    line: dict[str, Any] = {"align": "left", "x": 0, "limit": alt.ExprRef("width")}
    clear = base.transform_calculate(value=f"max(datum.value, {mark})") if mark else base
    layers = [
        base.mark_bar(height=11, orient="horizontal").encode(
            x=x, color=alt.Color("color:N", scale=None)
        ),
        clear.mark_text(align="left", dx=6, fontWeight=600).encode(x=x, text="text:N"),
        base.mark_text(dy=-label_lift, fontSize=14, **line).encode(text="label:N"),
    ]
    if noted:
        layers.append(base.mark_text(dy=-16, color=colors["muted"], **line).encode(text="note:N"))
    if mark:
        at = base.transform_calculate(value=str(mark)).encode(x=x)
        layers.append(at.mark_tick(orient="vertical", size=17, thickness=1.5, opacity=1))
    if pick:
        whole_row = base.mark_bar(height=step, yOffset=-label_lift / 2, opacity=0, cursor="pointer")
        layers.append(whole_row.encode(x=alt.value(0), x2=alt.value("width")).add_params(pick))
    return alt.LayerChart(layer=layers, height=step * len(rows))
