"""Chapter 13: capacity limits, a race between balancers, our own run, and biases as prices."""

import numpy as np

from k3x.analysis.load import load_cv
from k3x.probability import Floats
from k3x.toys import balancing as toy
from k3x.toys.devices import Counts
from k3x_app import explorable as ex
from k3x_app.course.widgets._training_log import training_log
from k3x_app.worker.toys import run_toy

_EXPERTS = [str(expert) for expert in range(toy.EXPERTS)]
_BATCH = (
    f"{toy.TOKENS:,} tokens each pick {toy.TOP_K} of {toy.EXPERTS} experts, from random scores."
)


@ex.fixed
def capacity() -> ex.Explorable:
    history = run_toy(toy.race, "quantile", 0, 3)
    batches = {"Skewed": history[0], "Balanced": history[-1]}

    def draw(factor: float, router: str) -> ex.Frame:
        loads = batches[router]
        taken, fair = toy.accepted(loads, factor), loads.mean()
        bars = ex.Bars(
            "",
            _EXPERTS,
            [
                ex.Stack("Accepted", taken / fair, "moe"),
                ex.Stack("Dropped", (loads - taken) / fair, "grey"),
            ],
            ex.Axis("load, in fair shares"),
            [ex.Rule("capacity", y=factor, colour="ink")],
            x_label="expert",
        )
        stats = {
            "Assignments dropped": f"{1 - taken.sum() / loads.sum():.0%}",
            "Reserved room left empty": f"{1 - taken.sum() / (factor * loads.sum()):.0%}",
            "CV before dropping": f"{load_cv(loads):.2f}",
        }
        return ex.Frame([bars], stats=stats)

    controls: list[ex.Slider | ex.Choice] = [
        ex.Slider("factor", "Capacity factor", [1, 1.25, 1.5, 2, 3, 4, 6], 1.25),
        ex.Choice("router", "Router", list(batches)),
    ]
    return ex.Explorable("Turning tokens away", "toy", controls, draw, _BATCH)


_RACERS: dict[toy.Method, tuple[str, ex.Colour]] = {
    "none": ("No balancing", "grey"),
    "auxiliary loss": ("Auxiliary loss", "value"),
    "fixed step": ("Fixed-step bias", "key"),
    "quantile": ("Quantile Balancing", "moe"),
}


@ex.fixed
def race() -> ex.Explorable:
    steps, rounds = [0.001, 0.003, 0.01, 0.03, 0.1], range(31)
    stepless = {m: run_toy(toy.race, m, 0, rounds[-1]) for m in ("none", "quantile")}
    races = {
        step: {
            m: stepless[m] if m in stepless else run_toy(toy.race, m, step, rounds[-1])
            for m in _RACERS
        }
        for step in steps
    }

    def draw(step: float, done: int) -> ex.Frame:
        loads = races[step]
        chart = ex.Lines(
            "",
            [
                ex.Series(name, rounds, load_cv(loads[m], -1), colour)
                for m, (name, colour) in _RACERS.items()
            ],
            ex.Axis("round"),
            ex.Axis("CV of the load (log scale)", log=True),
            [ex.Rule(x=done)],
            wide=True,
        )
        now = ex.Heatmap(
            f"Each expert's load at round {done}: over (+) or under (−) its fair share",
            [loads[m][done] / loads[m][done].mean() - 1 for m in _RACERS],
            "",
            "expert",
            limit=1,
            unit="percent",
            row_labels=["none", "auxiliary", "fixed step", "quantile"],
            wide=True,
        )
        stats = {name: f"CV {load_cv(loads[m][done]):.2f}" for m, (name, _) in _RACERS.items()}
        return ex.Frame([chart, now], stats=stats)

    controls = [
        ex.Slider("step", "Step size", steps, 0.01),
        ex.Slider("done", "Round", rounds, play=True),
    ]
    caption = (
        f"{_BATCH} Every round sees the same batch. The auxiliary loss has no language loss to "
        f"fight here, and its learning rate is {toy.AUXILIARY_RATE:,} times the step."
    )
    return ex.Explorable("Four ways to balance one batch", "toy", controls, draw, caption)


@ex.fixed
def our_run() -> ex.Explorable:
    log = training_log()
    steps, layers, variation = log["step"], log["moe_layers"], np.array(log["load_cv"]).T

    def draw(last: int, layer: int) -> ex.Frame:
        shown = steps[: last + 1]
        own = variation[layers.index(layer), : last + 1]
        others = [
            ex.Series("Other layers", shown, row[: last + 1], "grey", "faint") for row in variation
        ]
        latest = ex.Series("", shown[-1:], own[-1:], "moe", "dots")
        chart = ex.Lines(
            "",
            [*others, ex.Series(f"Layer {layer}", shown, own, "moe"), latest],
            ex.Axis("training step (log scale)", unit="short", log=True),
            ex.Axis("CV of the load", limits=(0, float(variation.max()))),
        )
        stats = {
            "At the start": f"{own[0]:.2f}",
            f"At its worst, by step {steps[own.argmax()]:,}": f"{own.max():.2f}",
            f"At step {shown[-1]:,}": f"{own[-1]:.2f}",
        }
        return ex.Frame([chart], stats=stats)

    ends = np.unique(np.geomspace(1, len(steps), 8).round().astype(int) - 1).tolist()
    controls = [
        ex.Slider("last", "Up to step", ends, text=lambda i: f"{steps[i]:,}", play=True),
        ex.Slider("layer", "Layer", layers, layers[variation.max(1).argmax()]),
    ]
    caption = "Each point is the mean CV of the training batches since the point before."
    return ex.Explorable("Balance in our own run", "measured", controls, draw, caption)


def _market(prices: Floats, choices: Counts) -> ex.Sketch:
    shapes: list[ex.Shape] = [ex.Label(2, 28, "price", anchor="start")]
    for expert, price in enumerate(prices):
        shapes.append(ex.Label(88 + 60 * expert, 8, f"expert {expert}", "grey", size=12))
        shapes.append(
            ex.Label(88 + 60 * expert, 28, f"{round(price, 2) + 0:.2f}".replace("-", "−"))
        )
    for (token, expert), score in np.ndenumerate(toy.MARKET):
        y, chosen = 54 + 25 * token, choices[token] == expert
        note = f"Score {score:.2f} less the price leaves {score - prices[expert]:.2f}."
        look: tuple[ex.Colour, ex.Fill] = ("moe", "solid") if chosen else ("grey", "none")
        shapes.append(
            ex.Box(88 + 60 * expert, y, 54, 21, f"{score:.2f}", look[0], fill=look[1], note=note)
        )
        if expert == 0:
            shapes.append(ex.Label(2, y, f"token {token}", "grey", anchor="start", size=12))
    return ex.Sketch("Scores, and what each token buys", 300, 242, shapes)


@ex.fixed
def prices() -> ex.Explorable:
    none, balanced = run_toy(toy.market_prices, 1)
    by_hand = "By hand"

    def draw(price: float, setter: str) -> ex.Frame:
        asked = np.array([price, *none[1:]]) if setter == by_hand else balanced
        choices = toy.market_choices(asked)
        loads = np.bincount(choices, minlength=len(asked))
        bars = ex.Bars(
            "Tokens for each expert",
            [str(expert) for expert in range(len(asked))],
            [ex.Stack("Tokens", loads, "moe")],
            ex.Axis(),
            [ex.Rule("fair share", y=float(loads.mean()), colour="ink")],
            x_label="expert",
        )
        total = toy.MARKET[np.arange(len(choices)), choices].sum()
        note = (
            "Only expert 0 charges. Raise its price and watch who leaves."
            if setter == by_hand
            else "One round of Quantile Balancing set all four prices, so the slider is not used. "
            "Expert 3 pays to be chosen."
        )
        stats = {"CV": f"{load_cv(loads):.2f}", "Total score": f"{total:.2f}"}
        return ex.Frame([_market(asked, choices), bars], note, stats)

    controls: list[ex.Slider | ex.Choice] = [
        ex.Slider("price", "Expert 0's price", [0, 0.07, 0.12, 0.17, 0.27, 0.47]),
        ex.Choice("setter", "Prices set", [by_hand, "By quantile"]),
    ]
    return ex.Explorable(
        "A market for experts", "toy", controls, draw, "Each token picks one expert."
    )
