"""Compiling a model's kernels, and capturing a pass as a graph."""

import threading
from collections.abc import Callable
from typing import TypeVar

import torch

from k3x.model.call import Call
from k3x.model.k3 import K3Model
from k3x.recording import trace_taps
from k3x_kernels import Ops
from k3x_kernels.launch import compile_ahead

T = TypeVar("T")
_capturing = threading.Lock()  # a process can capture only one graph at a time


def capture(run: Callable[[], T]) -> tuple[torch.cuda.CUDAGraph, T]:
    run()  # compiles, which a capture may not
    graph = torch.cuda.CUDAGraph()
    with _capturing, torch.cuda.graph(graph, capture_error_mode="thread_local"):
        return graph, run()


@torch.inference_mode()
def compile_passes(model: K3Model, ops: Ops, length: int) -> None:
    """Rehearses each kind of pass, so that no prompt of any length has a kernel to compile."""
    ids = torch.zeros(1, length, dtype=torch.int64, device=model.head.device)
    one, tracing = ids[:, :1], Call(ops, taps=trace_taps(model.config, lambda *_: None))

    def passes() -> None:
        model(ids, tracing)
        model(one, tracing)
        hidden, state = model(one, Call(ops))
        model(one, Call(ops, position=one[0]), state)
        ops.project(hidden, model.head.float())

    compile_ahead(passes)
