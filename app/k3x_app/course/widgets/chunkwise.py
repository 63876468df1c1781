"""Chapter 8: chunks, overflow, fusion, and what our own kernels measured."""

import math

import numpy as np

from k3x.config import K3
from k3x.toys import chunkwise as toy
from k3x.toys import serving
from k3x_app import explorable as ex
from k3x_app.views.kernels.speedups import speedups
from k3x_app.worker.toys import run_toy

_TOKENS = 32
_SIZES = [1, 2, 4, 8, 16, 32]
_HIGHEST_POWER = 130


def _chunks(size: int) -> ex.Sketch:
    """The token-to-token triangle, cut into what a chunk does directly and what S carries."""
    cell, left, top = 8, 50, 8
    side = size * cell
    shapes: list[ex.Shape] = [
        ex.Label(left + _TOKENS * cell / 2, 282, "token read →", "grey"),
        ex.Label(2, 130, "token", "grey", anchor="start"),
        ex.Label(2, 146, "now ↓", "grey", anchor="start"),
    ]
    for start in range(0, _TOKENS, size):
        before, y = start * cell, top + start * cell + side / 2
        if start:
            note = f"Tokens 0 to {start - 1} reach this chunk through one state."
            text = "state S" if size >= 4 and start >= 8 else ""
            shapes.append(
                ex.Box(left + before / 2, y, before - 1, side - 1, text, "kda", note=note)
            )
        for row in range(size):
            width = (row + 1) * cell
            place = left + before + width / 2, top + (start + row + 0.5) * cell
            shapes.append(ex.Box(*place, width - 1, cell - 2, "", "query", fill="solid"))
        note = f"The chunk that starts at token {start}: a masked {size} × {size} matrix product."
        corner = left + before + side / 2
        shapes.append(ex.Box(corner, y, side - 1, side - 1, "", "query", fill="none", note=note))
    legend: list[tuple[str, ex.Colour]] = [
        ("inside a chunk: pair by pair, all at once", "query"),
        ("before it: through the state", "kda"),
    ]
    return ex.Sketch("How each token reaches earlier ones", 330, 294, shapes, legend=legend)


@ex.fixed
def same_answer() -> ex.Explorable:
    recurrent, chunked = run_toy(toy.both_forms, _TOKENS, _SIZES)
    tokens = np.arange(_TOKENS)

    def draw(size: int) -> ex.Frame:
        outputs = chunked[_SIZES.index(size)]
        chart = ex.Lines(
            "The first output channel, computed both ways",
            [
                ex.Series("Token by token", tokens, recurrent[:, 0], "kda"),
                ex.Series("Chunkwise", tokens, outputs[:, 0], "query", "dots"),
            ],
            ex.Axis("Token"),
            ex.Axis("Output"),
        )
        notes = {
            1: "Chunks of one token are the recurrence itself.",
            _TOKENS: "One chunk for everything is quadratic again, like softmax attention.",
        }
        return ex.Frame(
            [_chunks(size), chart],
            notes.get(size, "Larger chunks trade steps that must wait for work that need not."),
            {
                "Steps in sequence": str(_TOKENS // size),
                "Pairs scored": f"{_TOKENS * size:,}",
                "Largest difference": f"{np.abs(outputs - recurrent).max():.7f}",
            },
        )

    return ex.Explorable(
        "Chunkwise equals recurrent",
        "toy",
        [ex.Slider("size", "Chunk size", _SIZES, play=True)],
        draw,
        f"{_TOKENS} random tokens, one head of {recurrent.shape[1]} channels: the model's own "
        "chunkwise code in 32 bits, against the recurrence in 64.",
    )


@ex.explorable(
    "A chunk of 64 tokens, in tiles of 16",
    "diagram",
    caption="Rows are the tokens that read, and columns the tokens that they read from. "
    "A matmul is a matrix product.",
)
def tiles() -> ex.Frame:
    def chunk(title: str, bounded: bool) -> ex.Sketch:
        shapes = []
        for row, column in zip(*np.tril_indices(4), strict=True):
            place = 50 + 80 * column, 26 + 48 * row, 76, 44
            if bounded or row != column:
                shapes.append(ex.Box(*place, "matmul", "kda", note="On Tensor Cores."))
            else:
                shapes.append(ex.Box(*place, "pair by pair", "bad", note="1/Γ could overflow."))
        return ex.Sketch(title, 340, 196, shapes)

    return ex.Frame([chunk("Kimi Linear: any decay", False), chunk("K3: bounded decay", True)])


@ex.fixed
def overflow() -> ex.Explorable:
    bounds = [-step / 2 for step in range(1, 17)]
    formats = {
        name: run_toy(toy.split_decay, np.array(bounds, np.float32), _TOKENS, name)
        for name in toy.FORMATS
    }

    def draw(bound: float, size: int, number_format: str) -> ex.Frame:
        tile, at = formats[number_format], bounds.index(bound)
        between = tile.between[at, :size, :size]
        broken = int((~np.isfinite(between)).sum())
        held = np.log(tile.inverse[at, :size].astype(np.float64))
        tokens, ceiling = np.arange(size), math.log(tile.ceiling)
        needed = -bound * (tokens + 1)
        needed[needed > _HIGHEST_POWER] = np.nan
        chart = ex.Lines(
            "The large factor, 1/Γ",
            [
                ex.Series("Needed", tokens, needed, "grey", "dashed"),
                ex.Series(f"Held in {number_format}", tokens, held, "kda", "dots"),
            ],
            ex.Axis("Token in the tile"),
            ex.Axis("Power of e", limits=(0, _HIGHEST_POWER)),
            [ex.Rule(f"{number_format} ends", y=ceiling, colour="bad")],
        )
        own = between.diagonal()
        tints: list[ex.Colour] = ["good" if np.isfinite(x) else "bad" for x in own]
        product = ex.Tokens(
            "Γ × 1/Γ for each token, which should be 1",
            [f"{x:.2f}" for x in own],
            tints=tints,
            wide=False,
        )
        return ex.Frame(
            [chart, product],
            f"Overflow. From token {np.isinf(held).argmax()} on, 1/Γ is infinite, and what is "
            "multiplied by it becomes infinite (inf) or not a number (nan)."
            if broken
            else f"Safe: the largest factor is e^{-bound * size:g}, and {number_format} reaches "
            f"e^{ceiling:.1f}.",
            {"Broken pairs of tokens": f"{broken} of {size * (size + 1) // 2}"},
        )

    return ex.Explorable(
        "Make it overflow",
        "toy",
        [
            ex.Slider("bound", "g_min", bounds[::-1], K3.gate_lower_bound),
            ex.Slider("size", "Tile size", [2, 3, 4, 8, 12, 16, 17, 18, 20, 24, _TOKENS], 16),
            ex.Choice("number_format", "Format", list(formats)),
        ],
        draw,
        "One channel that decays at the bound on every token. Both factors are really stored in "
        "the 16-bit format, then multiplied.",
    )


_STEPS = ("conv", "SiLU", "length 1", "scale")
_FUSED_TOKENS = 8192


@ex.explorable(
    "Four steps, and the trips to memory between them",
    "config",
    ex.Choice("kernels", "Kernels", (4, 2, 1)),
    caption=f"The queries of one K3 layer, [{_FUSED_TOKENS}, {K3.kda_heads * K3.kda_head_dim}] in "
    f"BF16, at {serving.BYTES_PER_SECOND / 1e12:.0f} TB/s. A floor from bytes, not a timing.",
)
def fusion(kernels: int) -> ex.Frame:
    span = 392 / kernels
    steps = [ex.Box(53 + 98 * at, 62, 72, 32, text, "kda") for at, text in enumerate(_STEPS)]
    shapes: list[ex.Shape] = [
        ex.Label(200, 14, "On the chip: small and fast", "grey"),
        ex.Box(200, 186, 388, 40, "GPU memory: large and slow"),
    ]
    together = len(steps) // kernels
    for kernel in range(kernels):
        inside = steps[kernel * together : (kernel + 1) * together]
        first, last = inside[0].x - 18, inside[-1].x + 18
        shapes += [
            ex.Box(4 + span * (kernel + 0.5), 62, span - 8, 60, colour="ink", fill="none"),
            ex.Arrow([(first, 166), (first, 80)], "bad", width=3, note="Read the whole tensor"),
            ex.Arrow([(last, 80), (last, 164)], "bad", width=3, note="Write the whole tensor"),
            *ex.chain(*inside),
        ]
    moved = 2 * kernels * _FUSED_TOKENS * K3.kda_heads * K3.kda_head_dim * serving.BF16_BYTES
    return ex.Frame(
        [ex.Sketch("Each outline is one kernel", 400, 212, [*shapes, *steps])],
        "The arithmetic is the same at every setting. Only the traffic changes.",
        {
            "Trips": str(2 * kernels),
            "Moved": f"{moved / 1e6:,.0f} MB",
            "At least": f"{moved / serving.BYTES_PER_SECOND * 1e3:.2f} ms",
        },
    )


def measured() -> None:
    speedups(("kda-prefill", "kda-split", "kda-decode", "kda-verify"), key="chunkwise-measured")
