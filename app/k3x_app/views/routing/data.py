"""The Routing view's numbers."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from k3x.analysis.load import chance_cv, expert_load, load_cv, silenced_experts
from k3x.checkpoint import reports
from k3x.config import Config
from k3x.edits import DropRouterBias
from k3x.errors import InputError
from k3x.probability import Floats
from k3x.trace import Trace
from k3x_app.figures.blob import pack
from k3x_app.figures.overview import THUMBNAIL, Tile, pack_overview, shapes
from k3x_app.figures.pooling import step_for
from k3x_app.figures.tokens import token_window, window
from k3x_app.worker import Workspace

if TYPE_CHECKING:
    from k3x.engine import Engine

_FAVOURED = 10
MAP_CELLS = 512


def overview(trace: Trace) -> bytes:
    config = trace.config
    if not config.moe_layers:
        raise InputError("This model has no experts, and so no routing to show.")
    tiles, busy = [], []
    for layer in config.moe_layers:
        load = expert_load(trace.routing(layer).experts, config.num_experts)
        silenced = silenced_experts(trace.config, trace.edits, layer)
        used = float(np.count_nonzero(np.delete(load, silenced)))
        facts = {"load CV": load_cv(load), "experts used": used}
        busy.append(np.sort(load)[-config.top_k :].sum() / load.sum())
        pixels, tag = _means(_weights(trace, layer), THUMBNAIL), "" if used else "silenced"
        tiles.append(Tile(layer, 0, f"Layer {layer}", "moe", pixels, facts, tag))
    even, uneven = int(np.argmin(busy)), int(np.argmax(busy))
    notice = (
        f"In {tiles[uneven].name.lower()}, the {config.top_k} busiest experts get "
        f"{busy[uneven]:.0%} of all choices; in {tiles[even].name.lower()} they get "
        f"{busy[even]:.0%}. An even spread would give them {config.top_k / config.num_experts:.0%}."
    )
    return pack_overview(
        trace,
        tiles,
        tiles[uneven],
        title="Pick a layer",
        lead="In each tile, tokens run down and experts run across: an upright streak is an "
        "expert that keeps being chosen.",
        notice=notice,
        legend="Weight",
        gamma=0.5,
        shape=shapes(config, _total_shape),
    )


def detail(trace: Trace, start: int, layer: int) -> bytes:
    config, rows = trace.config, window(len(trace.ids), start)
    routing, count = trace.routing(layer), rows.stop - rows.start
    every = [trace.routing(index) for index in config.moe_layers]
    # An edit may give layers different k; -1 pads the shorter lists.
    shape = (len(every), count, max(one.experts.shape[1] for one in every))
    experts, weights = np.full(shape, -1, np.int16), np.zeros(shape, np.float32)
    for index, one in enumerate(every):
        k = one.experts.shape[1]
        experts[index, :, :k], weights[index, :, :k] = one.experts[rows], one.weights[rows]
    loads = np.stack([expert_load(one.experts, config.num_experts) for one in every])
    unbiased = any(isinstance(e, DropRouterBias) and e.applies_to(layer) for e in trace.edits)
    top_k = routing.experts.shape[1]
    in_picture = np.zeros(len(trace.ids), bool)
    for picture in trace.pictures:
        in_picture[picture.start : picture.end] = True
    kinds = [routing.experts[kind] for kind in (in_picture, ~in_picture)]
    header = {
        "tokens": token_window(trace, start),
        "layer": layer,
        "layers": config.moe_layers,
        "topK": top_k,
        "silenced": silenced_experts(config, trace.edits, layer),
        "pictureTokens": in_picture.sum(),
        "cv": load_cv(loads[config.moe_layers.index(layer)]),
        "chanceCv": chance_cv(len(trace.ids), top_k, config.num_experts),
        "shape": shapes(config, _layer_shape),
        "totalShape": shapes(config, _total_shape),
    }
    return pack(
        header,
        scores=routing.scores[rows],
        bias=routing.bias * (not unbiased),
        experts=experts,
        weights=weights,
        loads=loads,
        kindLoads=[expert_load(kind, config.num_experts) for kind in kinds],
        everyChoice=routing.experts.astype(np.int16),
    )


def whole_map(trace: Trace, layer: int, tokens: range) -> bytes:
    """[experts, cells]: the mean weight that each `step` of these tokens give each expert."""
    cells = _means(_weights(trace, layer)[tokens], MAP_CELLS)
    return pack({"labels": trace.tokens, "step": step_for(len(tokens), MAP_CELLS)}, cells=cells.T)


def _means(weights: Floats, most: int) -> Floats:
    """Over stretches of tokens. Their strongest weights would light nearly every expert."""
    starts = np.arange(0, len(weights), step_for(len(weights), most))
    sizes = np.diff(starts, append=len(weights)).astype(np.float32)
    means: Floats = np.add.reduceat(weights, starts) / sizes[:, None]
    return means


def _weights(trace: Trace, layer: int) -> Floats:
    """[T, experts], and 0 where the expert was not chosen."""
    routing = trace.routing(layer)
    weights = np.zeros_like(routing.scores)
    np.put_along_axis(weights, routing.experts, routing.weights, -1)
    return weights


def favoured_tokens(space: Workspace, layer: int) -> list[list[tuple[str, int, float]]] | None:
    return _favoured(space.engine).get(layer)


@cache
def _favoured(engine: "Engine") -> dict[int, list[list[tuple[str, int, float]]]]:
    """By layer and expert: token, count and share. Empty for a checkpoint without the record."""
    return {
        layer: [
            [
                (engine.tokenizer.label(token), count, share)
                for token, count, share in top[:_FAVOURED]
            ]
            for top in experts.values()
        ]
        for layer, experts in (reports.expert_tokens(engine.folder) or {}).items()
    }


def _layer_shape(c: Config) -> str:
    return (
        f"x [{c.hidden_size:,}] → scores [{c.num_experts}] → top {c.top_k}, beside "
        f"{c.num_shared} shared experts that every token uses"
    )


def _total_shape(c: Config) -> str:
    weights = 3 * c.latent_size * c.expert_size
    return (
        f"{len(c.moe_layers)} layers × {c.num_experts} experts, each of {weights:,} weights "
        f"({weights * 17 // 32:,} bytes in MXFP4)"
    )
