"""Large maps in fewer cells. Each keeps its strongest value, so that thin lines survive."""

import numpy as np

from k3x.probability import Floats


def step_for(size: int, most: int) -> int:
    """How many go into one cell, if there are to be at most `most` cells."""
    return -(-size // most)


def pool(values: Floats, step: int, axis: int = -1) -> Floats:
    if step == 1:
        return values
    along = values.swapaxes(axis, 0)
    high, low = np.copy(along[::step]), np.copy(along[::step])
    for offset in range(1, step):  # several times as quick as `reduceat`
        others = along[offset::step]
        np.maximum(high[: len(others)], others, out=high[: len(others)])
        np.minimum(low[: len(others)], others, out=low[: len(others)])
    return _stronger(high, low).swapaxes(axis, 0)


def shrink(values: Floats, most: int) -> Floats:
    for axis, size in enumerate(values.shape):
        values = pool(values, step_for(size, most), axis)
    return values


class PooledMap:
    """Pools maps [..., rows, columns] that arrive a few rows at a time, and may end early."""

    def __init__(self, shape: tuple[int, ...], most: int) -> None:
        *others, rows, columns = shape
        self.steps = step_for(rows, most), step_for(columns, most)
        cells = step_for(rows, self.steps[0]), step_for(columns, self.steps[1])
        self.cells = np.zeros((*others, *cells), np.float32)

    def add(self, first_row: int, values: Floats) -> None:
        down, across = self.steps
        *others, rows, columns = values.shape
        top, above = divmod(first_row, down)
        below = -(above + rows) % down
        if above or below:  # a zero is never the strongest
            values = np.pad(values, [*[(0, 0)] * len(others), (above, below), (0, 0)])
        bands = values.reshape(*others, -1, down, columns)
        pooled = pool(_stronger(bands.max(-2), bands.min(-2)), across)
        held = self.cells[..., top : top + pooled.shape[-2], : pooled.shape[-1]]
        if above:  # these cells hold earlier rows too
            pooled = _stronger(np.maximum(held, pooled), np.minimum(held, pooled))
        held[:] = pooled


def _stronger(high: Floats, low: Floats) -> Floats:
    return np.where(high >= -low, high, low)
