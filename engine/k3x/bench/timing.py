"""Clocks, and the comparison of one operation with its baseline."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from k3x.bench.results import Comparison, Limits, Timed

Run = Callable[[], Tensor | Sequence[Tensor]]
L2_FLUSH_BYTES = 256 << 20


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def tokens_a_second(tokens: Iterable[int]) -> float:
    """From the first token on. NaN for a sample that reaches the end token at once."""
    times = [time.perf_counter() for _ in tokens]
    return (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else math.nan


def median_ms(*runs: Callable[[], object], repeats: int) -> list[float]:
    """Wall times after one warm-up. The runs take turns, so a busy moment slows all alike."""
    rounds = [[seconds(run) for run in runs] for _ in range(repeats + 1)]
    return [1e3 * statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def eager_ms(run: Callable[[], object], device: torch.device) -> float:
    """What a Python caller waits per call, launches included."""
    if device.type != "cuda":
        return median_ms(run, repeats=5)[0]

    def calls(count: int) -> None:
        for _ in range(count):
            run()
        torch.cuda.synchronize()

    calls(1)
    count = max(2, min(50, int(0.1 / seconds(lambda: calls(1)))))
    return median_ms(lambda: calls(count), repeats=3)[0] / count


def graph_ms(run: Callable[[], object], replays: int = 25) -> float:
    """The median replay of a CUDA graph, each after the L2 cache has been overwritten."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run()
    graph.replay()  # the first replay also uploads it
    flush = torch.empty(L2_FLUSH_BYTES, dtype=torch.uint8, device="cuda")
    spans = [[torch.Event("cuda", enable_timing=True) for _ in range(2)] for _ in range(replays)]
    for start, end in spans:
        flush.zero_()
        start.record()
        graph.replay()
        end.record()
    torch.cuda.synchronize()
    return statistics.median(start.elapsed_time(end) for start, end in spans)


def measure_limits(device: torch.device) -> Limits:
    on_gpu = device.type == "cuda"
    source = torch.rand(1 << (27 if on_gpu else 24), device=device)
    copy = torch.empty_like(source)
    size, dtype = (8192, torch.bfloat16) if on_gpu else (768, torch.float32)
    matrix = torch.randn(size, size, device=device, dtype=dtype)
    return Limits(
        2e3 * source.nbytes / eager_ms(lambda: copy.copy_(source), device),
        2e3 * size**3 / eager_ms(lambda: matrix @ matrix, device),
    )


@dataclass(frozen=True)
class Contender:
    name: str
    prepare: Callable[[], Run]  # builds what the run needs, which is freed before the next's


@dataclass(frozen=True)
class Case:
    title: str
    ours: Contender
    baseline: Contender
    reference: Run
    bytes: int
    flops: int
    capture: bool = True


def compare(name: str, case: Case, device: torch.device) -> Comparison:
    expected = case.reference()

    def timed(contender: Contender) -> Timed:
        torch.cuda.empty_cache()
        run = contender.prepare()
        error = relative_error(run(), expected)
        eager = eager_ms(run, device)
        return Timed(contender.name, error, eager, graph_ms(run) if case.capture else None)

    ours, baseline = timed(case.ours), timed(case.baseline)
    return Comparison(name, case.title, ours, baseline, case.bytes, case.flops)


def relative_error(result: Tensor | Sequence[Tensor], expected: Tensor | Sequence[Tensor]) -> float:
    """The worst over an operation's results."""
    if isinstance(result, Tensor) and isinstance(expected, Tensor):
        result, expected = [result], [expected]
    errors = [(x.double() - y).norm() / y.norm() for x, y in zip(result, expected, strict=True)]
    return float(torch.stack(errors).max())
