"""The shipped model as a visitor meets it: tracing, decoding, cache hits, memory, a cold start."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from importlib import import_module

import numpy as np
import torch

from k3x.bench.results import Figure
from k3x.bench.timing import median_ms, seconds, tokens_a_second
from k3x.cache import PrefixCache
from k3x.engine import Engine, load


def _ids(engine: Engine, count: int, seed: int = 0) -> list[int]:
    """Random tokens, which spread over the experts as widely as any text."""
    ids: list[int] = (
        np.random.default_rng(seed).integers(engine.config.vocab_size, size=count).tolist()
    )
    return ids


def _in_new_process(code: str, **environment: str) -> str:
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def gpu_trace(engine: Engine) -> Figure:
    ids = _ids(engine, 512)
    (ms,) = median_ms(lambda: engine.trace(ids), repeats=20)
    unseen = statistics.median(seconds(partial(engine.trace, ids[:n])) for n in range(491, 500))
    detail = f"{1e3 * unseen:.1f} ms at lengths never run before"
    return Figure("trace", "A 512-token trace, on the host", ms, "ms", detail, True)


def cpu_trace(engine: Engine) -> Figure:
    # distilgpt2 is GPT-2 with six layers. Its speed does not depend on its weights' values.
    transformers = import_module("transformers")
    baseline = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=6)).eval()
    ids = _ids(engine, 512)
    batch = torch.tensor([ids])
    with torch.inference_mode():
        ours, theirs = median_ms(lambda: engine.trace(ids), lambda: baseline(batch), repeats=7)
    title, detail = "A 512-token trace", f"{ours:.0f} ms against {theirs:.0f} ms"
    return Figure("trace", title, ours / theirs, "× distilgpt2's time", detail, True)


def long_trace(engine: Engine) -> Figure:
    ids = _ids(engine, 4096)
    long, short = median_ms(lambda: engine.trace(ids), lambda: engine.trace(ids[:512]), repeats=5)
    title, detail = "A 4,096-token trace", f"{long:,.0f} ms against {short:.0f} ms"
    return Figure("long-trace", title, long / short, "× a 512-token one", detail, True)


def trace_memory(engine: Engine) -> Figure:
    """In a new process, where no memory freed earlier can be reused."""
    code = f"import {__name__} as m; print(*m.added_megabytes({str(engine.folder)!r}))"
    added, kept = map(float, _in_new_process(code).split())
    title, detail = "Memory added by a 4,096-token trace", f"peak; the trace keeps {kept:.0f} MB"
    return Figure("trace-memory", title, added, "MB", detail, True)


def added_megabytes(folder: str) -> tuple[float, float]:
    process, engine = import_module("psutil").Process(), load(folder, "cpu")
    engine.trace(_ids(engine, 2))
    sizes, traces = [process.memory_info().rss], []
    tracing = threading.Thread(target=lambda: traces.append(engine.trace(_ids(engine, 4096))))
    tracing.start()
    while tracing.is_alive():
        time.sleep(0.002)
        sizes.append(process.memory_info().rss)
    return (max(sizes) - sizes[0]) / 1e6, traces[0].nbytes / 1e6


def prefix_hit(engine: Engine) -> Figure:
    shared, colds, warms = _ids(engine, 1844), [], []
    for seed in range(1, 6):
        cache = PrefixCache(engine, capacity_bytes=1 << 30)
        prompt = shared + _ids(engine, 2048 - len(shared), seed)
        # Cold is a plain pass, which does not pay for saving checkpoints.
        colds.append(seconds(partial(engine.advance, prompt)))
        cache.run(shared)
        start = time.perf_counter()
        hit = cache.run(prompt).hit_tokens
        warms.append(time.perf_counter() - start)
    cold, warm = (1e3 * statistics.median(times) for times in (colds, warms))
    detail = f"{hit:,} tokens reused: {warm:.0f} ms against {cold:.0f} ms"
    title = "A 90% prefix hit on 2,048 tokens"
    return Figure("prefix-hit", title, cold / warm, "× as fast as cold", detail, False)


def decoding(engine: Engine) -> Figure:
    rates = [tokens_a_second(engine.stream(_ids(engine, 512), 129, seed=seed)) for seed in range(5)]
    detail, rate = "after a 512-token prompt, sampling included", float(np.nanmedian(rates))
    return Figure("decode", "Decoding one sequence", rate, "tokens/s", detail, False)


def cold_start(engine: Engine) -> Figure:
    code = f"import k3x; k3x.load({str(engine.folder)!r}, 'cuda').trace([1] * 512)"
    with tempfile.TemporaryDirectory() as empty:
        taken = seconds(lambda: _in_new_process(code, TRITON_CACHE_DIR=empty))
    title, detail = "From a cold start to the first trace", "a new process, no compiled kernels"
    return Figure("cold-start", title, taken, "s", detail, True)
