"""Accepting drafts without changing the output, training a draft, and a real one at work."""

import numpy as np

from k3x.toys import drafting as toy
from k3x_app import explorable as ex
from k3x_app.course.measurements import in_use as measure
from k3x_app.worker import ask

_WORDS, _TARGET = ["open", "shut", "red"], np.array([0.6, 0.3, 0.1])
_LEFTOVER = "The leftover, p − q"


@ex.explorable(
    "What comes out",
    "toy",
    ex.Slider("red", "The draft's probability for “red”", [0, 0.1, 0.2, 0.4, 0.6, 0.7], 0.1),
    ex.Choice("redraw", "After a rejection, draw from", [_LEFTOVER, "The target, p"]),
    caption="Exact probabilities. The draft gives “shut” 30%, and “open” the rest.",
)
def acceptance(red: float, redraw: str) -> ex.Frame:
    draft = np.array([0.7 - red, 0.3, red])
    accepted, replaced = toy.corrected(_TARGET, draft, redraw == _LEFTOVER)
    axis = ex.Axis(unit="percent", limits=(0, 1))
    models = [ex.Stack("Target p", _TARGET, "ink"), ex.Stack("Draft q", draft, "key")]
    outcomes = [ex.Stack("Accepted draft", accepted, "key"), ex.Stack("Redrawn", replaced, "grey")]
    charts = [
        ex.Bars("The two models", _WORDS, models, axis, grouped=True),
        ex.Bars("The token that comes out", _WORDS, outcomes, axis),
    ]
    stats = {"Acceptance rate": f"{toy.acceptance(_TARGET, draft):.0%}"} | {
        f"“{word}” comes out": f"{share:.0%}"
        for word, share in zip(_WORDS, accepted + replaced, strict=True)
    }
    return ex.Frame(charts, stats=stats)


@ex.explorable(
    "A draft with one hump, and a target with two",
    "toy",
    ex.Slider("width", "Width of the draft", [1.2, 2, 3, 5, 8], 3),
    ex.Slider("centre", "Centre of the draft", range(4, 20), 12),
    caption="Both are distributions over 24 tokens. The acceptance rate is the area under both.",
)
def objective(width: float, centre: int) -> ex.Frame:
    draft = toy.hump(centre, width)
    chart = ex.Lines(
        "",
        [
            ex.Series("Target p", toy.TOKENS, toy.TARGET, "ink"),
            ex.Series("Draft q", toy.TOKENS, draft, "key"),
        ],
        ex.Axis("token"),
        ex.Axis("probability", unit="percent"),
    )
    stats = {
        "KL divergence": f"{toy.divergence(toy.TARGET, draft):.2f}",
        "Acceptance rate": f"{toy.acceptance(toy.TARGET, draft):.0%}",
    }
    return ex.Frame([chart], stats=stats)


@ex.fixed
def our_draft() -> ex.Explorable:
    passes = ask(measure.drafted_reply)

    def draw(done: int) -> ex.Frame:
        text: list[tuple[str, ex.Colour | None]] = []
        for each in passes[:done]:
            text += [(label, "good") for label in each.accepted]
            text += [(label, None) for label in each.own]
        last = passes[done - 1]
        tints: list[ex.Colour | None] = ["good" for _ in last.accepted]
        tints += ["bad" for _ in last.rejected]
        labels, marks = zip(*text, strict=True)
        panels = [ex.Tokens("The reply so far, with accepted drafts marked", labels, tints=marks)]
        note = "Nothing was drafted for this pass."
        if tints:
            panels.append(
                ex.Tokens("This pass's drafts", last.accepted + last.rejected, tints=tints)
            )
            note = f"The target accepted {len(last.accepted)} of {len(tints)}."
        stats = {"Tokens": str(len(text)), "Tokens a pass": f"{len(text) / done:.1f}"}
        return ex.Frame(panels, note, stats)

    slider = ex.Slider("done", "Passes of the target", range(1, len(passes) + 1), play=True)
    caption = (
        f"The chat variant is asked “{measure.QUESTION}”, and drafts up to {measure.DRAFTS} tokens."
    )
    return ex.Explorable("Our draft layer at work", "measured", [slider], draw, caption)
