"""The State view's numbers. The browser gets one head's vectors and replays the recurrence."""

import numpy as np

from k3x import sizes
from k3x.analysis.memory import half_lives
from k3x.config import Config
from k3x.errors import InputError
from k3x.probability import Floats
from k3x.steps import Steps
from k3x.trace import Trace
from k3x.trace.kda_replay import writes_left
from k3x.trace.parts import KdaVectors
from k3x_app.figures.blob import pack
from k3x_app.figures.overview import THUMBNAIL, Tile, pack_overview, shapes
from k3x_app.figures.pooling import shrink
from k3x_app.figures.tokens import WINDOW, along_prompt, token_window, window

_AGES = np.geomspace(0.5, 512, 48)
_RECENT = 32
# A token counts as held while its key still fetches this much of its value.
KEPT = 0.1


def overview(trace: Trace) -> bytes:
    config = trace.config
    if not config.kda_layers:
        raise InputError("This model has no KDA layer, and so no state to show.")
    tiles, holdings = [], []
    for layer in config.kda_layers:
        kda = trace.kda(layer)
        for head, lives in enumerate(half_lives(kda.log_decay)):
            lives = np.sort(lives)[::-1]
            median = float(lives[len(lives) // 2])
            facts = {"median half-life": median, "mean β": float(kda.beta[:, head].mean())}
            left = shrink(0.5 ** (_AGES / lives[:, None]), THUMBNAIL)
            name = f"Layer {layer}, head {head}"
            tiles.append(Tile(layer, head, name, "kda", left, facts, _in_tokens(median)))
        holdings.append(_holdings(kda))
    by_life = sorted(tiles, key=lambda tile: tile.facts["median half-life"])
    brief, lasting = by_life[0], by_life[-1]
    notice = (
        f"A typical channel’s half-life runs from {brief.tag} tokens ({brief.name.lower()}) "
        f"to {lasting.tag} ({lasting.name.lower()})."
    )
    return pack_overview(
        trace,
        tiles,
        tiles[int(np.argmax(holdings))],
        title="Pick a head",
        lead="A tile shows how long a head remembers, with a row for each channel of its memory. "
        "The further the colour reaches, the longer that channel remembers (up to 512 tokens, on a "
        "log scale). The number is the median half-life.",
        notice=notice,
        legend="Share left by decay",
        tagAt="bottom",
        shape=shapes(config, _total_shape),
    )


def _holdings(kda: KdaVectors) -> Floats:
    """How much of the recent text each head holds at the end. The start token says nothing."""
    last = len(kda.k) - 1
    recent = slice(min(max(1, last - _RECENT), last), last + 1)
    held: Floats = np.einsum("hsk,shk->h", writes_left(kda, slice(None), recent), kda.k[recent])
    return held


def _in_tokens(life: float) -> str:
    return "∞" if np.isinf(life) else f"{life:.1f}" if life < 9.95 else f"{life:,.0f}"


def detail(trace: Trace, start: int, layer: int, head: int) -> Steps[bytes]:
    rows, kda = window(len(trace.ids), start), trace.kda(layer)
    held = np.zeros((rows.stop - rows.start, len(trace.ids)), np.float32)
    for first in range(0, rows.stop, WINDOW):
        columns = slice(first, min(first + WINDOW, rows.stop))
        held[:, columns] = trace.held(layer, head, rows, columns)
        yield first / rows.stop
    # The start token says nothing, and meets an empty memory.
    kept = np.tril(held >= KEPT, rows.start - 1) & (np.arange(len(trace.ids)) > 0)
    oldest, beta = kept.argmax(-1), kda.beta[:, head]
    header = {
        "tokens": token_window(trace, start),
        "layer": layer,
        "head": head,
        "delta": kda.delta,
        "kept": KEPT,
        "betas": {"least": beta.min(), "most": beta.max(), "firmest": beta.argmax()},
        "shape": shapes(trace.config, _head_shape),
        "gateShape": shapes(trace.config, lambda c: f"α [T, {c.kda_head_dim}] and β [T], per head"),
    }
    return pack(
        header,
        k=kda.k[rows, head],
        v=kda.v[rows, head],
        decay=np.exp(kda.log_decay[rows, head]),
        beta=beta[rows],
        initial=trace.state(layer, rows.start - 1)[head],
        halfLives=half_lives(kda.log_decay[:, head]),
        held=held[:, rows],
        along=along_prompt(held),
        keptCounts=kept.sum(-1),
        oldest=oldest,
        oldestHeld=held[np.arange(len(held)), oldest],
    )


def _head_shape(c: Config) -> str:
    size = c.kda_head_dim
    return f"S [{size} keys, {size} values], {4 * size**2:,} bytes a head in FP32"


def _total_shape(c: Config) -> str:
    return (
        f"{len(c.kda_layers)} layers × {c.kda_heads} heads: {sizes.state_bytes(c):,} bytes of "
        "state, at any length"
    )
